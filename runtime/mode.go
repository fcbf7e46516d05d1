package runtime

import "context"

// A gradContext says whether ops record for gradients. It has its opposite at
// hand, so that switching back and forth allocates nothing.
type gradContext struct {
	context.Context
	enabled  bool
	opposite *gradContext
}

type gradKey struct{}

func (c *gradContext) Value(key any) any {
	if key == (gradKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// NoGrad returns a context in which ops record nothing for gradients.
func NoGrad(ctx context.Context) context.Context { return WithGrad(ctx, false) }

// WithGrad returns a context in which ops record for gradients, or do not.
func WithGrad(ctx context.Context, enabled bool) context.Context {
	c, ok := ctx.(*gradContext)
	if !ok {
		pair := new([2]gradContext)
		pair[0], pair[1] = gradContext{ctx, true, &pair[1]}, gradContext{ctx, false, &pair[0]}
		c = &pair[0]
	}
	if c.enabled != enabled {
		return c.opposite
	}
	return c
}

// GradEnabled reports whether ops that are called with ctx record for gradients.
func GradEnabled(ctx context.Context) bool {
	c, ok := ctx.(*gradContext)
	if !ok {
		c, ok = ctx.Value(gradKey{}).(*gradContext)
	}
	return !ok || c.enabled
}
