package nn

import (
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/aclnn"
)

// Kernels for the ops that are more than one call of CANN. The others have theirs in their specs.

func init() {
	IsPositiveKernel(isPositiveOnAscend).Register(rt.Ascend)
	SumKernel(sumOnAscend).Register(rt.Ascend)
	AmaxKernel(amaxOnAscend).Register(rt.Ascend)
	CrossEntropyKernel(crossEntropyOnAscend).Register(rt.Ascend)
}

func isPositiveOnAscend(c *rt.Call, x, out *rt.Tensor) error {
	mask := rt.Must(c.Stream().Empty(rt.Bool, x.Shape()...))
	defer mask.Release() // the stream's work on it still comes first
	if err := aclnn.Run(c.Stream(), "aclnnGtScalar", aclnn.Tensor(x), aclnn.Scalar(0), aclnn.Output(mask)); err != nil {
		return err
	}
	return out.CopyFrom(mask)
}

// CANN has no null list of axes, and takes an empty one for all.

func sumOnAscend(c *rt.Call, x *rt.Tensor, axes []int, keepDims bool, out *rt.Tensor) error {
	if axes != nil && len(axes) == 0 {
		return out.CopyFrom(x)
	}
	return aclnn.Run(c.Stream(), "aclnnReduceSum",
		aclnn.Tensor(x), aclnn.Ints(axes), aclnn.Bool(keepDims), aclnn.DType(out.DType()), aclnn.Output(out))
}

func amaxOnAscend(c *rt.Call, x *rt.Tensor, axes []int, keepDims bool, out *rt.Tensor) error {
	if axes != nil && len(axes) == 0 {
		return out.CopyFrom(x)
	}
	return aclnn.Run(c.Stream(), "aclnnAmax", aclnn.Tensor(x), aclnn.Ints(axes), aclnn.Bool(keepDims), aclnn.Output(out))
}

func crossEntropyOnAscend(c *rt.Call, logits, labels *rt.Tensor, reduction CrossEntropyReduction, loss *rt.Tensor) error {
	const noLabel = -100 // that is to be ignored
	s, dtype := c.Stream(), logits.DType()
	logs, weights := rt.Must(s.Empty(dtype, logits.Shape()...)), rt.Must(s.Full(dtype, rt.Number(1), logits.Dim(1)))
	asRow, totalWeight := rt.Must(loss.AsStrided([]int{1}, nil, 0)), rt.Must(s.Empty(dtype, 1))
	defer rt.ValueOf([]*rt.Tensor{logs, weights, asRow, totalWeight}).Release()

	if err := aclnn.Run(s, "aclnnLogSoftmax", aclnn.Tensor(logits), aclnn.Int64(1), aclnn.Output(logs)); err != nil {
		return err
	}
	mode := map[CrossEntropyReduction]int{CrossEntropyReductionMean: 1, CrossEntropyReductionSum: 2}[reduction]
	return aclnn.Run(s, "aclnnNLLLoss", aclnn.Tensor(logs), aclnn.Tensor(labels), aclnn.Tensor(weights),
		aclnn.Int64(mode), aclnn.Int64(noLabel), aclnn.Output(asRow), aclnn.Output(totalWeight))
}
