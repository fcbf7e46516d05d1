package runtime_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/formula"
)

// mulOp multiplies float32 tensors, with formulas that call it again.
func mulOp() func(ctx context.Context, a, b *rt.Tensor) *rt.Tensor {
	op := binaryOp()
	op.Grads = []rt.Grad{
		{For: []string{"a"}, Formula: formula.Call("op", formula.Grad("out"), formula.Arg("b"))},
		{For: []string{"b"}, Formula: formula.Call("op", formula.Grad("out"), formula.Arg("a"))},
	}
	rt.Must(op.Override(rt.CPU, func(c *rt.Call) error {
		for i := range c.Out(0).Len() {
			rt.Data[float32](c.Out(0))[i] = rt.Data[float32](c.Tensor(0))[i] * rt.Data[float32](c.Tensor(1))[i]
		}
		return nil
	}))
	return func(ctx context.Context, a, b *rt.Tensor) *rt.Tensor {
		return rt.Must(op.CallTensor(ctx, rt.ValueOf(a), rt.ValueOf(b)))
	}
}

func leaf(value float32) *rt.Tensor { return rt.Must(rt.FromScalar(value).RequireGrad()) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func TestNoGradBelongsToTheContext(t *testing.T) {
	mul, x := mulOp(), leaf(2)
	off, cancel := context.WithCancel(rt.NoGrad(t.Context()))
	defer cancel()
	if mul(off, x, x).RequiresGrad() || !mul(rt.WithGrad(off, true), x, x).RequiresGrad() || !mul(t.Context(), x, x).RequiresGrad() {
		t.Error("a call was recorded against its context")
	}
}

func TestSecondOrderThroughBroadcastAndCast(t *testing.T) {
	mul, ctx := mulOp(), t.Context()
	x := rt.Must(rt.FromScalar(rt.NewF16(3)).RequireGrad())
	y := mul(ctx, x, mul(ctx, x, counting(3))) // x² × (0, 1, 2)
	ones := rt.Must(rt.FromSlice([]float32{1, 1, 1}))
	first := rt.Must(rt.Gradients(ctx, []*rt.Tensor{y}, []*rt.Tensor{x}, rt.GradOptions{Seeds: []*rt.Tensor{ones}, CreateGraph: true}))[0]
	check(t, first.Backward(ctx))
	expectElements(t, first, rt.NewF16(18))
	expectElements(t, x.Grad(), rt.NewF16(6))
}

func TestTensorMethodsKeepTheGradient(t *testing.T) {
	x := leaf(1)
	check(t, rt.Must(rt.Must(rt.Must(x.Alias()).Clone()).Cast(rt.Float64)).Backward(t.Context()))
	expectElements[float32](t, x.Grad(), 1)
	check(t, rt.Must(x.AsStrided(nil, nil, 0)).Backward(t.Context()))
	expectElements[float32](t, x.Grad(), 2)
}

func TestAWriteThroughAViewInvalidatesWhatWasSaved(t *testing.T) {
	saved := counting(1)
	y := mulOp()(t.Context(), leaf(1), saved)
	check(t, rt.Must(saved.AsStrided(nil, nil, 0)).CopyFrom(rt.FromScalar[float32](5)))
	expectError(t, y.Backward(t.Context()), rt.ErrValue, "its arg b, which has since been changed in place")
}

func TestAGraphAMillionDeep(t *testing.T) {
	mul, ctx, x, one := mulOp(), t.Context(), leaf(1), rt.FromScalar[float32](1)
	y := rt.Must(x.Alias())
	for range 1_000_000 {
		next := mul(ctx, y, one)
		y.Release()
		y = next
	}
	check(t, y.Backward(ctx))
	y.Release()
	expectElements[float32](t, x.Grad(), 1)
}

func TestGoroutinesShareALeafAndARetainedGraph(t *testing.T) {
	mul, ctx, x := mulOp(), t.Context(), leaf(3)
	shared := mul(ctx, x, x)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 200 {
				remove := rt.Must(shared.RegisterHook(rt.Func(func(context.Context, ...rt.Value) (rt.Value, error) { return rt.None, nil })))
				y := mul(ctx, shared, rt.FromScalar[float32](1))
				check(t, y.Backward(ctx, rt.GradOptions{RetainGraph: true}))
				x.Grad().Release()
				y.Release()
				remove()
			}
		})
	}
	group.Wait()
	expectElements[float32](t, x.Grad(), 8*200*6)
}

func TestAPassStopsWithItsContextOrAPanic(t *testing.T) {
	mul, x := mulOp(), leaf(1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := mul(ctx, x, x).Backward(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	rt.Must(x.RegisterHook(rt.Func(func(context.Context, ...rt.Value) (rt.Value, error) { panic("boom") })))
	expectError(t, x.Backward(t.Context()), rt.ErrKernel, "hook: panicked")
	if x.Grad() != nil {
		t.Error("a failed pass changed a leaf")
	}
}

func TestAPrimitiveDefinedInGo(t *testing.T) {
	p := rt.NewIdentity("Tap")
	p.SetHook(rt.Func(func(context.Context, ...rt.Value) (rt.Value, error) {
		return rt.ValueOf(rt.FromScalar[float32](7)), nil
	}))
	check(t, p.SetAttr("n", rt.ValueOf([]int{1})))
	clone, x := p.Clone(), leaf(1)
	p.SetHook(nil)
	p.DeleteAttr("n")

	check(t, rt.Must(clone.Call(t.Context(), rt.ValueOf(x))).Tensor().Backward(t.Context()))
	check(t, rt.Must(p.Call(t.Context(), rt.ValueOf(x))).Tensor().Backward(t.Context()))
	expectElements[float32](t, x.Grad(), 8)
	if n, _ := clone.Attr("n"); n.String() != "(1)" || len(p.Attrs()) != 0 || clone.Function(rt.Bprop) == nil {
		t.Errorf("the clone has %v, and the original %v", clone.Attrs(), p.Attrs())
	}
}

func TestAFormulaThatGivesIntegersIsRefused(t *testing.T) {
	op := &rt.Op{
		Name:    "first",
		Args:    []rt.Arg{{Name: "x", Type: rt.TensorType}, {Name: "index", Type: rt.TensorType}},
		Returns: []rt.Return{{Name: "out", Type: rt.TensorType}},
		Grads:   []rt.Grad{{For: []string{"x"}, Formula: formula.Arg("index")}},
	}
	op.Register(rt.CPU, func(c *rt.Call) error { return c.ReturnTensor(c.Tensor(0).Detach()) })
	out := rt.Must(op.CallTensor(t.Context(), rt.ValueOf(leaf(2)), rt.ValueOf(rt.FromScalar(int64(1)))))
	if err := out.Backward(t.Context()); !errors.Is(err, rt.ErrType) {
		t.Errorf("got %v, want a type error", err)
	}
}
