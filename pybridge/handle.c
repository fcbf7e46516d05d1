//go:build opgen_python

// The class CommHandle. Its methods are in _comm.py.

#include "_cgo_export.h"
#include "bridge.h"

typedef struct {
  PyObject_HEAD
  uintptr_t id;
} HandleObject;

PyTypeObject* opgen_handle_type;

PyObject* opgen_new_handle(int64_t lent_id) {
  HandleObject* handle = PyObject_New(HandleObject, opgen_handle_type);
  if (handle != NULL) handle->id = opgenKeepObject((uintptr_t)lent_id);
  return (PyObject*)handle;
}

int64_t opgen_handle_id(PyObject* handle) { return (int64_t)((HandleObject*)handle)->id; }

static void dealloc(PyObject* self) {
  if (!opgen_forked) opgenDropObject(((HandleObject*)self)->id);
  PyObject_Free(self);
  Py_DECREF(opgen_handle_type);
}

static PyType_Slot slots[] = {
    {Py_tp_doc, "The work that a comm op has started. Wait for it before you read a result or write an arg."},
    {Py_tp_dealloc, dealloc},
    {0, NULL},
};

PyType_Spec opgen_handle_spec = {
    .name = "opgen.CommHandle",
    .basicsize = sizeof(HandleObject),
    .flags = Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = slots,
};
