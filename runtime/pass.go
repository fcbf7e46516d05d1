package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// GradOptions adjust a backward pass.
type GradOptions struct {
	// Seeds are the gradients of the outputs. One that is nil or missing means 1,
	// which needs an output of one element.
	Seeds []*Tensor
	// CreateGraph records the pass, so that its results have gradients too. It
	// implies RetainGraph.
	CreateGraph bool
	// RetainGraph keeps the saved tensors for another pass.
	RetainGraph bool
	// AllowUnused makes [Gradients] return nil, not an error, for an input that no
	// gradient reaches.
	AllowUnused bool
}

// Backward adds t's gradient with respect to each leaf to that leaf's
// [Tensor.Grad]. If it fails, no leaf has changed.
func (t *Tensor) Backward(ctx context.Context, options ...GradOptions) error {
	p := newPass(ctx, MergeOptions(options))
	defer p.end()
	if err := p.run([]*Tensor{t}); err != nil {
		return err
	}
	for _, leaf := range p.leaves {
		if err := leaf.collect(p.pending.take(leaf), p.CreateGraph); err != nil {
			return err
		}
	}
	return nil
}

// Gradients returns the gradient of the outputs with respect to each input. It
// changes no leaf, and runs only the steps that lead to an input.
func Gradients(ctx context.Context, outputs, inputs []*Tensor, options ...GradOptions) ([]*Tensor, error) {
	p := newPass(ctx, MergeOptions(options))
	defer p.end()
	p.targets = map[*variable]*Tensor{}
	for i, t := range inputs {
		if err := requiresGrad(t, "input", i); err != nil {
			return nil, err
		}
		p.targets[t.history] = nil
	}
	if err := p.run(outputs); err != nil {
		return nil, err
	}

	p.pending.clear() // so that most results need no copy
	grads := make([]*Tensor, len(inputs))
	for i, t := range inputs {
		var err error
		if grad := p.targets[t.history]; grad != nil {
			grads[i], err = privateOwner(grad, p.CreateGraph)
		} else if !p.AllowUnused {
			err = ErrValue.Errorf("no gradient reaches input %d; to get none for it, allow unused inputs", i)
		}
		if err != nil {
			ValueOf(grads).Release()
			return nil, err
		}
	}
	return grads, nil
}

func requiresGrad(t *Tensor, role string, i int) error {
	if err := t.Err(); err != nil {
		return fmt.Errorf("%s %d: %w", role, i, err)
	}
	if !t.RequiresGrad() {
		return ErrValue.Errorf("%s %d does not require grad", role, i)
	}
	return nil
}

// A pass is one walk from some outputs back through the graph. It owns all of its
// state, so passes can run inside hooks and beside one another.
type pass struct {
	GradOptions
	ctx context.Context

	device  Device // of the last step
	stepCtx context.Context

	pending gradientMap // gradients so far
	work    int
	resume  func() // undoes a yield
	poll    interruptPoll
	roots   []*variable // owned, so the whole graph stays while the pass runs
	queue   nodeQueue
	leaves  []*variable

	targets map[*variable]*Tensor // nil if all leaves are wanted
	leading map[*node]bool        // steps that lead to a target

	hooks HookState
	step  Backward
}

func newPass(ctx context.Context, options GradOptions) *pass {
	if ctx == nil {
		ctx = context.Background()
	}
	return &pass{GradOptions: options, ctx: WithGrad(ctx, options.CreateGraph)}
}

// contextOn returns the context for a step, in which new tensors go to the step's device.
func (p *pass) contextOn(device Device) context.Context {
	if p.stepCtx == nil || device != p.device {
		if p.device, p.stepCtx = device, p.ctx; device != DefaultDevice(p.ctx) {
			p.stepCtx = WithGrad(WithDevice(p.ctx, device), p.CreateGraph)
		}
	}
	return p.stepCtx
}

func (p *pass) end() {
	p.pending.clear()
	for _, root := range p.roots {
		root.release()
	}
	for _, grad := range p.targets {
		grad.Release()
	}
	p.hooks.Clear()
	if p.resume != nil {
		p.resume()
	}
}

