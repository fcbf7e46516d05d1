// Typed kernels for all ops, and fallbacks, which print what they get. every_op/outcomes.py
// says what they print and return.

package ms_ops

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A TypedOp is a row of the table that every_op/tables.py writes.
type TypedOp struct {
	Name     string
	Function any
	Kernel   any      // a nil one, for its type
	Options  []string // by arg: its name if it has a default
}

func registerRecorders() {
	rt.GPU.Emulate()
	rt.Ascend.Emulate()
	for _, typed := range TypedOps {
		op := rt.Must(Library.Op(typed.Name))
		if op.View {
			recorder(typed, func(c *rt.Call) rt.Device { return c.Device() }).MethodByName("Register").Call(nil)
			continue
		}
		for _, device := range []rt.Device{rt.CPU, rt.GPU, rt.Ascend} {
			if !slices.Contains(op.Unsupported, device) {
				kernel := recorder(typed, func(*rt.Call) rt.Device { return device })
				kernel.MethodByName("Register").Call([]reflect.Value{reflect.ValueOf(device)})
			}
		}
	}
	for _, name := range Library.Fallbacks() {
		err := Library.SetFallback(name, rt.Func(func(_ context.Context, args ...rt.Value) (rt.Value, error) {
			fmt.Printf("fallback %s in go: %s\n", name, Spell(args))
			return rt.ValueOf(name), nil
		}))
		if err != nil {
			panic(err)
		}
	}
}

func recorder(typed TypedOp, deviceOf func(*rt.Call) rt.Device) reflect.Value {
	kernel := reflect.TypeOf(typed.Kernel)
	return reflect.MakeFunc(kernel, func(params []reflect.Value) (results []reflect.Value) {
		c, way := params[0].Interface().(*rt.Call), ""
		if _, probed := c.Attr("probe"); probed {
			way = " through a primitive"
		}
		fmt.Printf("kernel %s in go on %v%s: %s\n", typed.Name, deviceOf(c), way, Spell(params[1:]))
		last := kernel.NumOut() - 1
		for i := range last {
			results = append(results, reflect.ValueOf(madeByKernel(kernel.Out(i), 900+10*i, c.Device())))
		}
		return append(results, reflect.Zero(kernel.Out(last)))
	})
}

func madeByKernel(wanted reflect.Type, n int, device rt.Device) any {
	tensor := func(n int) *rt.Tensor { return rt.Must(rt.Must(rt.FromSlice([]int64{int64(n)})).To(device)) }
	layout := rt.Layout{Shape: []int{1, 1}}
	switch reflect.Zero(wanted).Interface().(type) {
	case *rt.Tensor:
		return tensor(n)
	case []*rt.Tensor:
		return []*rt.Tensor{tensor(n), tensor(n + 1)}
	case rt.Layout:
		return layout
	case []rt.Layout:
		return []rt.Layout{layout, layout}
	case rt.Scalar:
		return rt.Number(float64(n) + 0.5)
	case int:
		return n
	case []int:
		return []int{n, n + 1}
	case []rt.Value:
		return []rt.Value{rt.ValueOf(n), rt.ValueOf(n + 1)}
	}
	panic("no recording kernel returns " + wanted.String())
}
