//go:build opgen_python

// Package cpython is what both doors from Python need of CPython's API. Callers
// hold the GIL.
package cpython

/*
#define PY_SSIZE_T_CLEAN
#include <Python.h>

static void opgen_raise(PyObject* type, _GoString_ message) {
  PyObject* text = PyUnicode_DecodeUTF8(_GoStringPtr(message), (Py_ssize_t)_GoStringLen(message), "replace");
  if (text != NULL) PyErr_SetObject(type, text);
  Py_XDECREF(text);
}
*/
import "C"

import (
	"fmt"

	rt "github.com/goopgen/go-opgen/runtime"
)

// Raise sets the Python exception that stands for err.
func Raise(err error) { C.opgen_raise(exceptionType(rt.KindOf(err)), err.Error()) }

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
		Raise(fmt.Errorf("panic in Go: %v", r))
	}
}
