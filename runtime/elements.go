package runtime

import "slices"

// resolveElements settles the element type of every tensor arg, checks them
// against the spec, and sets c.dtype.
func (c *Call) resolveElements() error {
	op := c.op
	if c.common == mixed {
		for _, group := range op.plan.groups {
			if err := c.promote(group); err != nil {
				return err
			}
		}
		if err := c.numbersToTensors(); err != nil {
			return err
		}
	}

	c.dtype = c.elementOf(op.plan.key)
	switch {
	case c.dtype == 0 && op.Elements != nil:
		c.dtype = op.Elements[0]
	case c.dtype == 0 && op.Key != "":
		c.dtype = Float32
	case op.Elements != nil && !slices.Contains(op.Elements, c.dtype):
		return ErrType.Errorf("%s must be %s, not %v", op.Key, joinDTypes(op.Elements, " or "), c.dtype)
	}

	for i, like := range op.plan.like {
		spec := &op.Args[i]
		if like < 0 && spec.Elements == nil {
			continue
		}
		want := c.elementOf(like)
		for t := range c.args[i].Tensors {
			if spec.Elements != nil && !slices.Contains(spec.Elements, t.dtype) {
				return ErrType.Errorf("%s must be %s, not %v", spec.Name, joinDTypes(spec.Elements, " or "), t.dtype)
			}
			if want != 0 && t.dtype != want {
				if like == i {
					return ErrType.Errorf("%s must be all of one type, not %v and %v", spec.Name, want, t.dtype)
				}
				return ErrType.Errorf("%s must be %v like %s, not %v", spec.Name, want, spec.Like, t.dtype)
			}
		}
	}
	return nil
}

// numbersToTensors converts the numbers that no dtype group has taken. Each
// gets the element type that the spec asks of it, if that loses nothing.
func (c *Call) numbersToTensors() error {
	for i, v := range c.args {
		spec := &c.op.Args[i]
		if spec.Type != TensorType || !v.typ.isNumber() {
			continue
		}
		dtype := v.scalar().dtype()
		var wanted DType
		if like := c.op.plan.like; like != nil {
			wanted = c.elementOf(like[i])
		}
		if wanted == 0 && spec.Elements != nil && !slices.Contains(spec.Elements, dtype) {
			wanted = spec.Elements[0]
		}
		if wanted != 0 && wanted.category() >= dtype.category() {
			dtype = wanted
		}
		if err := c.castArg(i, dtype); err != nil {
			return err
		}
	}
	return nil
}

// elementOf returns the element type that arg i has or names, or zero.
func (c *Call) elementOf(i int) DType {
	if i < 0 {
		return 0
	}
	switch v := c.args[i]; {
	case v.typ == TensorType:
		return v.tensor().dtype
	case v.typ == DTypeType:
		return DType(v.bits)
	case v.typ.Elem() == TensorType && v.Len() > 0:
		return items[*Tensor](v)[0].dtype
	}
	return 0
}
