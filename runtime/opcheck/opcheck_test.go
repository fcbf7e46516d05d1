package opcheck_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/opcheck"
	"github.com/goopgen/go-opgen/runtime/shape"
)

func init() { rt.GPU.Emulate() }

type kernel = func(*rt.Call) error

// newSquare defines out = x * x for a vector, with no kernel.
func newSquare() *rt.Op {
	op := &rt.Op{
		Name: "square", Class: "Square", Key: "x", Elements: []rt.DType{rt.Float64},
		Args:    []rt.Arg{{Name: "x", Type: rt.TensorType, Shape: shape.List(shape.Dim("n"))}},
		Returns: []rt.Return{{Name: "out", Type: rt.TensorType, Shape: shape.Of("x")}},
	}
	rt.NewLibrary("test").Define(op)
	return op
}

func square(x, out []float64) {
	for i := range out {
		out[i] = x[i] * x[i]
	}
}

func over(body func(x, out []float64)) kernel {
	return func(c *rt.Call) error {
		body(rt.Data[float64](c.Tensor(0)), rt.Data[float64](c.Out(0)))
		return nil
	}
}

// at reaches an element as C++ would, with no check.
func at(elements []float64, i int) *float64 {
	return (*float64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(elements)), 8*i))
}

// scaledGradient gives factor * x * dout.
func scaledGradient(factor float64) func(*rt.Backward) error {
	return func(b *rt.Backward) error {
		grad, dout := rt.Must(rt.ToSlice[float64](b.Arg(0).Tensor())), rt.Must(rt.ToSlice[float64](b.Dout(0).Tensor()))
		for i := range grad {
			grad[i] *= factor * dout[i]
		}
		b.SetGrad(0, rt.Must(rt.Must(rt.FromSlice(grad)).To(b.Device())).Value())
		return nil
	}
}

func reference(body func(x, out []float64)) map[string]rt.Callable {
	return map[string]rt.Callable{"square": rt.Func(func(_ context.Context, args ...rt.Value) (rt.Value, error) {
		out := rt.Must(rt.Zeros(rt.Float64, args[0].Tensor().Shape()...))
		body(rt.Data[float64](args[0].Tensor()), rt.Data[float64](out))
		return out.Value(), nil
	})}
}

