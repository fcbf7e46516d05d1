package cpptarget

import (
	"slices"

	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/emit/internal/layout"
	"github.com/goopgen/go-opgen/opgen"
)

// Names that every op's struct uses for itself.
const (
	kernelAlias     = "Kernel"
	gradAlias       = "Grad"
	gradSlotName    = "grad_slot"
	indexEnum       = "OpIndex"
	connectFunction = "Connect"
	deviceTypeParam = "Device"
	deviceParamName = "on"
)

// globalNames are what standard headers declare outside any namespace, and an
// op library might be called.
var globalNames = layout.Set(`std opgen main abs clock cos div erf exp floor free gamma index log pow rand random
	read remainder round select signal sin sqrt system tan tanh time write y0 y1`)

// free returns name, with an underscore if C++ or the struct has a use for it.
func free(name string, taken ...string) string {
	if cpp.IsReserved(name) || slices.Contains(taken, name) {
		return name + "_"
	}
	return name
}

func structName(op *opgen.Op) string {
	return free(op.Class.Name, kernelAlias, gradAlias, indexEnum, connectFunction, deviceTypeParam)
}
func paramName(name string) string { return free(name, deviceParamName, deviceTypeParam) }

// enumName keeps an enum apart from its struct, and from the parameter that has its type.
func enumName(op *opgen.Op, arg *opgen.Arg) string {
	name := free(opgen.UpperCamel(arg.Name), kernelAlias, gradAlias, deviceTypeParam, structName(op), arg.Name)
	if name == paramName(arg.Name) || name == structName(op) { // they have an underscore too
		return name + "Enum"
	}
	return name
}

// customName has MindSpore's suffix.
func customName(op *opgen.Op, device opgen.Device) string {
	taken := []string{structName(op)}
	for _, arg := range op.Args {
		taken = append(taken, enumName(op, arg))
	}
	return free(op.Dispatch.Routes[device].Custom+"Customize", taken...)
}

func memberName(value opgen.Ident) string { return "k" + opgen.UpperCamel(value.Name) }

// Speller implements [emit.Checker].
func (Target) Speller() opgen.Speller { return opgen.Speller{Language: "C++", Spell: spell} }

func spell(op *opgen.Op, declare func(opgen.Spelling)) {
	declare(opgen.Spelling{Name: structName(op), Of: opgen.Ident{Name: op.Name, Pos: op.Class.Pos}})
	for _, arg := range op.Args {
		of := opgen.Ident{Name: arg.Name, Pos: arg.Pos}
		declare(opgen.Spelling{Scope: "struct", Name: paramName(arg.Name), Of: of})
		if arg.Values != nil {
			declare(opgen.Spelling{Scope: "struct", Name: enumName(op, arg), Of: of})
		}
		for _, value := range arg.Values {
			declare(opgen.Spelling{Scope: "enum " + arg.Name, Name: memberName(value), Of: value})
		}
	}
	for _, param := range op.ResultParams() {
		declare(opgen.Spelling{Scope: "struct", Name: paramName(param.Name), Of: param})
	}
}
