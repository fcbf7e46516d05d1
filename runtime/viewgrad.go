package runtime

import "slices"

// deriveViewGradient works out the gradient from the layouts.
func (c *Call) deriveViewGradient(k *kernel) error {
	views, layouts := c.results[0].appendTensors(nil), slices.Clone(c.layouts)
	gradients := make([]builtinGradient, len(views))
	var twins []*Tensor
	for i, view := range views {
		base := c.baseOf(&layouts[i])
		from := placementOf(base)
		if from.repeats && !layouts[i].Copy && twins == nil {
			var err error
			if twins, err = c.viewCopies(k); err != nil {
				return err
			}
		}
		if twin := from.repeats && len(twins) == len(views) && picksAlike(twins[i], view, base); twin || layouts[i].Copy {
			if from = densePlacement(base); twin && !layouts[i].Copy {
				view = twins[i]
			}
		}
		gradients[i] = viewGradient(from, placementOf(view))
	}

	arg := c.op.plan.viewed
	count, isOne := max(c.args[arg].Len(), 1), c.args[arg].typ == TensorType
	c.viewGradient = &gradientFunc{own: true, run: func(b *Backward) error {
		totals := make([]*Tensor, count)
		defer func() { b.temps = append(b.temps, totals...) }()
		for i, dout := range b.douts {
			if total := &totals[layouts[i].Base]; dout != nil {
				*total = Must(accumulate(*total, Must(gradients[i](dout, b.pass.CreateGraph)), b.pass.CreateGraph))
			}
		}
		if b.grads[arg] = ValueOf(totals); isOne {
			b.grads[arg] = ValueOf(totals[0])
		}
		return nil
	}}
	return nil
}

// viewCopies runs the kernel again, on contiguous copies. Where a base repeats its
// elements, as after a broadcast, only that shows which of them a view picks.
func (c *Call) viewCopies(k *kernel) (views []*Tensor, err error) {
	arg := &c.args[c.op.plan.viewed]
	defer func(given, result Value) { *arg, c.results[0] = given, result }(*arg, c.results[0])
	if *arg, err = arg.MapTensors(func(t *Tensor) (*Tensor, error) { return c.temporary(t.convert(t.dtype)) }); err != nil {
		return nil, err
	}
	c.results[0] = None
	failed := k.run(c) != nil // then the view has no gradient, which only a backward pass minds
	if c.temps = c.results[0].appendTensors(c.temps); failed {
		return []*Tensor{}, nil
	}
	return c.results[0].appendTensors([]*Tensor{}), nil
}

// picksAlike reports whether twin, a view of a contiguous copy of base, has the elements that view has of base.
func picksAlike(twin, view, base *Tensor) bool {
	if !slices.Equal(twin.Shape(), view.Shape()) {
		return false
	}
	inBase := addresses(base)
	return slices.EqualFunc(addresses(twin), addresses(view), func(position, address int) bool { return inBase[position] == address })
}

// addresses returns the place of each of t's elements in its storage.
func addresses(t *Tensor) []int {
	list, origin := make([]int, t.length), placementOf(t).origin
	for i, offset := range t.Offsets() {
		list[i] = origin + offset
	}
	return list
}

// densePlacement returns the placement of a contiguous copy of t.
func densePlacement(t *Tensor) placement {
	return placement{dims: slices.Clone(t.Shape()), high: t.length, dense: true}
}
