//go:build opgen_python

// DLPack's C exchange API, which spares a consumer the calls and capsules of __dlpack__.

#include "bridge.h"

typedef struct ExchangeHeader {
  uint32_t major, minor;
  const struct ExchangeHeader* older;
} ExchangeHeader;

typedef struct {
  ExchangeHeader header;
  void* allocate;
  int (*take)(void* array, OpgenVersionedTensor** out);
  void* give;
  int (*borrow)(void* array, OpgenTensor* out);  // may be NULL
  int (*current_stream)(int32_t device_type, int32_t device_id, void** stream);
} Exchange;

// What is known of the last type that was asked about. Any of it may be NULL.
static struct {
  PyObject* type;
  const Exchange* exchange;
  PyObject *requires_grad, *is_conj, *is_neg;
} producer;

static PyObject* optional_attribute(PyObject* type, const char* name) {
  PyObject* attribute = PyObject_GetAttrString(type, name);
  if (attribute == NULL) PyErr_Clear();
  return attribute;
}

static void look_up(PyObject* array) {
  PyObject* type = (PyObject*)Py_TYPE(array);
  if (type == producer.type) return;
  PyObject* capsule = optional_attribute(type, "__dlpack_c_exchange_api__");
  const char* const name = "dlpack_exchange_api";
  const ExchangeHeader* header = PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
  while (header != NULL && header->major != 1) header = header->older;
  Py_XDECREF(capsule);  // the table lives as long as the process

  PyObject* old[] = {producer.type, producer.requires_grad, producer.is_conj, producer.is_neg};
  PyObject* found[] = {optional_attribute(type, "requires_grad"), optional_attribute(type, "is_conj"),
                       optional_attribute(type, "is_neg")};
  producer.type = Py_NewRef(type);
  producer.exchange = (const Exchange*)header;
  producer.requires_grad = found[0], producer.is_conj = found[1], producer.is_neg = found[2];
  for (size_t i = 0; i < Py_ARRAY_LENGTH(old); i++) Py_XDECREF(old[i]);
}

// Returns whether a method or property of the array says no. The flag may be NULL.
static int is_off(PyObject* array, PyObject* flag, const char* complaint) {
  if (flag == NULL) return 1;
  Py_INCREF(flag);
  const descrgetfunc get = Py_TYPE(flag)->tp_descr_get;
  PyObject* answer = PyCallable_Check(flag) ? PyObject_CallOneArg(flag, array)
                     : get != NULL          ? get(flag, array, (PyObject*)Py_TYPE(array))
                                            : Py_NewRef(flag);
  Py_DECREF(flag);
  if (answer == Py_True) PyErr_SetString(PyExc_BufferError, complaint);
  Py_XDECREF(answer);
  return answer != NULL && answer != Py_True;
}

// PyTorch hands out the memory of such tensors as if they were plain. A flag may
// run Python code, and so another thread, hence a look-up before each.
int opgen_is_plain(PyObject* array, int is_complex) {
  return (look_up(array), is_off(array, producer.requires_grad, "the array requires grad, which would be lost: detach it first")) &&
         (look_up(array), is_off(array, producer.is_neg, "the array is lazily negated: call resolve_neg() first")) &&
         (!is_complex ||
          (look_up(array), is_off(array, producer.is_conj, "the array is lazily conjugated: call resolve_conj() first")));
}

int opgen_take_exchange(PyObject* array, OpgenVersionedTensor** managed) {
  look_up(array);
  const Exchange* exchange = producer.exchange;
  if (exchange == NULL) return 0;
  return opgen_is_plain(array, 1) && exchange->take(array, managed) == 0 ? 1 : -1;
}

// As torch.cuda.current_stream(id).cuda_stream.
static int ask_torch_for_stream(const char* module_name, const char* field, int32_t id, int64_t* stream) {
  PyObject* torch = PyImport_ImportModule("torch");
  PyObject* module = torch != NULL ? PyObject_GetAttrString(torch, module_name) : NULL;
  PyObject* current = module != NULL ? PyObject_CallMethod(module, "current_stream", "i", id) : NULL;
  PyObject* handle = current != NULL ? PyObject_GetAttrString(current, field) : NULL;
  if (handle != NULL) *stream = PyLong_AsLongLong(handle);
  Py_XDECREF(handle);
  Py_XDECREF(current);
  Py_XDECREF(module);
  Py_XDECREF(torch);
  return !PyErr_Occurred();
}

