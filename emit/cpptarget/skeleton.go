package cpptarget

import (
	"path"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen"
)

// Skeleton returns a file that registers a kernel of op, for its author to finish. It is also sound as CUDA.
func Skeleton(lib *opgen.Library, op *opgen.Op, device opgen.Device) []byte {
	scope := cpp.Name{Name: lib.Name + "::" + structName(op), Include: `"` + path.Join(lib.Name, "ops", initial(op)) + `.h"`}
	on, elements := deviceTypes[device], emit.SkeletonElements(op)
	if op.View {
		on = runtimeName("AnyDevice")
	}
	kernel := &cpp.Func{
		Doc:  emit.KernelDuties(op, paramName),
		Name: op.Class.Name + kernelAlias,
		Type: *kernelSignature(op, cpp.Param{Type: cpp.Ref{To: on}, Name: deviceParamName}),
		Body: []cpp.Stmt{&cpp.Throw{Value: &cpp.Call{Func: cpp.Name{Name: "std::logic_error", Include: "<stdexcept>"}, Args: []cpp.Expr{cpp.Str(emit.Unwritten)}}}},
	}
	typeParam := "T"
	for i := range kernel.Type.Params {
		if kernel.Type.Params[i].MaybeUnused = true; kernel.Type.Params[i].Name == typeParam {
			typeParam = "T_"
		}
	}

	const kernelHeader = `"opgen/kernel.h"`
	registration := &cpp.Call{Func: cpp.Name{Name: "OPGEN_UNTYPED_KERNEL", Include: kernelHeader}, Args: []cpp.Expr{scope, on, cpp.Name{Name: kernel.Name}}}
	if elements != nil {
		registration.Func.Name, kernel.TypeParams = "OPGEN_KERNEL", []string{typeParam}
		kernel.Doc = emit.Paragraphs(kernel.Doc, "t.data<"+typeParam+">() gives the elements of a tensor. "+map[opgen.Device]string{
			opgen.GPU:    "Pass them to a __global__ function, with opgen::Launch(on, count, function, args...).",
			opgen.Ascend: "Queue the work on on.stream().",
		}[device])
	}
	for _, e := range elements {
		registration.Args = append(registration.Args, elementType(e))
	}

	private := &cpp.Namespace{}
	for _, arg := range op.Args {
		if enum := enumName(op, arg); arg.Values != nil {
			private.Decls = append(private.Decls, &cpp.Using{Name: enum, Type: cpp.Name{Name: scope.Name + "::" + enum}})
		}
	}
	private.Decls = append(private.Decls, kernel)
	return (&cpp.File{Decls: []cpp.Decl{private, &cpp.Macro{Call: registration}}}).Bytes()
}

func elementType(e opgen.Element) cpp.Name {
	if name, ok := map[opgen.Element]cpp.Name{
		"bool": cpp.Bool, "float16": runtimeName("Half"), "bfloat16": runtimeName("BFloat16"), "float32": {Name: "float"}, "float64": cpp.Double,
		"complex64": {Name: "std::complex<float>", Include: "<complex>"}, "complex128": {Name: "std::complex<double>", Include: "<complex>"},
	}[e]; ok {
		return name
	}
	return cpp.Name{Name: "std::" + string(e) + "_t", Include: "<cstdint>"}
}
