//go:build opgen_python

package pybridge

// #include <stdlib.h>
// #include "bridge.h"
import "C"

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"unsafe"

	"github.com/goopgen/go-opgen/pybridge/adapter"
	"github.com/goopgen/go-opgen/pybridge/internal/cpython"
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/native"
)

// An Exception is a Python exception as a Go error. Its text has the traceback,
// and it matches the [rt.ErrorKind] of its class. If it gets back to Python, it
// is raised there as the same object.
type Exception = cpython.Exception

// An Object is a reference to a Python object. Any goroutine may use it. If it
// can be called, it is an [rt.Callable], and so can be a kernel, hook or bprop.
type Object struct{ ref *cpython.Ref }

var errReleased = errors.New("the Python object was used after Release")

func steal(object *C.PyObject) (*Object, error) {
	if object == nil {
		return nil, catch()
	}
	return &Object{cpython.Steal(unsafe.Pointer(object))}, nil
}

// catch takes the pending exception.
func catch() error {
	e := cpython.Catch()
	if embedded.Load() {
		_ = e.Error() // the program may well print it only after Stop
	}
	return e
}

// with runs f with the GIL and the object.
func (o *Object) with(f func(*C.PyObject) error) error {
	return cpython.Do(func() error {
		defer runtime.KeepAlive(o.ref)
		object := (*C.PyObject)(o.ref.Pointer())
		if object == nil {
			return errReleased
		}
		return f(object)
	})
}

// Release lets go of the object. It is optional, and may be called again.
func (o *Object) Release() { o.ref.Release() }

// Attr returns an attribute, such as a module's function.
func (o *Object) Attr(name string) (attr *Object, err error) {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	err = o.with(func(object *C.PyObject) (err error) {
		attr, err = steal(C.PyObject_GetAttrString(object, text))
		return err
	})
	return attr, err
}

// Call calls the object. Ops that it calls are recorded as ctx says. It may
// return None, numbers, strings, element types, tensors, arrays, and tuples or
// lists of those. The caller owns the tensors.
func (o *Object) Call(ctx context.Context, args ...rt.Value) (result rt.Value, err error) {
	mode := modeOf(ctx)
	err = o.with(func(callable *C.PyObject) error {
		result, err = receive(func(arena *native.Arena, returned *C.OpgenReturned) (C.int, error) {
			tuple, err := encodeCopy(arena, rt.ValueOf(args), mode&C.OPGEN_NO_GRAD != 0)
			if err != nil {
				return 0, err
			}
			return C.opgen_call_python(address(callable), address(tuple), mode, address(returned)), nil
		})
		return err
	})
	return result, err
}

// address is for memory that is not Go's.
func address[T any](p *T) C.uintptr_t { return C.uintptr_t(uintptr(unsafe.Pointer(p))) }

// Value converts the object, as [Object.Call] does a result.
func (o *Object) Value() (v rt.Value, err error) {
	err = o.with(func(object *C.PyObject) error {
		v, err = receive(func(_ *native.Arena, returned *C.OpgenReturned) (C.int, error) {
			C.Py_IncRef(object)
			return C.opgen_read_returned(object, returned), nil
		})
		return err
	})
	return v, err
}

// Primitive returns the Go primitive that a Python Primitive is a view of. The
// Python object then lives for good, since it has the primitive's functions.
func (o *Object) Primitive() (*rt.Primitive, error) {
	attr, err := o.Attr("_handle")
	if err != nil {
		return nil, rt.ErrType.Errorf("the object is not a Primitive: %w", err)
	}
	defer attr.Release()
	handle, err := attr.Value()
	if err != nil || handle.Type() != rt.IntType {
		return nil, rt.ErrType.Errorf("the object is not a Primitive")
	}
	p, err := adapter.Attached(int64(rt.As[int](handle)))
	if err == nil {
		p.Owner().Pin()
	}
	return p, err
}

// ObjectOf returns the Python Primitive that p belongs to, or nil if there is none.
func ObjectOf(p *rt.Primitive) (object *Object) {
	if owner, ok := p.Owner().(*owner); ok {
		_ = owner.weak.with(func(weak *C.PyObject) (err error) { // without Python, there is none
			if strong := resolve(weak); strong != nil {
				object, err = steal(strong)
			}
			return err
		})
	}
	return object
}

// resolve returns a new reference to a weak reference's object, or nil if that is gone.
func resolve(weak *C.PyObject) *C.PyObject {
	object := C.opgen_resolve(weak)
	if C.opgen_is_none(object) != 0 {
		C.Py_DecRef(object)
		return nil
	}
	return object
}

var arenas = sync.Pool{New: func() any {
	holder := &struct{ *native.Arena }{new(native.Arena)}
	runtime.AddCleanup(holder, (*native.Arena).Free, holder.Arena)
	return holder
}}

// withArena lends f some C memory.
func withArena(f func(*native.Arena)) {
	holder := arenas.Get().(*struct{ *native.Arena })
	f(holder.Arena)
	holder.Reset()
	arenas.Put(holder)
}

// encodeCopy prepares v for opgen_to_python, with Python as one more owner of its
// tensors. Where nothing is recorded they are detached, so NumPy can read them.
func encodeCopy(arena *native.Arena, v rt.Value, detach bool) (*C.OpgenValue, error) {
	own := (*rt.Tensor).Alias
	if detach {
		own = (*rt.Tensor).Detach
	}
	for t := range v.Tensors {
		if err := t.Err(); err != nil {
			return nil, err
		}
	}
	return encode(arena, v, func(t *rt.Tensor) native.Value { return giveToPython(rt.Must(own(t))) }), nil
}

func encode(arena *native.Arena, v rt.Value, tensor func(*rt.Tensor) native.Value) *C.OpgenValue {
	encoded := &native.Alloc[native.Value](arena, 1)[0]
	*encoded = arena.Encode(v, tensor)
	return (*C.OpgenValue)(unsafe.Pointer(encoded))
}

// receive returns the value that fill leaves in a returned. It needs the GIL.
func receive(fill func(*native.Arena, *C.OpgenReturned) (C.int, error)) (v rt.Value, err error) {
	withArena(func(arena *native.Arena) {
		returned := &native.Alloc[C.OpgenReturned](arena, 1)[0]
		var ok C.int
		switch ok, err = fill(arena, returned); {
		case err != nil:
		case ok == 0:
			err = catch()
		case returned.value._type == C.OPGEN_REFUSED:
			err = refusal("a value from Python", anyValue, goValue(&returned.value))
		case returned.object == nil:
			v = rt.ValueOf(takeFromPython(C.int32_t(goValue(&returned.value).Bits)))
		default:
			v = goValue(&returned.value).Decode(func(v *native.Value) *rt.Tensor { return rt.Must(borrowFromPython(v).Alias()) })
		}
		if returned.object != nil {
			C.opgen_end_returned(returned)
		}
		opgenReleaseDropped()
	})
	return v, err
}
