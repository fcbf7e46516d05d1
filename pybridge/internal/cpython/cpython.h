// The C half of package cpython.

#ifndef OPGEN_CPYTHON_H_
#define OPGEN_CPYTHON_H_

#define PY_SSIZE_T_CLEAN
#include <Python.h>

// Takes the GIL on any thread. Python counts as not running once it is shutting
// down on another thread. Only OPGEN_TAKEN is to be undone.
enum { OPGEN_NOT_RUNNING, OPGEN_WAS_HELD, OPGEN_TAKEN };
int opgen_lock(void);
void opgen_unlock(void);

// Lets go of the GIL, or returns NULL if this thread does not hold it.
PyThreadState* opgen_pause(void);
void opgen_resume(PyThreadState* state);

// For atexit. From then on, no other thread takes the GIL from within Go.
PyObject* opgen_close(PyObject* self, PyObject* unused);

// Takes the pending exception.
PyObject* opgen_catch(void);
void opgen_reraise(PyObject* exception);
// Returns an exception's traceback as text, or NULL.
PyObject* opgen_format(PyObject* exception);

// Returns a new reference to what a weak reference refers to, or to None if that
// is gone. Any other object stands for itself.
PyObject* opgen_resolve(PyObject* object);

#endif  // OPGEN_CPYTHON_H_
