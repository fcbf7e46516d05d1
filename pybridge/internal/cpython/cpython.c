//go:build opgen_python

#include "cpython.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

// While Python shuts down, it ends any other thread that asks for the GIL, which
// Go cannot survive. So such threads are counted, and turned away in time.
static atomic_int closing, waiting;
static pthread_t closer;

static int may_wait(void) {
  waiting++;
  if (Py_IsInitialized() && (!closing || pthread_equal(pthread_self(), closer))) return 1;
  waiting--;
  return 0;
}

PyObject* opgen_close(PyObject* Py_UNUSED(self), PyObject* Py_UNUSED(unused)) {
  closer = pthread_self();
  closing = 1;
  // In the child of a fork, the threads that were counted do not exist.
  for (int tries = 0; waiting > 0 && tries < 1000; tries++) {
    PyThreadState* state = PyEval_SaveThread();
    usleep(1000);
    PyEval_RestoreThread(state);
  }
  Py_RETURN_NONE;
}

// Unlike PyGILState_Check, this stays right once a subinterpreter has existed.
static int holds_gil(void) {
  PyThreadState* own = PyGILState_GetThisThreadState();
  return own != NULL && own == _PyThreadState_UncheckedGet();
}

int opgen_lock(void) {
  if (holds_gil()) return OPGEN_WAS_HELD;
  if (!may_wait()) return OPGEN_NOT_RUNNING;
  if (PyGILState_GetThisThreadState() == NULL) {
    // One Ensure that is never undone keeps this thread's state. Making it anew
    // for each call would cost thirty times the call.
    PyGILState_Ensure();
    PyEval_SaveThread();
  }
  PyGILState_Ensure();
  waiting--;
  return OPGEN_TAKEN;
}

void opgen_unlock(void) { PyGILState_Release(PyGILState_UNLOCKED); }

PyThreadState* opgen_pause(void) { return holds_gil() ? PyEval_SaveThread() : NULL; }

void opgen_resume(PyThreadState* state) {
  if (!may_wait()) {
    for (;;) pause();  // a daemon thread, in a process that is about to end
  }
  PyEval_RestoreThread(state);
  waiting--;
}

PyObject* opgen_catch(void) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  if (traceback != NULL) PyException_SetTraceback(value, traceback);
  Py_XDECREF(type);
  Py_XDECREF(traceback);
  return value;
}

void opgen_reraise(PyObject* exception) {
  PyErr_Restore(Py_NewRef(Py_TYPE(exception)), Py_NewRef(exception), PyException_GetTraceback(exception));
}

PyObject* opgen_format(PyObject* exception) {
  PyObject* module = PyImport_ImportModule("traceback");
  PyObject* lines = module != NULL ? PyObject_CallMethod(module, "format_exception", "O", exception) : NULL;
  PyObject* nothing = lines != NULL ? PyUnicode_FromString("") : NULL;
  PyObject* text = nothing != NULL ? PyUnicode_Join(nothing, lines) : NULL;
  PyObject* bytes = text != NULL ? PyUnicode_AsEncodedString(text, "utf-8", "backslashreplace") : NULL;
  Py_XDECREF(module);
  Py_XDECREF(lines);
  Py_XDECREF(nothing);
  Py_XDECREF(text);
  PyErr_Clear();
  return bytes;
}

PyObject* opgen_resolve(PyObject* object) {
  if (!PyWeakref_CheckRefExact(object)) return Py_NewRef(object);
#if PY_VERSION_HEX >= 0x030d0000
  PyObject* strong;
  return PyWeakref_GetRef(object, &strong) == 0 ? Py_NewRef(Py_None) : strong;
#else
  return Py_NewRef(PyWeakref_GET_OBJECT(object));
#endif
}
