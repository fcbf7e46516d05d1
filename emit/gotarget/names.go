package gotarget

import (
	"go/doc"
	"go/token"
	"strings"

	"github.com/goopgen/go-opgen/emit/internal/layout"
	"github.com/goopgen/go-opgen/opgen"
)

const (
	libraryVar    = "Library"
	optionsSuffix = "Options"
	kernelSuffix  = "Kernel"
	gradSuffix    = "Gradient" // many ops are themselves named ..._grad
	inferSuffix   = "Infer"
)

// localNames are what the body of a generated function needs for itself.
var localNames = layout.Set(`call ctx err o options results rt`)

// distinct gives an underscore to a name that looks like one derived from some
// class, whether or not that class exists. So adding an op never renames one.
func distinct(name string) string {
	for _, suffix := range []string{optionsSuffix, kernelSuffix, gradSuffix, inferSuffix} {
		if strings.HasSuffix(name, suffix) && name != suffix {
			return name + "_"
		}
	}
	if name == libraryVar || name == "C" {
		return name + "_"
	}
	return name
}

func functionName(op *opgen.Op) string { return distinct(op.Class.Name) }
func tableName(op *opgen.Op) string    { return "op" + op.Class.Name }
func optionsName(op *opgen.Op) string  { return op.Class.Name + optionsSuffix }
func kernelName(op *opgen.Op) string   { return op.Class.Name + kernelSuffix }
func inferName(op *opgen.Op) string    { return op.Class.Name + inferSuffix }

// GradientType returns the name of the type that registers an op's gradient function.
func GradientType(op *opgen.Op) string { return op.Class.Name + gradSuffix }

func enumName(op *opgen.Op, arg *opgen.Arg) string {
	return distinct(op.Class.Name + fieldName(arg.Name))
}

func memberName(op *opgen.Op, arg *opgen.Arg, value opgen.Ident) string {
	return distinct(op.Class.Name + fieldName(arg.Name) + opgen.UpperCamel(value.Name))
}

// fieldName keeps one underscore for a name that starts or ends with any, so
// that "_size" and "size" stay apart.
func fieldName(name string) string {
	if strings.Trim(name, "_") != name {
		return opgen.UpperCamel(name) + "_"
	}
	return opgen.UpperCamel(name)
}

func paramName(op *opgen.Op, name string) string {
	param := name
	if strings.Contains(name, "_") {
		param = strings.TrimPrefix(name, "_")[:1] + fieldName(name)[1:]
	}
	if token.IsKeyword(param) || doc.IsPredeclared(param) || localNames[param] || param == tableName(op) {
		return param + "_"
	}
	return param
}

// Speller implements [emit.Checker].
func (Target) Speller() opgen.Speller { return opgen.Speller{Language: "Go", Spell: spell} }

func spell(op *opgen.Op, declare func(opgen.Spelling)) {
	class := opgen.Ident{Name: op.Name, Pos: op.Class.Pos}
	for _, name := range []string{functionName(op), optionsName(op), kernelName(op), GradientType(op), inferName(op)} {
		declare(opgen.Spelling{Name: name, Of: class})
	}
	for _, arg := range op.Args {
		of := opgen.Ident{Name: arg.Name, Pos: arg.Pos}
		declare(opgen.Spelling{Scope: "params", Name: paramName(op, arg.Name), Of: of})
		if arg.Default != nil {
			declare(opgen.Spelling{Scope: "options", Name: fieldName(arg.Name), Of: of})
		}
		if arg.Values != nil {
			declare(opgen.Spelling{Name: enumName(op, arg), Of: of})
		}
		for _, value := range arg.Values {
			declare(opgen.Spelling{Name: memberName(op, arg, value), Of: value})
		}
	}
	for _, param := range op.ResultParams() {
		declare(opgen.Spelling{Scope: "params", Name: paramName(op, param.Name), Of: param})
	}
}
