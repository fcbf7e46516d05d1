//go:build opgen_python

package smooth

import (
	"context"
	"errors"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/goopgen/go-opgen/pybridge"
	rt "github.com/goopgen/go-opgen/runtime"

	"example.com/nn"
)

var extensions, probes *pybridge.Object

func TestMain(m *testing.M) {
	if _, err := pybridge.Import("sys"); err == nil {
		log.Fatal("Import worked before Start")
	}
	if err := pybridge.Start(pybridge.Options{Path: []string{".", "python", "../nn/python", "testdata"}}); err != nil {
		log.Fatal(err)
	}
	extensions, probes = rt.Must(pybridge.Import("extensions")), rt.Must(pybridge.Import("probes"))
	m.Run()

	_, before := probe("fail").Call(context.Background())
	if err := pybridge.Stop(); err != nil {
		log.Fatal(err)
	}
	if _, after := Softplus(context.Background(), rt.FromScalar(1.0)); after == nil || !strings.Contains(before.Error(), "Traceback") {
		log.Fatalf("after Stop, a call gave %v, and an earlier error %v", after, before)
	}
}

func probe(name string) *pybridge.Object { return rt.Must(probes.Attr(name)) }

func TestPythonStartsOnlyOnce(t *testing.T) {
	if pybridge.Start(pybridge.Options{}) == nil {
		t.Error("it started again")
	}
}

func TestTheVirtualEnvironmentIsUsed(t *testing.T) {
	prefix := rt.As[string](rt.Must(probe("prefix").Call(t.Context())))
	if _, err := os.Stat(filepath.Join(prefix, "pyvenv.cfg")); err != nil {
		t.Errorf("python3 is not that of a virtual environment, as make test provides: %v", err)
	}
}

func TestKernelsHooksAndBpropsRunOnAnyGoroutine(t *testing.T) {
	square, clip := rt.Must(rt.Must(extensions.Attr("square")).Primitive()), rt.Must(extensions.Attr("clip"))
	var group sync.WaitGroup
	for n := range 32 {
		group.Go(func() {
			ctx, value := t.Context(), float64(n-16)/4
			softplus := math.Log1p(math.Exp(value))
			want := min(2*softplus/(1+math.Exp(-value)), 3)
			for range 50 {
				x := rt.Must(rt.Must(rt.FromSlice([]float64{value})).RequireGrad())
				rt.Must(x.RegisterHook(clip))
				y := rt.Must(square.Call(ctx, rt.ValueOf(rt.Must(Softplus(ctx, x))))).Tensor()
				if err := y.Backward(ctx); err != nil || math.Abs(rt.Data[float64](x.Grad())[0]-want) > 1e-12 {
					t.Errorf("at %v: got %v, %v; want %v", value, x.Grad(), err, want)
					return
				}
				x.Release()
			}
		})
	}
	group.Wait()
}

func TestAnExceptionIsAnErrorWithItsTraceback(t *testing.T) {
	_, err := Softplus(t.Context(), rt.FromScalar(1.0), SoftplusOptions{Sharpness: new(-1.0)})
	exception, ok := errors.AsType[*pybridge.Exception](err)
	if !ok || exception.Type != "ValueError" || !errors.Is(err, rt.ErrValue) {
		t.Fatalf("got %v", err)
	}
	for _, want := range []string{"softplus: Traceback", `extensions.py", line`, "ValueError: sharpness must be above zero"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in %v", want, err)
		}
	}
	if _, err := pybridge.Import("no_such_module"); err == nil || !strings.Contains(err.Error(), "ModuleNotFoundError") {
		t.Errorf("got %v", err)
	}
}

func TestAnExceptionKeepsItsTypeThroughGo(t *testing.T) {
	x := rt.Must(rt.FromScalar(1.0).RequireGrad())
	if got, err := probe("catch").Call(t.Context(), rt.ValueOf(x)); err != nil || rt.As[string](got) != "caught" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestValuesCrossBothWays(t *testing.T) {
	values := []rt.Value{rt.None, rt.ValueOf(1.5), rt.ValueOf("é"), rt.ValueOf(rt.Int8), rt.ValueOf([]int{1}).AsList(), rt.ValueOf(rt.FromScalar(true))}
	if got, err := probe("echo").Call(t.Context(), values...); err != nil || got.String() != rt.ValueOf(values).String() {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := probe("unconvertible").Call(t.Context()); !errors.Is(err, rt.ErrType) {
		t.Errorf("got %v", err)
	}
	released := probe("echo")
	released.Release()
	if _, err := released.Call(t.Context()); err == nil {
		t.Error("a released object was called")
	}
}

func TestGoAndPythonSeeOnePrimitive(t *testing.T) {
	p := rt.Must(probe("softmax").Primitive())
	if err := p.SetAttr("origin", rt.ValueOf("Go")); err != nil {
		t.Fatal(err)
	}
	if got, err := probe("attribute").Call(t.Context(), rt.ValueOf("origin")); err != nil || rt.As[string](got) != "Go" {
		t.Errorf("got %v, %v", got, err)
	}
	if rt.Must(pybridge.ObjectOf(p).Primitive()) != p || p.Op() != rt.Must(nn.Library.Op("softmax")) {
		t.Error("the object and the primitive do not lead to each other")
	}
	if pybridge.ObjectOf(p.Clone()) != nil || p.Attach(p.Owner()) == nil {
		t.Error("a clone has an object, or a second one was attached")
	}
	if _, err := probe("echo").Primitive(); !errors.Is(err, rt.ErrType) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCall(b *testing.B) {
	x, ctx := rt.Must(rt.FromSlice([]float64{1, 2, 3, 4})), b.Context()
	length := rt.Must(rt.Must(pybridge.Import("builtins")).Attr("len"))
	for name, args := range map[string]rt.Value{"a_tensor": x.Value(), "1000_tensors": rt.ValueOf(slices.Repeat([]*rt.Tensor{x}, 1000))} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				rt.Must(length.Call(ctx, args))
			}
		})
	}
}
