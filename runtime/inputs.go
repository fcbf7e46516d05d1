package runtime

import (
	"github.com/goopgen/go-opgen/runtime/shape"
)

// operands shows a call's args to the shape rules.
type operands struct{ args []Value }

func (o *operands) Dims(arg int) ([]int, bool) {
	switch v := o.args[arg]; v.typ {
	case TensorType:
		return v.tensor().Shape(), true
	case IntType:
		return []int{int(v.bits)}, true
	default:
		return As[[]int](v), !v.IsNone()
	}
}

func (o *operands) Int(arg int) int { return int(o.args[arg].bits) }

func (o *operands) Shapes(arg int) [][]int {
	shapes := make([][]int, o.args[arg].Len())
	for i, t := range As[[]*Tensor](o.args[arg]) {
		shapes[i] = t.Shape()
	}
	return shapes
}

func (c *Call) matchShapes() error {
	rules := c.op.plan.shapes
	c.alike, c.ragged = c.alike && c.first != nil && rules != nil && rules.Elementwise, false
	if rules == nil || c.alike {
		return nil
	}
	if err := rules.Match(&c.scope, &c.operands); err != nil {
		return ErrValue.Errorf("%w", err)
	}
	c.ragged = c.scope.Ragged()
	return nil
}

// layOutInputs gives the kernel its tensors in the form that it can rely on:
// broadcast to full size, aligned, apart from what it writes, and contiguous
// unless it asked for strides.
func (c *Call) layOutInputs(strided bool) error {
	for i := 0; c.ragged && i < len(c.args); i++ {
		if err := c.broadcast(i); err != nil {
			return err
		}
	}
	if c.recording {
		c.originals = append(c.originals, c.args...)
	}
	if c.op.plan.written != nil {
		if err := c.prepareWrites(); err != nil {
			return err
		}
	} else if c.dense && !c.ragged {
		return nil
	}
	for i, v := range c.args {
		written := c.op.Args[i].Written
		usable := func(t *Tensor) bool { return (t.contiguous || strided) && t.aligned() && (written || !c.isWritten(t)) }
		if v.typ == TensorType && usable(v.tensor()) {
			continue
		}
		var err error
		c.args[i], err = v.MapTensors(func(t *Tensor) (*Tensor, error) {
			if usable(t) {
				return t, nil
			}
			c.copied = c.copied || written
			return c.temporary(t.convert(t.dtype))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Call) broadcast(arg int) error {
	spec, t := &c.op.Args[arg], c.args[arg].Tensor()
	if spec.Shape == nil || t == nil {
		return nil
	}
	dims, at, needed := c.op.plan.shapes.Expansion(&c.scope, arg, t.Shape())
	switch {
	case !needed:
		return nil
	case spec.Written:
		return ErrValue.Errorf("%s is written in place, so its shape %s cannot broadcast to %s",
			spec.Name, shape.Format(t.Shape()), shape.Format(dims))
	}
	t, err := c.temporary(trackedExpand(t, dims, at, c.recording))
	c.args[arg] = t.Value()
	return err
}
