//go:build opgen_python

// Calls of an API. Go picks the overload. A fallback in Python is called from here,
// with the very objects that the caller passed.

#include "bridge.h"

static PyObject* cross(const OpgenOpObject* api, PyObject* const* args, Py_ssize_t count, PyObject* keywords,
                       int* falls_back) {
  const int32_t keyword_count = keywords != NULL ? (int32_t)PyTuple_GET_SIZE(keywords) : 0;
  OpgenOpCall call = {
      .op = api->id,
      .count = (int32_t)count + keyword_count,
      .keyword_count = keyword_count,
      .falls_back = *falls_back,
  };
  PyObject* result = opgen_cross(&call, args, keywords);
  *falls_back = result != NULL && call.falls_back;
  return result;
}

PyObject* opgen_call_api(PyObject* self, PyObject* const* args, size_t flagged_count, PyObject* keywords) {
  const OpgenOpObject* api = (OpgenOpObject*)self;
  const Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
  PyObject* swapped[2];
  if (api->way == OPGEN_AS_REFLECTED) {
    if (count != 2 || keywords != NULL) return PyErr_Format(PyExc_TypeError, "a reflected operator takes one operand");
    swapped[0] = args[1], swapped[1] = args[0];
    args = swapped;
  }

  int falls_back = 1;
  PyObject* result = cross(api, args, count, keywords, &falls_back);
  if (!falls_back) return result;
  PyObject* fallback = PyObject_CallOneArg(api->find_fallback, result);
  Py_DECREF(result);
  if (fallback == NULL) return NULL;
  falls_back = 0;  // Go may have one, and otherwise words the error
  result = fallback == Py_None ? cross(api, args, count, keywords, &falls_back)
                               : PyObject_Vectorcall(fallback, args, (size_t)count, keywords);
  Py_DECREF(fallback);
  return result;
}
