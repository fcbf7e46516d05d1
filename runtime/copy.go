package runtime

import (
	"cmp"
	goruntime "runtime"
	"slices"

	"github.com/goopgen/go-opgen/runtime/shape"
)

// Clone returns a contiguous copy of t. Gradients flow through it.
func (t *Tensor) Clone() (*Tensor, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	return t.Cast(t.dtype)
}

// Cast returns a contiguous copy of t with elements of type dtype. Elements
// convert as they do in C; a complex one loses its imaginary part.
// Gradients flow through it.
func (t *Tensor) Cast(dtype DType) (*Tensor, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	return trackedCast(t, dtype, true)
}

func (t *Tensor) convert(dtype DType) (*Tensor, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	return t.copyOn(t.Device(), t.stream(), dtype)
}

// CopyFrom sets t's elements to those of src, which must have the same shape.
// Elements convert as in [Tensor.Cast]. The two may overlap, or be on different
// devices. No gradient flows.
func (t *Tensor) CopyFrom(src *Tensor) error {
	if err := cmp.Or(t.Err(), src.Err()); err != nil {
		return err
	}
	if err := t.writable(); err != nil {
		return ErrValue.Errorf("cannot copy into a tensor that %w", err)
	}
	if !slices.Equal(t.Shape(), src.Shape()) {
		return ErrValue.Errorf("cannot copy shape %s into shape %s", shape.Format(src.Shape()), shape.Format(t.Shape()))
	}
	if t.overlaps(src) {
		var err error
		if src, err = src.convert(src.dtype); err != nil {
			return err
		}
		defer src.Release()
	}
	t.countWrite()
	return copyElements(t, src)
}

// writable returns an error that completes "the tensor ...".
func (t *Tensor) writable() error {
	switch {
	case t.readOnly:
		return ErrValue.Errorf("is read-only")
	case t.mayRepeatElements():
		return ErrValue.Errorf("has elements that share memory (strides %s)", shape.Format(t.Strides()))
	}
	return nil
}

// copyElements converts src into dst. They have one shape and do not overlap.
func copyElements(dst, src *Tensor) (err error) {
	if dst.storage.remote() || src.storage.remote() {
		err = copyRemote(dst, src)
	} else {
		combine(dst, src, converter(dst.dtype, src.dtype))
	}
	goruntime.KeepAlive(dst) // borrowed memory lives only as long as its tensor
	goruntime.KeepAlive(src)
	return err
}
