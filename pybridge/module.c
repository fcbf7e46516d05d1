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

PyThreadState* opgen_release_gil(void) { return PyGILState_Check() ? PyEval_SaveThread() : NULL; }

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

static PyTypeObject required_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "opgen.Required",
    .tp_basicsize = sizeof(PyObject),
    .tp_repr = required_repr,
};

// Adds the one object of a type, and returns a reference that lasts for good.
static PyObject* add_singleton(PyObject* module, const char* name, PyTypeObject* type) {
  PyObject* object = PyType_Ready(type) == 0 ? PyObject_New(PyObject, type) : NULL;
  return PyModule_AddObjectRef(module, name, object) == 0 ? object : NULL;
}

static PyMethodDef functions[] = {
    {"from_dlpack", opgen_from_dlpack, METH_O,
     "from_dlpack(x, /)\n--\n\n"
     "Returns a Tensor that shares the memory of a NumPy array or any other DLPack producer."},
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
                 PyModule_AddType(module, &opgen_tensor_type) == 0 &&
                 PyModule_AddType(module, &opgen_dtype_type) == 0 &&
                 PyModule_AddType(module, &opgen_op_type) == 0 &&
                 PyType_Ready(&opgen_shortcut_type) == 0 &&
                 opgenAddDTypes(module) &&
                 (opgen_required = add_singleton(module, "REQUIRED", &required_type)) != NULL &&
                 (glue_module = PyInit__glue()) != NULL &&
                 add_singleton(module, "glue", &gate_type) != NULL;
  if (!ok) Py_CLEAR(module);
  return module;
}
