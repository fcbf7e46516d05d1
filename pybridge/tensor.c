//go:build opgen_python

// The class Tensor.

#include "_cgo_export.h"
#include "bridge.h"

OpgenDropped opgen_dropped;

static void drop_slot(int32_t slot, int cheap) {
  if (opgen_forked) return;
  opgen_dropped.slots[opgen_dropped.count++] = slot;
  if (!cheap || opgen_dropped.count == OPGEN_MAX_DROPPED) {
    // A producer's deleter may run Python code, which must not see a pending exception.
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    opgenReleaseDropped();
    PyErr_Restore(type, value, traceback);
  }
}

PyObject* opgen_new_tensor(const OpgenValue* value) {
  const int32_t slot = (int32_t)value->as.integer;
  OpgenTensorObject* tensor = PyObject_New(OpgenTensorObject, &opgen_tensor_type);
  if (tensor == NULL) {
    drop_slot(slot, 0);
    return NULL;
  }
  tensor->slot = slot;
  tensor->cheap = value->member == OPGEN_NEW_CHEAP_TENSOR;
  tensor->weak_references = NULL;
  return (PyObject*)tensor;
}

static void tensor_dealloc(PyObject* self) {
  OpgenTensorObject* tensor = (OpgenTensorObject*)self;
  if (tensor->weak_references != NULL) PyObject_ClearWeakRefs(self);
  drop_slot(tensor->slot, tensor->cheap);
  PyObject_Free(self);
}

static int describe(PyObject* self, OpgenTensorInfo* info) {
  return opgen_can_enter_go() && opgenDescribe(((OpgenTensorObject*)self)->slot, info);
}

static PyObject* get_shape(PyObject* self, void* Py_UNUSED(closure)) {
  OpgenTensorInfo info;
  if (!describe(self, &info)) return NULL;
  return opgen_to_python(&(OpgenValue){OPGEN_TUPLE_OF | OPGEN_INT, 0, info.rank, {.pointer = info.shape}});
}

static PyObject* get_ndim(PyObject* self, void* Py_UNUSED(closure)) {
  OpgenTensorInfo info;
  return describe(self, &info) ? PyLong_FromLong(info.rank) : NULL;
}

static PyObject* get_dtype(PyObject* self, void* Py_UNUSED(closure)) {
  OpgenTensorInfo info;
  return describe(self, &info) ? opgen_dtype_object(info.dtype) : NULL;
}

static PyObject* get_device(PyObject* self, void* Py_UNUSED(closure)) {
  OpgenTensorInfo info;
  return describe(self, &info) ? PyUnicode_FromString(info.device) : NULL;
}

PyObject* opgen_dlpack_device(PyObject* self, PyObject* Py_UNUSED(unused)) {
  OpgenTensorInfo info;
  return describe(self, &info) ? Py_BuildValue("ii", info.device_type, 0) : NULL;
}

static PyObject* tensor_repr(PyObject* self) {
  PyObject* shape = get_shape(self, NULL);
  PyObject* dtype = shape != NULL ? get_dtype(self, NULL) : NULL;
  PyObject* text = dtype != NULL ? PyUnicode_FromFormat("Tensor(shape=%R, dtype=%R)", shape, dtype) : NULL;
  Py_XDECREF(shape);
  Py_XDECREF(dtype);
  return text;
}

static PyGetSetDef properties[] = {
    {"shape", get_shape, NULL, "The size of each axis.", NULL},
    {"ndim", get_ndim, NULL, "The number of axes.", NULL},
    {"dtype", get_dtype, NULL, "The type of the elements.", NULL},
    {"device", get_device, NULL, "Where the elements lie.", NULL},
    {NULL, NULL, NULL, NULL, NULL},
};

static PyMethodDef methods[] = {
    {"__dlpack__", (PyCFunction)(void (*)(void))opgen_to_dlpack, METH_VARARGS | METH_KEYWORDS,
     "__dlpack__($self, /, *, stream=None, max_version=None, dl_device=None, copy=None)\n--\n\n"
     "Exports the tensor's memory, for numpy.from_dlpack and its like."},
    {"__dlpack_device__", opgen_dlpack_device, METH_NOARGS, "Returns the device as DLPack numbers it."},
    {NULL, NULL, 0, NULL},
};

PyTypeObject opgen_tensor_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "opgen.Tensor",
    .tp_doc = "A strided view of memory. Make one with from_dlpack.",
    .tp_basicsize = sizeof(OpgenTensorObject),
    .tp_weaklistoffset = offsetof(OpgenTensorObject, weak_references),
    .tp_dealloc = tensor_dealloc,
    .tp_repr = tensor_repr,
    .tp_getset = properties,
    .tp_methods = methods,
};
