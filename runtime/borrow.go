package runtime

import (
	goruntime "runtime"
	"unsafe"
)

// Memory describes elements that belong to someone else.
type Memory struct {
	Data     unsafe.Pointer // the element at index zero
	DType    DType
	Device   Device
	Shape    []int
	Strides  []int // in elements; nil means row-major order
	ReadOnly bool

	// Stream is where the elements are ready, on a device that has streams. With nil,
	// Borrow waits for the whole device.
	Stream *Stream

	// Free is called once, on any goroutine, when no tensor or queued work needs the memory.
	// It may be nil.
	Free func()
}

// Borrow returns a tensor that looks at m, without a copy. If it fails, it
// does not call m.Free.
func Borrow(m Memory) (*Tensor, error) {
	t, err := borrow(&m)
	if err == nil && m.Free != nil {
		t.storage.onFree(m.Free)
	}
	return t, err
}

func borrow(m *Memory) (*Tensor, error) {
	o, err := newOwnedTensor(m.DType, m.Shape, m.Strides)
	if err != nil {
		return nil, err
	}
	t, s := &o.tensor, &o.storage
	switch {
	case !m.Device.inHostMemory():
		if s.lease, err = leaseOf(m); err != nil {
			return nil, err
		}
	case t.length == 0:
		m.Data = unsafe.Pointer(&o.elements)
	}
	if m.Data == nil && t.length > 0 {
		return nil, ErrValue.Errorf("a %v has no memory", t.Describe())
	}
	low, high := t.span()
	s.marks.Store(markForeign)
	t.data, t.readOnly, s.borrowed = m.Data, m.ReadOnly, true
	s.device, s.base, s.size = m.Device, unsafe.Add(m.Data, low*m.DType.Size()), (high-low)*m.DType.Size()
	return t, nil
}

// leaseOf follows the use of a device's memory that no pool of ours has.
func leaseOf(m *Memory) (_ *lease, err error) {
	s := m.Stream
	if s == nil {
		if err = m.Device.Synchronize(); err == nil {
			s, err = m.Device.DefaultStream()
		}
	} else if s.Device() != m.Device {
		err = ErrValue.Errorf("memory on %v cannot be ready on a stream of %v", m.Device, s.Device())
	}
	l := &lease{block: new(block), home: s}
	l.start(s)
	return l, err
}

func (s *storage) onFree(free func()) {
	s.lender = &lender{giveBack: free}
	if l := s.lease; l != nil {
		s.lender.giveBack = func() { l.afterUse(free) }
	}
	goruntime.AddCleanup(s, (*lender).finish, s.lender)
}

// Visit is [Borrow] for another library's array that is passed straight to an op.
// It costs less, since the memory is promised only until [Tensor.EndVisit], and
// m.Free is not used. A gradient that needs the elements saves a copy.
func Visit(m *Memory) (*Tensor, error) {
	t, err := borrow(m)
	if err == nil {
		t.visitor, t.recyclable, t.storage.visiting = true, true, true
	}
	return t, err
}

// EndVisit recycles a tensor from [Visit], and reports whether it was written. If something else has
// come to own its memory, keep must extend the promise until the function that it returns is called.
func (t *Tensor) EndVisit(keep func() (free func())) (written bool) {
	if l := t.storage.lease; l != nil {
		_ = l.use(l.home, true) // its library goes on there; after a fault, no work is left to wait for
	}
	if t.storage.shares.Load() > 0 {
		t.storage.onFree(keep())
	}
	written = t.storage.version.Load() > 0
	t.Recycle()
	return written
}

// snapshot returns a copy of t that stores a broadcast element only once.
func (t *Tensor) snapshot() (*Tensor, error) {
	distinct, err := t.view(t.distinctShape(), t.Strides(), 0)
	if err != nil {
		return nil, err
	}
	defer distinct.Release()
	copied, err := distinct.convert(t.dtype)
	if err != nil {
		return nil, err
	}
	defer copied.Release()
	return copied.expand(t.Shape(), 0)
}
