//go:build opgen_python

// DLPack's Python protocol, in both directions.

#include "_cgo_export.h"
#include "bridge.h"

// By whether the tensor is versioned. A consumer renames the capsule that it takes.
static const char* const fresh_names[] = {"dltensor", "dltensor_versioned"};
static const char* const used_names[] = {"used_dltensor", "used_dltensor_versioned"};

static int is_on_cuda(PyObject* producer) {
  int type = OPGEN_DL_CPU, id;
  PyObject* device = PyObject_CallMethod(producer, "__dlpack_device__", NULL);
  if (device == NULL || !PyArg_Parse(device, "(ii)", &type, &id)) PyErr_Clear();  // the capsule will tell
  Py_XDECREF(device);
  return type == OPGEN_DL_CUDA || type == OPGEN_DL_MANAGED;
}

// On CUDA, the producer orders its work before the stream that we name: the legacy default one.
static PyObject* ask_for_capsule(PyObject* producer, int64_t* stream) {
  if (!PyObject_HasAttrString(producer, "__dlpack__")) {
    return PyErr_Format(PyExc_TypeError, "from_dlpack needs an array with __dlpack__, not %s",
                        Py_TYPE(producer)->tp_name);
  }
  if (!opgen_has_no_mask(producer) || !opgen_is_plain(producer, 1)) return NULL;
  if (is_on_cuda(producer)) *stream = 1;
  PyObject* method = PyObject_GetAttrString(producer, "__dlpack__");
  PyObject* keywords = method == NULL ? NULL
                       : *stream == 1 ? Py_BuildValue("{s(ii)si}", "max_version", 1, 1, "stream", 1)
                                      : Py_BuildValue("{s(ii)}", "max_version", 1, 1);
  PyObject* capsule = keywords != NULL ? PyObject_VectorcallDict(method, NULL, 0, keywords) : NULL;
  if (keywords != NULL && capsule == NULL && PyErr_ExceptionMatches(PyExc_TypeError)) {
    PyErr_Clear();  // the producer is older than DLPack 1.0
    if (PyDict_DelItemString(keywords, "max_version") == 0) capsule = PyObject_VectorcallDict(method, NULL, 0, keywords);
  }
  Py_XDECREF(keywords);
  Py_XDECREF(method);
  return capsule;
}

// Takes over the managed tensor. If no stream is known yet, it asks the producer for its own.
static PyObject* import(PyObject* producer, void* managed, int versioned, int64_t stream) {
  const OpgenVersionedTensor* current = managed;
  const OpgenTensor* tensor = !versioned ? &((OpgenManagedTensor*)managed)->tensor : current->major == 1 ? &current->tensor : NULL;
  if (stream == OPGEN_NO_STREAM && tensor != NULL && !opgen_find_stream(producer, tensor, &stream)) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);  // the deleter may run Python code
    opgen_delete_dlpack(managed, versioned);
    PyErr_Restore(type, value, traceback);
    return NULL;
  }
  OpgenValue value;
  const int on_device = tensor != NULL && tensor->device_type != OPGEN_DL_CPU;
  return opgenImport(managed, versioned, on_device, stream, &value) ? opgen_new_tensor(&value) : NULL;
}

PyObject* opgen_from_dlpack(PyObject* Py_UNUSED(module), PyObject* producer) {
  if (Py_IS_TYPE(producer, opgen_tensor_type)) return Py_NewRef(producer);
  if (!opgen_can_enter_go()) return NULL;
  int64_t stream = OPGEN_NO_STREAM;
  OpgenVersionedTensor* exchanged;
  const int taken = opgen_take_exchange(producer, &exchanged);
  if (taken != 0) return taken > 0 ? import(producer, exchanged, 1, stream) : NULL;

  PyObject* capsule = PyCapsule_CheckExact(producer) ? Py_NewRef(producer) : ask_for_capsule(producer, &stream);
  if (capsule == NULL) return NULL;

  PyObject* tensor = NULL;
  const int versioned = PyCapsule_IsValid(capsule, fresh_names[1]);
  if (versioned || PyCapsule_IsValid(capsule, fresh_names[0])) {
    void* managed = PyCapsule_GetPointer(capsule, fresh_names[versioned]);
    PyCapsule_SetName(capsule, used_names[versioned]);
    tensor = import(producer, managed, versioned, stream);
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

static int read_stream(PyObject* self, PyObject* given, int64_t* stream) {
  OpgenTensorInfo info;
  *stream = given == Py_None ? 0 : PyLong_AsLongLong(given);
  if (given == Py_None) return 1;
  if (PyErr_Occurred() || !opgenDescribe(((OpgenTensorObject*)self)->slot, &info)) return 0;
  if (info.device_type == OPGEN_DL_CPU) {
    PyErr_SetString(PyExc_ValueError, "a tensor on the cpu takes no stream");
  } else if (*stream == 0 || *stream < OPGEN_NO_STREAM) {
    PyErr_Format(PyExc_ValueError, "DLPack has no stream %R: pass None, -1, or a handle", given);
  }
  return !PyErr_Occurred();
}

PyObject* opgen_to_dlpack(PyObject* self, PyObject* args, PyObject* keywords) {
  static char* names[] = {"stream", "max_version", "dl_device", "copy", NULL};
  PyObject *stream = Py_None, *max_version = Py_None, *device = Py_None;
  int copy = 0, major = 0, minor = 0;
  int64_t consumer;
  if (!opgen_can_enter_go() ||
      !PyArg_ParseTupleAndKeywords(args, keywords, "|$OOOp", names, &stream, &max_version, &device, &copy) ||
      (max_version != Py_None && !PyArg_Parse(max_version, "(ii)", &major, &minor)) ||
      (device != Py_None && !is_own_device(self, device)) || !read_stream(self, stream, &consumer)) {
    return NULL;
  }

  const int versioned = major >= 1;
  void* managed = opgenExport(((OpgenTensorObject*)self)->slot, versioned, copy, consumer);
  if (managed == NULL) return NULL;
  PyObject* capsule = PyCapsule_New(managed, fresh_names[versioned], delete_if_unused);
  if (capsule == NULL) opgen_delete_dlpack(managed, versioned);
  return capsule;
}
