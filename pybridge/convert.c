//go:build opgen_python

// Between Python objects and OpgenValues. What a value must be is for Go to say.

#include "bridge.h"

enum { MAX_NESTING = 32 };

// Takes over a reference, and holds it until the call ends.
int opgen_keep(OpgenScratch* scratch, PyObject* object) {
  if (object == NULL) return 0;
  if (scratch->kept == NULL) scratch->kept = PyList_New(0);
  const int ok = scratch->kept != NULL && PyList_Append(scratch->kept, object) == 0;
  Py_DECREF(object);
  return ok;
}

void* opgen_scratch_alloc(OpgenScratch* scratch, size_t size) {
  if (size <= sizeof scratch->space - scratch->used) {
    scratch->used += size;  // a multiple of 8
    return (char*)scratch->space + scratch->used - size;
  }
  PyObject* block = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size);
  return opgen_keep(scratch, block) ? PyByteArray_AS_STRING(block) : NULL;
}

void opgen_end_scratch(OpgenScratch* scratch) {
  opgen_hooked_in_use -= scratch->hooked;
  for (OpgenVisitor* visitor = scratch->visitors; visitor != NULL; visitor = visitor->next) {
    if (visitor->buffer.obj != NULL) {
      PyBuffer_Release(&visitor->buffer);
    } else if (visitor->written) {
      opgen_raise_version(visitor->array);
    }
  }
  Py_XDECREF(scratch->kept);
}

static int refuse(OpgenValue* value, int32_t kind, const char* what) {
  *value = (OpgenValue){OPGEN_REFUSED, kind, 0, {.pointer = what}};
  return 1;
}

static int from_python(PyObject* object, OpgenValue* value, OpgenScratch* scratch, int depth);

// By name, so that NumPy need not be imported.
static int is_instance(PyObject* object, const char* class_name) {
  for (PyTypeObject* type = Py_TYPE(object); type != NULL; type = type->tp_base) {
    if (strcmp(type->tp_name, class_name) == 0) return 1;
  }
  return 0;
}

static int is_numpy_scalar(PyObject* object) { return is_instance(object, "numpy.generic"); }

int opgen_has_no_mask(PyObject* array) {
  if (!is_instance(array, "MaskedArray")) return 1;
  PyErr_SetString(PyExc_BufferError, "the array has a mask, which would be lost: call filled() first");
  return 0;
}

static int from_sequence(PyObject* object, OpgenValue* value, OpgenScratch* scratch, int depth) {
  if (depth >= MAX_NESTING) return refuse(value, OPGEN_VALUE_ERROR, "nests more than 32 sequences");
  const int32_t container = PyList_Check(object) ? OPGEN_LIST_OF : OPGEN_TUPLE_OF;
  // Another thread could empty a list while the kernel uses its tensors.
  if (container == OPGEN_LIST_OF && !opgen_keep(scratch, object = PyList_AsTuple(object))) return 0;

  const Py_ssize_t count = PyTuple_GET_SIZE(object);
  OpgenValue* items = opgen_scratch_alloc(scratch, (size_t)count * sizeof *items);
  if (items == NULL) return 0;
  int32_t item_type = OPGEN_INT;
  for (Py_ssize_t i = 0; i < count; i++) {
    if (!from_python(PyTuple_GET_ITEM(object, i), &items[i], scratch, depth + 1)) return 0;
    if (items[i].type == OPGEN_REFUSED) {
      *value = items[i];
      value->size = 1;
      return 1;
    }
    if (items[i].type != OPGEN_INT) item_type = OPGEN_ANY;
  }
  for (Py_ssize_t i = 0; item_type == OPGEN_INT && i < count; i++) {
    memmove((int64_t*)items + i, &items[i].as.integer, sizeof(int64_t));
  }
  *value = (OpgenValue){container | item_type, 0, count, {.pointer = items}};
  return 1;
}

static int has_method(PyObject* object, const char* name) {
  return PyObject_HasAttrString((PyObject*)Py_TYPE(object), name);
}

// Another of this type can skip the tests for all that is no array.
static PyTypeObject* last_array_type;

// Takes an array by the cheapest protocol that it has.
static int from_array(PyObject* object, OpgenValue* value, OpgenScratch* scratch, int depth) {
  if (!Py_IS_TYPE(object, last_array_type) && !opgen_has_no_mask(object)) return 0;
  int visited = 0;
  if (scratch->visits && !PyBytes_Check(object)) {
    visited = opgen_visit_buffer(object, value, scratch);
    if (visited == 0) visited = opgen_visit_exchange(object, value, scratch);
  }
  if (visited > 0 && !Py_IS_TYPE(object, last_array_type)) Py_XSETREF(last_array_type, (PyTypeObject*)Py_NewRef(Py_TYPE(object)));
  if (visited != 0) return visited > 0;

  if (has_method(object, "__dlpack__")) {
    PyObject* tensor = opgen_from_dlpack(NULL, object);
    return opgen_keep(scratch, tensor) && from_python(tensor, value, scratch, depth);
  }
  if (has_method(object, "__array__") && depth < MAX_NESTING) {
    PyObject* array = PyObject_CallMethod(object, "__array__", NULL);
    return opgen_keep(scratch, array) && from_python(array, value, scratch, MAX_NESTING);
  }
  return refuse(value, OPGEN_TYPE_ERROR, Py_TYPE(object)->tp_name);
}

