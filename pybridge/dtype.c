//go:build opgen_python

// The class DType. There is one object for each element type.

#include "bridge.h"

#include <structmember.h>

typedef struct {
  PyObject_HEAD
  PyObject* name;
  PyObject* module;
  PyObject* attribute;  // of that module
  int32_t code;
  int itemsize;
} DTypeObject;

static PyObject* dtypes[32];

static PyObject* dtype_repr(PyObject* self) { return Py_NewRef(((DTypeObject*)self)->name); }

// Pickles by name, so that a copy is the same object.
static PyObject* reduce(PyObject* self, PyObject* Py_UNUSED(unused)) {
  return Py_NewRef(((DTypeObject*)self)->attribute);
}

static PyMethodDef methods[] = {{"__reduce__", reduce, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};

static PyMemberDef members[] = {
    {"__module__", T_OBJECT_EX, offsetof(DTypeObject, module), READONLY, NULL},
    {"name", T_OBJECT_EX, offsetof(DTypeObject, name), READONLY, "The name that NumPy uses too."},
    {"itemsize", T_INT, offsetof(DTypeObject, itemsize), READONLY, "The bytes in one element."},
    {NULL, 0, 0, 0, NULL},
};

PyTypeObject opgen_dtype_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "opgen.DType",
    .tp_doc = "The type of a tensor's elements.",
    .tp_basicsize = sizeof(DTypeObject),
    .tp_repr = dtype_repr,
    .tp_methods = methods,
    .tp_members = members,
};

int opgen_add_dtype(PyObject* module, int32_t code, const char* name, int32_t size) {
  DTypeObject* dtype = PyObject_New(DTypeObject, &opgen_dtype_type);
  if (dtype == NULL) return 0;
  dtype->name = PyUnicode_FromString(name);
  dtype->module = PyModule_GetNameObject(module);
  dtype->attribute = PyUnicode_FromString(strcmp(name, "bool") == 0 ? "bool_" : name);
  dtype->code = code;
  dtype->itemsize = size;
  dtypes[code] = (PyObject*)dtype;
  return !PyErr_Occurred() && PyObject_SetAttr(module, dtype->attribute, dtypes[code]) == 0;
}

PyObject* opgen_dtype_object(int64_t code) {
  if (code < 0 || code >= (int64_t)Py_ARRAY_LENGTH(dtypes) || dtypes[code] == NULL) {
    return PyErr_Format(PyExc_ValueError, "%lld is not an element type", (long long)code);
  }
  return Py_NewRef(dtypes[code]);
}

int32_t opgen_dtype_code(PyObject* dtype) { return ((DTypeObject*)dtype)->code; }
