package runtime

import (
	goruntime "runtime"
	"sync"
	"sync/atomic"
)

// An accelerator is a device that has been opened, which it stays.
type accelerator struct {
	Processor
	device        Device
	defaultStream *Stream
	pool          devicePool
	recorded      atomic.Int64 // events that callers own

	mu       sync.Mutex
	streams  map[uintptr]*Stream // by handle
	pooled   []*Stream
	handed   int          // the number of calls of NewStream
	awaiting []afterEvent // a goroutine works through these while there are any
}

type afterEvent struct {
	event uintptr
	then  func() // it may be nil
}

func (d Device) open() (*accelerator, error) {
	k := d.kind()
	if k != nil {
		if a := k.opened[d.Index()].Load(); a != nil {
			return a, nil
		}
	}
	switch n, err := d.Count(); {
	case err != nil:
		return nil, err
	case d.Kind() == CPU || k.emulated.Load():
		return nil, ErrValue.Errorf("%v has no streams, nor memory of its own", d)
	case d.Index() >= n:
		return nil, ErrDevice.Errorf("%s:%d is not available: the machine has %d of that kind", k.name, d.Index(), n)
	}

	k.mu.Lock()
	defer k.mu.Unlock()
	if a := k.opened[d.Index()].Load(); a != nil {
		return a, nil
	}
	goruntime.LockOSThread()
	defer goruntime.UnlockOSThread()
	processor, err := k.driver.Open(d.Index())
	if err != nil {
		return nil, ErrDevice.Errorf("%v is not available: %w", d, err)
	}
	a := &accelerator{Processor: processor, device: d, streams: map[uintptr]*Stream{}}
	a.pool.accelerator = a
	if a.defaultStream, err = a.makeStream(true); err != nil {
		return nil, err
	}
	k.opened[d.Index()].Store(a)
	return a, nil
}

// within runs f with the device current. Vendors keep that, and the text of errors, for each OS thread.
func (a *accelerator) within(f func() error) error {
	goruntime.LockOSThread()
	defer goruntime.UnlockOSThread()
	outer, err := a.Enter()
	if err != nil {
		return err
	}
	defer a.Leave(outer)
	return f()
}

// Synchronize waits until all work on the device is done, and returns any fault of that work.
func (d Device) Synchronize() error {
	if d.inHostMemory() {
		return nil
	}
	a, err := d.open()
	if err != nil {
		return err
	}
	return a.within(a.Synchronize)
}

// retire destroys an event once it has passed, and calls then. Events retire in order.
func (a *accelerator) retire(event uintptr, then func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.awaiting = append(a.awaiting, afterEvent{event, then}); len(a.awaiting) == 1 {
		go a.retireAll(a.awaiting[0])
	}
}

func (a *accelerator) retireAll(next afterEvent) {
	for {
		// After a fault the device does no more work, and its next user gets the error.
		_ = a.within(func() error {
			_ = a.SynchronizeEvent(next.event)
			return a.DestroyEvent(next.event)
		})
		if next.then != nil {
			next.then()
		}

		a.mu.Lock()
		a.awaiting[0] = afterEvent{}
		if a.awaiting = a.awaiting[1:]; len(a.awaiting) == 0 {
			a.mu.Unlock()
			return
		}
		next = a.awaiting[0]
		a.mu.Unlock()
	}
}
