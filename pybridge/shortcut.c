//go:build opgen_python

// The class Shortcut stands in for a generated function. A call that gives its
// args by position goes straight to the op, which saves a Python frame. Any other
// call goes through the function, so Python binds keywords and words the errors.

#include "bridge.h"

typedef struct {
  PyObject_HEAD
  vectorcallfunc vectorcall;
  Py_ssize_t fewest, most;  // positional args
  PyObject* op;
  PyObject* function;
  PyObject* dict;
} ShortcutObject;

static PyObject* call(PyObject* self, PyObject* const* args, size_t flagged_count, PyObject* keywords) {
  const ShortcutObject* shortcut = (ShortcutObject*)self;
  const Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
  if (keywords == NULL && count >= shortcut->fewest && count <= shortcut->most) {
    return opgen_call_op(shortcut->op, args, flagged_count, NULL);
  }
  return PyObject_Vectorcall(shortcut->function, args, flagged_count, keywords);
}

PyObject* opgen_new_shortcut(PyObject* op, PyObject* function) {
  if (!PyFunction_Check(function)) return PyErr_Format(PyExc_TypeError, "shortcut needs a function");
  ShortcutObject* shortcut = PyObject_GC_New(ShortcutObject, &opgen_shortcut_type);
  if (shortcut == NULL) return NULL;
  PyObject* defaults = PyFunction_GetDefaults(function);
  shortcut->vectorcall = call;
  shortcut->most = ((PyCodeObject*)PyFunction_GetCode(function))->co_argcount;
  shortcut->fewest = shortcut->most - (defaults != NULL ? PyTuple_GET_SIZE(defaults) : 0);
  shortcut->op = Py_NewRef(op);
  shortcut->function = Py_NewRef(function);
  shortcut->dict = NULL;
  PyObject_GC_Track(shortcut);

  // Gives it the function's name, docstring and signature.
  PyObject* functools = PyImport_ImportModule("functools");
  PyObject* result = functools != NULL ? PyObject_CallMethod(functools, "update_wrapper", "OO", shortcut, function) : NULL;
  Py_XDECREF(functools);
  Py_DECREF(shortcut);
  return result;
}

static int traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(((ShortcutObject*)self)->function);
  Py_VISIT(((ShortcutObject*)self)->dict);
  return 0;
}

static void dealloc(PyObject* self) {
  ShortcutObject* shortcut = (ShortcutObject*)self;
  PyObject_GC_UnTrack(self);
  Py_DECREF(shortcut->op);
  Py_DECREF(shortcut->function);
  Py_XDECREF(shortcut->dict);
  PyObject_GC_Del(self);
}

// As a descriptor it binds like a function, and inspect takes it for a routine.
static PyObject* bind(PyObject* self, PyObject* instance, PyObject* Py_UNUSED(type)) {
  return instance == NULL || instance == Py_None ? Py_NewRef(self) : PyMethod_New(self, instance);
}

static PyObject* repr(PyObject* self) { return PyObject_Repr(((ShortcutObject*)self)->function); }

// Pickles by name, as a function does.
static PyObject* reduce(PyObject* self, PyObject* Py_UNUSED(unused)) {
  return PyObject_GetAttrString(self, "__qualname__");
}

static PyMethodDef methods[] = {{"__reduce__", reduce, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};

static PyObject* get_op(PyObject* self, void* Py_UNUSED(closure)) { return Py_NewRef(((ShortcutObject*)self)->op); }

static PyGetSetDef properties[] = {
    {"_op", get_op, NULL, NULL, NULL},
    {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, NULL, NULL},
    {NULL, NULL, NULL, NULL, NULL},
};

PyTypeObject opgen_shortcut_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "opgen.Shortcut",
    .tp_basicsize = sizeof(ShortcutObject),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_HAVE_GC,
    .tp_vectorcall_offset = offsetof(ShortcutObject, vectorcall),
    .tp_dictoffset = offsetof(ShortcutObject, dict),
    .tp_call = PyVectorcall_Call,
    .tp_descr_get = bind,
    .tp_traverse = traverse,
    .tp_dealloc = dealloc,
    .tp_repr = repr,
    .tp_methods = methods,
    .tp_getset = properties,
};
