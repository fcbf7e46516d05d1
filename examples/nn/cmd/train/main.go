// Command train trains a small classifier to tell three arms of a spiral apart,
// and prints the loss before each step. Its one arg is the device. train.py is the same in Python.
package main

import (
	"cmp"
	"context"
	"flag"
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

// place moves a tensor to the device. Only the cpu is quick with float64.
func place(t *rt.Tensor, device rt.Device) *rt.Tensor {
	if t.DType() == rt.Float64 && device != rt.CPU {
		t = rt.Must(t.Cast(rt.Float32))
	}
	t, err := t.To(device)
	check(err)
	return t
}

// newWeight follows a formula, not a random generator, so every language can start from it.
func newWeight(device rt.Device, shape ...int) *rt.Tensor {
	weight := rt.Must(rt.Empty(rt.Float64, shape...))
	for i := range weight.Len() {
		rt.Data[float64](weight)[i] = 0.5 * math.Sin(float64((i+1)*(i+1)))
	}
	return rt.Must(place(weight, device).RequireGrad())
}

func main() {
	ctx := context.Background()
	flag.Parse()
	device, err := rt.ParseDevice(cmp.Or(flag.Arg(0), "cpu"))
	check(err)
	x, labels := spiral()
	x, labels = place(x, device), place(labels, device)
	w1, w2 := newWeight(device, 2, hidden), newWeight(device, hidden, classes)
	bias, gain := newWeight(device, hidden), newWeight(device, hidden)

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
