//go:build opgen_python

// Command embed calls ops whose kernel, gradient and hook are in Python.
// Run it from the example's folder:
//
//	eval "$(go tool opgen env --python python3)" && go run ./cmd/embed
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/goopgen/go-opgen/pybridge"
	rt "github.com/goopgen/go-opgen/runtime"

	smooth "example.com/embed"
	"example.com/nn"
)

func main() {
	if err := pybridge.Start(pybridge.Options{Path: []string{".", "python", "../nn/python"}}); err != nil {
		log.Fatal(err)
	}
	err := run(context.Background())
	if err := errors.Join(err, pybridge.Stop()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	extensions, err := pybridge.Import("extensions") // this registers the kernel of softplus
	if err != nil {
		return err
	}
	square := rt.Must(rt.Must(extensions.Attr("square")).Primitive())
	x := rt.Must(rt.Must(rt.FromSlice([]float64{-1, 0, 4})).RequireGrad())
	rt.Must(x.RegisterHook(rt.Must(extensions.Attr("clip"))))

	y := rt.Must(square.Call(ctx, rt.ValueOf(rt.Must(smooth.Softplus(ctx, x))))).Tensor()
	if err := rt.Must(nn.Sum(ctx, y)).Backward(ctx); err != nil {
		return err
	}
	fmt.Printf("softplus(x)²: %.3f\nits gradient, clipped: %.3f\n", rt.Data[float64](y), rt.Data[float64](x.Grad()))

	_, err = smooth.Softplus(ctx, x, smooth.SoftplusOptions{Sharpness: new(0.0)})
	fmt.Println("a wrong call gives:", err)
	return nil
}
