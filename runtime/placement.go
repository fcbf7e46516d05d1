package runtime

import "slices"

// A placement says where in a storage a tensor's elements lie. It keeps no memory alive.
type placement struct {
	dims, strides []int
	origin        int // of the element at index zero
	low, high     int // the range that it covers
	dense         bool
	repeats       bool
}

func placementOf(t *Tensor) placement {
	dims := slices.Clone(t.dims)
	p := placement{dims: dims[:t.Rank()], strides: dims[t.Rank():], repeats: t.mayRepeatElements()}
	if t.length > 0 {
		low, high := t.span()
		p.origin = int(uintptr(t.data)-uintptr(t.storage.base)) / t.dtype.Size()
		p.low, p.high = p.origin+low, p.origin+high
	}
	p.dense = !p.repeats && p.high-p.low == t.length
	return p
}

func (p placement) empty() bool { return p.low == p.high }

// A transfer is the linear map behind the gradients of views. It adds a tensor to
// zeroed memory at one placement, clears a hole, and reads at another placement.
// Its own gradient is the transfer the other way, so there are all orders.
type transfer struct {
	from, to placement
	hole     *placement
}

// apply is a [builtinGradient].
func (m transfer) apply(t *Tensor, track bool) (out *Tensor, err error) {
	defer Recover(&err)
	if m.from.empty() || m.to.empty() {
		out = Must(t.Device().zeros(t.stream(), t.dtype, m.to.dims))
	} else {
		out = m.move(t)
	}
	if track {
		derive(out, transfer{m.to, m.from, m.hole}.apply, t)
	}
	return out, nil
}

// move panics with any error.
func (m transfer) move(t *Tensor) *Tensor {
	low, high := min(m.from.low, m.to.low), max(m.from.high, m.to.high)
	if m.hole != nil && !m.hole.empty() {
		low, high = min(low, m.hole.low), max(high, m.hole.high)
	}
	memory := Must(t.Device().zeros(t.stream(), max(t.dtype, Float32), []int{high - low})) // half precision adds as float32
	defer memory.Release()
	at := func(p placement) *Tensor { return Must(memory.view(p.dims, p.strides, p.origin-low)) }

	source := at(m.from)
	defer source.Release()
	if err := addInto(source, t); err != nil {
		panic(err)
	}
	if m.hole != nil {
		hole := at(*m.hole)
		defer hole.Release()
		fill(hole, 0)
	}
	out := at(m.to)
	if out.contiguous && out.length == memory.length && out.dtype == t.dtype {
		return out
	}
	defer out.Release()
	return Must(out.convert(t.dtype))
}

// fill panics with any error.
func fill(t *Tensor, value int) {
	one := Must(Number(value).tensor(t.Device(), t.stream(), t.dtype))
	defer one.Release()
	all := Must(one.expand(t.Shape(), 0))
	defer all.Release()
	if err := copyElements(t, all); err != nil {
		panic(err)
	}
}

// viewGradient returns the gradient of a view with respect to a tensor in the same storage.
func viewGradient(base, view placement) builtinGradient {
	return func(dout *Tensor, track bool) (*Tensor, error) {
		switch {
		case base.repeats:
			return nil, ErrValue.Errorf("a view has no gradient if it cannot tell apart the elements of its base, which share memory: clone the base first")
		case !base.covers(view):
			return nil, ErrValue.Errorf("a view has no gradient if it reaches beyond the elements of its base")
		}
		return transfer{from: view, to: base}.apply(dout, track)
	}
}

// covers reports whether every element of view is one of p's.
func (p placement) covers(view placement) bool {
	if inside := p.low <= view.low && view.high <= p.high; view.empty() || !inside || p.dense {
		return view.empty() || inside
	}
	marks := Must(Zeros(Bool, p.high-p.low))
	defer marks.Release()
	own, seen := Must(marks.view(p.dims, p.strides, p.origin-p.low)), Must(marks.view(view.dims, view.strides, view.origin-p.low))
	defer own.Release()
	defer seen.Release()
	fill(own, 1)
	return !slices.Contains(Must(ToSlice[bool](seen)), false)
}