int opgen_find_stream(PyObject* array, const OpgenTensor* tensor, int64_t* stream) {
  const int cuda = tensor->device_type == OPGEN_DL_CUDA || tensor->device_type == OPGEN_DL_MANAGED;
  *stream = OPGEN_NO_STREAM;
  if (!cuda && tensor->device_type != OPGEN_DL_EXTENSION) return 1;
  look_up(array);
  if (cuda && producer.exchange != NULL) {
    void* handle = NULL;
    const int status = producer.exchange->current_stream(tensor->device_type, tensor->device_id, &handle);
    *stream = (intptr_t)handle;
    return status == 0;
  }
  // For torch_npu, this also sends on the launches that it has queued on the host.
  return producer.is_neg == NULL ||
         ask_torch_for_stream(cuda ? "cuda" : "npu", cuda ? "cuda_stream" : "npu_stream", tensor->device_id, stream);
}

static int borrow(PyObject* array, const Exchange* exchange, OpgenTensor* tensor, OpgenScratch* scratch) {
  if (exchange->borrow(array, tensor) != 0) return 0;

  // The axes are valid only until Python code runs again.
  const size_t size = (size_t)tensor->ndim * sizeof(int64_t);
  int64_t* axes = opgen_scratch_alloc(scratch, 2 * size);
  if (axes == NULL) return 0;
  if (size > 0) tensor->shape = memcpy(axes, tensor->shape, size);
  if (size > 0 && tensor->strides != NULL) tensor->strides = memcpy(axes + tensor->ndim, tensor->strides, size);
  return opgen_is_plain(array, tensor->type_code == OPGEN_DL_COMPLEX);
}

// For a PyTorch that is older than the exchange API. The capsule is never consumed, so its end frees it.
static int borrow_from_capsule(PyObject* array, OpgenTensor* tensor, OpgenScratch* scratch) {
  PyObject* capsule = opgen_is_plain(array, 1) ? PyObject_CallMethod(array, "__dlpack__", NULL) : NULL;
  const OpgenManagedTensor* managed = opgen_keep(scratch, capsule) ? PyCapsule_GetPointer(capsule, "dltensor") : NULL;
  if (managed != NULL) *tensor = managed->tensor;
  return managed != NULL;
}

int opgen_visit_exchange(PyObject* array, OpgenValue* value, OpgenScratch* scratch) {
  look_up(array);
  // A borrowed tensor has no flags, so only PyTorch's, which cannot be read-only, is taken that way.
  if (producer.is_neg == NULL) return 0;
  const Exchange* exchange = producer.exchange;
  OpgenVisitor* visitor = opgen_scratch_alloc(scratch, sizeof *visitor);
  if (visitor == NULL) return -1;
  const int borrowed = exchange != NULL && exchange->borrow != NULL ? borrow(array, exchange, &visitor->tensor, scratch)
                                                                    : borrow_from_capsule(array, &visitor->tensor, scratch);
  if (!borrowed || !opgen_find_stream(array, &visitor->tensor, &visitor->stream)) return -1;
  visitor->read_only = 0;
  visitor->buffer.obj = NULL;
  opgen_add_visitor(scratch, visitor, array, value);
  return 1;
}

void opgen_raise_version(PyObject* array) {
  static PyObject* increment;
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);  // a kernel that fails may have written too
  if (increment == NULL) {
    PyObject* graph = PyImport_ImportModule("torch.autograd.graph");
    increment = graph != NULL ? PyObject_GetAttrString(graph, "increment_version") : NULL;
    Py_XDECREF(graph);
  }
  PyObject* result = increment != NULL ? PyObject_CallOneArg(increment, array) : NULL;
  if (result == NULL) PyErr_WriteUnraisable(array);
  Py_XDECREF(result);
  PyErr_Restore(type, value, traceback);
}

PyObject* opgen_keep_visitor(const OpgenVisitor* visitor) {
  PyObject *array = visitor->array, *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);  // the op may have failed
  PyObject* keeper = visitor->buffer.obj != NULL ? PyMemoryView_FromObject(array) : opgen_from_dlpack(NULL, array);
  PyErr_Restore(type, value, traceback);
  return keeper != NULL ? keeper : Py_NewRef(array);  // the op has already run, and the array is nearly as good
}
