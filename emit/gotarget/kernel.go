package gotarget

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

func callType() *jen.Statement { return jen.Op("*").Qual(runtimePath, "Call") }

// kernelSignature returns the parameters and results of op's kernels.
func kernelSignature(op *opgen.Op) (params []param, results []jen.Code) {
	params, _ = inputs(op)
	for _, r := range op.Results(opgen.Filled) {
		params = append(params, param{paramName(op, op.ParamName(r)), tensorType(), true})
	}
	switch results = lists.Map(op.Results(opgen.Returned), resultType); {
	case op.View && op.Returns[0].Type.IsSequence():
		results = []jen.Code{jen.Index().Add(rt("Layout"))}
	case op.View:
		results = []jen.Code{rt("Layout")}
	}
	return params, append(results, jen.Error())
}

// registering returns the body of a Register method. That of an op which is left out is
// empty, so the linker drops the kernel.
func registering(op *opgen.Op, method string, args ...jen.Code) jen.Code {
	if op.LeftOut {
		return jen.Block()
	}
	return jen.Block(jen.Id(tableName(op)).Dot(method).Call(args...))
}

// declareKernel declares the signature of op's kernels, with a method that
// unpacks a call for one.
func declareKernel(f *jen.File, op *opgen.Op) {
	if op.View {
		declareViewKernel(f, op)
		return
	}
	name, returned := kernelName(op), op.Results(opgen.Returned)
	params, results := kernelSignature(op)
	_, args := inputs(op)
	for _, r := range op.Results(opgen.Filled) {
		args = append(args, jen.Id("c").Dot("Out").Call(jen.Lit(r.Index)))
	}
	document(f.Group, name+" is a kernel of ["+functionName(op)+"].")
	f.Type().Id(name).Func().Add(declareParams(params)).Params(results...)

	run := jen.Id("k").Add(parens(args...))
	body := []jen.Code{jen.Return(run)}
	if len(returned) > 0 && isOneTensor(op.Returns) {
		body = []jen.Code{jen.Return(jen.Id("c").Dot("ReturnTensor").Call(run))}
	} else if len(returned) > 0 {
		body = slices.Concat(
			[]jen.Code{assignResults(returned, run)},
			lists.Map(returned, func(r *opgen.Return) jen.Code {
				return jen.Id("c").Dot("Return").Call(jen.Lit(r.Index), rt("ValueOf").Call(resultVar(r)))
			}),
			[]jen.Code{jen.Return(jen.Err())},
		)
	}
	document(f.Group, "Register makes k the op's kernel on a device; see [rt.Op.Register].")
	f.Func().Params(jen.Id("k").Id(name)).Id("Register").
		Params(jen.Id("device").Add(rt("Device")), jen.Id("options").Op("...").Add(rt("KernelOption"))).
		Add(registering(op, "Register", jen.Id("device"), adapter(body), jen.Id("options").Op("...")))
}

func declareViewKernel(f *jen.File, op *opgen.Op) {
	name, setter := kernelName(op), "ReturnLayout"
	if op.Returns[0].Type.IsSequence() {
		setter = "ReturnLayouts"
	}
	params, results := kernelSignature(op)
	_, args := inputs(op)
	document(f.Group, name+" is the kernel of the view ["+functionName(op)+"].")
	f.Type().Id(name).Func().Add(declareParams(params)).Params(results...)

	body := []jen.Code{jen.Return(jen.Id("c").Dot(setter).Call(jen.Id("k").Add(parens(args...))))}
	document(f.Group, "Register makes k the op's kernel, for every device.")
	f.Func().Params(jen.Id("k").Id(name)).Id("Register").Params().
		Add(registering(op, "RegisterView", adapter(body)))
}

// withoutRule returns the outputs that an infer function must give the shapes of.
func withoutRule(op *opgen.Op) []*opgen.Return {
	return slices.DeleteFunc(op.Results(opgen.Filled), func(r *opgen.Return) bool { return r.Shape != nil })
}

// declareInfer does the same for the function that gives the outputs' shapes.
func declareInfer(f *jen.File, op *opgen.Op) {
	inferred, purpose := withoutRule(op), ""
	if !op.Infer && op.AclnnCall != nil {
		inferred, purpose = op.Results(opgen.Returned), ", for its aclnn call"
	}
	if len(inferred) == 0 {
		return
	}
	name := inferName(op)
	params, args := inputs(op)
	metas := lists.Map(inferred, func(*opgen.Return) jen.Code { return rt("Meta") })
	document(f.Group, name+" gives the shapes of the outputs of ["+functionName(op)+"] that have no rule"+purpose+".")
	f.Type().Id(name).Func().Add(declareParams(params)).Params(append(metas, jen.Error())...)

	body := []jen.Code{assignResults(inferred, jen.Id("infer").Add(parens(args...)))}
	for _, r := range inferred {
		body = append(body, jen.If(jen.Err().Op("==").Nil()).Block(
			jen.Err().Op("=").Id("c").Dot("Declare").Call(jen.Lit(r.Index), resultVar(r)),
		))
	}
	document(f.Group, "Register makes infer the op's infer function.")
	f.Func().Params(jen.Id("infer").Id(name)).Id("Register").Params().
		Add(registering(op, "RegisterInfer", adapter(append(body, jen.Return(jen.Err())))))
}

// inputs returns the parameters that take a call and its args, and what to pass for them.
func inputs(op *opgen.Op) (params []param, args []jen.Code) {
	params, args = []param{{name: "call", typ: callType()}}, []jen.Code{jen.Id("c")}
	for _, arg := range op.Args {
		p, index := argParam(op, arg, arg.Optional()), jen.Lit(arg.Index)
		params = append(params, p)
		switch {
		case arg.Type.IsTensor():
			args = append(args, jen.Id("c").Dot("Tensor").Call(index))
		case arg.Values != nil:
			args = append(args, jen.Add(p.typ).Call(rt("ArgAs").Types(jen.String()).Call(jen.Id("c"), index)))
		default:
			args = append(args, rt("ArgAs").Types(p.typ).Call(jen.Id("c"), index))
		}
	}
	return params, args
}

func resultVar(r *opgen.Return) jen.Code { return jen.Id("r" + strconv.Itoa(r.Index)) }

func assignResults(returns []*opgen.Return, call jen.Code) jen.Code {
	return jen.List(append(lists.Map(returns, resultVar), jen.Err())...).Op(":=").Add(call)
}

func adapter(body []jen.Code) jen.Code {
	return jen.Func().Params(jen.Id("c").Add(callType())).Error().Block(body...)
}
