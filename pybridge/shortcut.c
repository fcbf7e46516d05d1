//go:build opgen_python

// The class Shortcut stands in for a generated function. A sound call goes straight
// to the op or API, which saves a Python frame. Any other goes through the function,
// so that Python words the error.

#include "bridge.h"

typedef struct {
  PyObject_HEAD
  vectorcallfunc vectorcall;
  Py_ssize_t fewest, most;  // positional args
  PyObject* op;
  PyObject* function;
  PyObject* names;  // of its parameters
  PyObject* dict;
} ShortcutObject;

enum { MOST_BOUND = 32 };

// Puts each arg in its place, or returns 0. Names in source code are interned, so they compare by address.
static int bind_keywords(const ShortcutObject* shortcut, PyObject* const* args, Py_ssize_t count, PyObject* keywords,
                         PyObject** bound) {
  Py_ssize_t unplaced = PyTuple_GET_SIZE(keywords);
  for (Py_ssize_t i = 0; i < shortcut->most; i++) {
    bound[i] = i < count ? args[i] : opgen_required;
    for (Py_ssize_t k = 0; i >= count && k < PyTuple_GET_SIZE(keywords); k++) {
      if (PyTuple_GET_ITEM(keywords, k) == PyTuple_GET_ITEM(shortcut->names, i)) bound[i] = args[count + k], unplaced--;
    }
    if (i < shortcut->fewest && bound[i] == opgen_required) return 0;
  }
  return unplaced == 0;
}

static PyObject* call(PyObject* self, PyObject* const* args, size_t flagged_count, PyObject* keywords) {
  const ShortcutObject* shortcut = (ShortcutObject*)self;
  const Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
  if (keywords == NULL && count >= shortcut->fewest && count <= shortcut->most) {
    return opgen_call_op(shortcut->op, args, flagged_count, NULL);
  }
  PyObject* bound[MOST_BOUND];
  if (keywords != NULL && count <= shortcut->most && shortcut->most <= MOST_BOUND &&
      bind_keywords(shortcut, args, count, keywords, bound)) {
    return opgen_call_op(shortcut->op, bound, (size_t)shortcut->most, NULL);
  }
  return PyObject_Vectorcall(shortcut->function, args, flagged_count, keywords);
}

static PyObject* call_api(PyObject* self, PyObject* const* args, size_t flagged_count, PyObject* keywords) {
  return opgen_call_api(((ShortcutObject*)self)->op, args, flagged_count, keywords);
}

PyObject* opgen_new_shortcut(PyObject* op, PyObject* function) {
  if (!PyFunction_Check(function)) return PyErr_Format(PyExc_TypeError, "shortcut needs a function");
  PyObject* names = PyCode_GetVarnames((PyCodeObject*)PyFunction_GetCode(function));
  ShortcutObject* shortcut = names != NULL ? PyObject_GC_New(ShortcutObject, &opgen_shortcut_type) : NULL;
  if (shortcut == NULL) {
    Py_XDECREF(names);
    return NULL;
  }
  PyObject* defaults = PyFunction_GetDefaults(function);
  shortcut->vectorcall = ((OpgenOpObject*)op)->way != 0 ? call_api : call;
  shortcut->names = names;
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
  Py_DECREF(shortcut->names);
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

static PyObject* get_op(PyObject* self, void* Py_UNUSED(closure)) {
  PyObject* op = ((ShortcutObject*)self)->op;
  return Py_NewRef(((OpgenOpObject*)op)->way == 0 ? op : Py_None);
}

static PyGetSetDef properties[] = {
    {"_op", get_op, NULL, NULL, NULL},
    {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, NULL, NULL},
    {NULL, NULL, NULL, NULL, NULL},
};

PyTypeObject opgen_shortcut_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "opgen.Shortcut",
    .tp_basicsize = sizeof(ShortcutObject),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_METHOD_DESCRIPTOR,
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
