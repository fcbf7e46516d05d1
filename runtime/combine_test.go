package runtime_test

import (
	"math"
	"slices"
	"testing"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/formula"
)

const height, width = 701, 803 // enough for threads, and no multiple of a strip

func largeMatrix() *rt.Tensor {
	elements := make([]float32, height*width)
	for i := range elements {
		elements[i] = float32(i % 1021)
	}
	return rt.Must(rt.FromSlice(elements, height, width))
}

func TestLargeCopiesOfEachLayout(t *testing.T) {
	base := largeMatrix()
	for _, layout := range []rt.Layout{
		{Shape: []int{height, width}},
		{Shape: []int{width, height}, Strides: []int{1, width}},
		{Shape: []int{1, height, width}, Strides: []int{0, -width, 1}, Offset: (height - 1) * width},
		{Shape: []int{height, 5000}, Strides: []int{width, 0}},
	} {
		view := rt.Must(base.AsStrided(layout.Shape, layout.Strides, layout.Offset))
		data, origin := rt.StridedData[float32](view)
		copied, widened := rt.Data[float32](rt.Must(view.Clone())), rt.Data[float64](rt.Must(rt.Must(view.Cast(rt.Float16)).Cast(rt.Float64)))
		for i, offset := range view.Offsets() {
			if want := data[origin+offset]; copied[i] != want || widened[i] != float64(want) {
				t.Fatalf("%v: element %d is %v and %v, not %v", layout, i, copied[i], widened[i], want)
			}
		}
	}
}

func TestLargeSumsOverRepeatedElements(t *testing.T) {
	seed := largeMatrix()
	for _, strides := range [][]int{{0, 1}, {1, 0}, {0, 0}, {1, 1}} {
		leaf := rt.Must(rt.Must(rt.Zeros(rt.Float64, height+width)).RequireGrad())
		view := rt.Must(leaf.AsStrided(seed.Shape(), strides, 0))
		want := make([]float64, leaf.Len())
		for i, offset := range view.Offsets() {
			want[offset] += float64(rt.Data[float32](seed)[i])
		}
		err := view.Backward(t.Context(), rt.GradOptions{Seeds: []*rt.Tensor{rt.Must(seed.Cast(rt.Float64))}})
		if err != nil || !slices.Equal(rt.Data[float64](leaf.Grad()), want) {
			t.Errorf("strides %v: the sums differ, or %v", strides, err)
		}
	}
}

func TestTheGradientOfALargeBias(t *testing.T) {
	add := binaryOp()
	add.Grads = []rt.Grad{{For: []string{"b"}, Formula: formula.Grad("out")}}
	for _, rows := range []int{height, height - 1, 11} {
		seed := rt.Must(largeMatrix().AsStrided([]int{rows, width}, nil, 0))
		bias, want := rt.Must(rt.Must(rt.Zeros(rt.Float32, width)).RequireGrad()), make([]float32, width)
		for i, x := range rt.Data[float32](seed) {
			want[i%width] += x
		}
		err := rt.Must(add.CallTensor(t.Context(), seed.Value(), bias.Value())).Backward(t.Context(), rt.GradOptions{Seeds: []*rt.Tensor{seed}})
		if err != nil || !slices.Equal(rt.Data[float32](bias.Grad()), want) {
			t.Errorf("%d rows: the sums differ, or %v", rows, err)
		}
	}
}

func TestACastToFloat16RoundsAsTheLibraryDoes(t *testing.T) {
	var elements []float32
	for high := range uint32(1 << 20) { // with each, the bits below a tie, at it and above
		for _, low := range []uint32{0, 1, 0xfff} {
			elements = append(elements, math.Float32frombits(high<<12|low))
		}
	}
	for i, got := range rt.Data[rt.F16](rt.Must(rt.Must(rt.FromSlice(elements)).Cast(rt.Float16))) {
		if want := rt.NewF16(elements[i]); got != want {
			t.Fatalf("%v gives %v, not %v", elements[i], got, want)
		}
	}
}
