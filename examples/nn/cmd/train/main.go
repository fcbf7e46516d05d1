// Command train trains a small classifier to tell three arms of a spiral apart,
// and prints the loss before each step. train.py is the same in Python.
package main

import (
	"context"
	"fmt"
	"log"
	"math"

	rt "github.com/goopgen/go-opgen/runtime"

	"example.com/nn"
)

const points, hidden, classes, steps, rate = 150, 24, 3, 100, 0.5

func spiral() (x, labels *rt.Tensor) {
	x, labels = rt.Must(rt.Empty(rt.Float64, points, 2)), rt.Must(rt.Empty(rt.Int64, points))
	for i := range points {
		label, radius := i%classes, float64(i+10)/points
		angle := 2*math.Pi*float64(label)/classes + 3*radius
		copy(rt.Data[float64](x)[2*i:], []float64{radius * math.Cos(angle), radius * math.Sin(angle)})
		rt.Data[int64](labels)[i] = int64(label)
	}
	return x, labels
}

// newWeight follows a formula, not a random generator, so every language can start from it.
func newWeight(shape ...int) *rt.Tensor {
	weight := rt.Must(rt.Empty(rt.Float64, shape...))
	for i := range weight.Len() {
		rt.Data[float64](weight)[i] = 0.5 * math.Sin(float64((i+1)*(i+1)))
	}
	return rt.Must(weight.RequireGrad())
}

func main() {
	ctx := context.Background()
	x, labels := spiral()
	w1, bias, gain, w2 := newWeight(2, hidden), newWeight(hidden), newWeight(hidden), newWeight(hidden, classes)

	for step := range steps {
		h := rt.Must(nn.Tanh(ctx, rt.Must(nn.Add(ctx, rt.Must(nn.Matmul(ctx, x, w1)), bias))))
		h, _, err := nn.RmsNorm(ctx, h, gain)
		check(err)
		loss := rt.Must(nn.CrossEntropy(ctx, rt.Must(nn.Matmul(ctx, rt.Must(nn.Relu(ctx, h)), w2)), labels))
		check(loss.Backward(ctx))
		for _, weight := range []*rt.Tensor{w1, bias, gain, w2} {
			rt.Must(nn.SgdStep(rt.NoGrad(ctx), weight, weight.Grad(), nn.SgdStepOptions{Rate: new(rate)}))
			check(weight.SetGrad(nil))
		}
		fmt.Println(step, rt.Must(loss.Item()))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
