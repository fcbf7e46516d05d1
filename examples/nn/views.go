package nn

import (
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
)

// The shapes of these views come from their rules.

func init() {
	TransposeKernel(transpose).Register()
	ReshapeKernel(reshape).Register()
	ExpandKernel(expand).Register()
	NarrowKernel(narrow).Register()
}

func transpose(_ *rt.Call, x *rt.Tensor) (rt.Layout, error) {
	strides, last := slices.Clone(x.Strides()), x.Rank()-1
	strides[last-1], strides[last] = strides[last], strides[last-1]
	return rt.Layout{Strides: strides}, nil
}

func reshape(_ *rt.Call, x *rt.Tensor, _ []int) (rt.Layout, error) {
	return rt.Layout{Copy: !x.IsContiguous()}, nil
}

func expand(_ *rt.Call, x *rt.Tensor, shape []int) (rt.Layout, error) {
	added := len(shape) - x.Rank()
	strides := make([]int, len(shape))
	for axis, n := range x.Shape() {
		if added < 0 || n != 1 && n != shape[added+axis] {
			return rt.Layout{}, rt.ErrValue.Errorf("a %s does not broadcast to %v", x.Describe(), shape)
		} else if n != 1 {
			strides[added+axis] = x.Strides()[axis]
		}
	}
	return rt.Layout{Strides: strides}, nil
}

func narrow(_ *rt.Call, x *rt.Tensor, axis, start, length int) (rt.Layout, error) {
	if n := x.Dim(axis); start < 0 || length < 0 || length > n-start {
		return rt.Layout{}, rt.ErrIndex.Errorf("%d items from %d on do not fit an axis of %d", length, start, n)
	}
	return rt.Layout{Strides: x.Strides(), Offset: start * x.Strides()[(axis+x.Rank())%x.Rank()]}, nil
}
