//go:build opgen_python

// The buffer protocol, in both directions.

#include "_cgo_export.h"
#include "bridge.h"

// The formats of the struct module, in native byte order and size. The first for a type is the one that we give.
static const struct {
  const char* format;
  uint8_t code, bytes;
} formats[] = {
    {"f", OPGEN_DL_FLOAT, 4},    {"d", OPGEN_DL_FLOAT, 8},     {"l", OPGEN_DL_INT, sizeof(long)},
    {"i", OPGEN_DL_INT, 4},      {"?", OPGEN_DL_BOOL, 1},      {"e", OPGEN_DL_FLOAT, 2},
    {"b", OPGEN_DL_INT, 1},      {"h", OPGEN_DL_INT, 2},       {"q", OPGEN_DL_INT, 8},
    {"B", OPGEN_DL_UINT, 1},     {"H", OPGEN_DL_UINT, 2},      {"I", OPGEN_DL_UINT, 4},
    {"L", OPGEN_DL_UINT, sizeof(long)}, {"Q", OPGEN_DL_UINT, 8},
    {"Zf", OPGEN_DL_COMPLEX, 8}, {"Zd", OPGEN_DL_COMPLEX, 16},
};

// Spares the usual format, of one letter, a call of strcmp.
static int same_format(const char* a, const char* b) { return a[0] == b[0] && a[1] == b[1] && (a[1] == 0 || strcmp(a, b) == 0); }

// Returns 0 if the buffer is not a tensor's, as with records or another byte order.
static int describe(const Py_buffer* buffer, OpgenTensor* tensor, int64_t* strides) {
  const char* format = buffer->format;
  if (format[0] == '@' || format[0] == '=' || format[0] == (PY_LITTLE_ENDIAN ? '<' : '>')) format++;
  size_t i = 0;
  while (i < Py_ARRAY_LENGTH(formats) && !same_format(format, formats[i].format)) i++;
  if (i == Py_ARRAY_LENGTH(formats) || formats[i].bytes != buffer->itemsize) return 0;

  *tensor = (OpgenTensor){
      .data = buffer->buf,
      .device_type = OPGEN_DL_CPU,
      .ndim = buffer->ndim,
      .type_code = formats[i].code,
      .type_bits = (uint8_t)(8 * formats[i].bytes),
      .type_lanes = 1,
      .shape = (int64_t*)buffer->shape,
      .strides = buffer->strides != NULL ? strides : NULL,
  };
  for (int axis = 0; buffer->strides != NULL && axis < buffer->ndim; axis++) {
    strides[axis] = buffer->strides[axis] / buffer->itemsize;
    if (buffer->strides[axis] % buffer->itemsize != 0 && buffer->shape[axis] > 1) return 0;
  }
  return 1;
}

int opgen_visit_buffer(PyObject* array, OpgenValue* value, OpgenScratch* scratch) {
  if (!PyObject_CheckBuffer(array)) return 0;
  OpgenVisitor* visitor = opgen_scratch_alloc(scratch, sizeof *visitor);
  if (visitor == NULL) return -1;
  if (PyObject_GetBuffer(array, &visitor->buffer, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();  // another protocol may do, or else has the better message
    return 0;
  }
  opgen_add_visitor(scratch, visitor, array, value);
  int64_t* strides = opgen_scratch_alloc(scratch, (size_t)visitor->buffer.ndim * sizeof *strides);
  if (strides == NULL) return -1;
  visitor->read_only = visitor->buffer.readonly;
  return describe(&visitor->buffer, &visitor->tensor, strides);
}

// An exported buffer is a DLPack tensor whose strides have been turned into bytes.

static const char* fill(Py_buffer* view, OpgenVersionedTensor* managed, int flags) {
  OpgenTensor* tensor = &managed->tensor;
  *view = (Py_buffer){
      .buf = tensor->data,
      .len = tensor->type_bits / 8,
      .itemsize = tensor->type_bits / 8,
      .readonly = (managed->flags & OPGEN_DL_READ_ONLY) != 0,
      .ndim = tensor->ndim,
      .shape = tensor->ndim > 0 ? (Py_ssize_t*)tensor->shape : NULL,
      .strides = tensor->ndim > 0 ? (Py_ssize_t*)tensor->strides : NULL,
      .internal = managed,
  };
  for (int axis = 0; axis < view->ndim; axis++) {
    view->len *= view->shape[axis];
    view->strides[axis] *= view->itemsize;
  }
  for (size_t i = 0; view->format == NULL && i < Py_ARRAY_LENGTH(formats); i++) {
    if (formats[i].code == tensor->type_code && formats[i].bytes == view->itemsize) view->format = (char*)formats[i].format;
  }

  const int takes_strides = (flags & PyBUF_STRIDES) == PyBUF_STRIDES;
  const char order = (flags & PyBUF_ANY_CONTIGUOUS) == PyBUF_ANY_CONTIGUOUS               ? 'A'
                     : (flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS                 ? 'F'
                     : (flags & PyBUF_C_CONTIGUOUS) == PyBUF_C_CONTIGUOUS || !takes_strides ? 'C'
                                                                                          : 0;
  if (tensor->device_type != OPGEN_DL_CPU) return "the tensor is not on the cpu: move it there first";
  if (view->format == NULL) return "the buffer protocol and NumPy have no bfloat16: cast the tensor first";
  if (view->readonly && flags & PyBUF_WRITABLE) return "the tensor is read-only";
  if (order != 0 && !PyBuffer_IsContiguous(view, order)) return "the tensor is not contiguous";
  if (!takes_strides) view->strides = NULL;
  if (!(flags & PyBUF_ND)) view->shape = NULL, view->ndim = 1;
  if (!(flags & PyBUF_FORMAT)) view->format = NULL;
  return NULL;
}

int opgen_get_buffer(PyObject* self, Py_buffer* view, int flags) {
  view->obj = NULL;
  OpgenVersionedTensor* managed = opgen_can_enter_go() ? opgenExport(((OpgenTensorObject*)self)->slot, 1, 0, OPGEN_NO_STREAM) : NULL;
  if (managed == NULL) return -1;
  const char* complaint = fill(view, managed, flags);
  if (complaint != NULL) {
    opgen_delete_dlpack(managed, 1);
    PyErr_SetString(PyExc_BufferError, complaint);
    return -1;
  }
  view->obj = Py_NewRef(self);
  return 0;
}

void opgen_release_buffer(PyObject* Py_UNUSED(self), Py_buffer* view) { opgen_delete_dlpack(view->internal, 1); }
