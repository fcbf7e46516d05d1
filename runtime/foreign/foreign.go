// Package foreign is the runtime's own functions, as Python and C++ call them: by
// name and with a list of values, like the ops of a library with an empty name.
//
// Only our own code in those languages calls them. A wrong arg panics.
package foreign

import (
	"cmp"
	"context"
	"time"

	rt "github.com/goopgen/go-opgen/runtime"
)

// Function returns the function of that name, or nil.
func Function(name string) rt.Func {
	if f := functions[name]; f != nil {
		return f
	}
	return deviceFunctions[name]
}

var functions = map[string]rt.Func{
	"describe":      fetching(method(func(t *rt.Tensor, _ rt.Value) (string, error) { return t.String(), nil })),
	"item":          fetching(method(func(t *rt.Tensor, _ rt.Value) (rt.Scalar, error) { return t.Item() })),
	"is_contiguous": method(func(t *rt.Tensor, _ rt.Value) (bool, error) { return t.IsContiguous(), nil }),
	"strides":       method(func(t *rt.Tensor, _ rt.Value) ([]int, error) { return t.Strides(), nil }),
	"to_bytes":      fetching(method(toBytes)),
	"from_bytes":    fromBytes,
	"copied":        fetching(copied),
	"empty":         empty,
	"cast":          cast,
	"to":            waiting(to),
	"copy": method(func(t *rt.Tensor, from rt.Value) (rt.Value, error) {
		return rt.None, t.CopyFrom(rt.As[*rt.Tensor](from))
	}),

	"detach":        method(func(t *rt.Tensor, _ rt.Value) (*rt.Tensor, error) { return t.Detach() }),
	"requires_grad": method(func(t *rt.Tensor, _ rt.Value) (bool, error) { return t.RequiresGrad(), nil }),
	"is_leaf":       method(func(t *rt.Tensor, _ rt.Value) (bool, error) { return t.IsLeaf(), nil }),
	"get_grad":      method(func(t *rt.Tensor, _ rt.Value) (*rt.Tensor, error) { return t.Grad(), nil }),
	"set_grad": method(func(t *rt.Tensor, grad rt.Value) (rt.Value, error) {
		return rt.None, t.SetGrad(rt.As[*rt.Tensor](grad))
	}),
	"set_requires_grad": method(func(t *rt.Tensor, requires rt.Value) (rt.Value, error) {
		return rt.None, t.SetRequiresGrad(rt.As[bool](requires))
	}),
	"backward":  backward,
	"gradients": gradients,

	"fallbacks": func(_ context.Context, args ...rt.Value) (rt.Value, error) {
		return rt.ValueOf(rt.Must(rt.FindLibrary(rt.As[string](args[0]))).Fallbacks()), nil
	},

	"wait":    wait,
	"is_comm": func(_ context.Context, args ...rt.Value) (rt.Value, error) { return rt.ValueOf(opOf(args).Comm), nil },

	"primitive": func(_ context.Context, args ...rt.Value) (rt.Value, error) {
		return rt.ObjectValue(opOf(args).Primitive()), nil
	},
	"set_attribute": func(_ context.Context, args ...rt.Value) (rt.Value, error) {
		return rt.None, args[0].Object().(*rt.Primitive).SetAttr(rt.As[string](args[1]), args[2])
	},
	"call_primitive": func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		return args[0].Object().(*rt.Primitive).Call(ctx, args[1:]...)
	},
}

// method adapts a function of a tensor and at most one more arg.
func method[T rt.Native](f func(*rt.Tensor, rt.Value) (T, error)) rt.Func {
	return func(_ context.Context, args ...rt.Value) (rt.Value, error) {
		result, err := f(rt.As[*rt.Tensor](args[0]), args[len(args)-1])
		return rt.ValueOf(result), err
	}
}

// recorded is method for a function that would pass gradients on even when they are off.
func recorded(f func(*rt.Tensor, rt.Value) (*rt.Tensor, error)) rt.Func {
	return func(ctx context.Context, args ...rt.Value) (rt.Value, error) {
		if !rt.GradEnabled(ctx) {
			args[0] = rt.ValueOf(rt.Must(args[0].Tensor().Detach()))
			defer args[0].Release()
		}
		return method(f)(ctx, args...)
	}
}

func opOf(args []rt.Value) *rt.Op {
	return rt.Must(rt.FindOp(rt.As[string](args[0]), rt.As[string](args[1])))
}

// wait takes a handle and the most seconds to wait, or None, and reports whether the work is done.
func wait(ctx context.Context, args ...rt.Value) (rt.Value, error) {
	handle := rt.As[*rt.Handle](args[0])
	if seconds := rt.As[*float64](args[1]); seconds != nil {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, time.Duration(*seconds*float64(time.Second)))
		defer cancel()
	}
	_ = handle.Wait(ctx) // a timeout is no error here
	select {
	case <-handle.Done():
		return rt.ValueOf(true), handle.Wait(ctx)
	default:
		return rt.ValueOf(false), nil
	}
}

// empty takes the element type, the shape and the device.
func empty(ctx context.Context, args ...rt.Value) (rt.Value, error) {
	t, err := deviceOf(ctx, args[2]).Empty(rt.As[rt.DType](args[0]), rt.As[[]int](args[1])...)
	return rt.ValueOf(t), err
}

func to(ctx context.Context, args ...rt.Value) (rt.Value, error) {
	return recorded(func(t *rt.Tensor, name rt.Value) (*rt.Tensor, error) {
		device := deviceOf(ctx, name)
		if s := rt.Must(device.CurrentStream(ctx)); s != nil && t.Device() != device {
			return s.Convert(t, t.DType())
		}
		return t.To(device)
	})(ctx, args...)
}

// cast copies. With no element type, the copy keeps the tensor's own.
func cast(ctx context.Context, args ...rt.Value) (rt.Value, error) {
	return recorded(func(t *rt.Tensor, given rt.Value) (*rt.Tensor, error) {
		dtype := cmp.Or(rt.As[rt.DType](given), t.DType())
		if s := rt.Must(t.Device().CurrentStream(ctx)); s != nil {
			return s.Convert(t, dtype)
		}
		return t.Cast(dtype)
	})(ctx, args...)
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
