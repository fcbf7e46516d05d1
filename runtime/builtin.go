package runtime

import "slices"

// The few steps that gradients need of the runtime itself. With track, each is
// recorded, and its gradient is another of them, so there are all orders.

// A builtinGradient returns a new owner of the gradient for a step's inputs.
type builtinGradient func(dout *Tensor, track bool) (*Tensor, error)

// derive makes a builtin step the history of out, if some input requires grad.
func derive(out *Tensor, gradient builtinGradient, inputs ...*Tensor) *Tensor {
	if !differentiable(out.dtype) || !slices.ContainsFunc(inputs, (*Tensor).RequiresGrad) {
		return out
	}
	histories := make([]*variable, 0, 4)
	for _, t := range inputs {
		histories = append(histories, t.current())
	}
	out.history = builtinStep(out, gradient, histories...)
	return out
}

// builtinStep returns a variable like a tensor, which the caller owns. Inputs may be nil.
func builtinStep(like *Tensor, gradient builtinGradient, inputs ...*variable) *variable {
	n := newNode(1)
	v := n.outputs[0].describe(like)
	for _, input := range inputs {
		v.heavy = n.addInput(input, 0, 0) || v.heavy
	}
	n.builtin, v.node = gradient, n
	return v.retain()
}

// noGradient is the gradient of a step that has none. Reaching it is an error,
// so that a gradient is never lost in silence.
func noGradient(format string, args ...any) builtinGradient {
	return func(*Tensor, bool) (*Tensor, error) { return nil, ErrNoKernel.Errorf(format, args...) }
}

func passThrough(dout *Tensor, _ bool) (*Tensor, error) { return dout.Alias() }

func trackedCast(t *Tensor, dtype DType, track bool) (*Tensor, error) {
	out, err := t.convert(dtype)
	if err != nil || !track || !t.RequiresGrad() {
		return out, err
	}
	from := t.dtype
	return derive(out, func(dout *Tensor, track bool) (*Tensor, error) { return trackedCast(dout, from, track) }, t), nil
}

func trackedExpand(t *Tensor, dims []int, at int, track bool) (*Tensor, error) {
	out, err := t.expand(dims, at)
	if err != nil || !track || t.history == nil {
		return out, err
	}
	from := t.history.dims
	return derive(out, func(dout *Tensor, track bool) (*Tensor, error) { return sumTo(dout, from, at, track) }, t), nil
}

// sumTo undoes an expand from the shape dims. It adds in double precision.
func sumTo(t *Tensor, dims []int, at int, track bool) (*Tensor, error) {
	wide := Float64
	if t.dtype.category() == complexCategory {
		wide = Complex128
	}
	if t.storage.remote() {
		wide = max(t.dtype, Float32) // a device's Sum widens by itself, if it can
	}
	totals, err := t.Device().zeros(t.stream(), wide, dims)
	if err != nil {
		return nil, err
	}
	defer totals.Release()
	spread, err := totals.expand(t.Shape(), at)
	if err != nil {
		return nil, err
	}
	defer spread.Release()
	if err := addInto(spread, t); err != nil {
		return nil, err
	}
	out, err := totals.convert(t.dtype)
	if err != nil || !track || t.history == nil {
		return out, err
	}
	from := t.history.dims
	return derive(out, func(dout *Tensor, track bool) (*Tensor, error) { return trackedExpand(dout, from, at, track) }, t), nil
}

// accumulate returns total + more, and takes over both. Total may be nil.
func accumulate(total, more *Tensor, track bool) (*Tensor, error) {
	if total == nil {
		return more, nil
	}
	defer more.Release()
	if !track && total.isPrivate() && adders[[2]DType{total.dtype, more.dtype}] != nil {
		return total, addInto(total, more)
	}
	defer total.Release()
	sum, err := total.convert(max(total.dtype, Float32)) // half precision adds as float32
	if err == nil {
		err = addInto(sum, more)
	}
	if err == nil && sum.dtype != total.dtype {
		defer sum.Release()
		sum, err = sum.convert(total.dtype)
	}
	if err != nil || !track {
		return sum, err
	}
	return derive(sum, passThrough, total, more), nil
}

// isPrivate reports whether a write to t could be seen through t alone.
func (t *Tensor) isPrivate() bool {
	return t.contiguous && !t.readOnly && !t.RequiresGrad() && !t.storage.borrowed && t.storage.shares.Load() == 0
}

// privateOwner returns a new owner of t's values, whose memory at most t shares.
func privateOwner(t *Tensor, track bool) (*Tensor, error) {
	if t.isPrivate() {
		return t.Alias()
	}
	return trackedCast(t, t.dtype, track)
}
