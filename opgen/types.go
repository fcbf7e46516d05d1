package opgen

import (
	"slices"
	"strconv"

	"github.com/goopgen/go-opgen/internal/lists"
)

// A Type is the type of an arg or result. Types compare with ==.
type Type struct {
	Kind      Kind
	Container Container
}

// A Kind is the type of one value, or of each item in a container.
type Kind uint8

// The kinds.
const (
	TensorKind Kind = iota + 1
	BoolKind
	IntKind
	FloatKind
	NumberKind // a bool, int or float
	StringKind
	ElementKind // an element type
	AnyKind
)

// A Container says whether a type is a sequence, and of which sort.
type Container uint8

// The containers.
const (
	Single Container = iota
	InTuple
	InList
)

// Type returns the type of a single value of the kind.
func (k Kind) Type() Type { return Type{Kind: k} }

// Tuple returns the type of a tuple of the kind.
func (k Kind) Tuple() Type { return Type{k, InTuple} }

// List returns the type of a list of the kind.
func (k Kind) List() Type { return Type{k, InList} }

func (k Kind) numeric() bool { return k >= BoolKind && k <= NumberKind }

func (k Kind) String() string {
	return [...]string{"invalid", "tensor", "bool", "int", "float", "number", "str", "TypeId", "any"}[k]
}

// IsSequence reports whether t is a tuple or a list.
func (t Type) IsSequence() bool { return t.Container != Single }

// IsTensor reports whether t is one tensor.
func (t Type) IsTensor() bool { return t == TensorKind.Type() }

func (t Type) String() string {
	switch t.Container {
	case InTuple:
		return "tuple[" + t.Kind.String() + "]"
	case InList:
		return "list[" + t.Kind.String() + "]"
	}
	return t.Kind.String()
}

// Types returns every type that a spec can name.
func Types() []Type {
	var types []Type
	for kind := TensorKind; kind <= AnyKind; kind++ {
		types = append(types, kind.Type())
		if kind != ElementKind {
			types = append(types, kind.Tuple(), kind.List())
		}
	}
	return types
}

// CastsTo reports whether a value of type t can be cast to another type.
func (t Type) CastsTo(to Type) bool {
	switch {
	case to.IsTensor():
		return t.Kind == IntKind || !t.IsSequence() && t.Kind.numeric()
	case t.IsTensor() && to.Kind != TensorKind:
		return to.Kind == IntKind || !to.IsSequence() && to.Kind.numeric()
	case t.IsSequence() && !to.IsSequence():
		return to.Kind == AnyKind
	}
	return t.Kind == to.Kind || to.Kind == AnyKind || t.Kind.numeric() && to.Kind.numeric()
}

// An Element is the type of a tensor's elements, such as "float32".
type Element string

// Elements lists every element type.
var Elements = []Element{
	"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
	"float16", "bfloat16", "float32", "float64", "complex64", "complex128",
}

// ParseElement returns the element type of that name, and reports one that is unknown.
func ParseElement(name Ident, r *Report) (Element, bool) {
	if !slices.Contains(Elements, Element(name.Name)) {
		d := r.Errorf(name.Pos, "%s is not an element type", strconv.Quote(name.Name)).Suggest(name.Name, elementNames())
		if name.Name == "float" || name.Name == "int" {
			d.Hintf("give its bits, as in %s32", name.Name)
		}
		return "", false
	}
	return Element(name.Name), true
}

func elementNames() []string {
	return lists.Map(Elements, func(e Element) string { return string(e) })
}
