package native

// #include "native.h"
import "C"

import (
	rt "github.com/goopgen/go-opgen/runtime"
	_ "github.com/goopgen/go-opgen/runtime/ascend" // whoever has cgo has the drivers
	_ "github.com/goopgen/go-opgen/runtime/cuda"
)

// Devices and streams, as DLPack has them.

// DLDevice returns DLPack's type for a device.
func DLDevice(d rt.Device) int {
	switch d.Kind() {
	case rt.CPU:
		return C.OPGEN_DL_CPU
	case rt.GPU:
		return C.OPGEN_DL_CUDA
	}
	return C.OPGEN_DL_EXTENSION
}

func deviceOf(t *C.OpgenTensor) (d rt.Device, err error) {
	switch t.device_type {
	case C.OPGEN_DL_CPU, C.OPGEN_DL_PINNED_HOST:
		return rt.CPU, nil
	case C.OPGEN_DL_CUDA, C.OPGEN_DL_MANAGED:
		d = rt.GPU
	case C.OPGEN_DL_EXTENSION:
		d = rt.Ascend
	default:
		return 0, rt.ErrValue.Errorf("the tensor is on DLPack device type %d, which is not the cpu, CUDA or Ascend", t.device_type)
	}
	defer rt.Recover(&err)
	return d.At(int(t.device_id)), nil
}

// A Stream is a vendor's handle, or one of the constants.
type Stream int64

// The streams with no handle.
const (
	// NoStream is for a producer whose stream is unknown, or a consumer who wants no ordering.
	NoStream Stream = C.OPGEN_NO_STREAM
	// UnnamedStream is CUDA's legacy default stream. For a consumer on Ascend, the host waits.
	UnnamedStream Stream = 0

	legacyDefault    Stream = 1 // CUDA's
	perThreadDefault Stream = 2
)

// on returns nil if the runtime cannot queue a wait on s.
func (s Stream) on(d rt.Device) (*rt.Stream, error) {
	switch cuda := d.Kind() == rt.GPU; {
	case s == NoStream || cuda && s == perThreadDefault:
		return nil, nil
	case cuda && s == legacyDefault:
		return d.DefaultStream()
	}
	return d.AdoptStream(uintptr(s))
}

// takeFrom has the default stream wait for the producer's, which may be destroyed later.
func takeFrom(producer Stream, m *rt.Memory) error {
	theirs, err := producer.on(m.Device)
	if theirs == nil {
		return err
	}
	if m.Stream, err = m.Device.DefaultStream(); err != nil {
		return err
	}
	return m.Stream.WaitStream(theirs)
}

func handTo(consumer Stream, t *rt.Tensor) error {
	switch {
	case t.Device() == rt.CPU || consumer == NoStream:
		return nil
	case t.Device().Kind() == rt.Ascend && consumer == UnnamedStream:
		return t.HandTo(nil)
	}
	theirs, err := consumer.on(t.Device())
	if err != nil {
		return err
	}
	return t.HandTo(theirs)
}

// isExportable reports whether DLPack can say truly where t is.
func isExportable(t *rt.Tensor) bool {
	if t.Device() == rt.CPU {
		return true
	}
	_, err := t.Device().DefaultStream() // an emulated one has none
	return t.Device().Kind() <= rt.Ascend && err == nil
}
