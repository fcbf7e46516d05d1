package runtime

import (
	"context"
	"slices"
)

// A Backward is one step of a backward pass, as an op's gradient function sees
// it. It and its tensors are only lent to that function.
//
// Args are as the kernel saw them: promoted, and broadcast by the shape rules.
// Their gradients must have the same shapes and types; the runtime undoes the rest.
type Backward struct {
	ctx  context.Context
	pass *pass
	node *node

	douts []*Tensor // by output; nil until one is needed
	grads []Value   // by arg
	temps []*Tensor // released when the step ends

	operands []Value // reused from step to step
}

// Context returns the context for the ops that a gradient calls. In it, they are
// recorded if gradients of gradients are wanted.
func (b *Backward) Context() context.Context { return b.ctx }

// Op returns the op whose gradient this is.
func (b *Backward) Op() *Op { return b.node.op }

// DType returns the element type that picked the op's kernel.
func (b *Backward) DType() DType { return b.node.dtype }

// Device returns the device that the op ran on.
func (b *Backward) Device() Device { return DefaultDevice(b.ctx) }

// Attr returns an attribute, as [Call.Attr] does.
func (b *Backward) Attr(name string) (Value, bool) {
	return lendAttr(b.node.op, b.node.primitive, name, &b.temps)
}

// Needs reports whether the gradient of argument i is wanted.
func (b *Backward) Needs(arg int) bool {
	for _, input := range b.node.inputs {
		if input.arg == arg && b.pass.wants(input.variable) {
			return true
		}
	}
	return false
}

// Arg returns argument i.
func (b *Backward) Arg(i int) Value { return b.value(i) }

// Out returns result i.
func (b *Backward) Out(i int) Value { return b.value(len(b.node.op.Args) + i) }

// value returns a saved arg or result. In a recorded pass, it has its history again.
func (b *Backward) value(i int) Value {
	v := b.node.values[i]
	if !b.pass.CreateGraph {
		return v
	}
	return Must(v.MapTensors(func(t *Tensor) (*Tensor, error) {
		if saved := savedOf(t); saved.history != nil {
			t = b.temporary(Must(t.Detach()))
			t.history = saved.history.retain()
		}
		return t, nil
	}))
}

// Dout returns the gradient that arrives for result i: zeros if the result was
// not used, and None if it holds no tensor.
func (b *Backward) Dout(i int) Value {
	op, first := b.node.op, 0
	for j := range i {
		if op.Returns[j].isOneTensor() {
			first++
			continue
		}
		for range b.node.values[len(op.Args)+j].Tensors {
			first++
		}
	}
	if op.Returns[i].isOneTensor() {
		return b.dout(first).Value()
	}
	result, start := b.node.values[len(op.Args)+i], first
	douts := Must(result.MapTensors(func(*Tensor) (*Tensor, error) {
		first++
		return b.dout(first - 1), nil
	}))
	if first == start && (op.Returns[i].Type.Elem() != TensorType || result.IsNone()) {
		return None
	}
	return douts
}

func (b *Backward) dout(output int) *Tensor {
	if b.douts[output] == nil {
		v := &b.node.outputs[output]
		b.douts[output] = b.temporary(Must(v.device.Zeros(v.dtype, v.dims...)))
	}
	return b.douts[output]
}

// SetGrad sets the gradient of argument i: a tensor, or one for each tensor in
// the arg. None, or setting nothing, means zero. The pass takes the tensors over.
func (b *Backward) SetGrad(arg int, grad Value) { b.grads[arg] = grad }

func (b *Backward) temporary(t *Tensor) *Tensor {
	b.temps = append(b.temps, t)
	return t
}

// run sends the gradients of n's outputs on to its inputs.
func (b *Backward) run(p *pass, n *node) (err error) {
	b.ctx, b.pass, b.node = p.contextOn(n.outputs[0].device), p, n
	defer Recover(&err)
	if n.builtin != nil {
		return b.runBuiltin()
	}

	if err := n.checkVersions(); err != nil {
		return err
	}
	for range n.op.Args {
		b.grads = append(b.grads, Value{})
	}
	if p.CreateGraph && (n.gradient == nil || !n.gradient.own) {
		b.probeDouts()
	}
	gradient := n.gradient
	if n.primitive != nil {
		if gradient, err = n.primitive.runHookIn(b, gradient); err != nil {
			return err
		}
	}
	if gradient == nil {
		return lackingGradient("it has none: give it a grad formula, a backward op or a gradient function, or declare it non-differentiable")
	}
	fromFormula := gradient.own
	if !fromFormula {
		b.isolateDouts()
	}
	if err := gradient.run(b); err != nil {
		return err
	}
	for i := 0; i < len(b.grads) && !fromFormula; i++ { // a formula's tensors are the step's already
		b.adoptAll(b.grads[i])
	}
	for _, input := range n.inputs {
		if err := b.deliver(input, fromFormula); err != nil {
			return argError("the gradient of "+n.op.Args[input.arg].Name, err)
		}
	}
	return nil
}

