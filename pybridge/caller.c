//go:build opgen_python

// The class Caller is the base of Primitive. It sends a plain positional call
// straight to Go, and leaves any other to the method _bind.

#include "bridge.h"

typedef struct {
  PyObject_HEAD
  long long handle;
  Py_ssize_t counts;  // a call with fewer args than this needs no binding
} CallerObject;

static PyObject* call(PyObject* self, PyObject* args, PyObject* keywords) {
  const CallerObject* caller = (CallerObject*)self;
  if ((keywords == NULL || PyDict_GET_SIZE(keywords) == 0) && PyTuple_GET_SIZE(args) < caller->counts) {
    return opgen_call_through(caller->handle, 0, &PyTuple_GET_ITEM(args, 0), PyTuple_GET_SIZE(args));
  }
  PyObject* bound = PyObject_CallMethod(self, "_bind", "OO", args, keywords != NULL ? keywords : Py_None);
  PyObject* tuple = bound != NULL ? PySequence_Tuple(bound) : NULL;
  PyObject* result =
      tuple != NULL ? opgen_call_through(caller->handle, 0, &PyTuple_GET_ITEM(tuple, 0), PyTuple_GET_SIZE(tuple)) : NULL;
  Py_XDECREF(bound);
  Py_XDECREF(tuple);
  return result;
}

static PyObject* aim(PyObject* self, PyObject* args) {
  CallerObject* caller = (CallerObject*)self;
  return PyArg_ParseTuple(args, "Ln", &caller->handle, &caller->counts) ? Py_NewRef(Py_None) : NULL;
}

static PyMethodDef methods[] = {{"_aim", aim, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL}};

PyTypeObject opgen_caller_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "opgen.Caller",
    .tp_basicsize = sizeof(CallerObject),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_call = call,
    .tp_methods = methods,
};
