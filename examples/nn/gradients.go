package nn

import rt "github.com/goopgen/go-opgen/runtime"

func init() { RmsNormGradient(rmsNormGradient).Register() }

// A function suits this gradient better than formulas, because its two parts
// share work. It is made of ops, so it has gradients itself.
func rmsNormGradient(call *rt.Backward, x, weight *rt.Tensor, _ float64, _, scale, dout, dscale *rt.Tensor) (dx, dweight *rt.Tensor, err error) {
	ctx := call.Context()
	var temps []*rt.Tensor // the collector would free them too, but later
	defer func() { rt.ValueOf(temps).Release() }()
	temp := func(t *rt.Tensor, err error) *rt.Tensor {
		temps = append(temps, rt.Must(t, err))
		return t
	}
	times := func(a, b *rt.Tensor) *rt.Tensor { return temp(Mul(ctx, a, b)) }

	scaled := times(dout, scale)
	if call.Needs(1) {
		rows := make([]int, x.Rank()-1)
		for axis := range rows {
			rows[axis] = axis
		}
		dweight = rt.Must(Sum(ctx, times(scaled, x), SumOptions{Axes: rows}))
	}
	if call.Needs(0) {
		// All that reaches scale; its own derivative is -scale³ x / n.
		toScale := temp(Sum(ctx, times(times(dout, weight), x), SumOptions{Axes: []int{-1}, KeepDims: true}))
		toScale = times(temp(Add(ctx, toScale, dscale)), times(scale, times(scale, scale)))
		toScale = temp(rt.Must(Library.Op("div")).CallTensor(ctx, toScale.Value(), rt.ValueOf(x.Dim(-1)))) // this way, it takes a number
		dx = rt.Must(Sub(ctx, times(scaled, weight), times(toScale, x)))
	}
	return dx, dweight, nil
}
