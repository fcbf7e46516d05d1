package runtime

import (
	"unsafe"

	"github.com/goopgen/go-opgen/runtime/shape"
)

// Alias returns another owner of t's memory, with the same layout and history.
func (t *Tensor) Alias() (*Tensor, error) {
	alias, err := t.Detach()
	if err != nil {
		return nil, err
	}
	if history := t.current(); history != nil {
		alias.history = history.retain()
	}
	return alias.link(t), nil
}

// Detach is [Tensor.Alias] without the history: no gradient flows through the result.
func (t *Tensor) Detach() (*Tensor, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	if !t.storage.retain() {
		return nil, ErrReleased
	}
	alias := new(Tensor)
	alias.copyLayout(t)
	return alias, nil
}

// copyLayout makes a zero t look at what from does. It does not count as an owner.
func (t *Tensor) copyLayout(from *Tensor) {
	t.storage, t.data, t.length = from.storage, from.data, from.length
	t.dtype, t.contiguous, t.readOnly = from.dtype, from.contiguous, from.readOnly
	if t.dims, t.inlineDims = from.dims, from.inlineDims; len(t.dims) <= len(t.inlineDims) {
		t.dims = t.inlineDims[:len(t.dims):len(t.dims)]
	}
}

// AsStrided returns a view of t's memory. Strides and offset count elements,
// and offset starts from t's element at index zero. Nil strides mean row-major
// order. A view that would leave the memory is an error.
// Gradients flow through it.
func (t *Tensor) AsStrided(dims, strides []int, offset int) (*Tensor, error) {
	view, err := t.view(dims, strides, offset)
	if err != nil {
		return nil, err
	}
	if t.RequiresGrad() {
		derive(view, viewGradient(placementOf(t), placementOf(view)), t)
	}
	return view.link(t), nil
}

// view is AsStrided with no history, and outside t's family.
func (t *Tensor) view(dims, strides []int, offset int) (*Tensor, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	view := &spareTensors.Get().(*ownedTensor).tensor
	view.storage, view.data, view.readOnly = t.storage, t.data, t.readOnly
	if err := view.setLayout(t.dtype, dims, strides); err != nil {
		return nil, err
	}
	if view.length > 0 {
		size := t.dtype.Size()
		origin := int(uintptr(t.data)-uintptr(t.storage.base))/size + offset
		low, high := view.span()
		if max(offset, -offset) > maxExtent || origin < -low || origin+high > t.storage.size/size {
			return nil, ErrValue.Errorf("a view of shape %s with strides %s at offset %d leaves the memory of its base, a %v",
				shape.Format(dims), shape.Format(view.Strides()), offset, t.Describe())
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
	return t.view(dims, strides, 0)
}