func check(t *testing.T, op *rt.Op, options opcheck.Options) *opcheck.Report {
	t.Helper()
	report, err := opcheck.Op(t.Context(), op, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestASoundOpPasses(t *testing.T) {
	op := newSquare()
	op.Register(rt.CPU, over(square))
	op.Register(rt.GPU, over(square))
	op.RegisterGradient(scaledGradient(2))
	report := check(t, op, opcheck.Options{References: reference(square)})
	if got, want := report.String(), "ok    square: 200 cases on cpu, gpu; gradients; reference"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestEachFaultIsCaughtByItsCheck(t *testing.T) {
	onCPU := func(k kernel, options ...rt.KernelOption) func(*rt.Op) {
		return func(op *rt.Op) { op.Register(rt.CPU, k, options...) }
	}
	then := func(fault func(x, out []float64)) func(*rt.Op) {
		return onCPU(over(func(x, out []float64) {
			if square(x, out); len(x) > 0 {
				fault(x, out)
			}
		}))
	}
	for _, c := range []struct {
		name     string
		register func(*rt.Op)
		check    opcheck.Check
		problem  string
		smallest string // the shape of x
	}{
		{"refuses all", onCPU(func(*rt.Call) error { return rt.ErrValue.Errorf("never") }), opcheck.Accepts, "never", ""},
		{"panics if empty", onCPU(over(func(x, out []float64) { out[0] = x[0]; square(x, out) })), opcheck.Runs, "index out of range", "(0,)"},
		{"wrong shape", onCPU(func(c *rt.Call) error { return c.ReturnAll(rt.FromScalar(1.0).Value()) }), opcheck.Declared, "must have shape (0,)", "(0,)"},
		{"wrong dtype", onCPU(func(c *rt.Call) error { return c.ReturnTensor(c.Tensor(0).Cast(rt.Float32)) }), opcheck.Declared, "must be float64", "(0,)"},
		{"changes input", then(func(x, _ []float64) { x[0] = 0 }), opcheck.Inputs, "changes x[0]", "(1,)"},
		{"skips the tail", onCPU(over(func(x, out []float64) { square(x, out[:min(len(out), 4)]) })), opcheck.Written, "does not write out[4]", "(5,)"},
		{"writes past the end", then(func(_, out []float64) { *at(out, len(out)) = 0 }), opcheck.Overrun, "past the end of out", "(1,)"},
		{"writes before an input", then(func(x, _ []float64) { *at(x, -1) = 0 }), opcheck.Overrun, "before the start of x", "(1,)"},
		{"reads past the end", then(func(x, out []float64) { out[0] += 0 * *at(x, len(x)) }), opcheck.Overread, "out[0]", "(1,)"},
		{"only NaN", onCPU(over(func(x, out []float64) {
			for i := range out {
				out[i] = math.Log(-x[i] * x[i])
			}
		})), opcheck.Numbers, "only NaN", ""},
		{"refuses a sound input", onCPU(func(c *rt.Call) error {
			if c.Tensor(0).Len() == 2 {
				return rt.ErrIndex.Errorf("off by one")
			}
			return over(square)(c)
		}), opcheck.Reference, "refuses what the reference takes", "(2,)"},
		{"varies", then(func(_, out []float64) { out[0] += rand.Float64() }), opcheck.Repeats, "called again", "(1,)"},
		{"adds to its output", onCPU(over(func(x, out []float64) {
			for i := range out {
				out[i] = out[i]*0 + x[i]*x[i]
			}
		})), opcheck.Stale, "out[0]", "(1,)"},
		{"ignores strides", onCPU(func(c *rt.Call) error {
			square(unsafe.Slice((*float64)(c.Tensor(0).Pointer()), c.Tensor(0).Len()), rt.Data[float64](c.Out(0)))
			return nil
		}, rt.Strided), opcheck.Layouts, "not contiguous", "(2,)"},
		{"wrong gradient", func(op *rt.Op) {
			op.Register(rt.CPU, over(square))
			op.RegisterGradient(scaledGradient(2.001))
		}, opcheck.Gradient, "finite differences", "(1,)"},
		{"devices differ", func(op *rt.Op) {
			op.Register(rt.CPU, over(square))
			op.Register(rt.GPU, over(func(x, out []float64) { clear(out); square(x, out[:min(len(out), 256)]) }))
		}, opcheck.Devices, "out[256] is 0", "(300,)"},
		{"wrong values", then(func(_, out []float64) { out[0] += 1e-6 }), opcheck.Reference, "in the reference", "(1,)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			op, options := newSquare(), opcheck.Options{}
			if c.register(op); c.check == opcheck.Reference {
				options.References = reference(square)
			}
			report := check(t, op, options)
			f := report.Failure
			if f == nil || f.Check != c.check || !strings.Contains(f.Problem, c.problem) || !strings.Contains(strings.Join(f.Args, ""), c.smallest) {
				t.Fatalf("got %v", report)
			}
			if options.Case, options.Seed = f.Case, 99; c.smallest != "" && c.check != opcheck.Repeats && check(t, op, options).String() != report.String() {
				t.Errorf("the case does not repeat: %v", check(t, op, options))
			}
		})
	}
}

func TestAKindOfInputThatIsAlwaysRefused(t *testing.T) {
	for want, change := range map[string]func(*rt.Op){
		"every input of float32": func(op *rt.Op) { op.Elements = append(op.Elements, rt.Float32) },
		"every input with no y": func(op *rt.Op) {
			op.Args = append(op.Args, rt.Arg{Name: "y", Type: rt.TensorType, Like: "x", Default: rt.None})
		},
	} {
		op := newSquare()
		change(op)
		op.Register(rt.CPU, func(c *rt.Call) error {
			rt.Data[float64](c.Tensor(len(op.Args) - 1))
			return over(square)(c)
		})
		if report := check(t, op, opcheck.Options{}); !strings.Contains(report.String(), want) {
			t.Error(report)
		}
	}
}

func TestInputsCoverTheEdgesAndKeepToBounds(t *testing.T) {
	dims := func() *shape.Expr { return shape.List(shape.Broadcast("dims")) }
	op := &rt.Op{Name: "op", Key: "a", Elements: []rt.DType{rt.Float32}, Args: []rt.Arg{
		{Name: "a", Type: rt.TensorType, Shape: dims(), Bounds: &[2]rt.Bound{{Number: 10}, {Number: 11}}},
		{Name: "b", Type: rt.TensorType, Shape: dims(), Like: "a"},
		{Name: "axis", Type: rt.IntType, Bounds: &[2]rt.Bound{{}, {Size: shape.Len(shape.Of("a"))}}},
	}}
	rt.NewLibrary("test").Define(op)
	seen := map[string]bool{}
	op.Register(rt.CPU, func(c *rt.Call) error {
		a, b := c.Tensor(0), c.Tensor(1)
		for name, holds := range map[string]bool{
			"rank 0": a.Rank() == 0, "empty": a.Len() == 0, "size 1": slices.Contains(a.Shape(), 1), "gaps": !a.IsContiguous(),
			"negative stride": a.Rank() > 0 && a.Strides()[0] < 0, "broadcast": b.Rank() > 1 && b.Dim(-1) > 1 && b.Strides()[b.Rank()-1] == 0,
		} {
			seen[name] = seen[name] || holds
		}
		if slices.ContainsFunc(rt.Must(rt.ToSlice[float32](a)), func(x float32) bool { return x < 10 || x > 11 }) || c.Int(2) > a.Rank() || c.Int(2) < 0 {
			t.Errorf("out of bounds: %v", c.Args())
		}
		return nil
	}, rt.Strided)
	if report := check(t, op, opcheck.Options{}); report.Failure != nil {
		t.Fatal(report)
	}
	for name, holds := range seen {
		if !holds {
			t.Errorf("no case has: %s", name)
		}
	}
}

func TestKinksAndChanceAreNoFaults(t *testing.T) {
	rounding := newSquare()
	rounding.Register(rt.CPU, over(func(x, out []float64) {
		for i := range out {
			out[i] = math.Floor(x[i] * 1000) // it jumps at every input
		}
	}))
	rounding.RegisterGradient(scaledGradient(0))
	dropout := newSquare()
	dropout.Register(rt.CPU, over(func(x, out []float64) {
		for i := range out {
			out[i] = x[i] * float64(rand.IntN(2))
		}
	}))
	dropout.Labels = []rt.Attr{{Name: "random", Value: rt.ValueOf(true)}}
	for op, want := range map[*rt.Op]string{rounding: "gradients", dropout: "it is random"} {
		if report := check(t, op, opcheck.Options{}); report.Failure != nil || !strings.Contains(report.String(), want) {
			t.Error(report)
		}
	}
}

func TestBadOptionsAreErrors(t *testing.T) {
	op := newSquare()
	op.Register(rt.CPU, over(square))
	for _, options := range []opcheck.Options{{Case: "1.x"}, {Cases: -1}, {Devices: []string{"tpu"}}, {Devices: []string{"ascend"}}} {
		if _, err := opcheck.Op(t.Context(), op, options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}
