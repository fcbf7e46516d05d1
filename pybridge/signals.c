//go:build opgen_python

// Go turns a nil dereference into a panic in its handler of SIGSEGV. Python's
// faulthandler, which pytest enables, would replace that handler and make the
// fault fatal. So its two switches are wrapped, to put a handler in front that
// gives Go the faults of our own code, and Python the rest.

#include "bridge.h"

#include <signal.h>
#include <ucontext.h>

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE};
static struct sigaction of_go[3], of_python[3];

extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

static int is_in_our_code(const ucontext_t* context) {
#if defined(__x86_64__)
  const char* pc = (const char*)context->uc_mcontext.gregs[REG_RIP];
#else
  const char* pc = (const char*)context->uc_mcontext.pc;
#endif
  return pc >= __ehdr_start && pc < __etext;
}

static void route(int signal, siginfo_t* info, void* context) {
  const int i = signal == SIGSEGV ? 0 : signal == SIGBUS ? 1 : 2;
  const struct sigaction* next = &of_python[i];
  if (is_in_our_code(context) || next->sa_handler == SIG_DFL || next->sa_handler == SIG_IGN) next = &of_go[i];
  if (next->sa_flags & SA_SIGINFO) {
    next->sa_sigaction(signal, info, context);
  } else {
    next->sa_handler(signal);
  }
}

// Runs faulthandler's function on the handlers that it believes are installed.
static PyObject* switch_handlers(PyObject* original, PyObject* args, PyObject* keywords) {
  for (int i = 0; i < 3; i++) sigaction(signals[i], &of_python[i], NULL);
  PyObject* result = PyObject_Call(original, args, keywords);
  for (int i = 0; i < 3; i++) {
    struct sigaction front = of_go[i];
    front.sa_sigaction = route;
    sigaction(signals[i], NULL, &of_python[i]);
    sigaction(signals[i], &front, NULL);
  }
  return result;
}

int opgen_guard_signals(void) {
  static PyMethodDef wrappers[] = {
      {"enable", (PyCFunction)(void (*)(void))switch_handlers, METH_VARARGS | METH_KEYWORDS, NULL},
      {"disable", (PyCFunction)(void (*)(void))switch_handlers, METH_VARARGS | METH_KEYWORDS, NULL},
  };
  for (int i = 0; i < 3; i++) {
    sigaction(signals[i], NULL, &of_go[i]);
    of_python[i] = of_go[i];
  }
  PyObject* module = PyImport_ImportModule("faulthandler");
  for (int i = 0; i < 2 && !PyErr_Occurred(); i++) {
    PyObject* original = PyObject_GetAttrString(module, wrappers[i].ml_name);
    PyObject* wrapper = original != NULL ? PyCFunction_New(&wrappers[i], original) : NULL;
    if (wrapper != NULL) PyObject_SetAttrString(module, wrappers[i].ml_name, wrapper);
    Py_XDECREF(original);
    Py_XDECREF(wrapper);
  }
  Py_XDECREF(module);
  return !PyErr_Occurred();
}
