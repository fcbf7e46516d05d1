//go:build opgen_python

// The class DType. There is one object for each element type.

#include "bridge.h"

#include <structmember.h>

typedef struct {
  PyObject_HEAD
  PyObject* name;
  int32_t code;
  int itemsize;
} DTypeObject;

static PyObject* dtypes[32];

static PyObject* dtype_repr(PyObject* self) { return Py_NewRef(((DTypeObject*)self)->name); }

static PyMemberDef members[] = {
    {"name", T_OBJECT_EX, offsetof(DTypeObject, name), READONLY, "The name that NumPy uses too."},
    {"itemsize", T_INT, offsetof(DTypeObject, itemsize), READONLY, "The bytes in one element."},
    {NULL, 0, 0, 0, NULL},
};

PyTypeObject opgen_dtype_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "opgen.DType",
    .tp_doc = "The type of a tensor's elements.",
    .tp_basicsize = sizeof(DTypeObject),
    .tp_repr = dtype_repr,
    .tp_members = members,
};

int opgen_add_dtype(PyObject* module, int32_t code, const char* name, int32_t size) {
  DTypeObject* dtype = PyObject_New(DTypeObject, &opgen_dtype_type);
  if (dtype == NULL || (dtype->name = PyUnicode_FromString(name)) == NULL) return 0;
  dtype->code = code;
  dtype->itemsize = size;
  dtypes[code] = (PyObject*)dtype;
  return PyModule_AddObjectRef(module, strcmp(name, "bool") == 0 ? "bool_" : name, dtypes[code]) == 0;
}

PyObject* opgen_dtype_object(int64_t code) {
  if (code < 0 || code >= (int64_t)Py_ARRAY_LENGTH(dtypes) || dtypes[code] == NULL) {
    return PyErr_Format(PyExc_ValueError, "%lld is not an element type", (long long)code);
  }
  return Py_NewRef(dtypes[code]);
}

int32_t opgen_dtype_code(PyObject* dtype) { return ((DTypeObject*)dtype)->code; }
