package pytarget

import (
	"slices"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/py"
	"github.com/goopgen/go-opgen/opgen"
)

const self = py.Name("self")

// handle binds the callable that crosses into the dispatcher.
func handle(lib *opgen.Library, op *opgen.Op) py.Stmt {
	return &py.Assign{
		Target: py.Name(handleName(op)),
		Type:   &py.Generic{Of: native("Op"), Args: []py.Type{resultType(op)}},
		Value:  &py.Call{Func: native("Op"), Args: []py.Expr{py.Str(lib.Name), py.Str(op.Name)}},
	}
}

func function(op *opgen.Op) *py.Func {
	call := &py.Call{Func: py.Name(handleName(op))}
	for _, arg := range op.Args {
		call.Args = append(call.Args, py.Name(paramName(op, arg.Name)))
	}
	return &py.Func{
		Decorators: []py.Expr{py.Attribute{Of: call.Func, Name: "shortcut"}},
		Name:       functionName(op),
		Params:     params(op, op.Args),
		Result:     resultType(op),
		Doc:        docstring(op),
		Body:       []py.Stmt{&py.Return{Value: call}},
	}
}

// FunctionAround returns op's function for a package whose module _native has another library's types.
// It calls a handle, which is given that value.
func FunctionAround(op *opgen.Op, callable py.Expr) (handle py.Stmt, f *py.Func) {
	f = function(op)
	f.Decorators = nil
	for i, arg := range op.Args {
		f.Params[i].Type = argTypeWith(kinds[opgen.TensorKind], arg)
	}
	annotation := &py.Generic{Of: py.Symbol{Module: "collections.abc", Name: "Callable"}, Args: []py.Type{py.Ellipsis{}, f.Result}}
	return &py.Assign{Target: py.Name(handleName(op)), Type: annotation, Value: callable}, f
}

// class defines op's primitive. Its prim_init args go to __init__, and the rest to
// __call__. That of an inner class takes all.
func class(op *opgen.Op, inner bool) *py.Class {
	var initArgs, callArgs []*opgen.Arg
	setUp := []py.Stmt{&py.Do{Value: &py.Call{
		Func: py.Attribute{Of: primitive, Name: "__init__"},
		Args: []py.Expr{self, py.Name(handleName(op))},
	}}}
	call := &py.Call{
		Func: py.Attribute{Of: py.Name(handleName(op)), Name: "through"},
		Args: []py.Expr{py.Attribute{Of: self, Name: "_handle"}},
	}
	for _, arg := range op.Args {
		var value py.Expr = py.Name(paramName(op, arg.Name))
		if arg.PrimInit && !inner {
			field := py.Attribute{Of: self, Name: fieldName(op, arg)}
			initArgs, setUp, value = append(initArgs, arg), append(setUp, &py.Assign{Target: field, Value: value}), field
		} else {
			callArgs = append(callArgs, arg)
		}
		call.Args = append(call.Args, value)
	}

	doc := docstring(op)
	if inner {
		doc = op.Summary()
	} else if op.Function.Name != "" {
		doc = emit.Paragraphs(op.Summary(), "The primitive of `"+functionName(op)+"`.")
	}
	receiver := []py.Param{{Name: string(self)}}
	return &py.Class{
		Name:  className(op),
		Bases: []py.Expr{primitive},
		Doc:   doc,
		Body: []py.Stmt{
			&py.Assign{Target: py.Name("_op"), Value: py.Name(handleName(op))},
			&py.Func{Name: "__init__", Params: slices.Concat(receiver, params(op, initArgs)), Result: py.None{}, Body: setUp},
			&py.Func{Name: "__call__", Params: slices.Concat(receiver, params(op, callArgs)), Result: resultType(op), Body: []py.Stmt{&py.Return{Value: call}}},
		},
	}
}

// params keeps the spec's order. Python allows no required parameter after a
// defaulted one, so that gets a default which the dispatcher reports as missing.
func params(op *opgen.Op, args []*opgen.Arg) []py.Param {
	list := make([]py.Param, len(args))
	for i, arg := range args {
		list[i] = py.Param{Name: paramName(op, arg.Name), Type: argType(arg)}
		if arg.Default != nil {
			list[i].Default = DefaultValue(arg)
		} else if i > 0 && list[i-1].Default != nil {
			list[i].Default = native("REQUIRED")
		}
	}
	return list
}

func docstring(op *opgen.Op) string {
	if op.Manual != "" {
		return op.Manual
	}
	args, results := emit.OperandDocs(op, "    ", func(name string) string { return paramName(op, name) })
	return emit.Paragraphs(op.Doc, emit.Titled("Args:", args), emit.Titled("Returns:", results))
}
