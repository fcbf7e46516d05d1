package runtime_test

import (
	"fmt"

	rt "github.com/goopgen/go-opgen/runtime"
)

func ExampleTensor_AsStrided() {
	matrix := rt.Must(rt.FromSlice([]int32{1, 2, 3, 4, 5, 6}, 2, 3))
	lastColumn := rt.Must(matrix.AsStrided([]int{2}, []int{3}, 2))
	matrix.Release() // the view still owns the memory

	fmt.Println(lastColumn, rt.Must(rt.ToSlice[int32](lastColumn)))
	// Output: tensor([3, 6], dtype=int32) [3 6]
}
