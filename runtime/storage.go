package runtime

import (
	"sync/atomic"
	"unsafe"
)

// A storage is the memory that one or more tensors look at.
//
// Host memory of our own lies on the Go heap, even when it is large. So a slice of
// it never dangles, and the collector paces itself on buffers that no one
// releases. The count of owners only makes reuse prompt.
type storage struct {
	shares   atomic.Int32  // owners beyond the first; -1 once all have let go
	version  atomic.Uint32 // counts writes in place
	marks    atomic.Uint32
	borrowed bool
	visiting bool // it came with a visitor, so writes by its owner go uncounted
	pooled   bool // base came from hostPool
	device   Device
	lease    *lease // set if the memory is a device's own
	base     unsafe.Pointer
	size     int
	lender   *lender // set if the memory belongs to someone else
}

// A lender gives borrowed memory back once: on the last release, or when the
// collector finds the storage unreachable.
type lender struct {
	returned atomic.Bool
	giveBack func()
}

func (l *lender) finish() {
	if !l.returned.Swap(true) {
		l.giveBack()
	}
}

func (s *storage) remote() bool  { return s.lease != nil }
func (s *storage) isLarge() bool { return s.size >= minPooledBytes }
func (s *storage) isCheap() bool { return !s.isLarge() && s.lender == nil && !s.visiting }

// retain adds an owner, unless the last one has already let go.
func (s *storage) retain() bool {
	for {
		n := s.shares.Load()
		if n < 0 {
			return false
		}
		if s.shares.CompareAndSwap(n, n+1) {
			return true
		}
	}
}

func (s *storage) release() {
	if s.shares.Add(-1) != -1 {
		return
	}
	switch {
	case s.pooled:
		hostPool.put(unsafe.Slice((*byte)(s.base), sizeClass(s.size)))
	case s.lender != nil:
		s.lender.finish()
	case s.lease != nil && s.lease.pool != nil:
		s.lease.pool.put(s.lease)
	}
}

// allocate gives s size bytes of unspecified content.
func (s *storage) allocate(size int) error {
	s.size = size
	if size < minPooledBytes {
		s.base = unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
		return nil
	}
	buffer, err := hostPool.get(sizeClass(size))
	s.base, s.pooled = unsafe.Pointer(unsafe.SliceData(buffer)), err == nil
	return err
}