// run visits steps from the latest to the earliest, so each has all its
// gradients when its turn comes.
func (p *pass) run(outputs []*Tensor) error {
	if len(p.Seeds) > len(outputs) {
		return ErrValue.Errorf("there are %d gradients for %d outputs", len(p.Seeds), len(outputs))
	}
	for i, t := range outputs {
		if err := requiresGrad(t, "output", i); err != nil {
			return err
		}
		p.roots = append(p.roots, t.history.retain())
	}
	if p.targets != nil {
		p.findLeading(outputs)
	}
	for i, t := range outputs {
		seed, err := p.seed(i, t)
		if err == nil {
			err = p.send(t.history, seed)
		}
		if err != nil {
			return err
		}
	}
	for done := p.ctx.Done(); len(p.queue) > 0; {
		if done != nil && p.ctx.Err() != nil {
			return p.ctx.Err()
		}
		if p.work >= longWork {
			if err := p.poll.ask(p.ctx); err != nil {
				return err
			}
		}
		if err := p.visit(p.queue.pop()); err != nil {
			return err
		}
	}
	for _, leaf := range p.leaves {
		grad, err := p.finish(leaf)
		if p.pending.put(leaf, grad); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) seed(i int, output *Tensor) (*Tensor, error) {
	if i >= len(p.Seeds) || p.Seeds[i] == nil {
		if output.length != 1 {
			return nil, ErrValue.Errorf("output %d has %d elements, so it needs a gradient to start from", i, output.length)
		}
		one, err := Number(1).tensor(output.Device(), output.stream(), output.dtype)
		if err != nil {
			return nil, err
		}
		defer one.Release()
		return one.view(output.Shape(), nil, 0)
	}
	if err := output.history.check(p.Seeds[i]); err != nil {
		return nil, KindOf(err).Errorf("the gradient of output %d %w", i, err)
	}
	return p.adopt(p.Seeds[i])
}

// adopt returns an owner of t for the pass, with a history only if the pass is recorded.
func (p *pass) adopt(t *Tensor) (*Tensor, error) {
	if p.CreateGraph {
		return t.Alias()
	}
	return t.Detach()
}

// findLeading marks the steps from which some target can be reached.
func (p *pass) findLeading(outputs []*Tensor) {
	var nodes []*node
	p.leading = map[*node]bool{}
	see := func(v *variable) {
		if _, seen := p.leading[v.node]; !seen && v.node != nil {
			p.leading[v.node], nodes = false, append(nodes, v.node)
		}
	}
	for _, t := range outputs {
		see(t.history)
	}
	for i := 0; i < len(nodes); i++ {
		for _, input := range nodes[i].inputs {
			see(input.variable)
		}
	}
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.sequence, b.sequence) })
	for _, n := range nodes {
		p.leading[n] = slices.ContainsFunc(n.inputs, func(in input) bool { return p.wants(in.variable) })
	}
}

func (p *pass) wants(v *variable) bool {
	if p.targets == nil {
		return true
	}
	_, isTarget := p.targets[v]
	return isTarget || p.leading[v.node]
}

// send adds to v's gradient, and takes grad over.
func (p *pass) send(v *variable, grad *Tensor) (err error) {
	if !p.wants(v) {
		grad.Release()
		return nil
	}
	const stepWork = 8 // a step takes as long as so many elements, at least
	if p.work < longWork {
		if p.work += grad.length + stepWork; p.work >= longWork {
			p.resume = Yield(p.ctx)
		}
	}
	total := p.pending.take(v)
	switch {
	case total != nil:
	case v.node == nil:
		p.leaves = append(p.leaves, v)
	default:
		p.queue.push(v.node)
	}
	total, err = accumulate(total, grad, p.CreateGraph)
	p.pending.put(v, total)
	return err
}

// finish hands over v's gradient once all of it has arrived, after its hooks.
func (p *pass) finish(v *variable) (grad *Tensor, err error) {
	if grad = p.pending.take(v); grad == nil {
		return nil, nil
	}
	if state := v.state.Load(); state != nil {
		for _, hook := range state.currentHooks() {
			if hook.removed.Load() {
				continue
			}
			if err := p.runHook(hook, &grad); err != nil {
				return grad, &opError{"hook", err}
			}
		}
	}
	if p.targets != nil {
		if _, isTarget := p.targets[v]; isTarget {
			p.targets[v], err = grad.Alias()
		}
	}
	return grad, err
}

func (p *pass) runHook(hook Callable, grad **Tensor) (err error) {
	defer Recover(&err)
	replace := func(t *Tensor) {
		(*grad).Release()
		*grad = t
	}
	// A hook that writes in place must not change what other variables share.
	replace(Must(privateOwner(*grad, p.CreateGraph)))
	result, err := hook.Call(p.ctx, (*grad).Value())
	if err != nil || result.IsNone() || result.Tensor() == *grad {
		return err
	}
	defer result.Release()
	if err := checkLike(result, (*grad).Value()); err != nil {
		return KindOf(err).Errorf("its result %w", err)
	}
	adopted := Must(p.adopt(result.tensor()))
	if adopted.history == nil {
		derive(adopted, noGradient("the result of a hook is not made of ops, so it has no gradient itself"), *grad)
	}
	replace(adopted)
	return nil
}

var errSpent = errors.New("its saved tensors were freed by an earlier backward pass: retain the graph in that one")

func (p *pass) visit(n *node) error {
	for len(p.queue) > 0 && p.queue[0] == n { // it was queued once for each of its outputs
		p.queue.pop()
	}
	step := &p.step
	defer step.end()
	for i := range n.outputs {
		dout, err := p.finish(&n.outputs[i])
		if step.douts, step.temps = append(step.douts, dout), append(step.temps, dout); err != nil {
			return err
		}
	}
	if p.targets != nil && !p.leading[n] {
		return nil
	}

	err := errSpent
	if n.enter() {
		err = step.run(p, n)
		n.leave(err == nil && !p.RetainGraph && !p.CreateGraph)
	}
	if err != nil && n.op != nil {
		return &opError{"gradient of " + n.op.Name, err}
	}
	return err
}

// collect adds what has arrived to a leaf's gradient, and takes it over.
func (v *variable) collect(arrived *Tensor, track bool) error {
	grad, err := privateOwner(arrived, track) // users change gradients in place, so each must be its own
	if arrived.Release(); err != nil {
		return err
	}
	s := v.ensureState()
	s.mu.Lock()
	old := s.grad
	if old != nil {
		grad, err = accumulate(grad, Must(old.Alias()), track)
	}
	if err != nil {
		s.mu.Unlock()
		return err
	}
	s.grad = grad
	s.mu.Unlock()
	old.Release() // this may run foreign code, so not under the lock
	return nil
}