static int from_python(PyObject* object, OpgenValue* value, OpgenScratch* scratch, int depth) {
  if (Py_IS_TYPE(object, opgen_tensor_type)) {
    *value = (OpgenValue){OPGEN_TENSOR, 0, 0, {.pointer = object}};
    if (((OpgenTensorObject*)object)->hooked) scratch->hooked++, opgen_hooked_in_use++;
  } else if (Py_IS_TYPE(object, last_array_type)) {
    return from_array(object, value, scratch, depth);
  } else if (object == Py_None) {
    *value = (OpgenValue){OPGEN_NONE, 0, 0, {0}};
  } else if (PyBool_Check(object)) {
    *value = (OpgenValue){OPGEN_BOOL, 0, 0, {object == Py_True}};
  } else if (PyLong_Check(object)) {
    int overflow;
    *value = (OpgenValue){OPGEN_INT, 0, 0, {PyLong_AsLongLongAndOverflow(object, &overflow)}};
    if (overflow) return refuse(value, OPGEN_OVERFLOW_ERROR, "has an int that does not fit 64 bits");
  } else if (PyTuple_Check(object) || PyList_Check(object)) {
    return from_sequence(object, value, scratch, depth);
  } else if (PyUnicode_Check(object)) {
    Py_ssize_t size;
    const char* text = PyUnicode_AsUTF8AndSize(object, &size);
    if (text == NULL) return 0;
    *value = (OpgenValue){OPGEN_STRING, 0, size, {.pointer = text}};
  } else if (scratch->computed && is_instance(object, "numpy.inexact")) {
    // NumPy's arithmetic on rank 0 gives a scalar. As a number, it would end the gradient.
    PyObject* array = PyObject_CallMethod(object, "__array__", NULL);
    return opgen_keep(scratch, array) && from_python(array, value, scratch, depth);
  } else if (PyFloat_Check(object)) {
    *value = (OpgenValue){OPGEN_FLOAT, 0, 0, {.real = PyFloat_AS_DOUBLE(object)}};
  } else if (Py_IS_TYPE(object, &opgen_dtype_type)) {
    *value = (OpgenValue){OPGEN_DTYPE, 0, 0, {opgen_dtype_code(object)}};
  } else if (object == opgen_required && depth == 0) {
    *value = (OpgenValue){0, 0, 0, {0}};
  } else if (Py_IS_TYPE(object, opgen_handle_type)) {
    *value = (OpgenValue){OPGEN_OBJECT, 0, 0, {opgen_handle_id(object)}};
  } else if (!is_numpy_scalar(object)) {
    return from_array(object, value, scratch, depth);
  } else if (depth < MAX_NESTING && !is_instance(object, "numpy.timedelta64") && !is_instance(object, "numpy.datetime64")) {
    PyObject* number = PyObject_CallMethod(object, "item", NULL);
    return opgen_keep(scratch, number) && from_python(number, value, scratch, MAX_NESTING);
  } else {
    return refuse(value, OPGEN_TYPE_ERROR, Py_TYPE(object)->tp_name);
  }
  return 1;
}

int opgen_from_python(PyObject* object, OpgenValue* value, OpgenScratch* scratch) {
  return from_python(object, value, scratch, 0);
}

static PyObject* item_to_python(const OpgenValue* sequence, Py_ssize_t i) {
  switch (sequence->type & ~(OPGEN_TUPLE_OF | OPGEN_LIST_OF)) {
    case OPGEN_INT:
      return PyLong_FromLongLong(((const int64_t*)sequence->as.pointer)[i]);
    case OPGEN_FLOAT:
      return PyFloat_FromDouble(((const double*)sequence->as.pointer)[i]);
    default:
      return opgen_to_python((const OpgenValue*)sequence->as.pointer + i);
  }
}

static PyObject* sequence_to_python(const OpgenValue* value) {
  PyObject* tuple = PyTuple_New(value->size);
  // Goes on after a failure, because each item may own a slot.
  for (Py_ssize_t i = 0; i < value->size; i++) {
    PyObject* item = item_to_python(value, i);
    if (item != NULL && tuple != NULL) {
      PyTuple_SET_ITEM(tuple, i, item);
    } else {
      Py_XDECREF(item);
      Py_CLEAR(tuple);
    }
  }
  if (tuple != NULL && value->type & OPGEN_LIST_OF) Py_SETREF(tuple, PySequence_List(tuple));
  return tuple;
}

PyObject* opgen_to_python(const OpgenValue* value) {
  switch (value->type) {
    case OPGEN_TENSOR:
      if (value->member == OPGEN_VISITOR) return Py_NewRef(((const OpgenVisitor*)value->as.pointer)->array);
      return value->member ? opgen_new_tensor(value) : Py_NewRef((PyObject*)value->as.pointer);
    case 0:
    case OPGEN_NONE:
      Py_RETURN_NONE;
    case OPGEN_BOOL:
      return PyBool_FromLong(value->as.integer != 0);
    case OPGEN_INT:
      return PyLong_FromLongLong(value->as.integer);
    case OPGEN_FLOAT:
      return PyFloat_FromDouble(value->as.real);
    case OPGEN_STRING:
      return PyUnicode_DecodeUTF8(value->as.pointer, value->size, "surrogateescape");
    case OPGEN_DTYPE:
      return opgen_dtype_object(value->as.integer);
    case OPGEN_OBJECT:
      return opgen_new_handle(value->as.integer);
    default:
      return sequence_to_python(value);
  }
}
