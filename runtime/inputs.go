package runtime

import (
	"github.com/goopgen/go-opgen/runtime/shape"
)

// operands shows a call's args to the shape rules.
type operands Call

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
	if err := rules.Match(&c.scope, (*operands)(c)); err != nil {
		return ErrValue.Errorf("%w", err)
	}
	c.ragged = c.scope.Ragged()
	return nil
}

// layOutInputs gives the kernel its tensors in the form that it can rely on:
// broadcast to full size, aligned, apart from what it writes, and contiguous
// unless it asked for strides.
func (c *Call) layOutInputs(strided bool) error {
	if c.dense && !c.ragged && c.op.plan.written == nil {
		return nil
	}
	if c.op.plan.written != nil {
		c.originals = append(c.originals, c.args...)
		if err := c.checkWritable(); err != nil {
			return err
		}
	}
	for i, v := range c.args {
		var err error
		switch {
		case v.typ == TensorType:
			var t *Tensor
			t, err = c.layOut(i, v.tensor(), strided)
			c.args[i] = tensorValue(t)
		case v.typ.Elem() == TensorType:
			c.args[i], err = v.mapTensors(func(t *Tensor) (*Tensor, error) { return c.layOut(i, t, strided) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Call) layOut(arg int, t *Tensor, strided bool) (*Tensor, error) {
	var err error
	spec := &c.op.Args[arg]
	if c.ragged && spec.Shape != nil {
		if dims, at, needed := c.op.plan.shapes.Expansion(&c.scope, arg, t.Shape()); needed {
			if spec.Written {
				return nil, ErrValue.Errorf("%s is written in place, so its shape %s cannot broadcast to %s",
					spec.Name, shape.Format(t.Shape()), shape.Format(dims))
			}
			if t, err = c.temporary(t.expand(dims, at)); err != nil {
				return nil, err
			}
		}
	}
	if !t.contiguous && !strided || !t.aligned() || !spec.Written && c.isWritten(t) {
		t, err = c.temporary(t.Clone())
	}
	return t, err
}

// isWritten reports whether the kernel may write to t's memory.
func (c *Call) isWritten(t *Tensor) bool {
	for _, i := range c.op.plan.written {
		for written := range c.originals[i].Tensors {
			if written.overlaps(t) {
				return true
			}
		}
	}
	return false
}

func (c *Call) checkWritable() error {
	type target struct {
		name   string
		tensor *Tensor
	}
	targets := make([]target, 0, 4)
	for _, i := range c.op.plan.written {
		name := c.op.Args[i].Name
		for t := range c.args[i].Tensors {
			if err := t.writable(); err != nil {
				return ErrValue.Errorf("%s is written in place, but it %w", name, err)
			}
			for _, other := range targets {
				if other.tensor.overlaps(t) {
					return ErrValue.Errorf("%s and %s are both written in place, but their memory may overlap", other.name, name)
				}
			}
			targets = append(targets, target{name, t})
		}
	}
	return nil
}

// writeBack carries what the kernel wrote to copies over to the caller's tensors.
func (c *Call) writeBack() {
	for _, i := range c.op.plan.written {
		given, laidOut := c.originals[i], c.args[i]
		if given.typ == TensorType && given.ptr != laidOut.ptr {
			copyElements(given.tensor(), laidOut.tensor())
		}
		for j := range given.Len() {
			if dst, src := given.Index(j).tensor(), laidOut.Index(j).tensor(); dst != src {
				copyElements(dst, src)
			}
		}
	}
}
