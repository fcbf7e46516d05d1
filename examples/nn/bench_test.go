package nn

import (
	"slices"
	"testing"
	"time"

	rt "github.com/goopgen/go-opgen/runtime"
)

func BenchmarkAdd(b *testing.B) {
	x, ctx := rt.Must(rt.FromSlice([]float32{1, 2, 3, 4})), b.Context()
	b.ReportAllocs()
	for b.Loop() {
		rt.Must(Add(ctx, x, x)).Release()
	}
}

// BenchmarkLargeAdd lets a call and its bare kernel take turns on the same memory, and reports medians.
func BenchmarkLargeAdd(b *testing.B) {
	ones := slices.Repeat([]float32{1}, 16<<20)
	x, y := rt.Must(rt.FromSlice(ones)), rt.Must(rt.FromSlice(ones))
	var calls, bare []time.Duration
	for b.Loop() {
		start := time.Now()
		out := rt.Must(Add(b.Context(), x, y))
		middle := time.Now()
		if err := bareAdd(nil, x, y, out); err != nil {
			b.Fatal(err)
		}
		end := time.Now()
		out.Release()
		calls, bare = append(calls, middle.Sub(start)+time.Since(end)), append(bare, end.Sub(middle))
	}
	for unit, times := range map[string][]time.Duration{"call-ns/op": calls, "bare-ns/op": bare} {
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)/2]), unit)
	}
}

var bareAdd AddKernel = add[float32]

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
