package gotarget

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

func hasDefault(arg *opgen.Arg) bool { return arg.Default != nil }

// Signatures returns what a caller in Go sees of op.
func Signatures(op *opgen.Op) string {
	f := newFile("_")
	f.Add(functionHead(op))
	declareOptions(f, op)
	declareEnums(f, op)
	var source strings.Builder
	_ = f.RenderWithFile(&source, f) // the same declarations make up the package
	return source.String()
}

// functionHead is what callers use. Args with defaults go in an options struct.
func functionHead(op *opgen.Op) *jen.Statement {
	params := []param{{name: "ctx", typ: jen.Qual("context", "Context")}}
	for _, arg := range op.Args {
		if !hasDefault(arg) {
			params = append(params, argParam(op, arg, false))
		}
	}
	if slices.ContainsFunc(op.Args, hasDefault) {
		params = append(params, param{name: "options", typ: jen.Op("...").Id(optionsName(op))})
	}
	return jen.Func().Id(functionName(op)).Add(declareParams(params), jen.Params(append(callResultTypes(op), jen.Error())...))
}

func declareFunction(f *jen.File, op *opgen.Op) {
	values := lists.Map(op.Args, func(arg *opgen.Arg) jen.Code {
		value := jen.Id(paramName(op, arg.Name))
		if hasDefault(arg) {
			value = jen.Id("o").Dot(fieldName(arg.Name))
		}
		if arg.Values != nil {
			return rt("EnumValue").Call(value)
		}
		return rt("ValueOf").Call(value)
	})
	var body []jen.Code
	if slices.ContainsFunc(op.Args, hasDefault) {
		body = append(body, jen.Id("o").Op(":=").Add(rt("MergeOptions")).Call(jen.Id("options")))
	}
	document(f.Group, functionDoc(op))
	f.Add(functionHead(op).Block(append(body, dispatch(op, values)...)...))
}

func dispatch(op *opgen.Op, values []jen.Code) []jen.Code {
	table, ctx := jen.Id(tableName(op)), jen.Id("ctx")
	results := lists.Map(op.Returns, result)
	if op.IsComm() {
		results = append(results, rt("As").Types(handleType()).Call(jen.Id("results").Index(jen.Lit(len(results)))))
	} else if isOneTensor(op.Returns) {
		return []jen.Code{jen.Return(table.Dot("CallTensor").Add(parens(append([]jen.Code{ctx}, values...)...)))}
	}
	return []jen.Code{
		jen.Var().Id("results").Index(jen.Lit(len(results))).Add(rt("Value")),
		jen.Err().Op(":=").Add(table.Dot("Call"), parens(append([]jen.Code{ctx, jen.Id("results").Index(jen.Op(":"))}, values...)...)),
		jen.Return(append(results, jen.Err())...),
	}
}

func handleType() jen.Code { return jen.Op("*").Add(rt("Handle")) }

func callResultTypes(op *opgen.Op) []jen.Code {
	types := lists.Map(op.Returns, resultType)
	if op.IsComm() {
		return append(types, handleType())
	}
	return types
}

func isOneTensor(returns []*opgen.Return) bool {
	return len(returns) == 1 && returns[0].Type.IsTensor()
}

func resultType(r *opgen.Return) jen.Code { return goType(r.Type) }

func result(r *opgen.Return) jen.Code {
	value := jen.Id("results").Index(jen.Lit(r.Index))
	if r.Type.IsTensor() {
		return value.Dot("Tensor").Call()
	}
	return rt("As").Types(goType(r.Type)).Call(value)
}

func functionDoc(op *opgen.Op) string {
	lead := functionName(op) + " calls the op " + op.Name + "."
	if op.Doc != "" {
		lead = functionName(op) + ": " + op.Doc
	}
	args, results := emit.OperandDocs(op, "  - ", func(name string) string {
		if arg := op.Arg(name); arg != nil && hasDefault(arg) {
			return fieldName(name)
		}
		return paramName(op, name)
	})
	if len(op.Returns) > 1 {
		var names []string
		for _, r := range op.Returns {
			names = append(names, paramName(op, op.ParamName(r)))
		}
		return emit.Paragraphs(lead, emit.Titled("Args:", args), strings.TrimSpace("It returns "+strings.Join(names, ", ")+".\n"+results))
	}
	return emit.Paragraphs(lead, emit.Titled("Args:", args), emit.Titled("Returns:", results))
}

// declareOptions declares the args that a caller may leave out. A field is a
// pointer only where its zero value would otherwise hide the default.
func declareOptions(f *jen.File, op *opgen.Op) {
	if !slices.ContainsFunc(op.Args, hasDefault) {
		return
	}
	document(f.Group, optionsName(op)+" are the optional args of ["+functionName(op)+"].")
	f.Type().Id(optionsName(op)).StructFunc(func(g *jen.Group) {
		for _, arg := range op.Args {
			if hasDefault(arg) {
				g.Id(fieldName(arg.Name)).Add(argType(op, arg, !defaultsToZero(arg))).Add(remark("default " + arg.Source.Default))
			}
		}
	})
}

func declareEnums(f *jen.File, op *opgen.Op) {
	for _, arg := range op.Args {
		if arg.Values == nil {
			continue
		}
		enum := enumName(op, arg)
		document(f.Group, enum+" is the arg "+arg.Name+" of ["+functionName(op)+"].")
		f.Type().Id(enum).String()
		document(f.Group, "The values of "+enum+".")
		f.Const().Defs(lists.Map(arg.Values, func(value opgen.Ident) jen.Code {
			return jen.Id(memberName(op, arg, value)).Id(enum).Op("=").Lit(value.Name)
		})...)
	}
}
