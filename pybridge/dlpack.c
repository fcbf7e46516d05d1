//go:build opgen_python

// DLPack's Python protocol, in both directions.

#include "_cgo_export.h"
#include "bridge.h"

// By whether the tensor is versioned. A consumer renames the capsule that it takes.
static const char* const fresh_names[] = {"dltensor", "dltensor_versioned"};
static const char* const used_names[] = {"used_dltensor", "used_dltensor_versioned"};

static PyObject* ask_for_capsule(PyObject* producer) {
  if (!PyObject_HasAttrString(producer, "__dlpack__")) {
    return PyErr_Format(PyExc_TypeError, "from_dlpack needs an array with __dlpack__, not %s",
                        Py_TYPE(producer)->tp_name);
  }
  if (!opgen_has_no_mask(producer) || !opgen_is_plain(producer, 1)) return NULL;
  PyObject* method = PyObject_GetAttrString(producer, "__dlpack__");
  PyObject* keywords = method != NULL ? Py_BuildValue("{s(ii)}", "max_version", 1, 1) : NULL;
  PyObject* capsule = keywords != NULL ? PyObject_VectorcallDict(method, NULL, 0, keywords) : NULL;
  if (keywords != NULL && capsule == NULL && PyErr_ExceptionMatches(PyExc_TypeError)) {
    PyErr_Clear();  // the producer is older than DLPack 1.0
    capsule = PyObject_CallNoArgs(method);
  }
  Py_XDECREF(keywords);
  Py_XDECREF(method);
  return capsule;
}

PyObject* opgen_from_dlpack(PyObject* Py_UNUSED(module), PyObject* producer) {
  if (Py_IS_TYPE(producer, opgen_tensor_type)) return Py_NewRef(producer);
  if (!opgen_can_enter_go()) return NULL;
  OpgenValue value;
  OpgenVersionedTensor* exchanged;
  const int taken = opgen_take_exchange(producer, &exchanged);
  if (taken != 0) return taken > 0 && opgenImport(exchanged, 1, &value) ? opgen_new_tensor(&value) : NULL;

  PyObject* capsule = PyCapsule_CheckExact(producer) ? Py_NewRef(producer) : ask_for_capsule(producer);
  if (capsule == NULL) return NULL;

  PyObject* tensor = NULL;
  const int versioned = PyCapsule_IsValid(capsule, fresh_names[1]);
  if (versioned || PyCapsule_IsValid(capsule, fresh_names[0])) {
    void* managed = PyCapsule_GetPointer(capsule, fresh_names[versioned]);
    PyCapsule_SetName(capsule, used_names[versioned]);
    if (opgenImport(managed, versioned, &value)) tensor = opgen_new_tensor(&value);
  } else {
    PyErr_SetString(PyExc_ValueError, "from_dlpack got no DLPack capsule, or one that was already used");
  }
  Py_DECREF(capsule);
  return tensor;
}

static void delete_if_unused(PyObject* capsule) {
  for (int versioned = 0; versioned < 2; versioned++) {
    if (PyCapsule_IsValid(capsule, fresh_names[versioned])) {
      opgen_delete_dlpack(PyCapsule_GetPointer(capsule, fresh_names[versioned]), versioned);
    }
  }
}

static int is_own_device(PyObject* self, PyObject* device) {
  PyObject* own = opgen_dlpack_device(self, NULL);
  const int same = own != NULL ? PyObject_RichCompareBool(own, device, Py_EQ) : -1;
  if (same == 0) PyErr_Format(PyExc_BufferError, "the tensor is on DLPack device %R, not %R", own, device);
  Py_XDECREF(own);
  return same == 1;
}

PyObject* opgen_to_dlpack(PyObject* self, PyObject* args, PyObject* keywords) {
  static char* names[] = {"stream", "max_version", "dl_device", "copy", NULL};
  PyObject *stream = Py_None, *max_version = Py_None, *device = Py_None;
  int copy = 0, major = 0, minor = 0;
  if (!opgen_can_enter_go() ||
      !PyArg_ParseTupleAndKeywords(args, keywords, "|$OOOp", names, &stream, &max_version, &device, &copy) ||
      (max_version != Py_None && !PyArg_Parse(max_version, "(ii)", &major, &minor)) ||
      (device != Py_None && !is_own_device(self, device))) {
    return NULL;
  }
  if (stream != Py_None) return PyErr_Format(PyExc_ValueError, "a tensor on the cpu takes no stream");

  const int versioned = major >= 1;
  void* managed = opgenExport(((OpgenTensorObject*)self)->slot, versioned, copy);
  if (managed == NULL) return NULL;
  PyObject* capsule = PyCapsule_New(managed, fresh_names[versioned], delete_if_unused);
  if (capsule == NULL) opgen_delete_dlpack(managed, versioned);
  return capsule;
}
