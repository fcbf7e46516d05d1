package gotarget

import (
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
)

func rt(name string) *jen.Statement { return jen.Qual(runtimePath, name) }

func tensorType() *jen.Statement { return jen.Op("*").Qual(runtimePath, "Tensor") }

// kinds is the one table of how spec types are spelled in Go.
var kinds = map[opgen.Kind]struct {
	spell func() *jen.Statement
	code  string
	zero  opgen.Value // set if the Go type has no value to spare for "left out"
}{
	opgen.TensorKind:  {tensorType, "TensorType", nil},
	opgen.BoolKind:    {jen.Bool, "BoolType", opgen.Bool(false)},
	opgen.IntKind:     {jen.Int, "IntType", opgen.Int(0)},
	opgen.FloatKind:   {jen.Float64, "FloatType", opgen.Float(0)},
	opgen.StringKind:  {jen.String, "StringType", opgen.String("")},
	opgen.NumberKind:  {func() *jen.Statement { return rt("Scalar") }, "NumberType", nil},
	opgen.ElementKind: {func() *jen.Statement { return rt("DType") }, "DTypeType", nil},
	opgen.AnyKind:     {func() *jen.Statement { return rt("Value") }, "AnyType", nil},
}

func goType(t opgen.Type) *jen.Statement {
	if t.IsSequence() {
		return jen.Index().Add(kinds[t.Kind].spell())
	}
	return kinds[t.Kind].spell()
}

// argType returns an arg's type. If it may be absent, it can hold that too.
func argType(op *opgen.Op, arg *opgen.Arg, mayBeAbsent bool) *jen.Statement {
	switch {
	case arg.Values != nil:
		return jen.Id(enumName(op, arg))
	case mayBeAbsent && !arg.Type.IsSequence() && kinds[arg.Type.Kind].zero != nil:
		return jen.Op("*").Add(goType(arg.Type))
	}
	return goType(arg.Type)
}

// defaultsToZero reports whether the zero value of an arg's Go type is its default.
func defaultsToZero(arg *opgen.Arg) bool {
	f, isFloat := arg.Default.(opgen.Float)
	return arg.Default == kinds[arg.Type.Kind].zero && (!isFloat || !math.Signbit(float64(f)))
}

// typeCode returns the runtime's constant for t.
func typeCode(t opgen.Type) jen.Code {
	code := rt(kinds[t.Kind].code)
	switch t.Container {
	case opgen.InTuple:
		return rt("TupleOf").Op("|").Add(code)
	case opgen.InList:
		return rt("ListOf").Op("|").Add(code)
	}
	return code
}

func elementCode(e opgen.Element) jen.Code {
	if e == "bfloat16" {
		return rt("BFloat16")
	}
	return rt(opgen.UpperCamel(string(e)))
}

// constant returns v as a runtime Value.
func constant(v opgen.Value) jen.Code {
	seq, isSequence := v.(*opgen.Sequence)
	switch {
	case v == opgen.None{}:
		return rt("None")
	case !isSequence:
		return rt("ValueOf").Call(literal(v))
	}
	elem, item := jen.Code(jen.Int()), literal
	for _, v := range seq.Items {
		if _, isInt := v.(opgen.Int); !isInt {
			elem, item = rt("Value"), constant
		}
	}
	tuple := rt("ValueOf").Call(jen.Index().Add(elem).Values(lists.Map(seq.Items, item)...))
	if seq.Container == opgen.InList {
		return tuple.Dot("AsList").Call()
	}
	return tuple
}

func literal(v opgen.Value) jen.Code {
	switch v := v.(type) {
	case opgen.Bool:
		return jen.Lit(bool(v))
	case opgen.Int:
		return jen.Lit(int(v))
	case opgen.String:
		return jen.Lit(string(v))
	case opgen.Element:
		return elementCode(v)
	}
	switch f := float64(v.(opgen.Float)); {
	case math.IsNaN(f):
		return jen.Qual("math", "NaN").Call()
	case math.IsInf(f, 0):
		return jen.Qual("math", "Inf").Call(jen.Lit(int(math.Copysign(1, f))))
	case f == 0 && math.Signbit(f):
		return jen.Qual("math", "Copysign").Call(jen.Lit(0), jen.Lit(-1))
	default:
		return jen.Lit(f)
	}
}

// parens returns items in round brackets, one a line if they are many.
func parens(items ...jen.Code) *jen.Statement {
	const mostOnOneLine = 6
	return jen.Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: len(items) > mostOnOneLine}, items...)
}

// rows returns items in braces, one a line if there is more than one.
func rows(items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: len(items) > 1}, items...)
}
