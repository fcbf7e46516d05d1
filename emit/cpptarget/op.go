package cpptarget

import (
	"slices"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen"
)

var (
	opDefType   = cpp.Const{Of: runtimeName("OpDef")}
	deviceParam = cpp.Param{Type: cpp.Ref{To: cpp.Name{Name: deviceTypeParam}}, Name: deviceParamName}
	deviceTypes = map[opgen.Device]cpp.Name{opgen.CPU: runtimeName("Cpu"), opgen.GPU: runtimeName("Gpu"), opgen.Ascend: runtimeName("Ascend")}
)

// opStruct declares all that a kernel's author needs to know of op.
func opStruct(op *opgen.Op) cpp.Decl {
	runsOn := &cpp.Template{Of: runtimeName("RunsOn")}
	for _, device := range opgen.Devices {
		if op.Supports(device) {
			runsOn.Args = append(runsOn.Args, deviceTypes[device])
		}
	}
	if op.View {
		runsOn.Args = append(runsOn.Args, runtimeName("AnyDevice"))
	}
	bases := []cpp.Type{runsOn}
	if op.LeftOut {
		bases = append(bases, runtimeName("LeftOut"))
	}
	args, results := emit.OperandDocs(op, "- ", paramName)
	return &cpp.Struct{
		Doc:   emit.Paragraphs(op.Doc, args, results),
		Name:  structName(op),
		Bases: bases,
		Members: slices.Concat(
			[]cpp.Decl{
				&cpp.Var{Static: true, Constexpr: true, Type: cpp.Pointer{To: cpp.Const{Of: cpp.Char}}, Name: cpp.Name{Name: "name"}, Value: cpp.Str(op.Name)},
				&cpp.Var{Static: true, Type: opDefType, Name: cpp.Name{Name: "def"}},
			},
			enums(op),
			[]cpp.Decl{kernelType(op)},
			customisations(op),
			gradMembers(op),
		),
	}
}

func enums(op *opgen.Op) (decls []cpp.Decl) {
	for _, arg := range op.Args {
		if arg.Values == nil {
			continue
		}
		enum := &cpp.Enum{Name: enumName(op, arg)}
		for _, value := range arg.Values {
			enum.Members = append(enum.Members, memberName(value))
		}
		decls = append(decls, enum)
	}
	return decls
}

// kernelType declares the signature that every kernel of op must have.
func kernelType(op *opgen.Op) cpp.Decl {
	return &cpp.Using{
		TypeParams: []string{deviceTypeParam},
		Name:       kernelAlias,
		Type:       kernelSignature(op, deviceParam),
	}
}

func kernelSignature(op *opgen.Op, device cpp.Param) *cpp.FuncType {
	return &cpp.FuncType{Params: slices.Concat([]cpp.Param{device}, inputParams(op), outputParams(op)), Result: kernelResult(op)}
}

// customisations declares the hand-written kernels that op's dispatch names.
func customisations(op *opgen.Op) (decls []cpp.Decl) {
	for _, device := range opgen.Devices {
		if op.Dispatch != nil && op.Dispatch.Routes[device].Custom != "" && !op.View {
			decls = append(decls, &cpp.Func{
				Doc:    "Define this, and register it with OPGEN_UNTYPED_KERNEL.",
				Static: true,
				Name:   customName(op, device),
				Type:   *kernelSignature(op, cpp.Param{Type: cpp.Ref{To: deviceTypes[device]}, Name: deviceParamName}),
			})
		}
	}
	return decls
}

func inputParams(op *opgen.Op) (params []cpp.Param) {
	for _, arg := range op.Args {
		params = append(params, cpp.Param{Type: argType(op, arg, arg.Written), Name: paramName(arg.Name)})
	}
	return params
}

func outputParams(op *opgen.Op) (params []cpp.Param) {
	for _, result := range op.Results(opgen.Filled) {
		params = append(params, cpp.Param{Type: mutableTensor, Name: paramName(op.ParamName(result))})
	}
	return params
}

func kernelResult(op *opgen.Op) cpp.Type {
	if op.View {
		return holding(op.Returns[0].Type, runtimeName("Layout"))
	}
	var types []cpp.Type
	for _, result := range op.Results(opgen.Returned) {
		t := resultType(result.Type)
		if result.Optional {
			t = of(stdOptional, t)
		}
		types = append(types, t)
	}
	return oneOrTuple(types)
}

func oneOrTuple(types []cpp.Type) cpp.Type {
	switch len(types) {
	case 0:
		return cpp.Void
	case 1:
		return types[0]
	}
	return &cpp.Template{Of: stdTuple, Args: types}
}

// opDefinition defines the table that a host checks against its own.
func opDefinition(lib *opgen.Library, op *opgen.Op, header string) cpp.Decl {
	args, results := cpp.Braces{}, cpp.Braces{}
	for _, arg := range op.Args {
		args = append(args, cpp.Braces{cpp.Str(arg.Name), TypeCode(arg.Type)})
	}
	for _, result := range op.Returns {
		results = append(results, cpp.Braces{cpp.Str(result.Name), TypeCode(result.Type)})
	}
	return &cpp.Var{
		Type:  opDefType,
		Name:  cpp.Name{Name: structName(op) + "::def", Include: header},
		Value: cpp.Braces{cpp.Str(lib.Name), cpp.Name{Name: "name"}, args, results},
	}
}
