package opgen

import "slices"

// An API is a name under which callers reach one of several ops.
type API struct {
	Name        string
	Pos         Pos
	FunctionDoc string
	MethodDoc   string
	Overloads   []*Overload // in the order that they are tried
	AliasOf     *API        // the API whose overloads these are, or nil
	Aliases     []*API
	Operator    *Operator // nil unless it is one
}

// An Operator is an API that callers reach through syntax.
type Operator struct {
	Binary bool // it may leave a pair of operands to the other one
	// Reflection names the operator for a tensor on the right, if that follows from
	// this one by swapping the operands, and is no API of its own.
	Reflection string
}

// An Overload is one call form of an API.
type Overload struct {
	Pos         Pos
	Op          *Op
	AsFunction  bool
	AsMethod    bool
	Receiver    *Arg // the arg that the tensor is in a method; it is set if AsMethod is
	KeywordOnly []*Arg
	Variadic    *Arg               // the arg that gathers positional values, or nil
	Fallback    string             // the name of a function that the user supplies
	UseFallback [len(Devices)]bool // whether that function runs in place of the op
}

// Offered returns the overloads on one of the two interfaces.
func (a *API) Offered(asMethod bool) []*Overload {
	return slices.DeleteFunc(slices.Clone(a.Overloads), func(o *Overload) bool {
		return asMethod && !o.AsMethod || !asMethod && (!o.AsFunction || a.Operator != nil)
	})
}

// Params returns the args in the order that a caller gives them. A method has no receiver among them.
func (o *Overload) Params(asMethod bool) []*Arg {
	return slices.DeleteFunc(slices.Clone(o.Op.Args), func(arg *Arg) bool { return asMethod && arg == o.Receiver })
}

// TakesNumber reports whether a caller may pass a number for a tensor arg.
func (a *Arg) TakesNumber() bool {
	return a.Type.IsTensor() && slices.ContainsFunc(a.Casts, func(t Type) bool { return !t.IsSequence() && t.Kind.numeric() })
}
