package runtime

import "context"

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
