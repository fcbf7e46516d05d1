//go:build opgen_python

// The class Op: a callable that takes all of an op's args by position.

#include "_cgo_export.h"
#include "bridge.h"

#include <structmember.h>

typedef struct {
  PyObject_HEAD
  vectorcallfunc vectorcall;
  int32_t id;  // its place in the table in call.go
  PyObject* library;
  PyObject* name;
} OpObject;

PyObject* opgen_call_through(int64_t primitive, int32_t op, PyObject* const* args, Py_ssize_t count) {
  if (!opgen_can_enter_go()) return NULL;
  OpgenScratch scratch;
  scratch.kept = NULL;
  scratch.hooked = 0;
  scratch.computed = 0;
  scratch.used = 0;
  OpgenOpCall call = {
      .op = op,
      .count = (int32_t)count,
      .no_grad = opgen_no_grad,
      .primitive = primitive,
      .args = opgen_scratch_alloc(&scratch, (size_t)count * sizeof(OpgenValue)),
  };
  int ok = call.args != NULL;
  for (Py_ssize_t i = 0; ok && i < count; i++) ok = opgen_from_python(args[i], &call.args[i], &scratch);
  if (ok) opgenCall(&call);
  opgen_end_scratch(&scratch);
  return call.result.type != 0 ? opgen_new_tensor(&call.result) : call.object;
}

PyObject* opgen_call_op(PyObject* self, PyObject* const* args, size_t flagged_count, PyObject* keywords) {
  if (keywords != NULL) return PyErr_Format(PyExc_TypeError, "an Op takes no keywords");
  return opgen_call_through(0, ((OpObject*)self)->id, args, PyVectorcall_NARGS(flagged_count));
}

static PyObject* through(PyObject* self, PyObject* const* args, Py_ssize_t count) {
  if (count == 0) return PyErr_Format(PyExc_TypeError, "through needs a primitive's handle");
  const int64_t primitive = PyLong_AsLongLong(args[0]);
  if (primitive == -1 && PyErr_Occurred()) return NULL;
  return opgen_call_through(primitive, ((OpObject*)self)->id, args + 1, count - 1);
}

static PyObject* op_new(PyTypeObject* type, PyObject* args, PyObject* Py_UNUSED(keywords)) {
  const char *library, *name;
  if (!opgen_can_enter_go() || !PyArg_ParseTuple(args, "ss", &library, &name)) return NULL;
  const int32_t id = opgenFindOp((char*)library, (char*)name);
  OpObject* op = id != 0 ? PyObject_New(OpObject, type) : NULL;
  if (op == NULL) return NULL;
  op->vectorcall = opgen_call_op;
  op->id = id;
  op->library = Py_NewRef(PyTuple_GET_ITEM(args, 0));
  op->name = Py_NewRef(PyTuple_GET_ITEM(args, 1));
  return (PyObject*)op;
}

static void op_dealloc(PyObject* self) {
  Py_DECREF(((OpObject*)self)->library);
  Py_DECREF(((OpObject*)self)->name);
  PyObject_Free(self);
}

static PyMemberDef members[] = {
    {"library", T_OBJECT_EX, offsetof(OpObject, library), READONLY, NULL},
    {"name", T_OBJECT_EX, offsetof(OpObject, name), READONLY, NULL},
    {NULL, 0, 0, 0, NULL},
};

static PyMethodDef methods[] = {
    {"shortcut", opgen_new_shortcut, METH_O,
     "Decorates a function that only passes its parameters on to this op."},
    {"through", (PyCFunction)(void (*)(void))through, METH_FASTCALL, "Calls the op through a primitive."},
    {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, NULL},
    {NULL, NULL, 0, NULL},
};

PyTypeObject opgen_op_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "opgen.Op",
    .tp_basicsize = sizeof(OpObject),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(OpObject, vectorcall),
    .tp_call = PyVectorcall_Call,
    .tp_new = op_new,
    .tp_dealloc = op_dealloc,
    .tp_members = members,
    .tp_methods = methods,
};
