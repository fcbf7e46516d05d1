package runtime

import "unsafe"

// A Driver is the way to the devices of one kind; see [RegisterDriver].
type Driver interface {
	// Count returns the number of devices, or why there is none.
	Count() (int, error)
	// Open is called once for each device that is used, on a locked OS thread.
	Open(index int) (Processor, error)
}

// A Processor is one device with memory of its own. The runtime adds the caching
// allocator, the ordering between streams, and all checks of args.
//
// Any goroutine may call it, but only between Enter and Leave, on a locked OS
// thread. Streams and events are the vendor's handles.
type Processor interface {
	// Enter makes the device current on this thread, and returns what Leave needs to undo that. Pairs may nest.
	Enter() (outer uintptr, err error)
	Leave(outer uintptr)
	// Synchronize waits for all work on the device, that of other libraries too.
	Synchronize() error

	// Allocate fails with [ErrOutOfMemory] if there is no room. The size is never 0.
	Allocate(size int) (unsafe.Pointer, error)
	// Free is called only when no queued work uses the memory.
	Free(memory unsafe.Pointer) error

	// NewStream is called up to 33 times, first for the default stream. Streams are never destroyed.
	NewStream(isDefault bool) (stream uintptr, err error)
	// CheckStream returns an error if the runtime cannot queue work on another library's stream now.
	CheckStream(stream uintptr) error
	SynchronizeStream(stream uintptr) error

	// Record returns a new event, which passes once the stream's work so far is done.
	Record(stream uintptr) (event uintptr, err error)
	// Wait holds back the stream's later work until the event has passed. It does not block.
	Wait(stream, event uintptr) error
	HasPassed(event uintptr) (bool, error)
	SynchronizeEvent(event uintptr) error
	// DestroyEvent is called only when the event has passed.
	DestroyEvent(event uintptr) error

	// Upload and Download copy after the stream's work so far, and return when the copy is done.
	Upload(s *Stream, dst unsafe.Pointer, src []byte) error
	Download(s *Stream, dst []byte, src unsafe.Pointer) error

	// The rest queue the runtime's own kernels. Their tensors are not empty, may have
	// any strides, and do not overlap. No two elements of dst share memory.

	// Copy converts src into dst, which has its shape, as [Tensor.Cast] does.
	Copy(s *Stream, dst, src *Tensor) error
	// Fill sets each element of dst, which is contiguous, to those bytes.
	Fill(s *Stream, dst *Tensor, element []byte) error
	// Add adds src to dst. They have one shape, and one type: float32, float64 or a complex one.
	Add(s *Stream, dst, src *Tensor) error
	// Sum sets dst, which is contiguous and has src's rank, to the sums along the axes where its size is 1. Types are as for Add.
	Sum(s *Stream, dst, src *Tensor) error
}
