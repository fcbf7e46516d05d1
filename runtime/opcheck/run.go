package opcheck

import (
	"context"
	"errors"
	"fmt"
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A setting is one way to run a case. None should change its results.
type setting struct {
	device  rt.Device
	strided bool   // the inputs have their layouts
	around  poison // the inputs
	within  poison // the outputs, at first
}

// A run is one call of the op, with every tensor in an arena.
type run struct {
	setting
	op      *rt.Op
	args    []rt.Value
	inputs  [][]*arena // by arg
	outputs []*arena
	results []rt.Value
	reached bool // the kernel was called
}

func newRun(op *rt.Op, args []*arg, s setting) *run {
	r := &run{setting: s, op: op, inputs: make([][]*arena, len(args)), results: make([]rt.Value, op.ResultCount())}
	for i, a := range args {
		var tensors []*rt.Tensor
		for j, t := range a.tensors {
			l := t.layout
			if !s.strided || l == flipped && s.device != rt.CPU { // vendors' libraries have no negative strides
				l = dense
			}
			placed := newArena(itemName(op.Args[i].Name, op.Args[i].Type, j), t.array, l, s.around, s.device)
			r.inputs[i], tensors = append(r.inputs[i], placed), append(tensors, placed.tensor)
		}
		r.args = append(r.args, a.holding(op.Args[i].Type, tensors))
	}
	return r
}

func itemName(name string, t rt.Type, i int) string {
	if t.IsSequence() {
		return fmt.Sprintf("%s[%d]", name, i)
	}
	return name
}

// holding returns the arg's value, with these tensors if it has any.
func (a *arg) holding(t rt.Type, tensors []*rt.Tensor) rt.Value {
	switch {
	case tensors == nil:
		return a.value
	case t&rt.ListOf != 0:
		return rt.ValueOf(tensors).AsList()
	case t.IsSequence():
		return rt.ValueOf(tensors)
	}
	return tensors[0].Value()
}

type runKey struct{}

func (r *run) call(ctx context.Context) error {
	err := r.op.Call(context.WithValue(rt.WithDevice(ctx, r.device), runKey{}, r), r.results, r.args...)
	if err == nil {
		err = r.device.Synchronize()
	}
	return err
}

var errTooLarge = rt.ErrValue.Errorf("its results are too large to check")

// guardOutputs moves the outputs of a run into arenas. It leaves all other calls alone.
func guardOutputs(c *rt.Call, kernel func(*rt.Call) error) error {
	r, _ := c.Context().Value(runKey{}).(*run)
	if r == nil || r.reached || r.op != c.Op() {
		return kernel(c)
	}
	declared := map[int]*array{}
	for i, spec := range r.op.Returns {
		if !r.op.Fills(i) || c.Out(i) == nil {
			continue
		}
		if c.Out(i).Len() > 4*mostElements {
			return errTooLarge
		}
		declared[i] = &array{dtype: c.Out(i).DType(), dims: slices.Clone(c.Out(i).Shape())}
		placed := newArena(spec.Name, declared[i], dense, r.within, r.device)
		c.Out(i).Release()
		c.Return(i, placed.tensor.Value())
		r.outputs = append(r.outputs, placed)
	}
	r.reached = true
	if err := kernel(c); err != nil {
		return err
	}
	for i, spec := range r.op.Returns {
		if want, got := declared[i], c.Out(i); want != nil && (got == nil || got.DType() != want.dtype || !slices.Equal(got.Shape(), want.dims)) {
			return fmt.Errorf("%w: %s must be %s", rt.ErrBadResult, spec.Name, want.describe())
		}
	}
	return nil
}

// isRefusal reports whether an error says that the input is at fault, not the kernel.
func isRefusal(err error) bool {
	return !errors.Is(err, rt.ErrBadResult) && slices.Contains([]rt.ErrorKind{rt.ErrValue, rt.ErrIndex, rt.ErrType, rt.ErrOverflow, rt.ErrNoKernel}, rt.KindOf(err))
}

// A result is one tensor or number that a call has given.
type result struct {
	name   string
	tensor *rt.Tensor // nil for a number
	*array
}

// flattened returns the numbers and tensors in a value.
func flattened(name string, v rt.Value) (results []result) {
	switch v.Type() {
	case rt.TensorType:
		return []result{{name, v.Tensor(), read(v.Tensor())}}
	case rt.FloatType:
		return []result{{name, nil, read(rt.FromScalar(rt.As[float64](v)))}}
	case rt.IntType, rt.BoolType:
		return []result{{name, nil, read(rt.FromScalar(int64(rt.As[rt.Scalar](v).Int())))}}
	}
	for i := range v.Len() {
		results = append(results, flattened(itemName(name, v.Type(), i), v.Index(i))...)
	}
	return results
}

func (r *run) returned() (results []result) {
	for i, spec := range r.op.Returns {
		results = append(results, flattened(spec.Name, r.results[i])...)
	}
	return results
}

// effects returns the results, and then the args that are written.
func (r *run) effects() []result {
	results := r.returned()
	for i, spec := range r.op.Args {
		if spec.Written {
			results = append(results, flattened(spec.Name, r.args[i])...)
		}
	}
	return results
}

// release frees a device's memory long before the collector would.
func (r *run) release() {
	rt.ValueOf(r.results).Release()
	for _, a := range slices.Concat(append(r.inputs, r.outputs)...) {
		a.tensor.Release()
		a.memory.Release()
	}
}
