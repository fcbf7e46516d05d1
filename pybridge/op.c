//go:build opgen_python

// The class Op: a callable that takes all of an op's args by position, or else is
// one way into an API.

#include "_cgo_export.h"
#include "bridge.h"

#include <structmember.h>

PyObject* opgen_cross(OpgenOpCall* call, PyObject* const* args, PyObject* keywords) {
  if (!opgen_can_enter_go()) return NULL;
  OpgenScratch scratch;
  scratch.kept = NULL;
  scratch.hooked = 0;
  scratch.computed = 0;
  scratch.visits = 1;
  scratch.visitors = NULL;
  scratch.used = 0;
  call->mode = opgen_mode;
  call->args = opgen_scratch_alloc(&scratch, (size_t)(call->count + call->keyword_count) * sizeof(OpgenValue));
  int ok = call->args != NULL;
  for (int32_t i = 0; ok && i < call->count; i++) ok = opgen_from_python(args[i], &call->args[i], &scratch);
  for (int32_t i = 0; ok && i < call->keyword_count; i++) {
    ok = opgen_from_python(PyTuple_GET_ITEM(keywords, i), &call->args[call->count + i], &scratch);
  }
  if (ok) opgenCall(call);
  PyObject* result = call->result.type != 0 ? opgen_to_python(&call->result) : call->object;
  opgen_end_scratch(&scratch);
  return result;
}

PyObject* opgen_call_through(int64_t primitive, int32_t op, PyObject* const* args, Py_ssize_t count) {
  return opgen_cross(&(OpgenOpCall){.op = op, .count = (int32_t)count, .primitive = primitive}, args, NULL);
}

PyObject* opgen_call_op(PyObject* self, PyObject* const* args, size_t flagged_count, PyObject* keywords) {
  if (keywords != NULL) return PyErr_Format(PyExc_TypeError, "an Op takes no keywords");
  return opgen_call_through(0, ((OpgenOpObject*)self)->id, args, PyVectorcall_NARGS(flagged_count));
}

static PyObject* through(PyObject* self, PyObject* const* args, Py_ssize_t count) {
  if (count == 0) return PyErr_Format(PyExc_TypeError, "through needs a primitive's handle");
  const int64_t primitive = PyLong_AsLongLong(args[0]);
  if (primitive == -1 && PyErr_Occurred()) return NULL;
  return opgen_call_through(primitive, ((OpgenOpObject*)self)->id, args + 1, count - 1);
}

static PyObject* op_new(PyTypeObject* type, PyObject* args, PyObject* Py_UNUSED(keywords)) {
  const char *library, *name;
  int way = 0;
  PyObject* find_fallback = Py_None;
  if (!opgen_can_enter_go() || !PyArg_ParseTuple(args, "ss|iO", &library, &name, &way, &find_fallback)) return NULL;
  const int32_t id = opgenFindOp((char*)library, (char*)name, way);
  OpgenOpObject* op = id != 0 ? PyObject_New(OpgenOpObject, type) : NULL;
  if (op == NULL) return NULL;
  op->vectorcall = way != 0 ? opgen_call_api : opgen_call_op;
  op->id = id;
  op->way = way;
  op->find_fallback = Py_NewRef(find_fallback);
  op->library = Py_NewRef(PyTuple_GET_ITEM(args, 0));
  op->name = Py_NewRef(PyTuple_GET_ITEM(args, 1));
  return (PyObject*)op;
}

static void op_dealloc(PyObject* self) {
  Py_DECREF(((OpgenOpObject*)self)->library);
  Py_DECREF(((OpgenOpObject*)self)->name);
  Py_DECREF(((OpgenOpObject*)self)->find_fallback);
  PyObject_Free(self);
}

static PyMemberDef members[] = {
    {"library", T_OBJECT_EX, offsetof(OpgenOpObject, library), READONLY, NULL},
    {"name", T_OBJECT_EX, offsetof(OpgenOpObject, name), READONLY, NULL},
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
    .tp_basicsize = sizeof(OpgenOpObject),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(OpgenOpObject, vectorcall),
    .tp_call = PyVectorcall_Call,
    .tp_new = op_new,
    .tp_dealloc = op_dealloc,
    .tp_members = members,
    .tp_methods = methods,
};
