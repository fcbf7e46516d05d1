package paddle

import (
	"maps"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

// A Type is that of a param, as specs spell it: "Tensor[]", "Scalar(int)".
type Type string

// The types that have rules of their own.
const (
	Tensor     Type = "Tensor"
	Tensors    Type = "Tensor[]"
	IntArray   Type = "IntArray"
	DataType   Type = "DataType"
	DataLayout Type = "DataLayout"
	Place      Type = "Place"
)

// IsTensor reports whether t is one tensor or a list of them.
func (t Type) IsTensor() bool { return t == Tensor || t == Tensors }

// IsScalar reports whether t is one of the Scalar types, for which a tensor may stand in.
func (t Type) IsScalar() bool { return strings.HasPrefix(string(t), "Scalar") }

// Item returns the type of a list's items, and false if t is no list.
func (t Type) Item() (Type, bool) {
	item, isList := strings.CutSuffix(string(t), "[]")
	return Type(item), isList
}

// meanings gives each type's counterpart in opgen's model.
var meanings = map[Type]opgen.Type{
	Tensor: opgen.TensorKind.Type(), Tensors: opgen.TensorKind.Tuple(),
	DataType: opgen.ElementKind.Type(), DataLayout: opgen.StringKind.Type(), Place: opgen.StringKind.Type(),
	IntArray: opgen.IntKind.Tuple(),

	"Scalar": opgen.NumberKind.Type(), "Scalar[]": opgen.NumberKind.Tuple(),
	"Scalar(float)": opgen.NumberKind.Type(), "Scalar(double)": opgen.NumberKind.Type(),
	"Scalar(int)": opgen.IntKind.Type(), "Scalar(int64_t)": opgen.IntKind.Type(), "Scalar(bool)": opgen.BoolKind.Type(),

	"bool": opgen.BoolKind.Type(), "bool[]": opgen.BoolKind.Tuple(),
	"int": opgen.IntKind.Type(), "int[]": opgen.IntKind.Tuple(),
	"int64_t": opgen.IntKind.Type(), "int64_t[]": opgen.IntKind.Tuple(),
	"float": opgen.FloatKind.Type(), "float[]": opgen.FloatKind.Tuple(),
	"double": opgen.FloatKind.Type(), "double[]": opgen.FloatKind.Tuple(),
	"str": opgen.StringKind.Type(), "str[]": opgen.StringKind.Tuple(),
}

// casts returns what else Paddle's Python API takes for a type.
func (t Type) casts() (casts []opgen.Type) {
	meaning := meanings[t]
	switch {
	case meaning == opgen.FloatKind.Type():
		casts = []opgen.Type{opgen.IntKind.Type()}
	case meaning == opgen.FloatKind.Tuple():
		casts = []opgen.Type{opgen.NumberKind.Tuple(), opgen.NumberKind.List()}
	case meaning.IsSequence():
		casts = []opgen.Type{meaning.Kind.List()}
	}
	switch {
	case t == IntArray:
		return append(casts, opgen.IntKind.Type(), opgen.TensorKind.Type())
	case t.IsScalar() && !meaning.IsSequence():
		return append(casts, opgen.TensorKind.Type())
	}
	return casts
}

func checkType(name opgen.Ident, r *opgen.Report) (Type, bool) {
	_, known := meanings[Type(name.Name)]
	if !known {
		var choices []string
		for _, t := range slices.Sorted(maps.Keys(meanings)) {
			choices = append(choices, string(t))
		}
		r.Errorf(name.Pos, "%s is not a type", name.Name).Suggest(name.Name, choices)
	}
	return Type(name.Name), known
}
