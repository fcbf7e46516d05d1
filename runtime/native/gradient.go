package native

// #include "native.h"
import "C"

import (
	rt "github.com/goopgen/go-opgen/runtime"
)

// registerGradient takes note of one gradient function. The op gets its whole slot, once.
func registerGradient(op *rt.Op, kernel *C.OpgenKernel) {
	for other := kernel.next_in_slot; other != nil; other = other.next_in_slot {
		if other.device == kernel.device && other.dtype == kernel.dtype {
			op.Refuse(rt.ErrKernel.Errorf("two gradients are registered"))
		}
	}
	if *kernel.slot == kernel {
		op.RegisterGradient(func(b *rt.Backward) error { return runGradient(kernel.slot, b) })
	}
}

// runGradient runs the function in an op's gradient slot that fits the step.
func runGradient(slot **C.OpgenKernel, b *rt.Backward) error {
	var chosen *C.OpgenKernel
	for kernel := *slot; kernel != nil; kernel = kernel.next_in_slot {
		if rt.Device(kernel.device) == b.Device().Kind() && (rt.DType(kernel.dtype) == b.DType() || kernel.dtype == 0 && chosen == nil) {
			chosen = kernel
		}
	}
	if chosen == nil {
		return rt.ErrNoKernel.Errorf("no gradient function in C++ is registered for %v on %v", b.DType(), b.Device())
	}

	stream, err := b.Device().CurrentStream(b.Context())
	if err != nil {
		return err
	}
	f := newFrame(b, stream)
	defer f.end()
	operands := b.Operands()
	for i, v := range operands {
		if operands[i], err = v.MapTensors(f.contiguous); err != nil {
			return err
		}
	}
	if stream == nil {
		err = f.run(chosen, b.Op(), operands)
	} else {
		err = stream.Within(func() error { return f.run(chosen, b.Op(), operands) })
	}
	if err != nil {
		return err
	}
	return b.SetTensorGrads(f.results)
}
