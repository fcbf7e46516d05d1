//go:build opgen_python

package cpython

/*
#include "cpython.h"

static void opgen_raise(PyObject* type, _GoString_ message) {
  PyObject* text = PyUnicode_DecodeUTF8(_GoStringPtr(message), (Py_ssize_t)_GoStringLen(message), "replace");
  if (text != NULL) PyErr_SetObject(type, text);
  Py_XDECREF(text);
}

static const char* opgen_type_name(PyObject* object) { return Py_TYPE(object)->tp_name; }
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// An Exception is a Python exception on its way through Go. Back in Python, it is
// raised as the same object.
type Exception struct {
	// Type is the name of its class, such as "ValueError".
	Type string

	ref  *Ref
	kind rt.ErrorKind
	text atomic.Pointer[string]
}

// Catch takes the pending exception. It needs the GIL.
func Catch() *Exception {
	object := C.opgen_catch()
	e := &Exception{Type: C.GoString(C.opgen_type_name(object)), ref: Steal(unsafe.Pointer(object)), kind: rt.ErrKernel}
	for _, kind := range []rt.ErrorKind{rt.ErrType, rt.ErrValue, rt.ErrIndex, rt.ErrOverflow, rt.ErrNoKernel, rt.ErrOutOfMemory} {
		if C.PyErr_GivenExceptionMatches(object, exceptionType(kind)) != 0 {
			e.kind = kind
		}
	}
	return e
}

// Error returns the exception with its traceback, as Python prints it. Most
// exceptions go back to Python unread, so the text is made on first use.
func (e *Exception) Error() string {
	if text := e.text.Load(); text != nil {
		return *text
	}
	text := e.Type
	_ = Do(func() error { // without Python, the type is all there is to say
		defer runtime.KeepAlive(e.ref)
		if object := e.ref.Pointer(); object != nil {
			if bytes := C.opgen_format((*C.PyObject)(object)); bytes != nil {
				text = strings.TrimSpace(C.GoStringN(C.PyBytes_AsString(bytes), C.int(C.PyBytes_Size(bytes))))
				C.Py_DecRef(bytes)
			}
		}
		return nil
	})
	e.text.Store(&text)
	return text
}

// Unwrap returns the kind of error that the exception's class stands for.
func (e *Exception) Unwrap() error { return e.kind }

// Raise sets the Python exception that stands for err. It needs the GIL.
func Raise(err error) {
	e, fromPython := errors.AsType[*Exception](err)
	if !fromPython || e.ref.Pointer() == nil {
		C.opgen_raise(exceptionType(rt.KindOf(err)), err.Error())
		return
	}
	// Its traceback holds frames, and they hold tensors, so Go lets go at once.
	object := (*C.PyObject)(e.ref.Pointer())
	C.Py_IncRef(object)
	e.ref.Release()
	Flush()
	C.opgen_reraise(object)
	C.Py_DecRef(object)
}

// RaiseBufferError sets the exception that DLPack's protocol asks for.
func RaiseBufferError(err error) { C.opgen_raise(C.PyExc_BufferError, err.Error()) }

func exceptionType(kind rt.ErrorKind) *C.PyObject {
	switch kind {
	case rt.ErrType:
		return C.PyExc_TypeError
	case rt.ErrValue:
		return C.PyExc_ValueError
	case rt.ErrIndex:
		return C.PyExc_IndexError
	case rt.ErrOverflow:
		return C.PyExc_OverflowError
	case rt.ErrNoKernel:
		return C.PyExc_NotImplementedError
	case rt.ErrOutOfMemory:
		return C.PyExc_MemoryError
	default:
		return C.PyExc_RuntimeError
	}
}

// Recover turns a panic into a Python exception. Every function that Python
// calls defers it, and returns zero to mean failure.
func Recover() {
	if r := recover(); r != nil {
		err, _ := r.(error)
		if _, hasKind := errors.AsType[rt.ErrorKind](err); !hasKind {
			err = fmt.Errorf("panic in Go: %v", r)
		}
		Raise(err)
	}
}
