package nn

import (
	"math"

	rt "github.com/goopgen/go-opgen/runtime"
)

func init() {
	registerElementwise[float32]()
	registerElementwise[float64]()
	AddKernel(add[int32]).Register(rt.CPU, rt.Int32)
	AddKernel(add[int64]).Register(rt.CPU, rt.Int64)
}

func registerElementwise[T rt.Float]() {
	dtype := rt.DTypeOf[T]()
	AddKernel(add[T]).Register(rt.CPU, dtype)
	SubKernel(sub[T]).Register(rt.CPU, dtype)
	MulKernel(mul[T]).Register(rt.CPU, dtype)
	DivKernel(div[T]).Register(rt.CPU, dtype)
	MaximumKernel(maximum[T]).Register(rt.CPU, dtype)
	Add_Kernel(func(c *rt.Call, a, b *rt.Tensor) error { return add[T](c, a, b, a) }).Register(rt.CPU, dtype)
	Mul_Kernel(func(c *rt.Call, a, b *rt.Tensor) error { return mul[T](c, a, b, a) }).Register(rt.CPU, dtype)
	ExpKernel(exp[T]).Register(rt.CPU, dtype)
	ReluKernel(relu[T]).Register(rt.CPU, dtype)
	IsPositiveKernel(isPositive[T]).Register(rt.CPU, dtype)
	SgdStepKernel(sgdStep[T]).Register(rt.CPU, dtype)
}

// The runtime has promoted and broadcast a and b, so they line up with out.

func add[T rt.Float | rt.Integer](_ *rt.Call, a, b, out *rt.Tensor) error {
	x, y, z := rt.Data[T](a), rt.Data[T](b), rt.Data[T](out)
	for i := range z {
		z[i] = x[i] + y[i]
	}
	return nil
}

func sub[T rt.Float](_ *rt.Call, a, b, out *rt.Tensor) error {
	x, y, z := rt.Data[T](a), rt.Data[T](b), rt.Data[T](out)
	for i := range z {
		z[i] = x[i] - y[i]
	}
	return nil
}

func mul[T rt.Float](_ *rt.Call, a, b, out *rt.Tensor) error {
	x, y, z := rt.Data[T](a), rt.Data[T](b), rt.Data[T](out)
	for i := range z {
		z[i] = x[i] * y[i]
	}
	return nil
}

func div[T rt.Float](_ *rt.Call, a, b, out *rt.Tensor) error {
	x, y, z := rt.Data[T](a), rt.Data[T](b), rt.Data[T](out)
	for i := range z {
		z[i] = x[i] / y[i]
	}
	return nil
}

func maximum[T rt.Float](_ *rt.Call, a, b, out *rt.Tensor) error {
	x, y, z := rt.Data[T](a), rt.Data[T](b), rt.Data[T](out)
	for i := range z {
		z[i] = max(x[i], y[i])
	}
	return nil
}

func exp[T rt.Float](_ *rt.Call, x, out *rt.Tensor) error {
	z := rt.Data[T](out)
	for i, value := range rt.Data[T](x) {
		z[i] = T(math.Exp(float64(value)))
	}
	return nil
}

func relu[T rt.Float](_ *rt.Call, x, out *rt.Tensor) error {
	z := rt.Data[T](out)
	for i, value := range rt.Data[T](x) {
		z[i] = max(value, 0)
	}
	return nil
}

func isPositive[T rt.Float](_ *rt.Call, x, out *rt.Tensor) error {
	z := rt.Data[T](out)
	for i, value := range rt.Data[T](x) {
		if z[i] = 0; value > 0 {
			z[i] = 1
		}
	}
	return nil
}

func sgdStep[T rt.Float](_ *rt.Call, weight, gradient *rt.Tensor, rate float64) error {
	w := rt.Data[T](weight)
	for i, g := range rt.Data[T](gradient) {
		w[i] -= T(rate) * g
	}
	return nil
}
