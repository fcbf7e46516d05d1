package nn

import (
	"cmp"
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
)

func init() {
	// These only move elements, so one kernel serves every element type.
	TransposeKernel(transpose).Register(rt.CPU, rt.Strided)
	ReshapeKernel(reshape).Register(rt.CPU, rt.Strided)
	ExpandKernel(expand).Register(rt.CPU, rt.Strided)
	registerReductions[float32]()
	registerReductions[float64]()
}

func registerReductions[T rt.Float]() {
	dtype := rt.DTypeOf[T]()
	SumKernel(sum[T]).Register(rt.CPU, dtype)
	ArgmaxKernel(argmax[T]).Register(rt.CPU, dtype)
	OneHotKernel(oneHot[T]).Register(rt.CPU, dtype)
}

func transpose(_ *rt.Call, x, out *rt.Tensor) error {
	strides, last := slices.Clone(x.Strides()), x.Rank()-1
	strides[last-1], strides[last] = strides[last], strides[last-1]
	swapped := rt.Must(x.AsStrided(out.Shape(), strides, 0))
	defer swapped.Release()
	return out.CopyFrom(swapped)
}

func reshape(_ *rt.Call, x *rt.Tensor, _ []int, out *rt.Tensor) error {
	target := rt.Must(out.AsStrided(x.Shape(), nil, 0))
	defer target.Release()
	return target.CopyFrom(x)
}

func expand(_ *rt.Call, x *rt.Tensor, shape []int, out *rt.Tensor) error {
	added := len(shape) - x.Rank()
	strides := make([]int, len(shape))
	for axis, n := range x.Shape() {
		if added < 0 || n != 1 && n != shape[added+axis] {
			return rt.ErrValue.Errorf("a %v does not broadcast to %v", x, shape)
		} else if n != 1 {
			strides[added+axis] = x.Strides()[axis]
		}
	}
	repeated := rt.Must(x.AsStrided(shape, strides, 0))
	defer repeated.Release()
	return out.CopyFrom(repeated)
}

func sum[T rt.Float](_ *rt.Call, x *rt.Tensor, axes []int, _ bool, out *rt.Tensor) error {
	// Seen with x's shape and a stride of zero on each summed axis, the totals
	// give every element of x its place.
	strides, step := make([]int, x.Rank()), 1
	for axis, n := range slices.Backward(x.Shape()) {
		if axes != nil && !slices.Contains(axes, axis) && !slices.Contains(axes, axis-x.Rank()) {
			strides[axis], step = step, step*n
		}
	}
	totals := rt.Must(rt.Zeros(rt.Float64, out.Shape()...)) // float32 would drift over a long sum
	defer totals.Release()
	spread := rt.Must(totals.AsStrided(x.Shape(), strides, 0))
	defer spread.Release()

	values, sums := rt.Data[T](x), rt.Data[float64](totals)
	for i, place := range spread.Offsets() {
		sums[place] += float64(values[i])
	}
	return out.CopyFrom(totals)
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
