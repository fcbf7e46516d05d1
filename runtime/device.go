package runtime

import (
	"context"
	"strconv"
	"sync/atomic"
)

// A Device is a kind of processor that kernels are written for.
type Device uint8

// The devices. Their numbers are part of the C ABI.
const (
	CPU Device = iota
	GPU
	Ascend

	deviceLimit
)

func (d Device) String() string {
	if d >= deviceLimit {
		return "Device(" + strconv.Itoa(int(d)) + ")"
	}
	return [...]string{"cpu", "gpu", "ascend"}[d]
}

// ParseDevice returns the device that [Device.String] gives that name.
func ParseDevice(name string) (Device, error) {
	for d := range deviceLimit {
		if d.String() == name {
			return d, nil
		}
	}
	return 0, ErrValue.Errorf("the device must be one of [cpu gpu ascend], not %q", name)
}

var emulated [deviceLimit]atomic.Bool

// Emulate lets host memory stand in for the device, for tests. Tensors can then be
// put on it, and calls on those reach the kernels and overloads that it has. Such
// a kernel runs on the cpu, and reads its tensors as one for the cpu does.
func (d Device) Emulate() { emulated[d].Store(true) }

// Empty is the function [Empty] for any device.
func (d Device) Empty(dtype DType, dims ...int) (*Tensor, error) {
	return d.place(Empty(dtype, dims...))
}

// Zeros is the function [Zeros] for any device.
func (d Device) Zeros(dtype DType, dims ...int) (*Tensor, error) {
	return d.place(Zeros(dtype, dims...))
}

// place moves a new tensor in host memory to the device.
func (d Device) place(t *Tensor, err error) (*Tensor, error) {
	switch {
	case err != nil || d == CPU:
		return t, err
	case d >= deviceLimit || !emulated[d].Load():
		t.Release()
		return nil, ErrNoKernel.Errorf("no tensor can be put on %v, unless that device is emulated", d)
	}
	t.storage.device = d
	return t, nil
}

// To returns a copy of t on the device, or an alias if it is there already.
// Gradients flow through it.
func (t *Tensor) To(device Device) (*Tensor, error) {
	if t.Err() != nil || t.Device() == device {
		return t.Alias()
	}
	return trackedMove(t, device, true)
}

func trackedMove(t *Tensor, to Device, track bool) (*Tensor, error) {
	if err := t.onHost(); err != nil {
		return nil, err
	}
	out, err := to.Empty(t.dtype, t.Shape()...)
	if err != nil {
		return nil, err
	}
	if copyElements(out, t); !track {
		return out, nil
	}
	from := t.Device()
	return derive(out, func(dout *Tensor, track bool) (*Tensor, error) { return trackedMove(dout, from, track) }, t), nil
}

type deviceKey struct{}

// WithDevice returns a context in which a call with no tensor among its args runs on the device.
func WithDevice(ctx context.Context, device Device) context.Context {
	return context.WithValue(ctx, deviceKey{}, device)
}

// DefaultDevice returns the device that [WithDevice] has set, or the cpu.
func DefaultDevice(ctx context.Context) Device {
	device, _ := ctx.Value(deviceKey{}).(Device)
	return device
}
