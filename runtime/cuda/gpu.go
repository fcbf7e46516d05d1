package cuda

import (
	"cmp"
	"runtime"
	"sync"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A gpu is an [rt.Processor].
type gpu struct {
	context uintptr

	mu      sync.Mutex
	kernels map[string]uintptr // by name; they load on first use
}

// Flags of the driver API.
const (
	nonBlockingStream = 1
	blockingEvent     = 1 // a thread that waits for it sleeps
	untimedEvent      = 2
)

func (g *gpu) Enter() (uintptr, error) { return 0, call(cu.pushContext, g.context) }
func (*gpu) Leave(uintptr)             { cu.popContext.Call(uintptr(unsafe.Pointer(new(uintptr)))) }
func (*gpu) Synchronize() error        { return call(cu.synchronize) }

func (*gpu) Allocate(size int) (memory unsafe.Pointer, err error) {
	err = call(cu.allocate, uintptr(unsafe.Pointer(&memory)), uintptr(size))
	return memory, err
}

func (*gpu) Free(memory unsafe.Pointer) error { return call(cu.free, uintptr(memory)) }

// NewStream gives the legacy default stream as the default, as PyTorch does.
func (*gpu) NewStream(isDefault bool) (stream uintptr, err error) {
	if !isDefault {
		err = call(cu.newStream, uintptr(unsafe.Pointer(&stream)), nonBlockingStream)
	}
	return stream, err
}

func (g *gpu) CheckStream(stream uintptr) error {
	const perThreadStream = 2
	if stream == perThreadStream {
		return rt.ErrValue.Errorf("CUDA's per-thread stream cannot be used, since a call may change threads")
	}
	var found struct {
		capturing int32
		context   uintptr
	}
	if err := call(cu.isCapturing, stream, uintptr(unsafe.Pointer(&found.capturing))); err != nil {
		return err
	}
	if found.capturing != 0 {
		return rt.ErrValue.Errorf("the stream is capturing a CUDA graph, whose replay would use memory that has since been reused")
	}
	err := call(cu.streamContext, stream, uintptr(unsafe.Pointer(&found.context)))
	if err == nil && found.context != g.context {
		return rt.ErrValue.Errorf("the stream is of another device or context")
	}
	return err
}

func (*gpu) SynchronizeStream(stream uintptr) error { return call(cu.synchronizeStream, stream) }

func (g *gpu) Record(stream uintptr) (event uintptr, err error) {
	if err := call(cu.newEvent, uintptr(unsafe.Pointer(&event)), blockingEvent|untimedEvent); err != nil {
		return 0, err
	}
	if err := call(cu.record, event, stream); err != nil {
		return 0, cmp.Or(err, g.DestroyEvent(event))
	}
	return event, nil
}

func (*gpu) HasPassed(event uintptr) (bool, error) {
	status := cu.queryEvent.Call(event)
	if int32(status) == notReady {
		return false, nil
	}
	return int32(status) == 0, check(cu.queryEvent, status)
}

func (*gpu) Wait(stream, event uintptr) error     { return call(cu.wait, stream, event, 0) }
func (*gpu) SynchronizeEvent(event uintptr) error { return call(cu.synchronizeEvent, event) }
func (*gpu) DestroyEvent(event uintptr) error     { return call(cu.destroyEvent, event) }

func (g *gpu) Upload(s *rt.Stream, dst unsafe.Pointer, src []byte) error {
	defer pin(src)()
	err := call(cu.upload, uintptr(dst), uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)), s.Handle())
	return cmp.Or(err, g.SynchronizeStream(s.Handle()))
}

func (g *gpu) Download(s *rt.Stream, dst []byte, src unsafe.Pointer) error {
	defer pin(dst)()
	err := call(cu.download, uintptr(unsafe.Pointer(&dst[0])), uintptr(src), uintptr(len(dst)), s.Handle())
	return cmp.Or(err, g.SynchronizeStream(s.Handle()))
}

// pin keeps host memory in place while a queued copy uses it.
func pin(memory []byte) (unpin func()) {
	pinner := new(runtime.Pinner)
	pinner.Pin(&memory[0])
	return pinner.Unpin
}
