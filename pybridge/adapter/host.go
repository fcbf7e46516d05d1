// Package adapter is the facade that gopy exposes to Python.
//
// gopy can carry only methods, scalars, strings and handles, and leaks on a bare
// error result. So what it sees here keeps to those, any other object crosses as
// its id in a registry, and what can fail returns a value beside its error. The
// GIL is held throughout its exports.
package adapter

import (
	"context"
	"fmt"

	"github.com/go-python/gopy/gopyh"

	rt "github.com/goopgen/go-opgen/runtime"
)

// This file is the facade's Go side, which genglue hides from gopy.

// A Host takes objects out of the registry by id, and puts them in.
type Host interface {
	// Value returns a value whose tensors the caller owns.
	Value(id int64) (rt.Value, error)
	// Give registers a value, and takes its tensors over.
	Give(rt.Value) (id int64, err error)

	Callable(id int64) (rt.Callable, error)
	TensorHook(id int64) (rt.Callable, error)
	Owner(id int64) (rt.Owner, error)

	// CountKernel is told of every kernel in Python. The change is 1 or -1 if it
	// serves every call of its op, and otherwise 0.
	CountKernel(op *rt.Op, change int)

	// Context says whether the calling thread records for gradients.
	Context() context.Context
}

// Python is set by package pybridge.
var Python Host

// Attached returns the primitive behind the handle of a [Primitive].
func Attached(handle int64) (*rt.Primitive, error) {
	value, err := gopyh.VarFromHandleTry(gopyh.CGoHandle(handle), "*adapter.Primitive")
	if p, ok := value.(*Primitive); ok {
		return p.core, nil
	} else if err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("handle %d is not a primitive", handle)
}

// withValue runs f on a registered value. A wrong type panics within f.
func withValue[T any](id int64, f func(rt.Value) (T, error)) (result T, err error) {
	v, err := Python.Value(id)
	if err != nil {
		return result, err
	}
	defer v.Release()
	return f(v)
}

func give(v rt.Value, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return Python.Give(v)
}

func tuple(items ...rt.Value) rt.Value { return rt.ValueOf(items) }

func attrPairs(attrs []rt.Attr) rt.Value {
	pairs := make([]rt.Value, len(attrs))
	for i, attr := range attrs {
		pairs[i] = tuple(rt.ValueOf(attr.Name), attr.Value)
	}
	return tuple(pairs...)
}
