package runtime

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/goopgen/go-opgen/runtime/shape"
)

// MaxRank is the most axes that a tensor can have.
const MaxRank = 64

// A Tensor is a strided view of memory, and one owner of that memory.
//
// Its shape, strides and element type never change, so any goroutine may read
// them. Its elements are as safe to share as those of a slice.
type Tensor struct {
	storage    *storage
	data       unsafe.Pointer // the element at index zero
	dims       []int          // the shape, then the strides
	length     int
	history    *variable // nil unless it requires grad
	frozen     *variable // the leaf that it was until it stopped requiring grad
	released   atomic.Bool
	dtype      DType
	contiguous bool
	readOnly   bool
	lent       bool   // it is saved in a node, which alone may release it
	visitor    bool   // it stands for another library's array during one call
	opaque     bool   // it is in its family because a kernel returned an input, not as a view
	recyclable bool   // it starts an ownedTensor that no kernel has made, and so may have kept
	inlineDims [4]int // backs dims up to rank 2
	family
}

// DType returns the type of t's elements.
func (t *Tensor) DType() DType { return t.dtype }

// Device returns where t's elements lie.
func (t *Tensor) Device() Device { return t.storage.device }

// Rank returns the number of t's axes.
func (t *Tensor) Rank() int { return len(t.dims) / 2 }

// Shape returns the size of each axis. The caller must not change it.
func (t *Tensor) Shape() []int { return t.dims[:t.Rank():t.Rank()] }

// Strides returns the step along each axis, in elements. A stride may be zero
// or negative. The caller must not change the slice.
func (t *Tensor) Strides() []int { return t.dims[t.Rank():] }

// Dim returns the size of one axis. Negative axes count from the end. Like an
// index into a slice, an axis out of range panics.
func (t *Tensor) Dim(axis int) int {
	i, err := shape.Axis(axis, t.Rank())
	if err != nil {
		panic(ErrIndex.Errorf("%w", err))
	}
	return t.dims[i]
}

// Len returns the number of t's elements.
func (t *Tensor) Len() int { return t.length }

// IsContiguous reports whether t's elements lie in row-major order with no gaps.
func (t *Tensor) IsContiguous() bool { return t.contiguous }

// IsReadOnly reports whether t's memory must not be written.
func (t *Tensor) IsReadOnly() bool { return t.readOnly }

// Pointer returns the address of the element at index zero, for foreign code.
// It is valid while t is reachable and not released.
func (t *Tensor) Pointer() unsafe.Pointer { return t.data }

// IsCheap reports whether t holds on to so little that no one would notice a
// late Release.
func (t *Tensor) IsCheap() bool {
	return t.storage.isCheap() && (t.variable() == nil || !t.variable().heavy)
}

// Release lets go of t's memory, which is freed or reused once its last owner
// has let go, and of the graph that leads to t. Slices from [Data] are invalid
// from then on, and ops refuse t.
//
// Release is optional: the collector frees what is never released. It may be
// called again, and on nil, but not while another goroutine uses t.
func (t *Tensor) Release() {
	if t != nil && !t.lent && !t.released.Swap(true) {
		t.storage.release()
		t.leaveFamily()
	}
}

// Err returns an error unless t's elements may be accessed.
func (t *Tensor) Err() error {
	switch {
	case t == nil || t.storage == nil:
		return ErrValue.Errorf("the tensor is nil or was not made by a constructor")
	case t.released.Load():
		return ErrReleased
	}
	return nil
}

func (t *Tensor) aligned() bool { return uintptr(t.data)&(t.dtype.alignment()-1) == 0 }

// Describe leaves the elements out, as in "float32 tensor of shape (2, 3)". It is for error messages.
func (t *Tensor) Describe() string {
	return fmt.Sprintf("%v tensor of shape %s", t.dtype, shape.Format(t.Shape()))
}
