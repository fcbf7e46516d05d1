// Package shape checks an op's inputs against its shape rules and works out the
// shapes of its outputs.
//
// Generated tables spell each rule as a tree of the constructors here. The
// generator has checked names and types, so only values can be at fault.
package shape

// An Expr is a size, a list of sizes, or a pattern that binds names to them.
type Expr struct {
	kind kind
	name string
	n    int // a constant; after Compile, also the slot of a name
	args []*Expr

	intFunc     func(a, b int) int
	dimsFunc    func(e *evaluator, args []*Expr) []int
	measureFunc func(e *evaluator, args []*Expr) int
}

type kind uint8

const (
	constKind     kind = iota
	dimKind            // a named size
	intArgKind         // an int or bool arg
	binaryKind         // intFunc of two sizes
	measureKind        // a size from measureFunc
	broadcastKind      // a named group of axes that broadcasts
	exactKind          // a named group of axes that must agree
	dimsArgKind        // a tensor's shape, or a sequence of ints
	dimsFuncKind       // a list of sizes from dimsFunc
	listKind
)

func (e *Expr) isDims() bool  { return e.kind >= broadcastKind }
func (e *Expr) isGroup() bool { return e.kind == broadcastKind || e.kind == exactKind }

// Const is a fixed size.
func Const(n int) *Expr { return &Expr{kind: constKind, n: n} }

// Dim is a named size. In patterns, the first use binds it and the rest must agree.
func Dim(name string) *Expr { return &Expr{kind: dimKind, name: name} }

// Broadcast is a named group of axes. Its uses in patterns broadcast together.
func Broadcast(name string) *Expr { return &Expr{kind: broadcastKind, name: name} }

// Exact is a named group of axes. Its uses in patterns must be equal.
func Exact(name string) *Expr { return &Expr{kind: exactKind, name: name} }

// Int is the value of an int or bool arg.
func Int(arg string) *Expr { return &Expr{kind: intArgKind, name: arg} }

// Of is the shape of a tensor arg, or the items of an arg that holds ints.
func Of(arg string) *Expr { return &Expr{kind: dimsArgKind, name: arg} }

// List joins sizes and lists of sizes.
func List(items ...*Expr) *Expr { return &Expr{kind: listKind, args: items} }
