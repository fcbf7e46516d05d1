//go:build opgen_python

// The class Tensor.

#include "_cgo_export.h"
#include "bridge.h"

#include <structmember.h>

PyTypeObject* opgen_tensor_type;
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

// Most tensors die young, and their objects are reused from here.
static OpgenTensorObject* spare[32];
static size_t spare_count;

PyObject* opgen_new_tensor(const OpgenValue* value) {
  const int32_t slot = (int32_t)value->as.integer;
  OpgenTensorObject* tensor =
      spare_count > 0 ? (OpgenTensorObject*)PyObject_Init((PyObject*)spare[--spare_count], opgen_tensor_type)
                      : PyObject_GC_New(OpgenTensorObject, opgen_tensor_type);
  if (tensor == NULL) {
    drop_slot(slot, 0);
    return NULL;
  }
  tensor->slot = slot;
  tensor->cheap = value->member == OPGEN_NEW_CHEAP_TENSOR;
  tensor->hooked = 0;
  tensor->weak_references = NULL;
  return (PyObject*)tensor;
}

static void tensor_dealloc(PyObject* self) {
  OpgenTensorObject* tensor = (OpgenTensorObject*)self;
  if (tensor->hooked) PyObject_GC_UnTrack(self);
  if (tensor->weak_references != NULL) PyObject_ClearWeakRefs(self);
  if (tensor->slot >= 0) drop_slot(tensor->slot, tensor->cheap);
  if (!tensor->hooked && spare_count < Py_ARRAY_LENGTH(spare)) {
    spare[spare_count++] = tensor;
  } else {
    PyObject_GC_Del(self);
  }
  Py_DECREF(opgen_tensor_type);
}

// A hook that refers to its own tensor makes a cycle through Go. If nothing but
// this tensor leads to the hooks, it shows them to the collector as its own.

int opgen_hooked_in_use;

PyObject* opgen_watch_hooks(PyObject* Py_UNUSED(module), PyObject* self) {
  if (!Py_IS_TYPE(self, opgen_tensor_type)) return PyErr_Format(PyExc_TypeError, "expected a Tensor");
  OpgenTensorObject* tensor = (OpgenTensorObject*)self;
  if (!tensor->hooked) PyObject_GC_Track(self);
  tensor->hooked = 1;
  tensor->cheap = 0;
  Py_RETURN_NONE;
}

static int tensor_traverse(PyObject* self, visitproc visit, void* arg) {
  // A call on another thread could add an owner between two of the collector's walks.
  if (opgen_forked || opgen_hooked_in_use > 0) return 0;
  return opgenVisitHooks(((OpgenTensorObject*)self)->slot, visit, (uintptr_t)arg);
}

static int tensor_clear(PyObject* self) {
  if (!opgen_forked) opgenClearHooks(((OpgenTensorObject*)self)->slot);
  return 0;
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
  return describe(self, &info) ? Py_BuildValue("ii", info.device_type, info.device_id) : NULL;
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

static PyMemberDef members[] = {
    {"__weaklistoffset__", T_PYSSIZET, offsetof(OpgenTensorObject, weak_references), READONLY, NULL},
    {NULL, 0, 0, 0, NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "A strided view of memory. Make one with tensor or from_dlpack."},
    {Py_tp_traverse, tensor_traverse},
    {Py_tp_clear, tensor_clear},
    {Py_tp_dealloc, tensor_dealloc},
    {Py_tp_getset, properties},
    {Py_tp_methods, methods},
    {Py_tp_members, members},
    {Py_bf_getbuffer, opgen_get_buffer},
    {Py_bf_releasebuffer, opgen_release_buffer},
    {0, NULL},
};

PyType_Spec opgen_tensor_spec = {
    .name = "opgen.Tensor",
    .basicsize = sizeof(OpgenTensorObject),
    .flags = Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = slots,
};
