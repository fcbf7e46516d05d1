package runtime

import "slices"

// bodyKernel runs an op's Body, where no kernel is registered. It copies what the op returns in place.
var bodyKernel *kernel

func init() { bodyKernel = &kernel{run: runBody, strided: true} } // in a declaration, it would be a cycle

func runBody(c *Call) error {
	step := &Backward{ctx: c.Context(), pass: new(pass), node: &node{op: c.op, values: c.args}}
	defer func() { c.temps = append(c.temps, step.temps...) }()
	all := c.op.plan.body(step)
	if len(c.op.Returns) > 1 { // one result may be an arg that another is about to replace
		all = Must(all.MapTensors(func(t *Tensor) (*Tensor, error) {
			if !slices.ContainsFunc(c.op.plan.written, func(i int) bool { return slices.ContainsFunc(c.args[i].appendTensors(nil), t.overlaps) }) {
				return t, nil
			}
			return c.temporary(t.convert(t.dtype))
		}))
	}
	for i, plan := range c.op.plan.returns {
		result := all
		if len(c.op.Returns) > 1 {
			result = all.Index(i)
		}
		if plan.inPlace < 0 {
			c.results[i] = result
		} else if err := copyInto(c.args[plan.inPlace], result); err != nil {
			return argError(c.op.Args[plan.inPlace].Name+" is written in place, so the result", err)
		}
	}
	return nil
}

// copyInto passes over what is absent on either side.
func copyInto(target, source Value) error {
	if target.IsNone() || source.IsNone() {
		return nil
	}
	if err := checkLike(source, target); err != nil {
		return err
	}
	sources := source.appendTensors(nil)
	for i, t := range target.appendTensors(nil) {
		if err := t.CopyFrom(sources[i]); err != nil {
			return err
		}
	}
	return nil
}
