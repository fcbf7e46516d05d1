package adapter

import (
	"context"
	"sync"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A Removal undoes the registration of a hook, kernel or bprop.
type Removal struct{ remove func() }

// Remove does so. It may be called again.
func (r *Removal) Remove() { r.remove() }

func removal(remove func(), err error) (*Removal, error) {
	if err != nil {
		return nil, err
	}
	return &Removal{remove}, nil
}

// AddTensorHook has a function called with a tensor's gradient.
func AddTensorHook(tensor, function int64) (*Removal, error) {
	return withValue(tensor, func(v rt.Value) (*Removal, error) {
		hook, err := Python.TensorHook(function)
		if err != nil {
			return nil, err
		}
		return removal(v.Tensor().RegisterHook(hook))
	})
}

// RegisterKernel gives a generated op a kernel. With withAttrs, its first arg is
// the attributes, as pairs.
func RegisterKernel(library, op, device string, dtypes int64, withAttrs bool, function int64) (*Removal, error) {
	found, err := rt.FindOp(library, op)
	if err != nil {
		return nil, err
	}
	on, err := rt.ParseDevice(device)
	if err != nil {
		return nil, err
	}
	f, err := Python.Callable(function)
	if err != nil {
		return nil, err
	}
	run := func(c *rt.Call) error {
		args := c.Args()
		if withAttrs {
			args = append([]rt.Value{attrPairs(c.Attrs())}, args...)
		}
		result, err := f.Call(c.Context(), args...)
		if err == nil && found.Comm {
			result, err = finishLater(c, result)
		}
		if err != nil {
			return err
		}
		return c.ReturnAll(result)
	}
	return withValue(dtypes, func(v rt.Value) (*Removal, error) {
		var options []rt.KernelOption
		for i := range v.Len() {
			options = append(options, rt.As[rt.DType](v.Index(i)))
		}
		remove, err := found.Override(on, run, options...)
		if err != nil {
			return nil, err
		}
		count := 0
		if options == nil && on == rt.CPU {
			count = 1
		}
		Python.CountKernel(found, count)
		return &Removal{sync.OnceFunc(func() {
			remove()
			Python.CountKernel(found, -count)
		})}, nil
	})
}

// finishLater takes what the kernel of a comm op returns: its result, and the id of a function that waits.
func finishLater(c *rt.Call, returned rt.Value) (rt.Value, error) {
	wait, err := Python.Callable(int64(rt.As[int](returned.Index(1))))
	if err == nil {
		ctx := context.WithoutCancel(c.Context())
		c.Later(func() error {
			if object, ok := wait.(interface{ Release() }); ok {
				defer object.Release()
			}
			_, err := wait.Call(ctx)
			if err != nil {
				_ = err.Error() // the first wait takes the exception, and later ones need its text
			}
			return err
		})
	}
	return returned.Index(0), err
}

// RegisterBprop gives a generated op a gradient.
func RegisterBprop(library, op string, function int64) (*Removal, error) {
	found, err := rt.FindOp(library, op)
	if err != nil {
		return nil, err
	}
	f, err := Python.Callable(function)
	if err != nil {
		return nil, err
	}
	return removal(found.OverrideGradient(rt.BpropOf(f)))
}
