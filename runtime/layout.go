package runtime

import (
	"math/bits"
	"slices"

	"github.com/goopgen/go-opgen/runtime/shape"
)

// maxExtent bounds the elements that a tensor has or spans, so that no offset
// in bytes overflows.
const maxExtent = 1 << 46

// setLayout gives t its shape and strides. Nil strides mean row-major order.
func (t *Tensor) setLayout(dtype DType, dims, strides []int) error {
	rank := len(dims)
	switch {
	case !dtype.Valid():
		return ErrType.Errorf("%v is not an element type", dtype)
	case rank > MaxRank:
		return ErrValue.Errorf("a tensor cannot have %d axes; the limit is %d", rank, MaxRank)
	case strides != nil && len(strides) != rank:
		return ErrValue.Errorf("%d strides do not fit shape %s", len(strides), shape.Format(dims))
	case 2*rank <= len(t.inlineDims):
		t.dims = t.inlineDims[: 2*rank : 2*rank]
	default:
		t.dims = make([]int, 2*rank)
	}

	t.dtype, t.contiguous = dtype, true
	step, empty := 1, false
	for axis := rank - 1; axis >= 0; axis-- {
		n, stride := dims[axis], step
		if n < 0 {
			return ErrValue.Errorf("shape %s has a negative size", shape.Format(dims))
		}
		if strides != nil && n > 1 {
			stride = strides[axis]
			t.contiguous = t.contiguous && stride == step
			if exceedsExtent(max(stride, -stride), n-1) {
				return ErrValue.Errorf("strides %s reach too far", shape.Format(strides))
			}
		}
		if exceedsExtent(step, max(n, 1)) {
			return ErrOutOfMemory.Errorf("shape %s has too many elements", shape.Format(dims))
		}
		t.dims[axis], t.dims[rank+axis] = n, stride
		step, empty = step*max(n, 1), empty || n == 0
	}
	if empty {
		t.contiguous = true
	} else {
		t.length = step
	}
	return nil
}

func exceedsExtent(a, b int) bool {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return high != 0 || low > maxExtent
}

// span returns the half-open range of element offsets that t covers, counted
// from its element at index zero.
func (t *Tensor) span() (low, high int) {
	if t.contiguous {
		return 0, t.length
	}
	for axis, stride := range t.Strides() {
		reach := stride * (t.dims[axis] - 1)
		low, high = low+min(reach, 0), high+max(reach, 0)
	}
	return low, high + 1
}

// overlaps reports whether t and u may have a byte in common. It can tell ranges
// that lie apart, and ones that interleave, as the columns of a matrix do.
func (t *Tensor) overlaps(u *Tensor) bool {
	if t.storage != u.storage && (!t.storage.borrowed && !u.storage.borrowed || t.storage.remote() != u.storage.remote()) {
		return false
	}
	tLow, tHigh := t.addresses()
	uLow, uHigh := u.addresses()
	if max(tLow, uLow) >= min(tHigh, uHigh) {
		return false
	}
	period := u.period(t.period(0))
	if period == 0 {
		return true
	}
	gap := (int(uLow-tLow)%period + period) % period
	return gap < t.dtype.Size() || period-gap < u.dtype.Size()
}

// period returns the greatest common divisor of n and t's steps in bytes.
func (t *Tensor) period(n int) int {
	for axis, stride := range t.Strides() {
		for step := max(stride, -stride) * t.dtype.Size(); step != 0 && t.dims[axis] > 1; {
			n, step = step, n%step
		}
	}
	return n
}

func (t *Tensor) addresses() (low, high uintptr) {
	first, last := t.span()
	return uintptr(t.data) + uintptr(first*t.dtype.Size()), uintptr(t.data) + uintptr(last*t.dtype.Size())
}

// mayRepeatElements reports whether two indexes of t may name the same memory.
// It is false if each stride steps over everything that smaller strides reach.
func (t *Tensor) mayRepeatElements() bool {
	if t.contiguous {
		return false
	}
	strides := t.Strides()
	for axis, stride := range strides {
		reach := 0
		for other, smaller := range strides {
			if other != axis && max(smaller, -smaller) <= max(stride, -stride) {
				reach += max(smaller, -smaller) * (t.dims[other] - 1)
			}
		}
		if t.dims[axis] > 1 && max(stride, -stride) <= reach {
			return true
		}
	}
	return false
}

// distinctShape returns t's shape with at most one item along each axis that is broadcast.
func (t *Tensor) distinctShape() []int {
	dims := slices.Clone(t.Shape())
	for axis, stride := range t.Strides() {
		if stride == 0 {
			dims[axis] = min(dims[axis], 1)
		}
	}
	return dims
}
