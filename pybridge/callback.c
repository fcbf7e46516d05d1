//go:build opgen_python

// From Go into Python: the trampoline, and the start of an embedded interpreter.

#include "bridge.h"

PyObject* PyInit__native(void);

int opgen_read_returned(PyObject* object, OpgenReturned* returned) {
  returned->object = object;
  return object != NULL && opgen_from_python(object, &returned->value, &returned->scratch);
}

void opgen_end_returned(OpgenReturned* returned) {
  opgen_end_scratch(&returned->scratch);
  Py_XDECREF(returned->object);
}

static int call_python(PyObject* callable, const OpgenValue* args, int mode, OpgenReturned* returned) {
  PyObject* function = opgen_resolve(callable);  // first, since converting can run other code
  PyObject* tuple = opgen_to_python(args);
  PyObject* result = NULL;
  if (function == Py_None) {
    PyErr_SetString(PyExc_ReferenceError, "the Python object that had this function is gone");
  } else if (function != NULL && tuple != NULL) {
    const int outer = opgen_mode;
    opgen_mode = mode;
    result = PyObject_Call(function, tuple, NULL);
    opgen_mode = outer;
  }
  Py_XDECREF(tuple);
  Py_XDECREF(function);
  if (result != NULL && Py_IS_TYPE(result, opgen_tensor_type) && Py_REFCNT(result) == 1) {
    // No one else has this tensor, so Go takes it as it is.
    OpgenTensorObject* tensor = (OpgenTensorObject*)result;
    returned->value = (OpgenValue){OPGEN_TENSOR, OPGEN_NEW_TENSOR, 0, {tensor->slot}};
    tensor->slot = -1;
    Py_DECREF(result);
    return 1;
  }
  returned->scratch.computed = 1;
  return opgen_read_returned(result, returned);
}

// The addresses are integers, which spares each call cgo's checks of pointers.
int opgen_call_python(uintptr_t callable, uintptr_t args, int mode, uintptr_t returned) {
  return call_python((PyObject*)callable, (const OpgenValue*)args, mode, (OpgenReturned*)returned);
}

const char* opgen_start_python(const char* executable) {
  if (Py_IsInitialized()) return "Python is already running";
  PyImport_AppendInittab(OPGEN_BUILTIN_MODULE, PyInit__native);

  // With its own executable, Python finds a virtual environment as it always does.
  PyConfig config;
  PyConfig_InitPythonConfig(&config);
  config.install_signal_handlers = 0;  // signals are the Go program's business
  config.parse_argv = 0;
  PyStatus status = PyConfig_SetBytesString(&config, &config.executable, executable);
  if (!PyStatus_Exception(status)) status = Py_InitializeFromConfig(&config);
  PyConfig_Clear(&config);
  if (PyStatus_Exception(status)) return status.err_msg != NULL ? status.err_msg : "Python exited";
  // Before 3.13, the thread that first imports this counts as the main one, and
  // shutdown waits for it to end.
  Py_XDECREF(PyImport_ImportModule("threading"));
  PyErr_Clear();
  PyEval_SaveThread();
  return NULL;
}

int opgen_alias_builtin(const char* name) {
  PyObject* module = PyImport_ImportModule(OPGEN_BUILTIN_MODULE);
  const int ok = module != NULL && PyDict_SetItemString(PyImport_GetModuleDict(), name, module) == 0;
  Py_XDECREF(module);
  return ok;
}
