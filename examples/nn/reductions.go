package nn

import (
	"cmp"
	"iter"
	"math"
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
)

func init() {
	registerReductions[float32]()
	registerReductions[float64]()
}

func registerReductions[T rt.Float]() {
	dtype := rt.DTypeOf[T]()
	SumKernel(sum[T]).Register(rt.CPU, dtype)
	AmaxKernel(amax[T]).Register(rt.CPU, dtype)
	ArgmaxKernel(argmax[T]).Register(rt.CPU, dtype)
	OneHotKernel(oneHot[T]).Register(rt.CPU, dtype)
}

func sum[T rt.Float](_ *rt.Call, x *rt.Tensor, axes []int, _ bool, out *rt.Tensor) error {
	totals := rt.Must(rt.Zeros(rt.Float64, out.Shape()...)) // float32 would drift over a long sum
	defer totals.Release()
	values, sums := rt.Data[T](x), rt.Data[float64](totals)
	for i, place := range places(x, axes, totals) {
		sums[place] += float64(values[i])
	}
	return out.CopyFrom(totals)
}

func amax[T rt.Float](_ *rt.Call, x *rt.Tensor, axes []int, _ bool, out *rt.Tensor) error {
	values, largest := rt.Data[T](x), rt.Data[T](out)
	if len(values) < len(largest) {
		return rt.ErrValue.Errorf("x has no elements along those axes")
	}
	for i := range largest {
		largest[i] = T(math.Inf(-1))
	}
	for i, place := range places(x, axes, out) {
		largest[place] = max(largest[place], values[i])
	}
	return nil
}

// places yields the position of each element of x, and of the one that it is reduced into.
func places(x *rt.Tensor, axes []int, reduced *rt.Tensor) iter.Seq2[int, int] {
	strides, step := make([]int, x.Rank()), 1 // zero on each reduced axis
	for axis, n := range slices.Backward(x.Shape()) {
		if axes != nil && !slices.Contains(axes, axis) && !slices.Contains(axes, axis-x.Rank()) {
			strides[axis], step = step, step*n
		}
	}
	return func(yield func(int, int) bool) {
		spread := rt.Must(reduced.AsStrided(x.Shape(), strides, 0))
		defer spread.Release()
		spread.Offsets()(yield)
	}
}

func argmax[T rt.Float](_ *rt.Call, x, index *rt.Tensor) error {
	n := x.Dim(-1)
	if n == 0 {
		return rt.ErrValue.Errorf("x has no elements along its last axis")
	}
	values, positions := rt.Data[T](x), rt.Data[int64](index)
	for r := range positions {
		row := values[r*n : (r+1)*n]
		largest := slices.Max(row) // NaN if there is one
		positions[r] = int64(slices.IndexFunc(row, func(v T) bool { return cmp.Compare(v, largest) == 0 }))
	}
	return nil
}

func oneHot[T rt.Float](_ *rt.Call, labels *rt.Tensor, classes int, _ rt.DType, out *rt.Tensor) error {
	rows := rt.Data[T](out)
	clear(rows)
	for r, label := range rt.Data[int64](labels) {
		if label < 0 || int(label) >= classes {
			return rt.ErrIndex.Errorf("label %d is not one of %d classes", label, classes)
		}
		rows[r*classes+int(label)] = 1
	}
	return nil
}
