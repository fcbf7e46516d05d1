//go:build opgen_python

// The module _native.

#include "_cgo_export.h"
#include "bridge.h"

PyObject* PyInit__glue(void);

PyObject* opgen_required;

int opgen_can_enter_go(void) {
  if (opgen_forked) {
    PyErr_SetString(PyExc_RuntimeError,
                    "ops cannot run in a forked process: use multiprocessing's 'spawn' start method");
  }
  return !opgen_forked;
}

__thread int opgen_mode;

static PyObject* swap_grad_enabled(PyObject* Py_UNUSED(module), PyObject* enabled) {
  const int before = opgen_mode;
  opgen_mode = (before & ~OPGEN_NO_GRAD) | (enabled == Py_True ? 0 : OPGEN_NO_GRAD);
  return PyBool_FromLong(!(before & OPGEN_NO_GRAD));
}

static PyObject* swap_place(PyObject* Py_UNUSED(module), PyObject* number) {
  const int before = opgen_mode;
  const long place = PyLong_AsLong(number);
  if (PyErr_Occurred()) return NULL;
  opgen_mode = (before & OPGEN_NO_GRAD) | (int)place << 1;
  return PyLong_FromLong(before >> 1);
}

static int close_at_exit(void) {
  static PyMethodDef close = {"close", opgen_close, METH_NOARGS, NULL};
  PyObject* atexit = PyImport_ImportModule("atexit");
  PyObject* result = atexit != NULL ? PyObject_CallMethod(atexit, "register", "N", PyCFunction_New(&close, NULL)) : NULL;
  Py_XDECREF(atexit);
  Py_XDECREF(result);
  return result != NULL;
}

// gopy's module is reached through a gate, which keeps a forked child out of Go.

static PyObject* glue_module;

static PyObject* gate_getattr(PyObject* Py_UNUSED(self), PyObject* name) {
  return opgen_can_enter_go() ? PyObject_GetAttr(glue_module, name) : NULL;
}

static PyTypeObject gate_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "opgen.Glue",
    .tp_basicsize = sizeof(PyObject),
    .tp_getattro = gate_getattr,
};

static PyObject* required_repr(PyObject* Py_UNUSED(self)) { return PyUnicode_FromString("REQUIRED"); }

// Pickles by name, so that a copy is the same object.
static PyObject* required_reduce(PyObject* self, PyObject* Py_UNUSED(unused)) { return required_repr(self); }

static PyObject* module_name;

static PyObject* required_module(PyObject* Py_UNUSED(self), void* Py_UNUSED(closure)) { return Py_NewRef(module_name); }

static PyMethodDef required_methods[] = {{"__reduce__", required_reduce, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};
static PyGetSetDef required_properties[] = {{"__module__", required_module, NULL, NULL, NULL}, {NULL, NULL, NULL, NULL, NULL}};

static PyTypeObject required_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "opgen.Required",
    .tp_basicsize = sizeof(PyObject),
    .tp_repr = required_repr,
    .tp_methods = required_methods,
    .tp_getset = required_properties,
};

// Adds the one object of a type, and returns a reference that lasts for good.
static PyObject* add_singleton(PyObject* module, const char* name, PyTypeObject* type) {
  PyObject* object = PyType_Ready(type) == 0 ? PyObject_New(PyObject, type) : NULL;
  return PyModule_AddObjectRef(module, name, object) == 0 ? object : NULL;
}

static int add_heap_type(PyObject* module, PyType_Spec* spec, PyTypeObject** type) {
  if (*type == NULL) *type = (PyTypeObject*)PyType_FromSpec(spec);
  return *type != NULL && PyModule_AddType(module, *type) == 0;
}

static PyMethodDef functions[] = {
    {"from_dlpack", opgen_from_dlpack, METH_O,
     "from_dlpack(x, /)\n--\n\n"
     "Returns a Tensor that shares the memory of a NumPy array or any other DLPack producer."},
    {"register", opgen_register_object, METH_O, NULL},
    {"swap_grad_enabled", swap_grad_enabled, METH_O, NULL},
    {"watch_hooks", opgen_watch_hooks, METH_O, NULL},
    {"swap_place", swap_place, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "_native",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void) {
  PyObject* module = opgen_can_enter_go() ? PyModule_Create(&definition) : NULL;
  const int ok = module != NULL &&
                 add_heap_type(module, &opgen_tensor_spec, &opgen_tensor_type) &&
                 add_heap_type(module, &opgen_handle_spec, &opgen_handle_type) &&
                 PyModule_AddType(module, &opgen_dtype_type) == 0 &&
                 PyModule_AddType(module, &opgen_op_type) == 0 &&
                 PyModule_AddType(module, &opgen_caller_type) == 0 &&
                 PyType_Ready(&opgen_shortcut_type) == 0 &&
                 opgenAddDTypes(module) &&
                 (opgen_required = add_singleton(module, "REQUIRED", &required_type)) != NULL &&
                 (glue_module = PyInit__glue()) != NULL &&
                 add_singleton(module, "glue", &gate_type) != NULL &&
                 (module_name = PyModule_GetNameObject(module)) != NULL &&
                 PyModule_AddObjectRef(module, "registry", opgen_registry = PyDict_New()) == 0 &&
                 opgen_guard_signals() && close_at_exit();
  if (!ok) Py_CLEAR(module);
  return module;
}
