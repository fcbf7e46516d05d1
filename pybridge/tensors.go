//go:build opgen_python

package pybridge

/*
#cgo CFLAGS: -I${SRCDIR}/../runtime/include -I${SRCDIR}/../runtime/native
#include "bridge.h"
*/
import "C"

import (
	"runtime/cgo"
	"unsafe"

	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	_ "github.com/goopgen/go-opgen/pybridge/internal/glue" // module.c starts its module
	rt "github.com/goopgen/go-opgen/runtime"
	_ "github.com/goopgen/go-opgen/runtime/include" // so that an edit to abi.h rebuilds this package
	"github.com/goopgen/go-opgen/runtime/native"
)

// held has the tensor of every Python Tensor. The GIL is its lock. It is several
// times faster than cgo.Handle.
var held struct {
	slots []*rt.Tensor
	free  []C.int32_t
}

// giveToPython makes Python the owner of t.
func giveToPython(t *rt.Tensor) native.Value {
	var slot int
	if n := len(held.free); n > 0 {
		slot, held.free = int(held.free[n-1]), held.free[:n-1]
		held.slots[slot] = t
	} else {
		slot, held.slots = len(held.slots), append(held.slots, t)
	}
	value := native.Value{Type: int32(rt.TensorType), Member: C.OPGEN_NEW_TENSOR, Bits: uint64(slot)}
	if t.IsCheap() {
		value.Member = C.OPGEN_NEW_CHEAP_TENSOR
	}
	return value
}

func takeFromPython(slot C.int32_t) *rt.Tensor {
	t := held.slots[slot]
	held.slots[slot], held.free = nil, append(held.free, slot)
	return t
}

func borrowFromPython(v *native.Value) *rt.Tensor {
	return held.slots[(*C.OpgenTensorObject)(v.Pointer()).slot]
}

// opgenReleaseDropped takes one slot at a time, because a release may run a
// producer's Python code, which may drop more.
//
//export opgenReleaseDropped
func opgenReleaseDropped() {
	for dropped := &C.opgen_dropped; dropped.count > 0; {
		dropped.count--
		takeFromPython(dropped.slots[dropped.count]).Recycle()
	}
	cpython.Flush()
}

//export opgenVisitHooks
func opgenVisitHooks(slot C.int32_t, visit C.visitproc, arg C.uintptr_t) C.int {
	for _, hook := range held.slots[slot].PrivateHooks() {
		if hook, ok := hook.(tensorHook); ok && hook.ref.Pointer() != nil {
			if stop := C.opgen_visit(visit, hook.ref.Pointer(), arg); stop != 0 {
				return stop
			}
		}
	}
	return 0
}

// opgenClearHooks breaks a cycle. A tensor can also be garbage by another cycle,
// while a graph still needs its hooks.
//
//export opgenClearHooks
func opgenClearHooks(slot C.int32_t) {
	if t := held.slots[slot]; t.PrivateHooks() != nil {
		t.RemoveHooks()
		cpython.Flush()
	}
}

//export opgenDescribe
func opgenDescribe(slot C.int32_t, info *C.OpgenTensorInfo) C.int {
	defer cpython.Recover()
	t := held.slots[slot]
	info.dtype, info.rank = C.int32_t(t.DType()), C.int32_t(t.Rank())
	info.device_type, info.device_id = C.int32_t(native.DLDevice(t.Device())), C.int32_t(t.Device().Index())
	copy((*[rt.MaxRank]int)(unsafe.Pointer(&info.shape))[:], t.Shape())
	name := (*[len(info.device)]byte)(unsafe.Pointer(&info.device))
	name[copy(name[:len(name)-1], t.Device().String())] = 0
	return 1
}

// pausedIf lets other threads run during f, if it may wait for a device.
func pausedIf(mayWait bool, f func()) {
	if mayWait {
		if resume := cpython.Pause(); resume != nil {
			defer resume()
		}
	}
	f()
}

//export opgenImport
func opgenImport(managed unsafe.Pointer, versioned, onDevice C.int, producer C.int64_t, out *C.OpgenValue) C.int {
	defer cpython.Recover()
	var t *rt.Tensor
	var err error
	pausedIf(onDevice != 0, func() {
		t, err = native.DLPack{Managed: managed, Versioned: versioned != 0}.Import(native.Stream(producer))
	})
	if err != nil {
		cpython.RaiseBufferError(err)
		return 0
	}
	*goValue(out) = giveToPython(t)
	return 1
}

//export opgenExport
func opgenExport(slot C.int32_t, versioned, makeCopy C.int, consumer C.int64_t) unsafe.Pointer {
	defer cpython.Recover()
	t := held.slots[slot]
	var exported native.DLPack
	var err error
	pausedIf(t.Device() != rt.CPU, func() { exported, err = native.Export(t, versioned != 0, makeCopy != 0, native.Stream(consumer)) })
	if err != nil {
		cpython.RaiseBufferError(err)
	}
	return exported.Managed
}

//export opgenAddDTypes
func opgenAddDTypes(module *C.PyObject) C.int {
	defer cpython.Recover()
	for dtype := rt.Bool; dtype.Valid(); dtype++ {
		name := append([]byte(dtype.String()), 0)
		if C.opgen_add_dtype(module, C.int32_t(dtype), (*C.char)(unsafe.Pointer(&name[0])), C.int32_t(dtype.Size())) == 0 {
			return 0
		}
	}
	return 1
}

func goValue(v *C.OpgenValue) *native.Value { return (*native.Value)(unsafe.Pointer(v)) }

//export opgenKeepObject
func opgenKeepObject(lent C.uintptr_t) C.uintptr_t {
	return C.uintptr_t(cgo.NewHandle(cgo.Handle(lent).Value()))
}

//export opgenDropObject
func opgenDropObject(id C.uintptr_t) { cgo.Handle(id).Delete() }
