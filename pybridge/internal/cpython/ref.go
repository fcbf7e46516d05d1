//go:build opgen_python

package cpython

// #include "cpython.h"
import "C"

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Ref is Go's strong reference to a Python object. Release is optional.
type Ref struct {
	pointer  unsafe.Pointer
	released atomic.Bool
	cleanup  runtime.Cleanup
}

// Steal takes over a reference.
func Steal(object unsafe.Pointer) *Ref {
	r := &Ref{pointer: object}
	r.cleanup = runtime.AddCleanup(r, Drop, object)
	return r
}

// Pointer returns the object, or nil after Release. It is valid while the caller
// holds the GIL and r, and runs no Python code.
func (r *Ref) Pointer() unsafe.Pointer {
	if r.released.Load() {
		return nil
	}
	return r.pointer
}

// Release lets go of the object. It needs no GIL.
func (r *Ref) Release() {
	if !r.released.Swap(true) {
		r.cleanup.Stop()
		Drop(r.pointer)
	}
}

// dropped holds references that wait for the GIL. Waiting for it instead could
// deadlock, since tensors are released from anywhere.
var dropped struct {
	sync.Mutex
	any     atomic.Bool
	objects []unsafe.Pointer
}

// Drop lets go of one reference, at the next [Flush].
func Drop(object unsafe.Pointer) {
	dropped.Lock()
	defer dropped.Unlock()
	dropped.objects = append(dropped.objects, object)
	dropped.any.Store(true)
}

// Flush finishes what [Drop] began. It needs the GIL.
func Flush() {
	if dropped.any.Load() {
		flush()
	}
}

func flush() {
	dropped.Lock()
	objects := dropped.objects
	dropped.objects = nil
	dropped.any.Store(false)
	dropped.Unlock()
	for _, object := range objects {
		C.Py_DecRef((*C.PyObject)(object))
	}
}
