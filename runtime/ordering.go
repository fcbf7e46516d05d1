package runtime

import (
	"slices"
	"sync"
	"sync/atomic"
)

// An ordering knows which streams use some device memory, and makes them wait for each other:
// a read for the last write, and a write for all earlier use. It outlives the memory's
// owner, so a new owner's first write also waits for the last owner's work.
type ordering struct {
	sole atomic.Pointer[Stream] // set if there is one user, which then never waits

	mu    sync.Mutex
	users []*Stream // the last writer, then the readers since
}

func (o *ordering) start(s *Stream) {
	o.users = []*Stream{s}
	o.sole.Store(s)
}

// use comes before work is queued on s.
func (o *ordering) use(s *Stream, write bool) error {
	if o.sole.Load() == s {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if write {
		err := s.waitAll(o.users)
		if err == nil {
			o.start(s)
		}
		return err
	}
	if slices.Contains(o.users, s) {
		return nil
	}
	err := s.WaitStream(o.users[0])
	if err == nil {
		o.users = append(o.users, s)
		o.sole.Store(nil)
	}
	return err
}

func (s *Stream) waitAll(others []*Stream) error {
	for _, other := range others {
		if err := s.WaitStream(other); err != nil {
			return err
		}
	}
	return nil
}

// streams returns the users. The caller must not change the slice.
func (o *ordering) streams() []*Stream {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.users
}

func (o *ordering) writer() *Stream {
	if s := o.sole.Load(); s != nil {
		return s
	}
	return o.streams()[0]
}

// afterUse calls f once all users have done their work.
func (o *ordering) afterUse(f func()) {
	users := o.streams()
	for _, s := range users[1:] {
		_ = s.After(nil) // it fails only after a fault, when no work is left to wait for
	}
	if users[0].After(f) != nil {
		f()
	}
}

// stream returns where the runtime's own kernels work on t, or nil if it is in host memory.
func (t *Tensor) stream() *Stream {
	if !t.storage.remote() {
		return nil
	}
	return t.storage.lease.writer()
}

// HandTo makes another library's stream wait for all queued work on t's memory. With nil, the caller waits.
func (t *Tensor) HandTo(consumer *Stream) error {
	if err := t.Err(); err != nil || !t.storage.remote() {
		return err
	}
	users := t.storage.lease.streams()
	if consumer != nil {
		return consumer.waitAll(users)
	}
	for _, s := range users {
		if err := s.Synchronize(); err != nil {
			return err
		}
	}
	return nil
}
