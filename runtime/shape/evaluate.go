package shape

import "fmt"

// Operands gives the rules the values of a call's args, by position.
type Operands interface {
	// Dims returns a tensor's shape or an arg's ints, and false for None.
	Dims(arg int) (dims []int, present bool)
	// Int returns an int, or a bool as 0 or 1.
	Int(arg int) int
	// Shapes returns the shapes of a list of tensors.
	Shapes(arg int) [][]int
}

// A Scope holds what the patterns of one call have bound. It can be reused, and
// then costs no allocation.
type Scope struct{ evaluator }

// Ragged reports whether the last match found that some input must be broadcast.
func (s *Scope) Ragged() bool { return s.ragged }

type evaluator struct {
	operands Operands
	sizes    []binding[int]
	groups   []binding[[]int]
	buffer   []int // backs the lists that one call computes
	ragged   bool  // some input must be broadcast
}

type binding[T any] struct {
	value T
	arg   int // the arg that bound it, or -1
}

// A fault is a panic that stays within this package. It lets the rules read as
// arithmetic, with no error to pass up from each step.
type fault struct{ error }

func fail(format string, args ...any) { panic(fault{fmt.Errorf(format, args...)}) }

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case fault:
		*err = r.error
	default:
		panic(r)
	}
}

// scratch returns an empty list with room for n sizes, valid for this call.
func (e *evaluator) scratch(n int) []int {
	if len(e.buffer)+n > cap(e.buffer) {
		e.buffer = make([]int, 0, 2*cap(e.buffer)+n+16)
	}
	start := len(e.buffer)
	e.buffer = e.buffer[:start+n]
	return e.buffer[start : start : start+n]
}

func (e *evaluator) int(x *Expr) int {
	switch x.kind {
	case dimKind:
		return e.sizes[x.n].value
	case intArgKind:
		return e.operands.Int(x.n)
	case binaryKind:
		return x.intFunc(e.int(x.args[0]), e.int(x.args[1]))
	case measureKind:
		return x.measureFunc(e, x.args)
	}
	return x.n
}

// dims returns the sizes that x stands for. The caller must not change them.
func (e *evaluator) dims(x *Expr) []int {
	switch x.kind {
	case broadcastKind, exactKind:
		return e.groups[x.n].value
	case dimsArgKind:
		dims, _ := e.operands.Dims(x.n)
		return dims
	case dimsFuncKind:
		return x.dimsFunc(e, x.args)
	case listKind:
		out := e.scratch(len(x.args) + 8)
		for _, item := range x.args {
			if item.isDims() {
				out = append(out, e.dims(item)...)
			} else {
				out = append(out, e.int(item))
			}
		}
		return out
	}
	return append(e.scratch(1), e.int(x))
}

func (e *evaluator) optionalDims(x *Expr) (dims []int, present bool) {
	if x.kind == dimsArgKind {
		return e.operands.Dims(x.n)
	}
	return e.dims(x), true
}

func (e *evaluator) shapes(x *Expr) [][]int {
	shapes := e.operands.Shapes(x.n)
	if len(shapes) == 0 {
		fail("%s must hold at least one tensor", x.name)
	}
	return shapes
}

// label names a list of sizes in an error message.
func (e *evaluator) label(x *Expr) string {
	if x.name == "" {
		return Format(e.dims(x))
	}
	return x.name + " " + Format(e.dims(x))
}
