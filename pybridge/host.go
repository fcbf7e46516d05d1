//go:build opgen_python

package pybridge

// #include "bridge.h"
import "C"

import (
	"context"
	"errors"
	"sync/atomic"
	"unsafe"

	"github.com/goopgen/go-opgen/pybridge/adapter"
	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/native"
)

// host gives package adapter the objects that gopy can carry only as ids.
type host struct{}

func init() { adapter.Python = host{} }

func (host) take(id int64) (object *Object, err error) {
	err = cpython.Do(func() (err error) { // a kernel may be without the GIL
		object, err = steal(C.opgen_take_registered(C.int64_t(id)))
		return err
	})
	return object, err
}

func (h host) Value(id int64) (rt.Value, error) {
	object, err := h.take(id)
	if err != nil {
		return rt.Value{}, err
	}
	defer object.Release()
	return object.Value()
}

func (host) Give(v rt.Value) (id int64, err error) {
	withArena(func(arena *native.Arena) {
		if id = int64(C.opgen_register(C.opgen_to_python(encode(arena, v, giveToPython)))); id == 0 {
			err = catch()
		}
	})
	return id, err
}

func (h host) Callable(id int64) (rt.Callable, error) { return h.take(id) }

func (host) CountKernel(op *rt.Op, change int) {
	if inPython == nil {
		inPython = map[*rt.Op]int{}
	}
	inPython[op] += change
}

func (h host) TensorHook(id int64) (rt.Callable, error) {
	object, err := h.take(id)
	return tensorHook{object}, err
}

func (h host) Owner(id int64) (rt.Owner, error) {
	weak, err := h.take(id)
	return &owner{weak: weak}, err
}

func (host) Context() context.Context { return contextFor(C.opgen_get_mode()) }

// A tensorHook may be removed by one thread while another waits to run it.
type tensorHook struct{ *Object }

func (h tensorHook) Removed() { h.Release() }

func (h tensorHook) Call(ctx context.Context, args ...rt.Value) (rt.Value, error) {
	result, err := h.Object.Call(ctx, args...)
	if errors.Is(err, errReleased) {
		return rt.None, nil
	}
	return result, err
}

// An owner is a Python Primitive. Go refers to it and its functions only weakly,
// so that Python's collector can free cycles through them. A graph pins it.
type owner struct {
	weak   *Object
	object atomic.Pointer[byte]
	pins   atomic.Int64
	held   atomic.Int64 // references taken; none is, if the object was gone
}

// Pin takes a reference for the first pin only, because that needs the GIL.
func (o *owner) Pin() {
	if o.pins.Add(1) > 1 {
		return
	}
	_ = o.weak.with(func(weak *C.PyObject) error { // without Python, there is nothing to keep
		if strong := resolve(weak); strong != nil {
			o.object.Store((*byte)(unsafe.Pointer(strong)))
			o.held.Add(1)
		}
		return nil
	})
}

func (o *owner) Unpin() {
	if o.pins.Add(-1) == 0 && o.held.Add(-1) >= 0 {
		cpython.Drop(unsafe.Pointer(o.object.Load()))
	}
}
