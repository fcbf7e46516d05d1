//go:build opgen_python

package pybridge

import (
	"context"
	"encoding/base64"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// functions take the same path from Python as ops, under an empty library name.
// They are what the package's own Python calls; a wrong arg panics, and so raises.
var functions = map[string]rt.Func{
	"detach":        method(func(t *rt.Tensor, _ []rt.Value) (*rt.Tensor, error) { return t.Detach() }),
	"requires_grad": method(func(t *rt.Tensor, _ []rt.Value) (bool, error) { return t.RequiresGrad(), nil }),
	"is_leaf":       method(func(t *rt.Tensor, _ []rt.Value) (bool, error) { return t.IsLeaf(), nil }),
	"get_grad":      method(func(t *rt.Tensor, _ []rt.Value) (*rt.Tensor, error) { return t.Grad(), nil }),
	"set_grad": method(func(t *rt.Tensor, args []rt.Value) (rt.Value, error) {
		return rt.None, t.SetGrad(rt.As[*rt.Tensor](args[0]))
	}),
	"set_requires_grad": method(func(t *rt.Tensor, args []rt.Value) (rt.Value, error) {
		return rt.None, t.SetRequiresGrad(rt.As[bool](args[0]))
	}),
	"backward":  backward,
	"gradients": gradients,
	"dump":      method(dump),
	"load":      load,
}

func method[T rt.Native](f func(*rt.Tensor, []rt.Value) (T, error)) rt.Func {
	return func(_ context.Context, args ...rt.Value) (rt.Value, error) {
		result, err := f(rt.As[*rt.Tensor](args[0]), args[1:])
		return rt.ValueOf(result), err
	}
}

func gradOptions(args []rt.Value) rt.GradOptions {
	return rt.GradOptions{Seeds: rt.As[[]*rt.Tensor](args[0]), RetainGraph: rt.As[bool](args[1]), CreateGraph: rt.As[bool](args[2])}
}

func backward(ctx context.Context, args ...rt.Value) (rt.Value, error) {
	return rt.None, rt.As[*rt.Tensor](args[0]).Backward(ctx, gradOptions(args[1:]))
}

func gradients(ctx context.Context, args ...rt.Value) (rt.Value, error) {
	options := gradOptions(args[3:])
	options.AllowUnused = rt.As[bool](args[2])
	grads, err := rt.Gradients(ctx, rt.As[[]*rt.Tensor](args[0]), rt.As[[]*rt.Tensor](args[1]), options)
	return rt.ValueOf(grads), err
}

func bytesOf(t *rt.Tensor) []byte {
	return unsafe.Slice((*byte)(t.Pointer()), t.Len()*t.DType().Size())
}

// dump returns a tensor's elements as text, for pickling.
func dump(t *rt.Tensor, _ []rt.Value) (string, error) {
	dense, err := t.Clone()
	if err != nil {
		return "", err
	}
	defer dense.Release()
	return base64.StdEncoding.EncodeToString(bytesOf(dense)), nil
}

func load(_ context.Context, args ...rt.Value) (rt.Value, error) {
	elements, err := base64.StdEncoding.DecodeString(rt.As[string](args[2]))
	if err != nil {
		return rt.None, err
	}
	t, err := rt.Empty(rt.As[rt.DType](args[0]), rt.As[[]int](args[1])...)
	if err != nil {
		return rt.None, err
	}
	if copy(bytesOf(t), elements); len(elements) != len(bytesOf(t)) {
		t.Release()
		return rt.None, rt.ErrValue.Errorf("%d bytes do not fill a %v", len(elements), t)
	}
	return rt.ValueOf(t), nil
}
