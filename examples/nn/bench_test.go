package nn

import (
	"testing"

	rt "github.com/goopgen/go-opgen/runtime"
)

func BenchmarkAdd(b *testing.B) {
	x, ctx := rt.Must(rt.FromSlice([]float32{1, 2, 3, 4})), b.Context()
	b.ReportAllocs()
	for b.Loop() {
		rt.Must(Add(ctx, x, x)).Release()
	}
}

func BenchmarkTanhInCpp(b *testing.B) {
	x, ctx := rt.Must(rt.FromSlice([]float32{1, 2, 3, 4})), b.Context()
	b.ReportAllocs()
	for b.Loop() {
		rt.Must(Tanh(ctx, x)).Release()
	}
}

func BenchmarkChainOf100(b *testing.B) {
	ones, ctx := rt.Must(rt.FromSlice([]float32{1, 1, 1, 1})), b.Context()
	x := rt.Must(rt.Must(ones.Clone()).RequireGrad())
	b.ReportAllocs()
	for b.Loop() {
		y := x
		for range 100 {
			y = rt.Must(Mul(ctx, y, ones))
		}
		if err := y.Backward(ctx, rt.GradOptions{Seeds: []*rt.Tensor{ones}}); err != nil {
			b.Fatal(err)
		}
	}
}
