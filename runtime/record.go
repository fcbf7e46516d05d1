package runtime

import "slices"

// startRecording decides whether a call with bound args becomes a node.
func (c *Call) startRecording() error {
	if c.recording = c.recording && GradEnabled(c.ctx); !c.recording {
		return nil
	}
	for _, i := range c.op.plan.written {
		returned := slices.ContainsFunc(c.op.plan.returns, func(r returnPlan) bool { return r.inPlace == i })
		if c.args[i].requiresGrad() || returned && !c.op.NonDifferentiable {
			return ErrValue.Errorf("%s is written in place, which has no gradient: turn gradients off for this call, or detach its args",
				c.op.Args[i].Name)
		}
	}
	c.recording = !c.op.NonDifferentiable
	return nil
}

func (v Value) requiresGrad() bool {
	for t := range v.Tensors {
		if t.history != nil {
			return true
		}
	}
	return false
}

func differentiable(dtype DType) bool { return dtype.category() >= floatCategory }

// record makes the finished call the history of its results.
func (c *Call) record() {
	outputs, wanted := 0, false
	for _, result := range c.results {
		for t := range result.Tensors {
			outputs, wanted = outputs+1, wanted || differentiable(t.dtype)
		}
	}
	if !wanted {
		return
	}

	n, heavy := newNode(outputs), false
	n.op, n.dtype, n.gradient = c.op, c.dtype, c.op.gradientFunc()
	for i, arg := range c.originals {
		item := 0
		for t := range arg.Tensors {
			heavy = n.addInput(t, i, item) || heavy
			item++
		}
	}
	if p := c.primitive; p != nil {
		n.primitive, n.gradient, heavy = p.pin(), p.gradientFunc(n.gradient), true
	}

	next := 0
	for _, result := range c.results {
		for t := range result.Tensors {
			v := n.outputs[next].describe(t)
			if v.node = n; differentiable(t.dtype) {
				t.history = v.retain()
			}
			next++
		}
	}
	heavy = c.save(n) || heavy
	for i := range n.outputs {
		n.outputs[i].heavy = heavy
	}
}

// save keeps what n's gradient will need, and reports whether that is heavy.
func (c *Call) save(n *node) (heavy bool) {
	var space [8]use
	uses := append(space[:0], make([]use, len(c.originals)+len(c.results))...)
	n.findUses(uses)
	value := func(i int) Value {
		if i < len(c.originals) {
			return c.originals[i]
		}
		return c.results[i-len(c.originals)]
	}

	tensors, last := 0, -1
	for i, need := range uses {
		if need != unused {
			for range value(i).Tensors {
				tensors++
			}
			last = i
		}
	}
	if last < 0 {
		return false
	}
	n.values, n.saved = make([]Value, last+1), make([]savedTensor, 0, tensors)
	for i, need := range uses {
		if need == unused {
			continue
		}
		n.values[i], _ = value(i).mapLeaves(true, func(t *Tensor) (*Tensor, error) { // never fails
			n.saved = n.saved[:len(n.saved)+1]
			heavy = heavy || need == dataUsed && !t.storage.isCheap()
			return n.saved[len(n.saved)-1].keep(t, need), nil
		})
	}
	return heavy
}

// findUses says how much of each arg and result the gradient needs.
func (n *node) findUses(uses []use) {
	hooked := n.primitive != nil && n.primitive.Hook() != nil
	if n.savedAll = hooked || n.gradient != nil && n.gradient != formulaGradient; n.savedAll {
		for i := range uses {
			uses[i] = dataUsed
		}
		return
	}
	for i := range n.op.plan.grads {
		plan := &n.op.plan.grads[i]
		if slices.ContainsFunc(n.inputs, func(in input) bool { return slices.Contains(plan.targets, in.arg) }) {
			for i, need := range plan.uses {
				uses[i] = max(uses[i], need)
			}
		}
	}
	// A result's place among the outputs depends on how many tensors come before it.
	for i, r := range n.op.Returns {
		if !r.Type.isOneTensor() {
			uses[len(n.op.Args)+i] = max(uses[len(n.op.Args)+i], layoutUsed)
		}
	}
}

// layoutOnly is the storage of a tensor that is saved without its elements.
var layoutOnly storage

func (s *savedTensor) keep(t *Tensor, need use) *Tensor {
	s.copyLayout(t)
	if need == dataUsed && t.storage.retain() {
		s.history, s.version = t.history, t.storage.version.Load()
	} else {
		s.storage, s.data = &layoutOnly, nil
		s.released.Store(true)
	}
	return &s.Tensor
}
