package runtime_test

import (
	"context"
	"fmt"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/formula"
	"github.com/goopgen/go-opgen/runtime/shape"
)

func ExampleTensor_AsStrided() {
	matrix := rt.Must(rt.FromSlice([]int32{1, 2, 3, 4, 5, 6}, 2, 3))
	lastColumn := rt.Must(matrix.AsStrided([]int{2}, []int{3}, 2))
	matrix.Release() // the view still owns the memory

	fmt.Println(lastColumn, rt.Must(rt.ToSlice[int32](lastColumn)))
	// Output: tensor([3, 6], dtype=int32) [3 6]
}

// Generated code makes such a table from a spec, and puts typed functions around it.
func ExampleOp() {
	double := &rt.Op{
		Name: "double", Key: "x",
		Args:    []rt.Arg{{Name: "x", Type: rt.TensorType}},
		Returns: []rt.Return{{Name: "out", Type: rt.TensorType, Shape: shape.Of("x")}},
		Grads:   []rt.Grad{{For: []string{"x"}, Formula: formula.Call("double", formula.Grad("out"))}},
	}
	rt.NewLibrary("example").Define(double)
	double.Register(rt.CPU, func(c *rt.Call) error {
		for i, x := range rt.Data[float64](c.Tensor(0)) {
			rt.Data[float64](c.Out(0))[i] = 2 * x
		}
		return nil
	}, rt.Float64)

	ctx := context.Background()
	x := rt.Must(rt.FromScalar(5.0).RequireGrad())
	y := rt.Must(double.CallTensor(ctx, x.Value()))
	err := y.Backward(ctx)
	fmt.Println(rt.Data[float64](y), rt.Data[float64](x.Grad()), err)
	// Output: [10] [2] <nil>
}
