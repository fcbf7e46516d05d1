package paddle

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

var namedConstants = map[string]opgen.Value{
	"true": opgen.Bool(true), "false": opgen.Bool(false),
	"INT64_MAX": opgen.Int(math.MaxInt64), "INT64_MIN": opgen.Int(math.MinInt64),
	"INT32_MAX": opgen.Int(math.MaxInt32), "INT32_MIN": opgen.Int(math.MinInt32),
	"INT_MAX": opgen.Int(math.MaxInt32), "INT_MIN": opgen.Int(math.MinInt32),
	"FLT_MAX": opgen.Float(math.MaxFloat32), "DBL_MAX": opgen.Float(math.MaxFloat64), "INFINITY": opgen.Float(math.Inf(1)),
}

// Member returns what follows an enum's name, as FLOAT32 does in phi::DataType::FLOAT32.
func (e *Expr) Member(enum Type) (member string, ok bool) {
	_, member, ok = strings.Cut(e.Text, string(enum)+"::")
	return member, ok && e.Form == NameForm
}

// isConstant reports whether C++ could work out e anywhere: it names nothing but constants, and members of a scope.
func (e *Expr) isConstant() bool {
	return e.IsFixed() && !e.namesVariable()
}

func (e *Expr) namesVariable() bool {
	return e.Form == NameForm && namedConstants[e.Text] == nil && !strings.Contains(e.Text, "::") || slices.ContainsFunc(e.Args, (*Expr).namesVariable)
}

// valueAs works out e as a value of type t. It is nil if only C++ could. With a
// value that the type cannot hold, fits is false.
func (e *Expr) valueAs(t Type) (value opgen.Value, fits bool) {
	switch meaning := meanings[t]; {
	case t == DataType || t == DataLayout:
		member, ok := e.Member(t)
		return enumValue(t, member), ok
	case t == Place:
		return placeValue(e)
	case meaning.IsSequence() && e.Form == BracesForm:
		list := &opgen.Sequence{Container: opgen.InTuple}
		for _, arg := range e.Args {
			item := arg.fold()
			if item == nil {
				return nil, true
			} else if item = convert(item, meaning.Kind); item == nil || overflows(item, t) {
				return nil, false
			}
			list.Items = append(list.Items, item)
		}
		return list, true
	case e.fold() == nil:
		return nil, e.Form != BracesForm || e.Text != "" || len(e.Args) == 0
	case meaning.IsSequence():
		return nil, false
	default:
		value = convert(e.fold(), meaning.Kind)
		return value, value != nil && !overflows(value, t)
	}
}

// overflows reports whether t is C++'s int, or a list of those, and cannot hold v.
func overflows(v opgen.Value, t Type) bool {
	n, _ := v.(opgen.Int)
	return (t == "int" || t == "int[]") && opgen.Int(int32(n)) != n
}

func enumValue(t Type, member string) opgen.Value {
	element := opgen.Element(strings.ToLower(member))
	switch {
	case member == "UNDEFINED":
		return opgen.None{}
	case t == DataLayout:
		return opgen.String(member)
	case slices.Contains(opgen.Elements, element):
		return element
	}
	return nil
}

// placeValue gives "cpu" for CPUPlace(), and None for {}.
func placeValue(e *Expr) (opgen.Value, bool) {
	if e.Form == BracesForm && e.Text == "" {
		return opgen.None{}, len(e.Args) == 0
	}
	device, ok := strings.CutSuffix(strings.TrimPrefix(e.Text, "phi::"), "Place")
	return opgen.String(strings.ToLower(device)), ok && e.Form == CallForm
}

// convert follows C++, but loses nothing. It returns nil if it would.
func convert(v opgen.Value, to opgen.Kind) opgen.Value {
	if _, isText := v.(opgen.String); isText != (to == opgen.StringKind) {
		return nil
	}
	var whole opgen.Int
	switch v := v.(type) {
	case opgen.Int:
		whole = v
	case opgen.Bool:
		if v {
			whole = 1
		}
	case opgen.Float:
		if whole = opgen.Int(v); to == opgen.FloatKind || to == opgen.NumberKind {
			return v
		} else if opgen.Float(whole) != v {
			return nil
		}
	default:
		return v
	}
	switch {
	case to == opgen.IntKind:
		return whole
	case to == opgen.FloatKind:
		return opgen.Float(whole)
	case to == opgen.NumberKind:
		return v
	case whole == 0 || whole == 1:
		return opgen.Bool(whole == 1)
	}
	return nil
}

// fold returns the number, bool or string that e comes to, or nil. Floats keep 64 bits.
func (e *Expr) fold() opgen.Value {
	switch e.Form {
	case IntForm:
		return opgen.Int(e.Int)
	case FloatForm:
		return opgen.Float(e.Float)
	case StringForm:
		return opgen.String(e.Text)
	case NameForm:
		return namedConstants[e.Text]
	case UnaryForm:
		return arithmetic(map[string]opgen.Int{"-": -1, "+": 1}[e.Text], "*", e.Args[0].fold())
	case BinaryForm:
		return arithmetic(e.Args[0].fold(), e.Text, e.Args[1].fold())
	}
	return nil
}

func arithmetic(left opgen.Value, operator string, right opgen.Value) opgen.Value {
	m, leftIsInt := left.(opgen.Int)
	n, rightIsInt := right.(opgen.Int)
	if leftIsInt && rightIsInt {
		return intArithmetic(big.NewInt(int64(m)), operator, big.NewInt(int64(n)))
	}
	x, leftIsNumber := convert(left, opgen.FloatKind).(opgen.Float)
	y, rightIsNumber := convert(right, opgen.FloatKind).(opgen.Float)
	if !leftIsNumber || !rightIsNumber {
		return nil
	}
	return map[string]opgen.Value{"+": x + y, "-": x - y, "*": x * y, "/": x / y}[operator]
}

func intArithmetic(m *big.Int, operator string, n *big.Int) opgen.Value {
	switch {
	case operator == "+":
		m.Add(m, n)
	case operator == "-":
		m.Sub(m, n)
	case operator == "*":
		m.Mul(m, n)
	case operator == "/" && n.Sign() != 0:
		m.Quo(m, n)
	case operator == "%" && n.Sign() != 0:
		m.Rem(m, n)
	case operator == "<<" && n.Sign() >= 0 && n.Int64() < 64:
		m.Lsh(m, uint(n.Int64()))
	default:
		return nil
	}
	if !m.IsInt64() {
		return nil
	}
	return opgen.Int(m.Int64())
}
