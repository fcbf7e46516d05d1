package runtime

import (
	"cmp"
	"iter"
	"slices"
	"unsafe"
)

// Data returns the elements of a contiguous CPU tensor, without a copy. The
// slice is valid until t is released. If t borrows its memory, t must also stay
// reachable, as a kernel's operands do.
//
// Data is meant for kernels, where a panic becomes the op's error: it panics if
// t is released, strided or not of type T. [ToSlice] returns errors instead.
func Data[T Element](t *Tensor) []T {
	if t == nil || !isElement[T](t.dtype) || !t.contiguous || t.released.Load() || t.storage.remote() {
		panic(cmp.Or(t.holds(DTypeOf[T]()), errStrided))
	}
	return unsafe.Slice((*T)(t.data), t.length)
}

var errStrided = ErrValue.Errorf("Data needs a contiguous tensor: use StridedData")

// StridedData is [Data] for a tensor of any layout. The element at index
// (i, j, ...) is data[origin + i*strides[0] + j*strides[1] + ...].
func StridedData[T Element](t *Tensor) (data []T, origin int) {
	if err := t.holds(DTypeOf[T]()); err != nil {
		panic(err)
	}
	low, high := t.span()
	return unsafe.Slice((*T)(unsafe.Add(t.data, low*t.dtype.Size())), high-low), -low
}

// Offsets yields, in row-major order, each element's position and its distance
// from the origin of [StridedData].
func (t *Tensor) Offsets() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		position := 0
		for r := range rows(t, t) {
			for i := range r.length {
				if !yield(position, r.srcOffset+i*r.srcStride) {
					return
				}
				position++
			}
		}
	}
}

// ToSlice returns a copy of t's elements, in row-major order, from any device.
func ToSlice[T Element](t *Tensor) (_ []T, err error) {
	if t.Err() == nil && (!t.contiguous || t.storage.remote()) {
		if t, err = t.fetch(); err != nil {
			return nil, err
		}
		defer t.Release()
	}
	if err := t.holds(DTypeOf[T]()); err != nil {
		return nil, err
	}
	return slices.Clone(Data[T](t)), nil
}

// holds returns an error unless Go code can read t's elements as dtype.
func (t *Tensor) holds(dtype DType) error {
	switch err := t.Err(); {
	case err != nil:
		return err
	case t.storage.remote():
		return ErrValue.Errorf("the elements of a tensor on %v cannot be reached from the cpu: move it there first", t.Device())
	case t.dtype != dtype:
		return ErrType.Errorf("a %v was read as %v", t.Describe(), dtype)
	}
	return nil
}
