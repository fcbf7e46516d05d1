package gotarget

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

// Skeleton returns a file that registers a kernel of op, for its author to finish.
func (t Target) Skeleton(lib *opgen.Library, op *opgen.Op, device opgen.Device) ([]byte, error) {
	stem := strings.ToLower(op.Class.Name[:1]) + op.Class.Name[1:]
	name, elements := stem+"On"+device.String(), emit.SkeletonElements(op)
	if op.View {
		name = stem + "Layout"
	}
	params, results := kernelSignature(op)
	typeParam := "T"
	for slices.ContainsFunc(params, func(p param) bool { return p.name == typeParam }) {
		typeParam += "_"
	}
	register := func(function jen.Code, options ...jen.Code) jen.Code {
		return jen.Id(kernelName(op)).Call(function).Dot("Register").Call(options...)
	}

	kernel, advice := jen.Func().Id(name), ""
	var registrations []jen.Code
	switch {
	case op.View:
		registrations = append(registrations, register(jen.Id(name)))
	case elements == nil:
		registrations = append(registrations, register(jen.Id(name), rt(device.String())))
	default:
		kernel.Types(jen.Id(typeParam).Union(lists.Map(elements, elementType)...))
		for _, e := range elements {
			registrations = append(registrations, register(jen.Id(name).Types(elementType(e)), rt(device.String()), elementCode(e)))
		}
		if device == opgen.CPU {
			advice = "rt.Data[" + typeParam + "](t) gives the elements of a tensor."
		}
	}
	infers := op.Infer && device == opgen.CPU // one function serves all devices
	if infers {
		registrations = append(registrations, jen.Id(inferName(op)).Call(jen.Id(stem+"Shapes")).Dot("Register").Call())
	}

	unwritten := jen.Panic(jen.Lit(emit.Unwritten))
	f := newFile(cmp.Or(t.Package, lib.Name))
	f.Func().Id("init").Params().Block(registrations...)
	document(f.Group, emit.Paragraphs(emit.KernelDuties(op, func(name string) string { return paramName(op, name) }), advice))
	f.Add(kernel.Add(declareParams(params)).Params(results...).Block(unwritten))
	if infers {
		params, _ := inputs(op)
		metas := lists.Map(withoutRule(op), func(*opgen.Return) jen.Code { return rt("Meta") })
		document(f.Group, "It gives the shape of each result that has no rule.")
		f.Func().Id(stem + "Shapes").Add(declareParams(params)).Params(append(metas, jen.Error())...).Block(unwritten)
	}
	return render(f)
}

func elementType(e opgen.Element) jen.Code {
	if own, ok := map[opgen.Element]string{"float16": "F16", "bfloat16": "BF16"}[e]; ok {
		return rt(own)
	}
	return jen.Id(string(e))
}
