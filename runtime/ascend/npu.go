package ascend

import (
	"cmp"
	"runtime"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

func init() { rt.RegisterDriver(rt.Ascend.String(), driver{}) }

type driver struct{}

func (driver) Count() (int, error) {
	if err := load(); err != nil {
		return 0, err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var n uint32
	err := call(acl.deviceCount, uintptr(unsafe.Pointer(&n)))
	return int(n), err
}

// Open takes the device's default context, which all who select the device share.
func (driver) Open(index int) (rt.Processor, error) {
	outer := currentContext()
	if err := call(acl.setDevice, uintptr(index)); err != nil {
		return nil, err
	}
	n := &npu{context: currentContext()}
	n.Leave(outer)
	return n, nil
}

// currentContext returns 0 if the thread has none.
func currentContext() (context uintptr) {
	if call(acl.context, uintptr(unsafe.Pointer(&context))) != nil {
		return 0
	}
	return context
}

// An npu is an [rt.Processor].
type npu struct {
	context uintptr
	spent   spentDescriptors
}

func (n *npu) Enter() (outer uintptr, err error) {
	if outer = currentContext(); outer != n.context {
		err = call(acl.setContext, n.context)
	}
	return outer, err
}

// Leave cannot take a context from a thread that had none.
func (n *npu) Leave(outer uintptr) {
	if outer != 0 && outer != n.context {
		acl.setContext.Call(outer)
	}
}

func (n *npu) Synchronize() error {
	defer n.spent.takeAll().destroy()
	return call(acl.synchronize)
}

func (*npu) Allocate(size int) (memory unsafe.Pointer, err error) {
	const hugePagesFirst = 0
	err = call(acl.allocate, uintptr(unsafe.Pointer(&memory)), uintptr(size), hugePagesFirst)
	return memory, err
}

func (*npu) Free(memory unsafe.Pointer) error { return call(acl.free, uintptr(memory)) }

func (*npu) NewStream(bool) (stream uintptr, err error) {
	err = call(acl.newStream, uintptr(unsafe.Pointer(&stream)))
	return stream, err
}

func (*npu) CheckStream(uintptr) error { return nil }

func (n *npu) SynchronizeStream(stream uintptr) error {
	defer n.spent.take(stream).destroy()
	return call(acl.synchronizeStream, stream)
}

func (n *npu) Record(stream uintptr) (event uintptr, err error) {
	if err := call(acl.newEvent, uintptr(unsafe.Pointer(&event))); err != nil {
		return 0, err
	}
	if err := call(acl.record, event, stream); err != nil {
		return 0, cmp.Or(err, n.DestroyEvent(event))
	}
	return event, nil
}

func (*npu) HasPassed(event uintptr) (bool, error) {
	const complete = 1
	var status int32
	err := call(acl.queryEvent, event, uintptr(unsafe.Pointer(&status)))
	return status == complete, err
}

func (*npu) Wait(stream, event uintptr) error     { return call(acl.wait, stream, event) }
func (*npu) SynchronizeEvent(event uintptr) error { return call(acl.synchronizeEvent, event) }
func (*npu) DestroyEvent(event uintptr) error     { return call(acl.destroyEvent, event) }

// The kinds of aclrtMemcpy, which does not wait for queued work.
const hostToDevice, deviceToHost = 1, 2

func (n *npu) Upload(s *rt.Stream, dst unsafe.Pointer, src []byte) error {
	if err := n.SynchronizeStream(s.Handle()); err != nil {
		return err
	}
	return call(acl.copy, uintptr(dst), uintptr(len(src)), uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)), hostToDevice)
}

func (n *npu) Download(s *rt.Stream, dst []byte, src unsafe.Pointer) error {
	if err := n.SynchronizeStream(s.Handle()); err != nil {
		return err
	}
	return call(acl.copy, uintptr(unsafe.Pointer(&dst[0])), uintptr(len(dst)), uintptr(src), uintptr(len(dst)), deviceToHost)
}
