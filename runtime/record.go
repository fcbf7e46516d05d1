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
	var space [4]*Tensor
	outputs := space[:0]
	for _, result := range c.results {
		outputs = result.appendTensors(outputs)
	}
	if !slices.ContainsFunc(outputs, func(t *Tensor) bool { return differentiable(t.dtype) }) {
		return
	}

	n, heavy := newNode(len(outputs)), false
	n.op, n.dtype, n.gradient = c.op, c.dtype, c.op.gradientFunc()
	for i, arg := range c.originals {
		var space [2]*Tensor
		for item, t := range arg.appendTensors(space[:0]) {
			heavy = n.addInput(t, i, item) || heavy
		}
	}
	if p := c.primitive; p != nil {
		n.primitive, n.gradient = p.pin(), p.gradientFunc(n.gradient)
		n.attrsVersion = p.state.Load().attrsVersion
	}
	for i, t := range outputs {
		v := n.outputs[i].describe(t)
		if v.node = n; differentiable(t.dtype) {
			t.history = v.retain()
		}
	}
	c.originals = append(c.originals, c.results...)
	heavy = n.save(c.originals) || heavy
	for i := range n.outputs {
		n.outputs[i].heavy = heavy
	}
}

// save keeps what n's gradient will need of the args and results, and reports
// whether that is heavy.
func (n *node) save(values []Value) (heavy bool) {
	var space [8]use
	uses := append(space[:0], make([]use, len(values))...)
	n.findUses(uses)
	tensors := 0
	for i, need := range uses {
		if need != unused {
			var space [2]*Tensor
			tensors += len(values[i].appendTensors(space[:0]))
		}
	}

	n.values, n.saved = n.inlineValues[:], n.inlineSaved[:0]
	if len(values) > len(n.values) {
		n.values = make([]Value, len(values))
	}
	if tensors > cap(n.saved) {
		n.saved = make([]savedTensor, 0, tensors)
	}
	for i, need := range uses {
		switch v := values[i]; {
		case need == unused:
		case v.typ == TensorType:
			n.values[i] = tensorValue(n.keep(v.tensor(), need))
		default:
			n.values[i], _ = v.mapLeaves(true, func(t *Tensor) (*Tensor, error) { return n.keep(t, need), nil })
		}
	}
	n.values = n.values[:len(values)]
	for i := range n.saved {
		heavy = heavy || n.saved[i].storage.isLarge()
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
	for _, input := range n.inputs {
		if plan := n.op.plan.gradOf[input.arg]; plan != nil {
			for i, need := range plan.uses {
				uses[i] = max(uses[i], need)
			}
		}
	}
	// A result's place among the outputs depends on how many tensors come before it.
	for i := range n.op.Returns {
		if !n.op.Returns[i].Type.isOneTensor() {
			uses[len(n.op.Args)+i] = max(uses[len(n.op.Args)+i], layoutUsed)
		}
	}
}

// layoutOnly is the storage of a tensor that is saved without its elements.
var layoutOnly storage

func (n *node) keep(t *Tensor, need use) *Tensor {
	n.saved = n.saved[:len(n.saved)+1]
	s := &n.saved[len(n.saved)-1]
	s.copyLayout(t)
	s.lent = true
	if need == dataUsed && t.storage.retain() {
		s.history, s.version = t.history, t.storage.version.Load()
	} else {
		s.storage, s.data = &layoutOnly, nil
		s.released.Store(true)
	}
	return &s.Tensor
}
