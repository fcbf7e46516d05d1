package runtime

import (
	"cmp"
	"slices"
)

func (v Value) requiresGrad() bool {
	for t := range v.Tensors {
		if t.RequiresGrad() {
			return true
		}
	}
	return false
}

func differentiable(dtype DType) bool { return dtype.category() >= floatCategory }

// record makes the finished call the history of its results.
func (c *Call) record() {
	var space, constantSpace [4]*Tensor
	outputs, constants := space[:0], constantSpace[:0]
	for i, result := range c.results {
		if outputs = result.appendTensors(outputs); c.op.Returns[i].Constant {
			constants = result.appendTensors(constants)
		}
	}
	varies := func(t *Tensor) bool { return differentiable(t.dtype) && !slices.Contains(constants, t) }
	if !slices.ContainsFunc(outputs, varies) {
		return
	}

	n, heavy := newNode(len(outputs)), false
	n.op, n.dtype, n.gradient = c.op, c.dtype, c.gradientFunc()
	for i, arg := range c.originals {
		var space [2]*Tensor
		for item, t := range arg.appendTensors(space[:0]) {
			heavy = n.addInput(t.history, i, item) || heavy
		}
	}
	if p := c.primitive; p != nil {
		n.primitive, n.attrsVersion = p.pin(), p.state.Load().attrsVersion
	}
	for i, t := range outputs {
		v := n.outputs[i].describe(t)
		switch v.node = n; {
		case !varies(t):
		case len(c.targets) > 0 && contains(c.targets, t):
			t.rewrite(v.retain())
		default:
			t.history = v.retain()
		}
	}
	c.originals = append(c.originals, c.results...)
	if len(constants) > 0 && len(c.targets) > 0 {
		c.keepRunningValues()
	}
	heavy = n.save(c.originals) || heavy
	for i := range n.outputs {
		n.outputs[i].heavy = heavy
	}
}

// gradientFunc returns what will give the call's gradient, or nil.
func (c *Call) gradientFunc() *gradientFunc {
	if p := c.primitive; p != nil && p.state.Load().bprop != nil {
		return p.state.Load().bprop
	}
	return cmp.Or(c.op.gradientFunc(), c.viewGradient)
}

// savesAll reports whether a step needs every arg and result, because it cannot say which.
func savesAll(gradient *gradientFunc, p *Primitive) bool {
	return gradient != nil && !gradient.own || p != nil && p.Hook() != nil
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
			n.values[i] = n.keep(v.tensor(), need).Value()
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
	if n.savedAll = savesAll(n.gradient, n.primitive); n.savedAll {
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
		if !n.op.Returns[i].isOneTensor() {
			uses[len(n.op.Args)+i] = max(uses[len(n.op.Args)+i], layoutUsed)
		}
	}
}

// layoutOnly is the storage of a tensor that is saved without its elements.
var layoutOnly storage

func (n *node) keep(t *Tensor, need use) *Tensor {
	n.saved = n.saved[:len(n.saved)+1]
	s := &n.saved[len(n.saved)-1]
	history := t.history
	if need == dataUsed && t.storage.visiting {
		t = Must(t.snapshot())
		defer t.Release()
	}
	s.copyLayout(t)
	s.lent = true
	if need == dataUsed && t.storage.retain() {
		s.history, s.version = history, t.storage.version.Load()
		t.storage.mark(markSaved)
	} else {
		s.storage, s.data = &layoutOnly, nil
		s.released.Store(true)
	}
	return &s.Tensor
}
