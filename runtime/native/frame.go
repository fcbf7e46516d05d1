package native

// #include "native.h"
import "C"

import (
	"runtime"
	"runtime/cgo"
	"slices"
	"sync"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A frame is the Go side of one call of a C kernel.
type frame struct {
	handle cgo.Handle
	arena  Arena
	pinner runtime.Pinner

	call      *rt.Call
	tensors   []crossing
	next      int   // where to look for the next result that the kernel makes
	hostError error // why a service failed
	err       error
}

// A crossing is a tensor that the kernel has seen.
type crossing struct {
	raw     *C.OpgenTensor
	tensor  *rt.Tensor
	scratch bool // the kernel allocated it, and has not returned it
}

// Frames hold a handle and C memory, so they are kept for good. There are only
// as many as there have been calls at one time.
var frames struct {
	sync.Mutex
	idle []*frame
}

var goHost = C.opgen_go_host()

func newFrame(call *rt.Call) (f *frame) {
	frames.Lock()
	if n := len(frames.idle); n > 0 {
		f, frames.idle = frames.idle[n-1], frames.idle[:n-1]
	}
	frames.Unlock()
	if f == nil {
		f = new(frame)
		f.handle = cgo.NewHandle(f)
	}
	f.call = call
	return f
}

func (f *frame) end() {
	f.pinner.Unpin()
	f.arena.Reset()
	for _, c := range f.tensors {
		if c.scratch {
			c.tensor.Release()
		}
	}
	clear(f.tensors)
	f.call, f.tensors, f.next, f.hostError, f.err = nil, f.tensors[:0], 0, nil, nil
	frames.Lock()
	frames.idle = append(frames.idle, f)
	frames.Unlock()
}

func run(kernel *C.OpgenKernel, call *rt.Call) error {
	f := newFrame(call)
	defer f.end()

	op := call.Op()
	values := Alloc[Value](&f.arena, len(op.Args)+len(op.Returns))[:0]
	for i := range op.Args {
		value := f.arena.Encode(call.Arg(i), f.lend)
		if allowed := op.Args[i].Values; allowed != nil {
			value.Member = int32(slices.Index(allowed, rt.ArgAs[string](call, i)))
		}
		values = append(values, value)
	}
	for i := range op.Returns {
		if op.Fills(i) {
			values = append(values, f.lend(call.Out(i)))
		}
	}

	raw := &Alloc[C.OpgenCall](&f.arena, 1)[0]
	raw.host, raw.host_data = goHost, C.uintptr_t(f.handle)
	raw.values, raw.count = (*C.OpgenValue)(unsafe.Pointer(unsafe.SliceData(values))), C.size_t(len(values))
	C.opgen_run_kernel(kernel, raw)
	return f.err
}

// lend shows a tensor to the kernel.
func (f *frame) lend(t *rt.Tensor) Value {
	raw := Alloc[C.OpgenTensor](&f.arena, 1)
	describe(&raw[0], t, &f.arena, &f.pinner)
	f.tensors = append(f.tensors, crossing{raw: &raw[0], tensor: t})
	return pointing(rt.TensorType, raw)
}

// reclaim finds a tensor that the kernel returns, or gives nil.
func (f *frame) reclaim(v *Value) *rt.Tensor {
	for i, c := range slices.Backward(f.tensors) {
		if unsafe.Pointer(c.raw) == v.Pointer() {
			f.tensors[i].scratch = false
			return c.tensor
		}
	}
	return nil
}

func frameOf(handle C.uintptr_t) *frame { return cgo.Handle(handle).Value().(*frame) }

//export opgenAllocate
func opgenAllocate(handle C.uintptr_t, dtype C.int32_t, shape *C.int64_t, ndim C.int32_t) *C.OpgenTensor {
	f := frameOf(handle)
	t, err := rt.Empty(rt.DType(dtype), ints(shape, ndim)...)
	if err != nil {
		f.hostError = err
		return nil
	}
	f.lend(t)
	made := &f.tensors[len(f.tensors)-1]
	made.scratch = true
	return made.raw
}

//export opgenAddResult
func opgenAddResult(handle C.uintptr_t, value unsafe.Pointer) {
	f := frameOf(handle)
	op := f.call.Op()
	for ; f.next < len(op.Returns); f.next++ {
		if !op.Fills(f.next) && op.Returns[f.next].InPlace == "" {
			f.call.Return(f.next, (*Value)(value).Decode(f.reclaim))
			f.next++
			return
		}
	}
	f.err = stale("from another spec")
}

//export opgenFail
func opgenFail(handle C.uintptr_t, kind C.int32_t, message *C.char, length C.size_t) {
	f := frameOf(handle)
	if f.err = f.hostError; kind != C.OPGEN_HOST_ERROR || f.err == nil {
		f.err = max(rt.ErrorKind(kind), rt.ErrKernel).Errorf("%s", C.GoStringN(message, C.int(length)))
	}
}
