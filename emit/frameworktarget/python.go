package frameworktarget

import (
	"slices"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/py"
	"github.com/goopgen/go-opgen/emit/pytarget"
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

// nativeModule gives the framework's types the names that they have in a package on our own runtime.
func nativeModule(framework Framework) *py.Module {
	source := "._" + string(framework)
	module := &py.Module{Comment: emit.Header}
	exports := []*py.Export{{From: "._host", Names: []string{"REQUIRED"}}, {From: source, Names: []string{"DType", "Tensor", "define"}}}
	for _, export := range exports {
		export.Unlisted = map[string]bool{}
		for _, name := range export.Names {
			export.Unlisted[name] = true
		}
		module.Body = append(module.Body, export)
	}
	for _, element := range opgen.Elements {
		module.Body = append(module.Body, &py.Assign{
			Target: py.Name(pytarget.ElementName(element)),
			Value:  &py.Call{Func: py.Symbol{Module: source, Name: "dtype_named"}, Args: []py.Expr{py.Str(element)}},
		})
	}
	return module
}

func packageModule(lib *opgen.Library, framework Framework) *py.Module {
	module := &py.Module{Comment: emit.Header, Doc: "The ops of " + lib.Name + "."}
	var listed []string
	for _, op := range lib.Callable() {
		if isPublic(op) {
			handle, function := pytarget.FunctionAround(op, &py.Call{Func: py.Symbol{Module: "._native", Name: "define"}, Args: []py.Expr{opEntry(op)}})
			if framework == Paddle { // to_static would compile the function anew, where the names in its defaults are unknown
				function.Decorators = []py.Expr{py.Symbol{Module: "paddle.jit", Name: "not_to_static"}}
			}
			if module.Body = append(module.Body, handle, function); !py.IsBuiltin(function.Name) {
				listed = append(listed, function.Name)
			}
		}
	}
	module.Body = append(module.Body, py.All(listed))
	return module
}

// An entry is a call of a class of _host.py.
type entry struct{ *py.Call }

func newEntry(class string, args ...py.Expr) entry {
	return entry{&py.Call{Func: py.Symbol{Module: "._host", Name: class}, Args: args}}
}

func (e entry) when(wanted bool, field string, value py.Expr) {
	if wanted {
		e.Args = append(e.Args, py.Keyword{Name: field, Value: value})
	}
}

func (e entry) flag(field string, on bool)         { e.when(on, field, py.Bool(true)) }
func (e entry) list(field string, items []py.Expr) { e.when(items != nil, field, py.Tuple(items)) }

func (e entry) arg(field string, arg *opgen.Arg) {
	if arg != nil {
		e.when(true, field, argIndex(arg))
	}
}

func (e entry) shape(rule *opgen.Expr) {
	if rule != nil {
		e.when(true, "shape", termTuple(ruleTerm(rule)))
	}
}

func argIndex(arg *opgen.Arg) py.Expr     { return py.Int(arg.Index) }
func elementText(e opgen.Element) py.Expr { return py.Str(e) }

func opEntry(op *opgen.Op) py.Expr {
	e := newEntry("Op", py.Str(op.Name), py.Str(op.Class.Name))
	e.list("args", lists.Map(op.Args, func(arg *opgen.Arg) py.Expr { return argEntry(op, arg) }))
	e.list("results", lists.Map(outputs(op), func(r output) py.Expr { return resultEntry(op, r) }))
	e.arg("key", op.Key)
	e.list("elements", lists.Map(op.Elements, elementText))
	e.list("groups", lists.Map(op.Groups, func(group []*opgen.Arg) py.Expr { return py.Tuple(lists.Map(group, argIndex)) }))
	e.flag("constant", op.NonDifferentiable)
	return e.Call
}

func argEntry(op *opgen.Op, arg *opgen.Arg) py.Expr {
	e := newEntry("Arg", py.Str(arg.Name), py.Str(arg.Type.Kind.String()))
	e.flag("sequence", arg.Type.IsSequence())
	if arg.Default != nil {
		e.when(true, "default", pytarget.DefaultValue(arg))
	}
	e.flag("casts", slices.ContainsFunc(arg.Casts, func(t opgen.Type) bool { return t.Kind != arg.Type.Kind || t.IsSequence() != arg.Type.IsSequence() }) &&
		(arg.Type != opgen.FloatKind.Type() || slices.ContainsFunc(arg.Casts, opgen.Type.IsTensor))) // every framework takes an int for a float
	e.flag("pair", arg.Handler == opgen.Pair || arg.Handler == opgen.LastPair)
	e.flag("last_pair", arg.Handler == opgen.LastPair)
	e.list("elements", lists.Map(arg.Elements, elementText))
	e.arg("like", arg.Like)
	e.shape(arg.Shape)
	e.flag("differentiable", slices.ContainsFunc(op.Grads, func(grad *opgen.Grad) bool { return slices.Contains(grad.For, arg) }))
	e.flag("read", arg.Type.Kind == opgen.TensorKind && gradientReads(op, arg, nil))
	return e.Call
}

func resultEntry(op *opgen.Op, r output) py.Expr {
	e := newEntry("Result")
	e.shape(r.Shape)
	e.when(r.Element != "", "element", elementText(r.Element))
	e.arg("like", r.Like)
	e.arg("in_place", r.InPlace)
	e.flag("constant", r.Constant)
	e.flag("hidden", r.hidden)
	e.flag("read", gradientReads(op, nil, r.Return))
	return e.Call
}

// termTuple spells a term of a shape rule as its form, its name or its value, and its args.
func termTuple(t term) py.Expr {
	if n, isConstant := t.value.(opgen.Int); isConstant {
		return py.Tuple{py.Str(t.form), py.Int(n)}
	}
	return append(py.Tuple{py.Str(t.form), py.Str(t.name)}, lists.Map(t.args, termTuple)...)
}
