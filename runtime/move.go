package runtime

import (
	"cmp"
	"errors"
	goruntime "runtime"
	"unsafe"
)

// Making tensors on devices, and moving elements to and from them.

// Empty is the function [Empty] for any device.
func (d Device) Empty(dtype DType, dims ...int) (*Tensor, error) { return d.empty(nil, dtype, dims) }

// Zeros is the function [Zeros] for any device.
func (d Device) Zeros(dtype DType, dims ...int) (*Tensor, error) { return d.zeros(nil, dtype, dims) }

// Empty returns a tensor on s's device that work on s may write. A kernel makes its own tensors with it.
func (s *Stream) Empty(dtype DType, dims ...int) (*Tensor, error) {
	o, err := newOwnedTensor(dtype, dims, nil)
	if err != nil {
		return nil, err
	}
	size := o.tensor.length * dtype.Size()
	l, err := s.accelerator.pool.get(s, size)
	if err != nil {
		return nil, err
	}
	o.storage.device, o.storage.lease, o.storage.base, o.storage.size = s.Device(), l, l.base, size
	o.tensor.data = l.base
	return &o.tensor, nil
}

// Full is [Stream.Empty] with every element set to value, which dtype must be able to hold.
func (s *Stream) Full(dtype DType, value Scalar, dims ...int) (*Tensor, error) {
	t, err := value.tensor(s.Device(), s, dtype, dims...)
	if errors.Is(err, ErrOverflow) {
		return nil, argError("the value", err)
	}
	return t, err
}

// empty makes a tensor for work on s, or with nil, on any default stream that d has.
func (d Device) empty(s *Stream, dtype DType, dims []int) (t *Tensor, err error) {
	switch {
	case d == CPU:
		return Empty(dtype, dims...)
	case s != nil:
	case d.inHostMemory():
		if t, err = Empty(dtype, dims...); err == nil {
			t.storage.device = d
		}
		return t, err
	default:
		if s, err = d.DefaultStream(); err != nil {
			return nil, err
		}
	}
	return s.Empty(dtype, dims...)
}

func (d Device) zeros(s *Stream, dtype DType, dims []int) (*Tensor, error) {
	if s != nil || !d.inHostMemory() {
		return Number(0).tensor(d, s, dtype, dims...)
	}
	t, err := Zeros(dtype, dims...)
	if err == nil {
		t.storage.device = d
	}
	return t, err
}

// To returns a copy of t on the device, or an alias if it is there already.
// It returns when the copy is done. Gradients flow through it.
func (t *Tensor) To(device Device) (*Tensor, error) {
	if t.Err() != nil || t.Device() == device {
		return t.Alias()
	}
	return trackedCopy(t, device, nil, t.dtype, true)
}

// Convert is [Tensor.To] and [Tensor.Cast] in one, with the work on s. It always copies.
func (s *Stream) Convert(t *Tensor, dtype DType) (*Tensor, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	return trackedCopy(t, s.Device(), s, dtype, true)
}

func trackedCopy(t *Tensor, to Device, s *Stream, dtype DType, track bool) (*Tensor, error) {
	out, err := t.copyOn(to, s, dtype)
	if err != nil || !track {
		return out, err
	}
	from, fromType := t.Device(), t.dtype
	return derive(out, func(dout *Tensor, track bool) (*Tensor, error) { return trackedCopy(dout, from, nil, fromType, track) }, t), nil
}

// copyOn returns a contiguous copy with no history. The stream is as for [Device.empty].
func (t *Tensor) copyOn(d Device, s *Stream, dtype DType) (*Tensor, error) {
	out, err := d.empty(s, dtype, t.Shape())
	if err != nil {
		return nil, err
	}
	if err := copyElements(out, t); err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}

// fetch returns a contiguous copy of t on the cpu, with no history.
func (t *Tensor) fetch() (*Tensor, error) { return t.copyOn(CPU, nil, t.dtype) }

// copyRemote is copyElements where a tensor is not in host memory. Only plain
// bytes cross between memories, so other copies take steps on either side.
func copyRemote(dst, src *Tensor) error {
	to, from := dst.stream(), src.stream()
	var step *Tensor
	var err error
	switch {
	case dst.length == 0:
		return nil
	case to != nil && from != nil && to.accelerator == from.accelerator:
		return to.run(to.accelerator.Copy, dst, src)
	case from != nil && !src.contiguous:
		step, err = src.convert(src.dtype)
	case from != nil && (to != nil || !dst.contiguous || dst.dtype != src.dtype):
		step, err = src.fetch()
	case from != nil:
		return from.Within(func() error { return from.accelerator.Download(from, dst.bytes(), src.data) })
	case !src.contiguous || dst.dtype != src.dtype:
		step, err = src.convert(dst.dtype)
	case !dst.contiguous:
		step, err = src.copyOn(dst.Device(), to, dst.dtype)
	default:
		if err := to.Use(dst, true); err != nil {
			return err
		}
		return to.Within(func() error { return to.accelerator.Upload(to, dst.data, src.bytes()) })
	}
	if err != nil {
		return err
	}
	defer step.Release()
	return copyElements(dst, step)
}

// bytes needs a contiguous tensor in host memory.
func (t *Tensor) bytes() []byte { return unsafe.Slice((*byte)(t.data), t.length*t.dtype.Size()) }

// run queues one of the runtime's own kernels.
func (s *Stream) run(kernel func(s *Stream, dst, src *Tensor) error, dst, src *Tensor) error {
	if err := cmp.Or(s.Use(src, false), s.Use(dst, true)); err != nil {
		return err
	}
	defer goruntime.KeepAlive(dst) // or its block could be leased again before the work is queued
	defer goruntime.KeepAlive(src)
	return s.Within(func() error { return kernel(s, dst, src) })
}