func (b *Backward) runBuiltin() error {
	for _, input := range b.node.inputs {
		grad, err := b.node.builtin(b.douts[0], b.pass.CreateGraph)
		if err == nil {
			err = b.pass.send(input.variable, grad)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Backward) end() {
	for i, t := range b.temps {
		t.Release()
		b.temps[i] = nil
	}
	b.temps, b.douts, b.grads = b.temps[:0], b.douts[:0], emptied(b.grads)
}

// adoptAll has the step release v's tensors when it ends, except those that it has lent.
func (b *Backward) adoptAll(v Value) {
	var space [2]*Tensor
	for _, t := range v.appendTensors(space[:0]) {
		if !t.lent && !slices.Contains(b.temps, t) {
			b.temporary(t)
		}
	}
}

func (n *node) checkVersions() error {
	if n.primitive != nil && n.savedAll && n.primitive.state.Load().attrsVersion != n.attrsVersion {
		return ErrValue.Errorf("an attribute has changed since the call: use a clone for other values, or pass them as args")
	}
	for i := range n.saved {
		saved := &n.saved[i]
		if saved.storage.version.Load() == saved.version {
			continue
		}
		which := slices.IndexFunc(n.values, func(v Value) bool { return contains([]Value{v}, &saved.Tensor) })
		if which < len(n.op.Args) {
			return ErrValue.Errorf("it needs its arg %s, which has since been changed in place", n.op.Args[which].Name)
		}
		return ErrValue.Errorf("it needs its result %s, which has since been changed in place", n.op.Returns[which-len(n.op.Args)].Name)
	}
	return nil
}

// probeDouts gives every incoming gradient a history. A function that is made of
// ops then returns tensors with one, and a function that computes on raw elements
// shows itself by not doing so.
func (b *Backward) probeDouts() {
	for i := range b.douts {
		if dout := b.dout(i); dout.history == nil && differentiable(dout.dtype) {
			b.douts[i] = Must(b.temporary(Must(dout.Detach())).RequireGrad())
		}
	}
}

// isolateDouts keeps a function that writes in place from changing what other variables share.
func (b *Backward) isolateDouts() {
	for i, dout := range b.douts {
		if dout != nil && !dout.isPrivate() {
			b.douts[i] = b.temporary(Must(trackedCast(dout, dout.dtype, b.pass.CreateGraph)))
		}
	}
}

// deliver checks one gradient and sends it on. Errors complete a sentence about it.
func (b *Backward) deliver(in input, fromFormula bool) error {
	if !b.pass.wants(in.variable) {
		return nil
	}
	grad, err := b.gradientOf(in, fromFormula)
	if grad == nil || err != nil {
		return err
	}
	if fromFormula {
		grad = b.fit(grad, in.variable)
	}
	if err := in.variable.check(grad); err != nil {
		return err
	}

	if i := slices.Index(b.temps, grad); i >= 0 && len(b.node.inputs) == 1 && !b.pass.CreateGraph && grad.history == nil {
		b.temps[i] = nil // no other input can want it, so it needs no second owner
	} else if grad, err = b.pass.adopt(grad); err != nil {
		return err
	}
	if b.pass.CreateGraph && !fromFormula && grad.history == nil {
		sources := slices.Clone(b.douts)
		for _, input := range b.node.inputs {
			sources = append(sources, &Tensor{history: input.variable})
		}
		derive(grad, noGradient("the gradient function of %s is not made of ops, so it has no gradient itself", b.node.op.Name), sources...)
	}
	return b.pass.send(in.variable, grad)
}

// gradientOf picks an input's tensor out of its arg's gradient. It is nil for None.
func (b *Backward) gradientOf(in input, fromFormula bool) (*Tensor, error) {
	grad := b.grads[in.arg]
	if grad.IsNone() {
		return nil, nil
	}
	if b.node.op.Args[in.arg].Type.isOneTensor() {
		if grad.typ != TensorType {
			return nil, ErrType.Errorf("must be a tensor, not %s", grad.describe())
		}
		return grad.tensor(), nil
	}
	if fromFormula && in.item >= grad.Len() {
		return nil, ErrValue.Errorf("has only %d tensors", grad.Len())
	} else if fromFormula {
		return grad.Index(in.item).Tensor(), nil
	}
	skip := in.item
	return matchingTensor(b.node.values[in.arg], grad, &skip)
}

// matchingTensor finds what stands in grad where a tensor stands in arg, after skipping some.
func matchingTensor(arg, grad Value, skip *int) (*Tensor, error) {
	switch {
	case arg.typ == TensorType:
		if *skip--; *skip >= 0 || grad.IsNone() {
			return nil, nil
		}
		if grad.typ != TensorType {
			return nil, ErrType.Errorf("must be a tensor, not %s", grad.describe())
		}
		return grad.tensor(), nil
	case arg.typ.IsSequence() && !grad.IsNone() && grad.Len() != arg.Len():
		return nil, ErrValue.Errorf("must have %d items, not be %v", arg.Len(), grad)
	}
	for i := range arg.Len() {
		item := None
		if !grad.IsNone() {
			item = grad.Index(i)
		}
		if t, err := matchingTensor(arg.Index(i), item, skip); *skip < 0 || err != nil {
			return t, err
		}
	}
	return nil, nil
}

// fit undoes broadcasting and promotion that a formula's own ops brought in, or
// that a kernel with no shape rule did.
func (b *Backward) fit(grad *Tensor, v *variable) *Tensor {
	if !slices.Equal(grad.Shape(), v.dims) && broadcasts(v.dims, grad.Shape()) && differentiable(grad.dtype) {
		grad = b.temporary(Must(sumTo(grad, v.dims, 0, b.pass.CreateGraph)))
	}
	if grad.dtype != v.dtype && differentiable(grad.dtype) {
		grad = b.temporary(Must(trackedCast(grad, v.dtype, b.pass.CreateGraph)))
	}
	return grad
}

func broadcasts(from, to []int) bool {
	return len(from) <= len(to) && slices.EqualFunc(from, to[len(to)-len(from):], func(a, b int) bool { return a == b || a == 1 })
}
