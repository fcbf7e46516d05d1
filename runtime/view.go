package runtime

import (
	"unsafe"

	"github.com/goopgen/go-opgen/runtime/shape"
)

// Alias returns another owner of t's memory, with the same layout.
func (t *Tensor) Alias() (*Tensor, error) {
	if err := t.usable(); err != nil {
		return nil, err
	}
	return t.AsStrided(t.Shape(), t.Strides(), 0)
}

// AsStrided returns a view of t's memory. Strides and offset count elements,
// and offset starts from t's element at index zero. Nil strides mean row-major
// order. A view that would leave the memory is an error.
func (t *Tensor) AsStrided(dims, strides []int, offset int) (*Tensor, error) {
	if err := t.usable(); err != nil {
		return nil, err
	}
	view := &Tensor{storage: t.storage, data: t.data, readOnly: t.readOnly}
	if err := view.setLayout(t.dtype, dims, strides); err != nil {
		return nil, err
	}
	if view.length > 0 {
		size := t.dtype.Size()
		origin := int(uintptr(t.data)-uintptr(t.storage.base))/size + offset
		low, high := view.span()
		if max(offset, -offset) > maxExtent || origin < -low || origin+high > t.storage.size/size {
			return nil, ErrValue.Errorf("a view of shape %s with strides %s at offset %d leaves the memory of its base, a %v",
				shape.Format(dims), shape.Format(view.Strides()), offset, t)
		}
		view.data = unsafe.Add(t.data, offset*size)
	}
	if !t.storage.retain() {
		return nil, ErrReleased
	}
	return view, nil
}

// expand returns a view of t with the shape dims. It adds axes before t's axis
// at, and repeats those and any axis of size 1.
func (t *Tensor) expand(dims []int, at int) (*Tensor, error) {
	var buffer [8]int
	strides := append(buffer[:0], make([]int, len(dims))...)
	added := len(dims) - t.Rank()
	for axis, stride := range t.Strides() {
		target := axis
		if axis >= at {
			target += added
		}
		if t.dims[axis] != 1 {
			strides[target] = stride
		}
	}
	return t.AsStrided(dims, strides, 0)
}
