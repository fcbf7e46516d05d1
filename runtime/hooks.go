package runtime

import (
	"cmp"
	"context"
	"fmt"
)

type hookEntry struct{ Callable }

// SetHook sets p's one hook, which runs when a backward pass reaches a call of p.
// Two attributes choose what it is, as in MindSpore:
//
//   - With "bprop" it is a cell bprop, which replaces p's gradient; see [BpropOf].
//   - With "cell_hook" it is a cell hook. Of two calls with one "cell_id", the pass
//     reaches the cell's output first and its input second. Only then is the hook
//     called, with (cell_id, (output gradient,), (input gradient,)).
//   - With neither it is a variable hook, and is called with ((gradient,),).
//
// A cell or variable hook returns a replacement for the gradient, or None. The
// function returned removes the hook, unless another has replaced it.
func (p *Primitive) SetHook(hook Callable) (remove func()) {
	entry := &hookEntry{hook}
	if hook == nil {
		entry = nil
	}
	p.update(func(s *primitiveState) { s.hook = entry })
	return func() {
		p.update(func(s *primitiveState) {
			if s.hook == entry {
				s.hook = nil
			}
		})
	}
}

// Hook returns p's hook, or nil.
func (p *Primitive) Hook() Callable {
	if entry := p.state.Load().hook; entry != nil {
		return entry.Callable
	}
	return nil
}

// CopyHook gives p the hook of another primitive, and if that is a cell bprop,
// the attribute and class name that make it one.
func (p *Primitive) CopyHook(from *Primitive) error {
	p.SetHook(from.Hook())
	marker, isBprop := from.Attr("bprop")
	if !isBprop {
		p.DeleteAttr("bprop")
		return nil
	}
	defer marker.Release()
	class := from.Info().BpropClass
	p.Configure(func(info *PrimitiveInfo) { info.BpropClass = class })
	return p.SetAttr("bprop", marker)
}

// A HookState holds the gradients that cell hooks keep between their two visits.
// Each backward pass has its own. The zero HookState is ready to use.
type HookState struct{ stored map[string]Value }

// Clear drops the gradients of cells whose inputs were never reached.
func (s *HookState) Clear() {
	for _, grad := range s.stored {
		grad.Release()
	}
	s.stored = nil
}

// RunHook runs p's hook by itself, on (inputs..., out, dout), with its checks.
// It returns a tuple that the caller owns: the inputs' gradients from a cell
// bprop, and otherwise the one gradient.
func (p *Primitive) RunHook(ctx context.Context, state *HookState, args ...Value) (Value, error) {
	s := p.state.Load()
	switch {
	case s.hook == nil:
		return Value{}, ErrValue.Errorf("%s has no hook", s.Name)
	case len(args) < 2:
		return Value{}, ErrType.Errorf("a hook runs on (inputs..., out, dout), not %d values", len(args))
	case attrIndex(s.attrs, "bprop") >= 0:
		return s.runCellBprop(ctx, args)
	}
	grad, err := s.runGradientHook(ctx, state, args[len(args)-1])
	return ValueOf([]Value{grad}), err
}

func (s *primitiveState) runCellBprop(ctx context.Context, args []Value) (Value, error) {
	result, err := s.hook.Call(ctx, args...)
	if err != nil {
		return Value{}, err
	}
	defer releaseUnlent(result, args)
	inputs := args[:len(args)-2]
	grads := make([]Value, len(inputs))
	err = spreadGrads(result, inputs, grads)
	for i := 0; i < len(grads) && err == nil; i++ {
		if grads[i].IsNone() || !inputs[i].holdsTensor() {
			grads[i] = None
		} else if err = checkLike(grads[i], inputs[i]); err != nil {
			err = KindOf(err).Errorf("the gradient of input %d %w", i, err)
		}
	}
	if err != nil {
		return Value{}, fmt.Errorf("bprop of %s: %w", cmp.Or(s.BpropClass, s.Name), err)
	}
	return ValueOf(grads).Clone()
}

// runGradientHook returns a new owner of the gradient, or of what replaces it.
func (s *primitiveState) runGradientHook(ctx context.Context, state *HookState, grad Value) (Value, error) {
	// A hook that writes in place must not change what other variables share.
	grad, err := grad.MapTensors(func(t *Tensor) (*Tensor, error) { return trackedCast(t, t.dtype, GradEnabled(ctx)) })
	if err != nil {
		return Value{}, err
	}
	args := []Value{ValueOf([]Value{grad})}
	if attrIndex(s.attrs, "cell_hook") >= 0 {
		id, key := s.cell()
		stored, second := state.stored[key]
		if !second {
			if state.stored == nil {
				state.stored = map[string]Value{}
			}
			state.stored[key] = grad
			return grad.Clone()
		}
		delete(state.stored, key)
		defer stored.Release()
		args = []Value{id, ValueOf([]Value{stored}), args[0]}
	}

	defer grad.Release()
	result, err := s.hook.Call(ctx, args...)
	if err != nil {
		return Value{}, err
	}
	defer releaseUnlent(result, args)
	if result.IsNone() {
		return grad.Clone()
	}
	if result.Len() == 1 && checkLike(result.Index(0), grad) == nil { // returned as it was given, in a tuple
		return result.Index(0).Clone()
	}
	if err := checkLike(result, grad); err != nil {
		return Value{}, KindOf(err).Errorf("the result of its hook %w", err)
	}
	return result.Clone()
}

// cell returns the id that a cell hook is given, and the key that pairs its two
// visits. The attribute "cell_call" keeps apart several calls of one cell.
func (s *primitiveState) cell() (id Value, key string) {
	id, call := None, None
	if i := attrIndex(s.attrs, "cell_id"); i >= 0 {
		id = s.attrs[i].Value
	}
	if i := attrIndex(s.attrs, "cell_call"); i >= 0 {
		call = s.attrs[i].Value
	}
	return id, id.String() + " " + call.String()
}

func releaseUnlent(result Value, lent []Value) {
	for t := range result.Tensors {
		if !contains(lent, t) {
			t.Release()
		}
	}
}

// runHookIn runs p's hook within a step, and returns the gradient function to go on with.
func (p *Primitive) runHookIn(b *Backward, gradient *gradientFunc) (*gradientFunc, error) {
	s := p.state.Load()
	switch {
	case s.hook == nil:
		return gradient, nil
	case attrIndex(s.attrs, "bprop") >= 0 && !b.node.savedAll:
		return nil, ErrValue.Errorf("its bprop was set after the call, whose inputs were not saved")
	case attrIndex(s.attrs, "bprop") >= 0:
		return &gradientFunc{run: BpropOf(Func(func(ctx context.Context, args ...Value) (Value, error) { return s.runCellBprop(ctx, args) }))}, nil
	}
	grad, err := s.runGradientHook(b.ctx, &b.pass.hooks, b.gather(b.Dout))
	if err != nil {
		return nil, err
	}
	output := 0
	for t := range grad.Tensors {
		if b.temporary(t); output < len(b.douts) {
			b.douts[output] = t
		}
		output++
	}
	return gradient, nil
}
