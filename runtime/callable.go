package runtime

import (
	"context"
	"slices"

	"github.com/goopgen/go-opgen/runtime/shape"
)

// A Callable is a function over values, in any language. Its args are only lent
// to it, and its caller owns the tensors in its result.
//
// If a tensor's hook also has a method Removed(), that is called when it is removed,
// or when its tensor's history is gone.
type Callable interface {
	Call(ctx context.Context, args ...Value) (Value, error)
}

// Func is a Go function as a [Callable].
type Func func(ctx context.Context, args ...Value) (Value, error)

// Call implements [Callable].
func (f Func) Call(ctx context.Context, args ...Value) (Value, error) { return f(ctx, args...) }

// Release releases every tensor in v.
func (v Value) Release() {
	for t := range v.Tensors {
		t.Release()
	}
}

// Clone returns a copy of v that shares no slice with it, and has its own owner of each tensor.
func (v Value) Clone() (Value, error) { return v.mapLeaves(true, (*Tensor).Alias) }

// gathered returns None for no values, the value itself for one, and otherwise a tuple.
func gathered(values []Value) Value {
	switch len(values) {
	case 0:
		return None
	case 1:
		return values[0]
	}
	return ValueOf(slices.Clone(values))
}

// check returns an error that completes "the gradient ...", unless grad fits v.
func (v *variable) check(grad *Tensor) error {
	return checkPlaced(grad, v.device, v.dtype, v.dims)
}

func checkPlaced(t *Tensor, device Device, dtype DType, dims []int) error {
	if t.Err() == nil && t.Device() != device {
		return ErrValue.Errorf("must be on %v, not on %v", device, t.Device())
	}
	return checkTensor(t, dtype, dims)
}

func checkTensor(t *Tensor, dtype DType, dims []int) error {
	switch err := t.Err(); {
	case err != nil:
		return KindOf(err).Errorf("cannot be used: %w", err)
	case t.dtype != dtype:
		return ErrType.Errorf("must be %v, not %v", dtype, t.dtype)
	case !slices.Equal(t.Shape(), dims):
		return ErrValue.Errorf("must have shape %s, not %s", shape.Format(dims), shape.Format(t.Shape()))
	}
	return nil
}

// checkLike returns an error unless got has tensors like want's, in like tuples.
func checkLike(got, want Value) error {
	switch {
	case want.typ == TensorType && got.typ == TensorType:
		return checkPlaced(got.tensor(), want.tensor().Device(), want.tensor().dtype, want.tensor().Shape())
	case want.typ == TensorType:
		return ErrType.Errorf("must be a tensor, not %s", got.describe())
	case !want.typ.IsSequence():
		return nil
	case !got.typ.IsSequence():
		return ErrType.Errorf("must be a tuple, not %s", got.describe())
	case got.Len() != want.Len():
		return ErrValue.Errorf("must have %d items, not %d", want.Len(), got.Len())
	}
	for i := range want.Len() {
		if err := checkLike(got.Index(i), want.Index(i)); err != nil {
			return KindOf(err).Errorf("at index %d %w", i, err)
		}
	}
	return nil
}

// KernelOf makes a kernel of a function that takes an op's args and returns its
// results, except those in place: one as it is, and several as a tuple. A result
// that has a shape rule is checked against it. For a view, each tensor's place is
// taken by a tuple of the fields of its [Layout].
func KernelOf(f Callable) func(*Call) error {
	return func(c *Call) error {
		result, err := f.Call(c.Context(), c.args...)
		if err != nil {
			return err
		}
		return c.ReturnAll(result)
	}
}

// ReturnAll sets the results from what a function returned, as [KernelOf] describes.
func (c *Call) ReturnAll(result Value) error {
	if err := c.returnAll(result); err != nil {
		return badResult(err)
	}
	return nil
}

func (c *Call) returnAll(result Value) error {
	if c.op.View {
		c.lendUnlessLent(result)
		return c.returnLayoutValues(result)
	}
	var space [4]int
	wanted := space[:0]
	for i, plan := range c.op.plan.returns {
		if plan.inPlace < 0 {
			wanted = append(wanted, i)
		}
	}
	if len(wanted) == 0 || len(wanted) > 1 && result.Len() != len(wanted) {
		c.lendUnlessLent(result)
		if len(wanted) > 0 {
			return ErrType.Errorf("the kernel must return a tuple of %d, not %v", len(wanted), result)
		}
		for t := range result.Tensors {
			if !slices.ContainsFunc(c.op.plan.written, func(i int) bool { return sharesMemory(c.args[i], t) }) {
				return ErrType.Errorf("the kernel returned a new %v, which would be lost: it must write to its arg", t.Describe())
			}
		}
	}
	for n, i := range wanted {
		v := result
		if len(wanted) > 1 {
			v = result.Index(n)
		}
		if to := c.op.Returns[i].Type; v.typ == TensorType && (to.isNumber() || to == NumberType) {
			c.lendUnlessLent(v)
			var err error
			if v, err = castTensor(to, v.tensor()); err != nil {
				return argError("the kernel's result "+c.op.Returns[i].Name, err)
			}
		}
		if !c.op.plan.returns[i].filled {
			c.results[i] = v
			continue
		}
		if out := c.results[i].tensor(); v.typ.isNumber() && out.Rank() == 0 { // as NumPy gives for a sum
			t, err := v.scalar().tensor(c.device, c.stream, out.dtype)
			if err != nil {
				return argError("the kernel's result "+c.op.Returns[i].Name, err)
			}
			v = t.Value()
		}
		if err := checkLike(v, c.results[i]); err != nil {
			c.lendUnlessLent(result)
			return KindOf(err).Errorf("the kernel's result %s %w", c.op.Returns[i].Name, err)
		}
		owned, err := c.own(i, v)
		if err != nil {
			return err
		}
		c.results[i].Release()
		c.results[i] = owned
	}
	return nil
}

func sharesMemory(v Value, t *Tensor) bool {
	return t.length == 0 || slices.ContainsFunc(v.appendTensors(nil), t.overlaps)
}

// lendUnlessLent has the call release v's tensors when it ends, except its own inputs.
func (c *Call) lendUnlessLent(v Value) {
	for t := range v.Tensors {
		if !c.isLent(t) {
			c.temps = append(c.temps, t)
		}
	}
}
