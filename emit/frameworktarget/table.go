package frameworktarget

import (
	"math"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/emit/cpptarget"
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

func host(name string) cpp.Name { return cpp.Name{Name: name, Include: `"host/gradients.h"`} }

func construct(name string, args ...cpp.Expr) cpp.Expr {
	return &cpp.Call{Func: host(name), Args: args}
}

// tableHeader defines what the host knows of every op.
func tableHeader(lib *opgen.Library) *cpp.File {
	kernels, ops := emit.KernelsSymbol(lib), lib.Callable()
	return &cpp.File{Comment: emit.Header, Header: true, Decls: []cpp.Decl{
		&cpp.Func{ExternC: true, Name: kernels, Type: cpp.FuncType{Result: cpp.Pointer{To: cpp.Const{Of: host("OpgenKernel")}}}},
		&cpp.Namespace{Name: "opgen::host", Decls: []cpp.Decl{
			&cpp.Var{Constexpr: true, Type: cpp.Name{Name: "std::size_t", Include: "<cstddef>"}, Name: cpp.Name{Name: "kOpCount"}, Value: cpp.Int(len(ops))},
			&cpp.Var{
				Type:  cpp.Const{Of: host("Library")},
				Name:  cpp.Name{Name: "kLibrary"},
				Value: cpp.Braces{cpp.Str(lib.Name), &cpp.Call{Func: cpp.Name{Name: kernels}}, cpp.Braces(lists.Map(ops, opRow))},
			},
		}},
	}}
}

// A chain is an object with the calls that describe it further.
type chain struct{ cpp.Expr }

func (c *chain) when(wanted bool, method string, args ...cpp.Expr) {
	if wanted {
		c.Expr = &cpp.MethodCall{Of: c.Expr, Name: method, Args: args}
	}
}

func (c *chain) list(method string, items []cpp.Expr) {
	c.when(items != nil, method, cpp.Braces(items))
}

func (c *chain) arg(method string, arg *opgen.Arg) { c.when(arg != nil, method, argName(arg)) }

func (c *chain) shape(rule *opgen.Expr) {
	if rule != nil {
		c.when(true, "Shape", termCode(ruleTerm(rule)))
	}
}

func argName(arg *opgen.Arg) cpp.Expr {
	if arg == nil {
		return cpp.Str("")
	}
	return cpp.Str(arg.Name)
}

func opRow(op *opgen.Op) cpp.Expr {
	row := chain{construct("Op", cpp.Str(op.Name), cpp.Str(op.Class.Name))}
	row.list("Args", lists.Map(op.Args, argRow))
	row.list("Results", lists.Map(outputs(op), func(r output) cpp.Expr { return resultRow(op, r) }))
	row.arg("Key", op.Key)
	row.list("Elements", lists.Map(op.Elements, elementCode))
	for _, group := range op.Groups {
		row.list("Group", lists.Map(group, argName))
	}
	for _, grad := range op.Grads {
		row.when(true, "Grad", cpp.Braces(lists.Map(grad.For, argName)), termCode(formulaTerm(grad.Formula)))
	}
	for _, label := range op.Labels {
		row.when(true, "Label", cpp.Str(label.Name), valueCode(label.Value))
	}
	row.when(op.NonDifferentiable, "Constant")
	row.when(op.View, "View")
	row.when(!isPublic(op), "Internal")
	return row.Expr
}

func argRow(arg *opgen.Arg) cpp.Expr {
	row := chain{construct("Operand", cpp.Str(arg.Name), cpptarget.TypeCode(arg.Type))}
	row.when(arg.Default != nil, "Default", valueCode(arg.Default))
	row.list("Allows", lists.Map(arg.Values, func(v opgen.Ident) cpp.Expr { return cpp.Str(v.Name) }))
	row.list("Elements", lists.Map(arg.Elements, elementCode))
	row.arg("Like", arg.Like)
	row.shape(arg.Shape)
	row.when(arg.Handler == opgen.Pair, "Pair")
	row.when(arg.Handler == opgen.LastPair, "LastPair")
	row.when(arg.Handler == opgen.FoldCase, "FoldCase")
	row.when(arg.Written, "Written")
	return row.Expr
}

func resultRow(op *opgen.Op, r output) cpp.Expr {
	row := chain{construct("Operand", cpp.Str(r.Name), cpptarget.TypeCode(r.Type))}
	row.when(r.Element != "", "Elements", cpp.Braces{elementCode(r.Element)})
	row.arg("Like", r.Like)
	row.shape(r.Shape)
	row.arg("InPlace", r.InPlace)
	row.when(gradientReads(op, nil, r.Return), "Read")
	row.when(r.hidden, "Hidden")
	row.when(r.Constant && !r.hidden, "Constant")
	return row.Expr
}

func termCode(t term) cpp.Expr {
	fields := cpp.Braces{host("k" + opgen.UpperCamel(t.form)), cpp.Str(t.name), cpp.Braces(lists.Map(t.args, termCode)), valueCode(t.value)}
	switch {
	case t.value != nil:
		return fields
	case t.args != nil:
		return fields[:3]
	}
	return fields[:2]
}

func elementCode(e opgen.Element) cpp.Expr {
	if e == "bfloat16" {
		return host("DType::kBFloat16")
	}
	return host("DType::k" + opgen.UpperCamel(string(e)))
}

func valueCode(v opgen.Value) cpp.Expr {
	switch v := v.(type) {
	case opgen.Bool:
		return cpp.Name{Name: map[opgen.Bool]string{true: "true", false: "false"}[v]}
	case opgen.Int:
		return cpp.Int(v)
	case opgen.Float:
		return floatCode(float64(v))
	case opgen.String:
		return cpp.Str(v)
	case opgen.Element:
		return elementCode(v)
	case *opgen.Sequence:
		return construct("Value::Tuple", &cpp.Construct{Type: host("Values"), Braced: true, Args: lists.Map(v.Items, valueCode)})
	}
	return construct("Value::None")
}

func floatCode(x float64) cpp.Expr {
	switch {
	case math.IsNaN(x):
		return cpp.Name{Name: "NAN", Include: "<cmath>"}
	case math.IsInf(x, 1):
		return cpp.Name{Name: "HUGE_VAL", Include: "<cmath>"}
	case math.IsInf(x, -1):
		return &cpp.Unary{Op: cpp.Negate, Of: floatCode(-x)}
	}
	return cpp.Real(x)
}
