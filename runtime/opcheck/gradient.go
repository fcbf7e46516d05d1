package opcheck

import (
	"errors"
	"math"
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A precision says how to take finite differences in an element type.
type precision struct{ step, epsilon, tolerance float64 }

var precisions = map[rt.DType]precision{
	rt.Float32: {step: 1.0 / 128, epsilon: 0x1p-23, tolerance: 2e-2},
	rt.Float64: {step: 1e-5, epsilon: 0x1p-52, tolerance: 1e-5},
}

// probesPerTensor bounds the elements whose gradient is checked in one case.
const probesPerTensor = 6

// weight is the gradient that arrives for an element of a result. No two neighbours have the same.
func weight(result, element int) float64 { return float64((7*element+3*result+2)%11-5)/4 + 0.125 }

func (t *trial) checkGradients() {
	for i, a := range t.args {
		for j, tensor := range a.tensors {
			if _, ok := precisions[tensor.dtype]; ok && t.op.HasGradient() {
				t.checkGradient(i, j)
			}
		}
	}
}

// checkGradient asks for one gradient at a time, as a pass may, so one that the op lacks hides no other.
func (t *trial) checkGradient(arg, item int) {
	name := itemName(t.op.Args[arg].Name, t.op.Args[arg].Type, item)
	got, varying, err := t.backward(arg, item)
	switch {
	case errors.Is(err, rt.ErrNoGradient):
		t.notes.Ungraded = append(t.notes.Ungraded, t.op.Args[arg].Name)
		return
	case err != nil:
		t.fail(Gradient, "the gradient of %s: %v", name, err)
	case got == nil:
		return
	}
	p := precisions[got.dtype]
	for _, n := range varying {
		if coarse, ok := precisions[t.baseline[n].dtype]; !ok {
			return
		} else if coarse.step > p.step {
			p = coarse
		}
	}
	probes := min(len(got.values), probesPerTensor)
	for probe := range probes {
		at := probe * (len(got.values) - 1) / max(probes-1, 1)
		slope := real(got.values[at])
		rough, allowed := t.slope(arg, item, at, varying, p)
		if t.notes.Graded = t.notes.Graded || !math.IsNaN(rough); math.IsNaN(rough) || math.Abs(slope-rough) <= allowed {
			continue
		}
		// Several kinks within one step may hide each other. Then a smaller step tells another story.
		fine, alsoAllowed := t.slope(arg, item, at, varying, precision{p.step / 8, p.epsilon, p.tolerance})
		if math.Abs(rough-fine) <= p.tolerance*max(math.Abs(fine), 1) && !(math.Abs(slope-fine) <= alsoAllowed) {
			t.fail(Gradient, "the gradient of %s%s is %.6g, but finite differences give %.6g", name, got.subscript(at), slope, fine)
		}
	}
}

// backward also returns which results have gradients. If none has, the array is nil.
func (t *trial) backward(arg, item int) (grad *array, varying []int, err error) {
	s := t.plain()
	s.strided = true
	r := newRun(t.op, t.args, s)
	defer r.release()
	ctx := rt.WithGrad(t.ctx, true)
	leaf := rt.Must(r.inputs[arg][item].tensor.RequireGrad())
	r.args[arg] = rt.Must(r.args[arg].MapTensors(func(tensor *rt.Tensor) (*rt.Tensor, error) {
		if tensor == leaf && t.op.Args[arg].Written { // a leaf cannot be
			return leaf.Clone()
		}
		return tensor, nil
	}))
	if err := r.call(ctx); err != nil && !r.reached && isRefusal(err) { // as for an arg that is written with no gradient
		return nil, nil, rt.ErrNoGradient
	} else if err != nil {
		return nil, nil, err
	}

	var outputs, seeds []*rt.Tensor
	for n, out := range r.returned() {
		if out.tensor == nil || !out.tensor.RequiresGrad() {
			continue
		}
		weights := make([]complex128, len(out.values))
		for i := range weights {
			weights[i] = complex(weight(n, i), 0)
		}
		seed := newArena("", arrayOf(out.dtype, out.dims, weights), dense, nans, t.device)
		r.outputs = append(r.outputs, seed)
		varying, outputs, seeds = append(varying, n), append(outputs, out.tensor), append(seeds, seed.tensor)
	}
	if outputs == nil {
		return nil, nil, nil
	}
	grads, err := rt.Gradients(ctx, outputs, []*rt.Tensor{leaf}, rt.GradOptions{Seeds: seeds, AllowUnused: true})
	switch {
	case err != nil:
		return nil, nil, err
	case grads[0] == nil:
		return arrayOf(leaf.DType(), leaf.Shape(), make([]complex128, leaf.Len())), varying, nil
	}
	defer grads[0].Release()
	return read(grads[0]), varying, nil
}

// slope returns a central difference, or NaN, and how far from it a gradient may be. Where the
// slopes on the two sides differ, as at a kink, that much more is allowed.
func (t *trial) slope(arg, item, at int, varying []int, p precision) (central, allowed float64) {
	x := t.args[arg].tensors[item]
	var sides [2]float64
	noise := 0.0
	for side, sign := range [2]float64{1, -1} {
		moved := x.with(at, x.values[at]+complex(sign*p.step*max(math.Abs(real(x.values[at])), 1), 0))
		step, results := real(moved.values[at]-x.values[at]), t.resultsWith(arg, item, moved)
		for _, n := range varying {
			if len(results) != len(t.baseline) || !slices.Equal(results[n].dims, t.baseline[n].dims) {
				return math.NaN(), 0
			}
			for i, z := range results[n].values {
				if base := t.baseline[n].values[i]; z != base {
					sides[side] += weight(n, i) * real(z-base) / step
					noise += 4 * p.epsilon * math.Abs(weight(n, i)*real(base)/step)
				}
			}
		}
	}
	if central = (sides[0] + sides[1]) / 2; math.IsInf(central, 0) {
		return math.NaN(), 0
	}
	return central, math.Abs(sides[0]-sides[1]) + noise + p.tolerance*max(math.Abs(central), 1)
}

// resultsWith returns nil if the op refuses the changed tensor.
func (t *trial) resultsWith(place, item int, changed *array) []result {
	args := slices.Clone(t.args)
	args[place] = &arg{tensors: slices.Clone(args[place].tensors)}
	args[place].tensors[item] = &input{array: changed}
	r := newRun(t.op, args, t.plain())
	defer r.release()
	if r.call(rt.NoGrad(t.ctx)) != nil {
		return nil
	}
	return r.effects()
}
