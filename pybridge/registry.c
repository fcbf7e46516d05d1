//go:build opgen_python

// gopy carries only scalars, so any other object crosses as its id in this
// registry. The side that receives an id takes the object out.

#include "bridge.h"

PyObject* opgen_registry;

int64_t opgen_register(PyObject* object) {
  static int64_t last_id;
  const int64_t id = ++last_id;
  PyObject* key = object != NULL ? PyLong_FromLongLong(id) : NULL;
  const int ok = key != NULL && PyDict_SetItem(opgen_registry, key, object) == 0;
  Py_XDECREF(key);
  Py_XDECREF(object);
  return ok ? id : 0;
}

PyObject* opgen_register_object(PyObject* Py_UNUSED(module), PyObject* object) {
  const int64_t id = opgen_register(Py_NewRef(object));
  return id != 0 ? PyLong_FromLongLong(id) : NULL;
}

PyObject* opgen_take_registered(int64_t id) {
  return PyObject_CallMethod(opgen_registry, "pop", "L", (long long)id);
}
