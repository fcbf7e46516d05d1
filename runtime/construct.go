package runtime

import (
	"sync"
	"unsafe"

	"github.com/goopgen/go-opgen/runtime/shape"
)

// An ownedTensor packs a tensor, its storage and a few elements into one
// allocation, which is all that a small result costs.
type ownedTensor struct {
	tensor   Tensor
	storage  storage
	elements [4]uint64
}

// spareTensors has those that were recycled, cleared.
var spareTensors = sync.Pool{New: func() any { return new(ownedTensor) }}

func newOwnedTensor(dtype DType, dims, strides []int) (*ownedTensor, error) {
	o := spareTensors.Get().(*ownedTensor)
	o.tensor.storage = &o.storage
	return o, o.tensor.setLayout(dtype, dims, strides)
}

// Recycle is [Tensor.Release] for the holder of the only pointer to t, who then drops
// it. It is for bridges to other languages, and spares a later call an allocation.
func (t *Tensor) Recycle() {
	s := t.storage
	unused := t.recyclable && t.members.Load() == 0 &&
		(t.base != nil || s.shares.Load() == 0 && s.lender == nil && s.marks.Load() != markSaved|markForeign)
	if t.Release(); !unused {
		return
	}
	o := (*ownedTensor)(unsafe.Pointer(t))
	*o = ownedTensor{}
	spareTensors.Put(o)
}

// Empty returns a contiguous CPU tensor whose elements are unspecified.
func Empty(dtype DType, dims ...int) (*Tensor, error) {
	o, err := newOwnedTensor(dtype, dims, nil)
	if err != nil {
		return nil, err
	}
	if size := o.tensor.length * dtype.Size(); size <= int(unsafe.Sizeof(o.elements)) {
		o.storage.base, o.storage.size = unsafe.Pointer(&o.elements), size
	} else if err := o.storage.allocate(size); err != nil {
		return nil, err
	}
	o.tensor.data = o.storage.base
	return &o.tensor, nil
}

// Zeros returns a contiguous CPU tensor of zeros.
func Zeros(dtype DType, dims ...int) (*Tensor, error) {
	t, err := Empty(dtype, dims...)
	if err == nil && t.storage.pooled { // all other memory is fresh
		clear(unsafe.Slice((*byte)(t.data), t.storage.size))
	}
	return t, err
}

// FromSlice returns a CPU tensor with a copy of elements, in row-major order.
// With no dims, its shape is (len(elements),).
func FromSlice[T Element](elements []T, dims ...int) (*Tensor, error) {
	if len(dims) == 0 {
		dims = []int{len(elements)}
	}
	t, err := Empty(DTypeOf[T](), dims...)
	if err != nil {
		return nil, err
	}
	if t.length != len(elements) {
		t.Release()
		return nil, ErrValue.Errorf("%d elements do not fill shape %s", len(elements), shape.Format(dims))
	}
	copy(Data[T](t), elements)
	return t, nil
}

// FromScalar returns a CPU tensor of rank 0.
func FromScalar[T Element](element T) *Tensor {
	t := Must(Empty(DTypeOf[T]()))
	*(*T)(t.data) = element
	return t
}

// Must returns v, or panics with err. Within a kernel, the panic becomes the
// op's error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
