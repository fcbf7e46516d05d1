// Kernels for a few of MindSpore's ops. Their specs have no shape rules, so the kernels allocate.

package ms_ops

import (
	"os"

	rt "github.com/goopgen/go-opgen/runtime"
)

func init() {
	if os.Getenv("CORPUS_RECORD") != "" { // an op can have only one kernel for all types
		registerRecorders()
		return
	}
	for _, op := range Library.Ops() {
		if op.Ascend != nil {
			op.RegisterInfer(numberOutputs)
		}
	}
	AddKernel(add).Register(rt.CPU, rt.Float64)
	RangeKernel(arange).Register(rt.CPU)
	ZerosKernel(func(c *rt.Call, size []int, _ rt.DType) (*rt.Tensor, error) { return rt.Zeros(c.DType(), size...) }).Register(rt.CPU)
	AssignKernel(func(_ *rt.Call, variable, value *rt.Tensor) error { return variable.CopyFrom(value) }).Register(rt.CPU)
}

// add takes a second operand of the same shape, or of one element.
func add(_ *rt.Call, a, b *rt.Tensor) (*rt.Tensor, error) {
	out := rt.Must(a.Clone())
	for i := range out.Len() {
		rt.Data[float64](out)[i] += rt.Data[float64](b)[i%b.Len()]
	}
	return out, nil
}

func arange(_ *rt.Call, start, end, step rt.Scalar, _ int) (*rt.Tensor, error) {
	var values []int64
	for v := start.Int(); v < end.Int(); v += step.Int() {
		values = append(values, int64(v))
	}
	return rt.FromSlice(values)
}

// numberOutputs gives output i the size 100+i, by which test_aclnn.py knows it.
func numberOutputs(c *rt.Call) (err error) {
	for i := 0; i < len(c.Op().Returns) && err == nil; i++ {
		err = c.Declare(i, rt.Meta{DType: rt.Float32, Shape: []int{100 + i}})
	}
	return err
}
