package runtime

import (
	"context"
	goruntime "runtime"
	"slices"
)

// A Stream is a queue of work on a device. Work on different streams may overlap,
// except where it shares a tensor's memory: the runtime orders that by itself.
type Stream struct {
	accelerator *accelerator
	handle      uintptr
}

const pooledStreams = 32

// DefaultStream returns the stream that calls on d use, unless [WithStream] gives another.
func (d Device) DefaultStream() (*Stream, error) {
	a, err := d.open()
	if err != nil {
		return nil, err
	}
	return a.defaultStream, nil
}

// NewStream returns the next of d's 32 further streams, which it hands out in turn. So none needs closing.
func (d Device) NewStream() (*Stream, error) {
	a, err := d.open()
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.pooled) < pooledStreams {
		s, err := a.makeStream(false)
		if err != nil {
			return nil, err
		}
		a.pooled = append(a.pooled, s)
	}
	a.handed++
	return a.pooled[(a.handed-1)%pooledStreams], nil
}

func (a *accelerator) makeStream(isDefault bool) (*Stream, error) {
	s := &Stream{accelerator: a}
	err := a.within(func() (err error) {
		s.handle, err = a.NewStream(isDefault)
		return err
	})
	if err == nil {
		a.streams[s.handle] = s
	}
	return s, err
}

// AdoptStream returns another library's stream, by the vendor's handle. If ops run on it, it must never be destroyed.
func (d Device) AdoptStream(handle uintptr) (*Stream, error) {
	a, err := d.open()
	if err != nil {
		return nil, err
	}
	if handle != a.defaultStream.handle {
		if err := a.within(func() error { return a.CheckStream(handle) }); err != nil {
			return nil, err
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.streams[handle] == nil {
		a.streams[handle] = &Stream{a, handle}
	}
	return a.streams[handle], nil
}

// Device returns the device that s is on.
func (s *Stream) Device() Device { return s.accelerator.device }

// Handle returns the vendor's handle: a CUstream or an aclrtStream.
func (s *Stream) Handle() uintptr { return s.handle }

// Processor returns what the driver has opened for s's device.
func (s *Stream) Processor() Processor { return s.accelerator.Processor }

// Synchronize waits until the stream's work is done, and returns any fault of that work.
func (s *Stream) Synchronize() error {
	return s.accelerator.within(func() error { return s.accelerator.SynchronizeStream(s.handle) })
}

// Within calls f with s's device current on its OS thread. A kernel already runs that way.
func (s *Stream) Within(f func() error) error { return s.accelerator.within(f) }

// Use comes before work is queued on s that reads t, or writes it. The runtime does
// this for a kernel's args and outputs, and for tensors from [Stream.Empty].
func (s *Stream) Use(t *Tensor, write bool) error {
	if err := t.Err(); err != nil {
		return err
	}
	if t.Device() != s.Device() || !t.storage.remote() {
		return ErrValue.Errorf("a tensor on %v cannot be used on a stream of %v", t.Device(), s.Device())
	}
	return t.storage.lease.use(s, write)
}

// After calls f on another goroutine, once the stream's work so far is done. It must not block.
func (s *Stream) After(f func()) error {
	event, err := s.record()
	if err == nil {
		s.accelerator.retire(event, f)
	}
	return err
}

// WaitStream holds back s's later work until other's work so far is done. It does not block.
func (s *Stream) WaitStream(other *Stream) error {
	if s == other {
		return nil
	}
	event, err := other.record()
	if err != nil {
		return err
	}
	defer other.accelerator.retire(event, nil)
	return s.wait(other.accelerator, event)
}

func (s *Stream) record() (event uintptr, err error) {
	err = s.accelerator.within(func() (err error) {
		event, err = s.accelerator.Record(s.handle)
		return err
	})
	return event, err
}

func (s *Stream) wait(source *accelerator, event uintptr) error {
	if source != s.accelerator {
		return ErrValue.Errorf("a stream of %v cannot wait for one of %v: synchronize that", s.Device(), source.device)
	}
	return source.within(func() error { return source.Wait(s.handle, event) })
}

// An Event is a point in a stream's work.
type Event struct {
	accelerator *accelerator
	handle      uintptr
}

// Record returns an event that passes once the stream's work so far is done.
func (s *Stream) Record() (*Event, error) {
	const eventsPerCollection = 2048 // a vendor has only so many, and they are too small to pace the collector
	if s.accelerator.recorded.Add(1)%eventsPerCollection == 0 {
		goruntime.GC()
	}
	handle, err := s.record()
	if err != nil {
		return nil, err
	}
	e := &Event{s.accelerator, handle}
	goruntime.AddCleanup(e, func(e Event) { e.accelerator.retire(e.handle, nil) }, *e)
	return e, nil
}

// Wait holds back s's later work until e has passed. It does not block.
func (s *Stream) Wait(e *Event) error {
	defer goruntime.KeepAlive(e)
	return s.wait(e.accelerator, e.handle)
}

// HasPassed reports whether the work before e is done.
func (e *Event) HasPassed() (passed bool, err error) {
	defer goruntime.KeepAlive(e)
	err = e.accelerator.within(func() (err error) {
		passed, err = e.accelerator.HasPassed(e.handle)
		return err
	})
	return passed, err
}

// Synchronize waits until e has passed.
func (e *Event) Synchronize() error {
	defer goruntime.KeepAlive(e)
	return e.accelerator.within(func() error { return e.accelerator.SynchronizeEvent(e.handle) })
}

type streamKey struct{}

// WithStream returns a context in which calls on s's device run on s. Other devices keep their streams.
func WithStream(ctx context.Context, s *Stream) context.Context {
	others := slices.DeleteFunc(slices.Clone(Streams(ctx)), func(other *Stream) bool { return other.accelerator == s.accelerator })
	return context.WithValue(ctx, streamKey{}, append(others, s))
}

// Streams returns those that [WithStream] has set, one for each device. The caller must not change the slice.
func Streams(ctx context.Context) []*Stream {
	streams, _ := ctx.Value(streamKey{}).([]*Stream)
	return streams
}

// CurrentStream returns the stream that calls on d use in a context, or nil if d has no streams.
func (d Device) CurrentStream(ctx context.Context) (*Stream, error) {
	if d.inHostMemory() {
		return nil, nil
	}
	for _, s := range Streams(ctx) {
		if s.Device() == d {
			return s, nil
		}
	}
	return d.DefaultStream()
}
