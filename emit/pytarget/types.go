package pytarget

import (
	"slices"

	"github.com/goopgen/go-opgen/emit/py"
	"github.com/goopgen/go-opgen/opgen"
)

// kinds is the one table of how spec types are spelled in Python. To a type
// checker a bool is an int and an int is a float, so a number is a float.
var kinds = map[opgen.Kind]py.Symbol{
	opgen.TensorKind:  native("Tensor"),
	opgen.BoolKind:    py.Builtin("bool"),
	opgen.IntKind:     py.Builtin("int"),
	opgen.FloatKind:   py.Builtin("float"),
	opgen.NumberKind:  py.Builtin("float"),
	opgen.StringKind:  py.Builtin("str"),
	opgen.ElementKind: native("DType"),
	opgen.AnyKind:     anyType,
}

var anyType = py.Symbol{Module: "typing", Name: "Any"}

func annotation(t opgen.Type) py.Type { return holding(t.Container, kinds[t.Kind]) }

func holding(container opgen.Container, item py.Type) py.Type {
	switch container {
	case opgen.InTuple:
		return &py.Generic{Of: py.Builtin("tuple"), Args: []py.Type{item, py.Ellipsis{}}}
	case opgen.InList:
		return &py.Generic{Of: py.Builtin("list"), Args: []py.Type{item}}
	}
	return item
}

// argType returns all that a caller may pass, without what a wider member implies.
func argType(arg *opgen.Arg) py.Type { return argTypeWith(tensorLike, arg) }

func argTypeWith(tensorLike py.Symbol, arg *opgen.Arg) py.Type {
	accepted := []opgen.Type{arg.Type}
	if arg.Type.Container == opgen.InList {
		accepted = append(accepted, arg.Type.Kind.Tuple())
	}
	var types []opgen.Type
	for _, t := range append(accepted, arg.Casts...) {
		if t.Kind == opgen.NumberKind {
			t.Kind = opgen.FloatKind
		}
		if !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	var union py.Union
	for _, t := range types {
		switch {
		case t == opgen.IntKind.Type() && slices.Contains(types, opgen.FloatKind.Type()):
		case t == opgen.StringKind.Type() && arg.Values != nil:
			union = append(union, py.Literal(opgen.Names(arg.Values)))
		case t.IsTensor() && !arg.Written: // one that is written comes back as it was given
			union = append(union, tensorLike)
		case t == opgen.TensorKind.Tuple() && !arg.Written:
			union = append(union, &py.Generic{Of: py.Builtin("tuple"), Args: []py.Type{tensorLike, py.Ellipsis{}}})
		default:
			union = append(union, annotation(t))
		}
	}
	if arg.Optional() {
		union = append(union, py.None{})
	}
	return union
}

func resultType(op *opgen.Op) py.Type {
	var types []py.Type
	for _, r := range op.Returns {
		t := annotation(r.Type)
		if r.Optional {
			t = py.Union{t, py.None{}}
		}
		types = append(types, t)
	}
	if op.IsComm() {
		types = append(types, native("CommHandle"))
	}
	return oneOrTuple(types)
}

func oneOrTuple(types []py.Type) py.Type {
	switch len(types) {
	case 0:
		return py.None{}
	case 1:
		return types[0]
	}
	return &py.Generic{Of: py.Builtin("tuple"), Args: types}
}

// DefaultValue gives a list a tuple, which no caller can change.
func DefaultValue(arg *opgen.Arg) py.Expr {
	if seq, ok := arg.Default.(*opgen.Sequence); ok && arg.Type.IsSequence() {
		return value(&opgen.Sequence{Container: opgen.InTuple, Items: seq.Items})
	}
	return value(arg.Default)
}

func value(v opgen.Value) py.Expr {
	switch v := v.(type) {
	case opgen.Bool:
		return py.Bool(v)
	case opgen.Int:
		return py.Int(v)
	case opgen.Float:
		return py.Float(v)
	case opgen.String:
		return py.Str(v)
	case opgen.Element:
		return native(ElementName(v))
	case *opgen.Sequence:
		items := make([]py.Expr, len(v.Items))
		for i, item := range v.Items {
			items[i] = value(item)
		}
		if v.Container == opgen.InList {
			return py.List(items)
		}
		return py.Tuple(items)
	}
	return py.None{}
}
