package runtime

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A variableState is what few variables have: hooks, and a leaf's gradient.
type variableState struct {
	mu    sync.Mutex
	hooks []*tensorHook // replaced, never changed, so a pass can use it without the lock
	grad  *Tensor
}

type tensorHook struct {
	Callable
	removed atomic.Bool
}

func (v *variable) ensureState() *variableState {
	if v.state.Load() == nil {
		v.state.CompareAndSwap(nil, new(variableState))
	}
	return v.state.Load()
}

func (s *variableState) currentHooks() []*tensorHook {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hooks
}

func (s *variableState) removeHooks(match func(*tensorHook) bool) {
	s.mu.Lock()
	old := s.hooks
	s.hooks = slices.DeleteFunc(slices.Clone(old), match)
	s.mu.Unlock()
	for _, hook := range old {
		if match(hook) && !hook.removed.Swap(true) {
			if notified, ok := hook.Callable.(interface{ Removed() }); ok {
				notified.Removed()
			}
		}
	}
}

func (s *variableState) swapGrad(grad *Tensor) {
	s.mu.Lock()
	old := s.grad
	s.grad = grad
	s.mu.Unlock()
	old.Release()
}

func (s *variableState) clear() {
	s.removeHooks(func(*tensorHook) bool { return true })
	s.swapGrad(nil)
}

// RequiresGrad reports whether gradients flow to or through t.
func (t *Tensor) RequiresGrad() bool { return t.current() != nil }

// IsLeaf reports whether t is not the result of a recorded op.
func (t *Tensor) IsLeaf() bool { return t.current() == nil || t.history.node == nil }

// SetRequiresGrad makes a leaf of floats or complex numbers collect its gradient,
// or stop. No other goroutine may use t meanwhile.
func (t *Tensor) SetRequiresGrad(requires bool) error {
	switch err := t.Err(); {
	case err != nil || requires == t.RequiresGrad():
		return err
	case !t.IsLeaf():
		return ErrValue.Errorf("the tensor is the result of an op, so it cannot stop requiring grad: detach it")
	case !differentiable(t.dtype):
		return ErrType.Errorf("a tensor of %v cannot require grad", t.dtype)
	case t.variable() == nil:
		t.unlink()
		t.history = (&variable{heavy: t.storage.isLarge()}).describe(t).retain()
	default: // it stays the same leaf, which earlier graphs lead to
		t.history, t.frozen = t.frozen, t.history
	}
	return nil
}

// variable returns the variable that t owns, frozen or not, or nil.
func (t *Tensor) variable() *variable {
	if t.history != nil {
		return t.history
	}
	return t.frozen
}

// RequireGrad is SetRequiresGrad(true), and returns t.
func (t *Tensor) RequireGrad() (*Tensor, error) { return t, t.SetRequiresGrad(true) }

// Grad returns a new owner of the gradient that a leaf has collected, or nil.
func (t *Tensor) Grad() *Tensor {
	if t.variable() == nil || t.variable().state.Load() == nil {
		return nil
	}
	s := t.variable().state.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.grad == nil {
		return nil
	}
	return Must(s.grad.Alias()) // the lock keeps it from being released
}

// SetGrad replaces the gradient that a leaf has collected. Nil clears it.
func (t *Tensor) SetGrad(grad *Tensor) (err error) {
	switch {
	case t.variable() == nil && grad == nil:
		return nil
	case t.variable() == nil || !t.IsLeaf():
		return ErrValue.Errorf("only a leaf that requires grad has a gradient of its own")
	case grad != nil:
		if err := t.variable().check(grad); err != nil {
			return KindOf(err).Errorf("the gradient %w", err)
		}
		if grad, err = grad.Alias(); err != nil {
			return err
		}
	}
	t.variable().ensureState().swapGrad(grad)
	return nil
}

// RegisterHook has hook called with t's gradient in each backward pass. A tensor
// that it returns replaces the gradient; None keeps it.
//
// Hooks run in the order of their registration. One may remove itself or another,
// which counts at once, or add one, which counts from the next pass on.
func (t *Tensor) RegisterHook(hook Callable) (remove func(), err error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	if !t.RequiresGrad() {
		return nil, ErrValue.Errorf("the tensor does not require grad, so a hook would never run")
	}
	s, entry := t.history.ensureState(), &tensorHook{Callable: hook}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hooks = append(slices.Clip(s.hooks), entry)
	return func() { s.removeHooks(func(h *tensorHook) bool { return h == entry }) }, nil
}

// PrivateHooks returns t's hooks if nothing but t leads to them. With it, another
// language's collector can see a cycle through a hook that refers to its tensor.
func (t *Tensor) PrivateHooks() (hooks []Callable) {
	if v := t.variable(); v != nil && v.owners.Load() == 1 && t.members.Load() == 0 && v.state.Load() != nil {
		for _, hook := range v.state.Load().currentHooks() {
			hooks = append(hooks, hook.Callable)
		}
	}
	return hooks
}

// RemoveHooks removes all of t's hooks.
func (t *Tensor) RemoveHooks() {
	if v := t.variable(); v != nil {
		v.ensureState().removeHooks(func(*tensorHook) bool { return true })
	}
}
