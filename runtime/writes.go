package runtime

import "slices"

// The steps of a call that writes in place.

// A write is a tensor that the kernel changes.
type write struct {
	*Tensor
	arg int
}

// findWrites lists the tensors that the kernel will change, and refuses a write that a graph could not account for.
func (c *Call) findWrites() error {
	for _, i := range c.op.plan.written {
		if v := c.args[i]; v.typ == TensorType {
			c.writes = append(c.writes, write{v.tensor(), i})
		} else {
			for t := range v.Tensors {
				c.writes = append(c.writes, write{t, i})
			}
		}
	}
	for _, w := range c.writes {
		if !c.recording && w.root().history == nil || !GradEnabled(c.ctx) {
			continue
		}
		if why := c.whyNotRecorded(w.arg, w.Tensor); why != "" {
			return ErrValue.Errorf("%s is written in place, but %s", c.op.Args[w.arg].Name, why)
		}
	}
	return nil
}

// whyNotRecorded returns what keeps a write to t, a tensor of one arg, out of the graph, or "".
func (c *Call) whyNotRecorded(arg int, t *Tensor) string {
	const remedy = ": turn gradients off for this call, or write to a clone"
	root := t.root()
	isResult := slices.ContainsFunc(c.op.Returns, func(r Return) bool { return r.InPlace == c.op.Args[arg].Name && !r.Constant })
	switch recorded := isResult && !c.op.NonDifferentiable && differentiable(t.dtype); {
	case root.history != nil && root.history.node == nil && t.sameElements(root):
		return "it is a leaf that requires grad" + remedy
	case root.history != nil && root.history.node == nil:
		return "it is a view of a leaf that requires grad" + remedy
	case root.history != nil && t.history == nil:
		return "it is a view, made with gradients off, of a tensor that requires grad" + remedy
	case t.history != nil && !recorded:
		return "it requires grad, and the op has no gradient for what it writes" + remedy
	case recorded && t.visitor:
		return "it is an array of another library, which cannot keep a history: make it a tensor first"
	case recorded && t != root && root.mayRepeatElements():
		return "the elements of its base share memory" + remedy
	}
	return ""
}

// prepareWrites checks what the kernel will write, and marks it as changed.
func (c *Call) prepareWrites() error {
	c.targets = append(c.targets, c.args...)
	for n, w := range c.writes {
		if err := w.writable(); err != nil {
			return ErrValue.Errorf("%s is written in place, but it %w", c.op.Args[w.arg].Name, err)
		}
		for _, other := range c.writes[:n] {
			if w.overlaps(other.Tensor) {
				return ErrValue.Errorf("%s and %s are both written in place, but their memory may overlap", c.op.Args[other.arg].Name, c.op.Args[w.arg].Name)
			}
		}
	}
	if c.recording {
		if err := c.keepOriginals(); err != nil {
			return err
		}
	}
	for _, w := range c.writes {
		w.countWrite()
	}
	return nil
}

// isWritten reports whether the kernel may write to t's memory.
func (c *Call) isWritten(t *Tensor) bool {
	for _, w := range c.writes {
		if t.overlaps(w.Tensor) {
			return true
		}
	}
	return false
}

// keepOriginals gives the gradient its args as they are before the write: with
// their old histories, and copied if it reads elements that are about to change.
func (c *Call) keepOriginals() (err error) {
	for i := 0; i < len(c.originals) && err == nil; i++ {
		c.originals[i], err = c.originals[i].MapTensors(func(t *Tensor) (*Tensor, error) {
			own := t.Detach
			if c.isWritten(t) && c.gradientReads(i) {
				own = t.snapshot
			}
			original, err := c.temporary(own())
			if err == nil && t.history != nil {
				original.history = t.history.retain()
			}
			return original, err
		})
	}
	return err
}

// keepRunningValues gives the gradient a copy of each constant that was written, such as
// a running mean, since the next call will write it again.
func (c *Call) keepRunningValues() {
	for i, r := range c.op.Returns {
		if slot := len(c.args) + i; r.Constant && r.InPlace != "" && c.gradientReads(slot) {
			c.originals[slot] = Must(c.originals[slot].MapTensors(func(t *Tensor) (*Tensor, error) { return c.temporary(t.snapshot()) }))
		}
	}
}

// gradientReads takes the place of an arg, or after those, of a result.
func (c *Call) gradientReads(arg int) bool {
	for i, plan := range c.op.plan.gradOf {
		if plan != nil && plan.uses[arg] == dataUsed && c.args[i].requiresGrad() {
			return true
		}
	}
	return savesAll(c.gradientFunc(), c.primitive)
}

// writeBack carries what a kernel wrote to copies over to the caller's tensors.
func writeBack(written []int, targets, laidOut []Value) error {
	for _, i := range written {
		var dstSpace, srcSpace [2]*Tensor
		copies := laidOut[i].appendTensors(srcSpace[:0])
		for j, target := range targets[i].appendTensors(dstSpace[:0]) {
			if target.storage == copies[j].storage {
				continue
			}
			if err := copyElements(target, copies[j]); err != nil {
				return err
			}
		}
	}
	return nil
}
