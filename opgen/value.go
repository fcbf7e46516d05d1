package opgen

import (
	"math"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen/internal/syntax"
)

// A Value is a constant: [None], [Bool], [Int], [Float], [String], an [Element]
// or a [*Sequence].
type Value interface{ kind() Kind }

type (
	// None is the default that makes an arg optional.
	None struct{}
	// Bool is a constant truth value.
	Bool bool
	// Int is a constant integer.
	Int int64
	// Float is a constant real number.
	Float float64
	// String is constant text.
	String string
	// A Sequence is a constant tuple or list.
	Sequence struct {
		Container Container
		Items     []Value
	}
)

func (None) kind() Kind      { return AnyKind }
func (Bool) kind() Kind      { return BoolKind }
func (Int) kind() Kind       { return IntKind }
func (Float) kind() Kind     { return FloatKind }
func (String) kind() Kind    { return StringKind }
func (Element) kind() Kind   { return ElementKind }
func (*Sequence) kind() Kind { return AnyKind }

var namedValues = map[string]Value{
	"None": None{}, "True": Bool(true), "true": Bool(true), "False": Bool(false), "false": Bool(false),
	"inf": Float(math.Inf(1)), "nan": Float(math.NaN()),
}

// ParseValue reads a constant in Python syntax. An element type may have a
// prefix, as in "mstype.int64". It returns nil if text is no constant.
func ParseValue(text string) Value {
	node, err := syntax.Parse(text)
	if err != nil {
		return nil
	}
	return constant(node)
}

func constant(n *syntax.Node) Value {
	switch n.Kind {
	case syntax.Int:
		return Int(n.Int)
	case syntax.Float:
		return Float(n.Float)
	case syntax.String:
		return String(n.Text)
	case syntax.Name, syntax.Attribute:
		if element := Element(strings.TrimSuffix(n.Text, "_")); slices.Contains(Elements, element) {
			return element
		}
		return namedValues[n.Text]
	case syntax.Call: // float('inf')
		if n.Text == "float" && len(n.Args) == 1 && n.Args[0].Kind == syntax.String {
			if f, ok := fit(ParseValue(n.Args[0].Text), FloatKind.Type()).(Float); ok {
				return f
			}
		}
	case syntax.Negate:
		if f, ok := constant(n.Args[0]).(Float); ok {
			return -f
		}
	case syntax.Tuple, syntax.List:
		seq := &Sequence{Container: InTuple}
		if n.Kind == syntax.List {
			seq.Container = InList
		}
		for _, arg := range n.Args {
			item := constant(arg)
			if item == nil {
				return nil
			}
			seq.Items = append(seq.Items, item)
		}
		return seq
	}
	return nil
}

// fit returns v as a value of type t, or nil if it is not one. A spec may write
// a float as an int, and either kind of bracket for a sequence.
func fit(v Value, t Type) Value {
	seq, isSequence := v.(*Sequence)
	switch {
	case v == nil || t == AnyKind.Type():
		return v
	case isSequence != t.IsSequence():
		return nil
	case isSequence:
		fitted := &Sequence{Container: t.Container}
		for _, item := range seq.Items {
			if item = fit(item, t.Kind.Type()); item == nil {
				return nil
			}
			fitted.Items = append(fitted.Items, item)
		}
		return fitted
	case v.kind() == t.Kind || t.Kind == NumberKind && v.kind().numeric():
		return v
	case v.kind() == IntKind && t.Kind == FloatKind:
		return Float(v.(Int))
	}
	return nil
}

// SetDefault gives the arg its default, once its type, casts and values are
// known. The text is a constant in Python syntax; a string needs no quotes.
func (a *Arg) SetDefault(text Ident, r *Report) {
	v := ParseValue(text.Name)
	quoted := strings.HasPrefix(text.Name, "'") || strings.HasPrefix(text.Name, `"`)
	if a.Type == StringKind.Type() && v != (None{}) && !quoted {
		v = String(text.Name)
	}
	switch v {
	case nil:
		d := r.Errorf(text.Pos, "the default of %s is not a constant: %s", a.Name, text.Name)
		if _, err := syntax.Parse(text.Name); err != nil {
			d.Hintf("%v", err)
		} else {
			d.Hintf("write it as in Python: None, True, 1, 1e-5, 'text', (1, 2) or float32")
		}
		return
	case None{}:
		a.Default = v
		return
	}

	for _, t := range append([]Type{a.Type}, a.Casts...) {
		if a.Default = fit(v, t); a.Default != nil {
			a.checkDefaultValue(text, r)
			return
		}
	}
	// Real specs have this slip, and its meaning is plain.
	if t := v.kind().Type(); v.kind().numeric() && (a.Type.IsTensor() || a.Type.IsSequence() && fit(v, a.Type.Kind.Type()) != nil) {
		r.Warnf(text.Pos, "the default of %s is a number, but its type is %v", a.Name, a.Type).
			Hintf("add %v to its type_cast", t)
		a.Default, a.Casts = v, append(a.Casts, t)
		return
	}
	r.Errorf(text.Pos, "the default of %s does not fit its type %v: %s", a.Name, a.Type, text.Name).
		Hintf("write a value of that type, or None to make %s optional", a.Name)
}

func (a *Arg) checkDefaultValue(text Ident, r *Report) {
	switch v := a.Default.(type) {
	case Float:
		if a.Type.Kind == IntKind && float64(v) != math.Trunc(float64(v)) {
			r.Errorf(text.Pos, "the default of %s is not a whole number: %s", a.Name, text.Name).Hintf("its type is %v", a.Type)
		}
	case String:
		for _, allowed := range a.Values {
			if allowed.Name == string(v) || a.Handler == FoldCase && strings.EqualFold(allowed.Name, string(v)) {
				a.Default = String(allowed.Name)
				return
			}
		}
		if a.Values != nil {
			r.Errorf(text.Pos, "the default of %s is not among its values: %s", a.Name, text.Name).Suggest(string(v), Names(a.Values))
		}
	}
}

// Names returns the names of idents.
func Names(idents []Ident) []string {
	return lists.Map(idents, func(ident Ident) string { return ident.Name })
}
