// Command demo runs one dense layer from Go.
package main

import (
	"context"
	"fmt"

	rt "github.com/goopgen/go-opgen/runtime"

	"example.com/nn"
)

func main() {
	ctx := context.Background()
	x := rt.Must(rt.FromSlice([]float32{1, 2, 3, 4, 5, 6}, 2, 3))
	weight := rt.Must(rt.FromSlice([]float32{1, 0, 0, 1, -1, 0}, 3, 2))
	bias := rt.Must(rt.FromSlice([]float32{4, -1}))

	scores := rt.Must(nn.Matmul(ctx, x, weight)) // a kernel in C++
	scores = rt.Must(nn.Add(ctx, scores, bias))  // a kernel in Go
	probabilities := rt.Must(nn.Softmax(ctx, scores, nn.SoftmaxOptions{Axis: new(1)}))
	fmt.Printf("Go:     %.3f\n", rt.Data[float32](probabilities))

	_, err := nn.Matmul(ctx, x, x)
	fmt.Println("Go:    ", err)
}
