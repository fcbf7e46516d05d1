package foreign

import (
	"context"
	"math"
	"slices"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// Making tensors of elements, and reading them out.

// bytesOf needs a contiguous tensor in host memory.
func bytesOf(t *rt.Tensor) []byte {
	return unsafe.Slice((*byte)(t.Pointer()), t.Len()*t.DType().Size())
}

// toBytes returns a tensor's elements, in row-major order, as a uint8 tensor on the cpu.
func toBytes(t *rt.Tensor, _ rt.Value) (*rt.Tensor, error) {
	dense := rt.Must(rt.Empty(t.DType(), t.Shape()...))
	defer dense.Release()
	if err := dense.CopyFrom(t); err != nil {
		return nil, err
	}
	return rt.FromSlice(bytesOf(dense))
}

// fromBytes undoes toBytes. It takes the element type, the shape, the bytes and the device.
func fromBytes(ctx context.Context, args ...rt.Value) (rt.Value, error) {
	elements := rt.Data[uint8](args[2].Tensor())
	t := rt.Must(rt.Empty(rt.As[rt.DType](args[0]), rt.As[[]int](args[1])...))
	if copy(bytesOf(t), elements); len(elements) != len(bytesOf(t)) {
		t.Release()
		return rt.None, rt.ErrValue.Errorf("%d bytes do not fill a %s", len(elements), t.Describe())
	}
	return placed(ctx, t, args[3])
}

// copied takes a tensor, an element type and a device. It refuses a number that float32 would make infinite.
func copied(ctx context.Context, args ...rt.Value) (rt.Value, error) {
	source := args[0].Tensor()
	t := rt.Must(rt.Empty(rt.As[rt.DType](args[1]), source.Shape()...))
	err := t.CopyFrom(source)
	if err == nil && source.DType() == rt.Float64 && t.DType() == rt.Float32 && slices.ContainsFunc(rt.Data[float32](t), isInfinite) {
		if !slices.EqualFunc(rt.Data[float32](t), rt.Must(rt.ToSlice[float64](source)), func(x float32, y float64) bool { return isInfinite(x) == isInfinite(y) }) {
			err = rt.ErrOverflow.Errorf("the data has a value that does not fit float32")
		}
	}
	if err != nil {
		t.Release()
		return rt.None, err
	}
	return placed(ctx, t, args[2])
}

func isInfinite[T rt.Float](x T) bool { return math.IsInf(float64(x), 0) }

// placed takes over a new tensor on the cpu, and puts it on a device.
func placed(ctx context.Context, t *rt.Tensor, device rt.Value) (rt.Value, error) {
	if deviceOf(ctx, device) == rt.CPU {
		return t.Value(), nil
	}
	defer t.Release()
	return waiting(to)(ctx, t.Value(), device)
}
