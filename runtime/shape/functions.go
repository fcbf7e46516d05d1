package shape

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Format spells sizes as a Python tuple, as in "(2, 3)" and "(4,)".
func Format(dims []int) string {
	parts := make([]string, len(dims))
	for i, n := range dims {
		parts[i] = strconv.Itoa(n)
	}
	if len(dims) == 1 {
		return "(" + parts[0] + ",)"
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// Axis returns the position of an axis that may count from the end.
func Axis(axis, rank int) (int, error) {
	if axis < -rank || axis >= rank {
		return 0, fmt.Errorf("axis %d is out of range for rank %d", axis, rank)
	}
	if axis < 0 {
		axis += rank
	}
	return axis, nil
}

func mustAxis(axis, rank int) int {
	i, err := Axis(axis, rank)
	if err != nil {
		fail("%v", err)
	}
	return i
}

func measure(f func(e *evaluator, args []*Expr) int, args ...*Expr) *Expr {
	return &Expr{kind: measureKind, args: args, measureFunc: f}
}

func function(f func(e *evaluator, args []*Expr) []int, args ...*Expr) *Expr {
	return &Expr{kind: dimsFuncKind, args: args, dimsFunc: f}
}

// Len is the number of sizes in dims.
func Len(dims *Expr) *Expr {
	return measure(func(e *evaluator, args []*Expr) int { return len(e.dims(args[0])) }, dims)
}

// Prod is the product of dims.
func Prod(dims *Expr) *Expr {
	return measure(func(e *evaluator, args []*Expr) int { return product(e.dims(args[0])) }, dims)
}

// Index is one of dims. A negative index counts from the end.
func Index(dims, index *Expr) *Expr {
	return measure(func(e *evaluator, args []*Expr) int {
		dims, index := e.dims(args[0]), e.int(args[1])
		i, err := Axis(index, len(dims))
		if err != nil {
			fail("%s has no item %d", e.label(args[0]), index)
		}
		return dims[i]
	}, dims, index)
}

// Reduce is dims without the given axes, or with 1 in their place if keep is
// not zero. An axes arg that is None means all axes.
func Reduce(dims, axes, keep *Expr) *Expr {
	return function(func(e *evaluator, args []*Expr) []int {
		dims, keep := e.dims(args[0]), e.int(args[2]) != 0
		axes, given := e.optionalDims(args[1])
		reduced := axisSet(axes, len(dims))
		out := e.scratch(len(dims))
		for axis, n := range dims {
			if given && reduced&(1<<axis) == 0 {
				out = append(out, n)
			} else if keep {
				out = append(out, 1)
			}
		}
		return out
	}, dims, axes, keep)
}

// axisSet returns axes as a set of bits.
func axisSet(axes []int, rank int) (set uint64) {
	for _, axis := range axes {
		bit := uint64(1) << mustAxis(axis, rank)
		if set&bit != 0 {
			fail("axes %s name axis %d twice", Format(axes), axis)
		}
		set |= bit
	}
	return set
}

// Permute is dims in the order of axes.
func Permute(dims, axes *Expr) *Expr {
	return function(func(e *evaluator, args []*Expr) []int {
		dims, axes := e.dims(args[0]), e.dims(args[1])
		if len(axes) != len(dims) {
			fail("axes %s do not permute shape %s", Format(axes), Format(dims))
		}
		axisSet(axes, len(dims))
		out := e.scratch(len(dims))
		for _, axis := range axes {
			out = append(out, dims[mustAxis(axis, len(dims))])
		}
		return out
	}, dims, axes)
}

// Reshape is target, which must hold as many elements as dims. One of its sizes
// may be -1, and is then worked out.
func Reshape(dims, target *Expr) *Expr {
	return function(func(e *evaluator, args []*Expr) []int {
		dims, target := e.dims(args[0]), e.dims(args[1])
		out, count := append(e.scratch(len(target)), target...), product(dims)
		if open := slices.Index(out, -1); open >= 0 {
			if rest := -product(out); rest > 0 {
				out[open] = count / rest
			}
		}
		if product(out) != count || slices.ContainsFunc(out, func(n int) bool { return n < 0 }) {
			fail("shape %s cannot be reshaped to %s", Format(dims), Format(target))
		}
		return out
	}, dims, target)
}

// Insert is dims with a new axis of the given size.
func Insert(dims, axis, size *Expr) *Expr {
	return function(func(e *evaluator, args []*Expr) []int {
		return e.inserted(e.dims(args[0]), e.int(args[1]), e.int(args[2]))
	}, dims, axis, size)
}

func (e *evaluator) inserted(dims []int, axis, size int) []int {
	return slices.Insert(append(e.scratch(len(dims)+1), dims...), mustAxis(axis, len(dims)+1), size)
}

// Replace is dims with another size on one axis.
func Replace(dims, axis, size *Expr) *Expr {
	return function(func(e *evaluator, args []*Expr) []int {
		dims := e.dims(args[0])
		out := append(e.scratch(len(dims)), dims...)
		out[mustAxis(e.int(args[1]), len(dims))] = e.int(args[2])
		return out
	}, dims, axis, size)
}

// Concat is the shape of a list of tensors, joined along an axis.
func Concat(tensors, axis *Expr) *Expr {
	return function(func(e *evaluator, args []*Expr) []int {
		shapes := e.shapes(args[0])
		out := append(e.scratch(len(shapes[0])), shapes[0]...)
		axis, total := mustAxis(e.int(args[1]), len(out)), 0
		for i, dims := range shapes {
			if len(dims) == len(out) {
				out[axis], total = dims[axis], add(total, dims[axis])
			}
			if !slices.Equal(dims, out) {
				fail("%[1]s[%[2]d] has shape %[3]s, but must match %[1]s[0] of shape %[4]s on all axes but %[5]d",
					args[0].name, i, Format(dims), Format(shapes[0]), axis)
			}
		}
		out[axis] = total
		return out
	}, tensors, axis)
}

// Stack is the shape of a list of equal tensors, joined along a new axis.
func Stack(tensors, axis *Expr) *Expr {
	return function(func(e *evaluator, args []*Expr) []int {
		shapes := e.shapes(args[0])
		for i, dims := range shapes {
			if !slices.Equal(dims, shapes[0]) {
				fail("%[1]s[%[2]d] has shape %[3]s, but must match %[1]s[0] of shape %[4]s",
					args[0].name, i, Format(dims), Format(shapes[0]))
			}
		}
		return e.inserted(shapes[0], e.int(args[1]), len(shapes))
	}, tensors, axis)
}
