package pd_ops

import (
	"math"

	rt "github.com/goopgen/go-opgen/runtime"
)

// pointwise returns f of the elements of float64 tensors of one shape. A nil tensor counts as zeros.
func pointwise(f func(v []float64) float64, inputs ...*rt.Tensor) *rt.Tensor {
	out, v := rt.Must(rt.Empty(rt.Float64, inputs[0].Shape()...)), make([]float64, len(inputs))
	for i := range out.Len() {
		for n, input := range inputs {
			if input != nil {
				v[n] = rt.Data[float64](input)[i]
			}
		}
		rt.Data[float64](out)[i] = f(v)
	}
	return out
}

// With y = tanh(x), each kernel is the derivative of the one before.
func init() {
	TanhKernel(func(_ *rt.Call, x *rt.Tensor) (*rt.Tensor, error) {
		return pointwise(func(v []float64) float64 { return math.Tanh(v[0]) }, x), nil
	}).Register(rt.CPU, rt.Float64)

	TanhGradKernel(func(_ *rt.Call, y, a *rt.Tensor) (*rt.Tensor, error) {
		return slope(y, a), nil
	}).Register(rt.CPU, rt.Float64)

	TanhDoubleGradKernel(func(_ *rt.Call, y, a, b *rt.Tensor) (dy, da *rt.Tensor, err error) {
		return pointwise(func(v []float64) float64 { return -2 * v[0] * v[1] * v[2] }, y, a, b), slope(y, b), nil
	}).Register(rt.CPU, rt.Float64)

	TanhTripleGradKernel(func(_ *rt.Call, y, a, b, c, d *rt.Tensor) (dy, da, db *rt.Tensor, err error) {
		dy = pointwise(func(v []float64) float64 { return -2 * v[2] * (v[1]*v[3] + v[0]*v[4]) }, y, a, b, c, d)
		da = pointwise(func(v []float64) float64 { return -2 * v[0] * v[1] * v[2] }, y, b, c)
		db = pointwise(func(v []float64) float64 { return -2*v[0]*v[1]*v[2] + (1-v[0]*v[0])*v[3] }, y, a, c, d)
		return dy, da, db, nil
	}).Register(rt.CPU, rt.Float64)
}

func slope(y, a *rt.Tensor) *rt.Tensor {
	return pointwise(func(v []float64) float64 { return (1 - v[0]*v[0]) * v[1] }, y, a)
}
