// Package formula is how generated tables spell the gradient formulas of a spec.
// It is only data: the generator has checked the trees, and the runtime runs them.
package formula

import "github.com/goopgen/go-opgen/runtime/shape"

// An Expr is a node of a formula.
type Expr struct {
	Kind    Kind
	Name    string // of an arg, result, op, attribute or operator
	Library string // of an op; empty means the formula's own
	Const   any    // nil, or a bool, int, float64, string or runtime.DType
	Shape   *shape.Expr
	Args    []*Expr
}

// A Kind is the form of an [Expr]. Each has a constructor below.
type Kind uint8

// The kinds.
const (
	ConstKind Kind = iota
	ArgKind
	OutKind
	GradKind
	NeedsKind
	CallKind
	AttrKind
	ItemKind
	BinaryKind
	IfKind
	TupleKind
	SizeKind
	DimsKind
)

// Const is a constant; nil stands for None.
func Const(value any) *Expr { return &Expr{Kind: ConstKind, Const: value} }

// Arg is an arg of the op, as its kernel saw it.
func Arg(name string) *Expr { return &Expr{Kind: ArgKind, Name: name} }

// Out is a result of the op.
func Out(name string) *Expr { return &Expr{Kind: OutKind, Name: name} }

// Grad is the gradient that arrives for a result.
func Grad(result string) *Expr { return &Expr{Kind: GradKind, Name: result} }

// Needs is whether the gradient of an arg is wanted.
func Needs(arg string) *Expr { return &Expr{Kind: NeedsKind, Name: arg} }

// Call calls an op of the same library. A nil arg takes its default. Several
// results are a tuple.
func Call(op string, args ...*Expr) *Expr { return &Expr{Kind: CallKind, Name: op, Args: args} }

// CallIn is [Call] for an op of another library.
func CallIn(library, op string, args ...*Expr) *Expr {
	return &Expr{Kind: CallKind, Library: library, Name: op, Args: args}
}

// Attr is the "shape", "dtype", "rank" or "size" of a tensor, or "zeros" like it.
func Attr(tensor *Expr, name string) *Expr {
	return &Expr{Kind: AttrKind, Name: name, Args: []*Expr{tensor}}
}

// Item is one item of a tuple. A negative index counts from the end.
func Item(tuple, index *Expr) *Expr { return &Expr{Kind: ItemKind, Args: []*Expr{tuple, index}} }

// Binary is one of + - * / == != on two values that are not tensors.
func Binary(left *Expr, operator string, right *Expr) *Expr {
	return &Expr{Kind: BinaryKind, Name: operator, Args: []*Expr{left, right}}
}

// If evaluates only the branch that its condition picks.
func If(condition, then, otherwise *Expr) *Expr {
	return &Expr{Kind: IfKind, Args: []*Expr{condition, then, otherwise}}
}

// Tuple gathers values.
func Tuple(items ...*Expr) *Expr { return &Expr{Kind: TupleKind, Args: items} }

// Size is an int from a shape rule over the op's args.
func Size(rule *shape.Expr) *Expr { return &Expr{Kind: SizeKind, Shape: rule} }

// Dims is a tuple of ints from a shape rule over the op's args.
func Dims(rule *shape.Expr) *Expr { return &Expr{Kind: DimsKind, Shape: rule} }
