package runtime

import (
	"cmp"
	"slices"
)

// A Meta is what an infer function says of an output.
type Meta struct {
	DType DType // zero means the type that the spec gives
	Shape []int
}

// Declare allocates result i. It is for infer functions.
func (c *Call) Declare(i int, meta Meta) error {
	r := &c.op.Returns[i]
	dtype := meta.DType
	if like := c.op.plan.returns[i].like; dtype == 0 && (r.Element != 0 || like >= 0) {
		dtype = cmp.Or(r.Element, c.elementOf(like))
	}
	if dtype == 0 {
		dtype = c.dtype
	}
	t, err := c.device.empty(c.stream, dtype, meta.Shape)
	if err != nil {
		return KindOf(err).Errorf("%s: %w", r.Name, err)
	}
	t.recyclable, c.results[i] = true, t.Value()
	c.addWork(t.length)
	return nil
}

// allocateOutputs makes the results that the kernel only has to fill.
func (c *Call) allocateOutputs() error {
	op := c.op
	for i := range op.Returns {
		c.results = append(c.results, Value{})
		if op.Returns[i].Shape == nil {
			continue
		}
		dims, err := c.resultShape(i)
		if err != nil {
			return ErrValue.Errorf("%w", err)
		}
		if err := c.Declare(i, Meta{Shape: dims}); err != nil {
			return err
		}
	}
	if !op.Infer {
		return nil
	}
	infer := op.kernels.Load().infer
	if infer == nil {
		return ErrNoKernel.Errorf("its spec says infer, but no %sInfer is registered", op.Class)
	}
	return infer(c)
}

func (c *Call) resultShape(i int) ([]int, error) {
	if c.alike {
		return c.first.Shape(), nil
	}
	return c.op.plan.shapes.Result(&c.scope, i)
}

// collectResults checks what the kernel returned, and makes sure that the
// caller gets one new owner for each tensor that is not an in-place arg.
func (c *Call) collectResults() error {
	for i, plan := range c.op.plan.returns {
		if plan.filled && c.results[i].tensor().released.Load() {
			return ErrKernel.Errorf("the kernel released its output %s", c.op.Returns[i].Name)
		}
		if plan.filled || plan.inPlace >= 0 {
			continue
		}
		r, v := &c.op.Returns[i], c.results[i]
		if r.Optional && v.IsNone() {
			c.results[i] = None
			continue
		}
		if !r.Type.admits(v.in(r.Type&sequenceMask)) && r.Type != AnyType {
			return badResult(ErrKernel.Errorf("the kernel must return %v for %s, not %s", r.Type, r.Name, v.describe()))
		}
		owned, err := c.own(i, pack(r.Type, v))
		if err != nil {
			return ErrKernel.Errorf("the kernel's result %s: %w", r.Name, err)
		}
		c.results[i] = owned
	}
	if c.op.plan.written == nil {
		return nil
	}
	if c.copied && !c.op.Comm {
		if err := writeBack(c.op.plan.written, c.targets, c.args); err != nil {
			return err
		}
	}
	for i, plan := range c.op.plan.returns {
		if plan.inPlace >= 0 {
			c.results[i] = c.targets[plan.inPlace]
		}
	}
	return nil
}

// own returns result i with an alias in place of each tensor that has another owner. It
// copies slices, which may be an input's shape.
func (c *Call) own(i int, v Value) (Value, error) {
	var seen map[*Tensor]bool
	if v.Len() > 1 {
		seen = map[*Tensor]bool{}
	}
	return v.mapLeaves(true, func(t *Tensor) (*Tensor, error) {
		if err := t.Err(); err != nil {
			return nil, err
		}
		source := c.inputSharing(t)
		if shared := seen[t] || c.isLent(t) || contains(c.results[:i], t); shared || source != nil || t.history != nil || t.base != nil {
			if !shared {
				c.temps = append(c.temps, t)
			}
			result, err := t.Detach() // the call alone is its history
			if err == nil && source != nil && !c.op.NonDifferentiable {
				result.link(source).opaque = true
			}
			return result, err
		}
		if seen != nil {
			seen[t] = true
		}
		return t, nil
	})
}

// inputSharing returns an input whose memory t looks at, or nil.
func (c *Call) inputSharing(t *Tensor) *Tensor {
	for _, v := range c.args {
		for input := range v.Tensors {
			if input.storage == t.storage {
				return input
			}
		}
	}
	return nil
}

// isLent reports whether t is one of the call's inputs.
func (c *Call) isLent(t *Tensor) bool { return contains(c.args, t) || slices.Contains(c.temps, t) }

func contains(values []Value, t *Tensor) bool {
	for _, v := range values {
		for other := range v.Tensors {
			if other == t {
				return true
			}
		}
	}
	return false
}

// dropResults releases what a failed call has allocated. What its kernel made
// may still be the kernel's, so that is left to the collector.
func (c *Call) dropResults() {
	if c.op.View {
		ValueOf(c.results).Release()
		return
	}
	for i, v := range c.results {
		if c.op.plan.returns[i].filled && v.typ == TensorType {
			v.tensor().Release()
		}
	}
}
