package native

// #include "native.h"
import "C"

import (
	"runtime/cgo"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// The services of OpgenHost.

func frameOf(handle C.uintptr_t) *frame { return cgo.Handle(handle).Value().(*frame) }

//export opgenAllocate
func opgenAllocate(handle C.uintptr_t, dtype C.int32_t, shape *C.int64_t, ndim C.int32_t) *C.OpgenTensor {
	f := frameOf(handle)
	empty := rt.DefaultDevice(f.ctx).Empty
	if f.stream != nil {
		empty = f.stream.Empty
	}
	t, err := empty(rt.DType(dtype), ints(shape, ndim)...)
	if err != nil {
		f.hostError = err
		return nil
	}
	f.temps = append(f.temps, t)
	lent := f.lend(t)
	return (*C.OpgenTensor)(lent.Pointer())
}

//export opgenAddResult
func opgenAddResult(handle C.uintptr_t, value unsafe.Pointer) {
	f := frameOf(handle)
	f.results = append(f.results, (*Value)(value).Decode(f.reclaim))
}

//export opgenAttribute
func opgenAttribute(handle C.uintptr_t, name *C.char, length C.size_t, value *C.OpgenValue) C.int {
	f := frameOf(handle)
	if f.step == nil {
		return 0
	}
	attribute, ok := f.step.Attr(C.GoStringN(name, C.int(length)))
	if !ok {
		return 0
	}
	attribute, err := attribute.MapTensors(f.contiguous)
	if err != nil {
		f.err = err
		return 0
	}
	*(*Value)(unsafe.Pointer(value)) = f.arena.Encode(attribute, f.lend)
	return 1
}

//export opgenNeedsGrad
func opgenNeedsGrad(handle C.uintptr_t, arg C.size_t) C.int {
	if b, ok := frameOf(handle).step.(*rt.Backward); ok && b.Needs(int(arg)) {
		return 1
	}
	return 0
}

//export opgenLater
func opgenLater(handle C.uintptr_t, finish C.OpgenFinish, data unsafe.Pointer) {
	f := frameOf(handle)
	f.later = append(f.later, func() { C.opgen_finish(finish, f.call, data) })
}

//export opgenFail
func opgenFail(handle C.uintptr_t, kind C.int32_t, message *C.char, length C.size_t) {
	f := frameOf(handle)
	if f.err = f.hostError; kind != C.OPGEN_HOST_ERROR || f.err == nil {
		f.err = max(rt.ErrorKind(kind), rt.ErrKernel).Errorf("%s", C.GoStringN(message, C.int(length)))
	}
}
