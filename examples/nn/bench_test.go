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
