package runtime

import (
	"context"
	"time"
)

// longWork is the number of elements from which a call is worth yielding for.
const longWork = 8 << 10

type yieldKey struct{}

// WithYield returns a context for a caller that holds a lock, such as Python's
// GIL. A call or backward pass that turns out to be long runs yield first, and the function that
// it returns last, both on the calling goroutine. That function may be nil.
func WithYield(ctx context.Context, yield func() (resume func())) context.Context {
	return context.WithValue(ctx, yieldKey{}, yield)
}

// addWork notes that the call will touch n more elements.
func (c *Call) addWork(n int) {
	if c.work += n; c.work >= longWork && c.work-n < longWork {
		c.resume = Yield(c.ctx)
	}
}

// Yield comes before a long wait. It runs what [WithYield] was given, and returns what undoes that, or nil.
func Yield(ctx context.Context) (resume func()) {
	if yield, ok := ctx.Value(yieldKey{}).(func() func()); ok {
		return yield()
	}
	return nil
}

type interruptKey struct{}

// WithInterrupt returns a context for a caller that can learn of an interruption only by asking, as
// Python does of Ctrl-C. A long backward pass asks now and then, on the calling goroutine, and ends with any error.
func WithInterrupt(ctx context.Context, interrupted func() error) context.Context {
	return context.WithValue(ctx, interruptKey{}, interrupted)
}

// An interruptPoll asks seldom, since asking may have to wait for a lock.
type interruptPoll struct{ last time.Time }

func (p *interruptPoll) ask(ctx context.Context) error {
	const interval = 50 * time.Millisecond
	if p.last.IsZero() {
		p.last = time.Now()
	}
	if time.Since(p.last) < interval {
		return nil
	}
	defer func() { p.last = time.Now() }()
	if interrupted, ok := ctx.Value(interruptKey{}).(func() error); ok {
		return interrupted()
	}
	return nil
}
