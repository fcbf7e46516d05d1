// What the C files and the Go files of the bridge share. All of it needs the GIL.

#ifndef OPGEN_BRIDGE_H_
#define OPGEN_BRIDGE_H_

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "native.h"

// A Python Tensor owns one slot of the table in tensors.go.
typedef struct {
  PyObject_HEAD
  int32_t slot;
  int32_t cheap;  // its release can wait for the next call
  PyObject* weak_references;
} OpgenTensorObject;

// In an OpgenValue, a tensor is a borrowed OpgenTensorObject, unless member is
// one of these. Then the integer is a slot that the receiver takes over.
enum { OPGEN_NEW_TENSOR = 1, OPGEN_NEW_CHEAP_TENSOR };

// The type of an OpgenValue for an arg that Go cannot take. Its member is the
// kind of error, it points to the name of the Python type, and its size is 1 if
// that was met inside a sequence.
enum { OPGEN_REFUSED = 0x7f };

// Slots whose Python objects are gone. The next call carries them into Go, which
// saves a crossing for each.
enum { OPGEN_MAX_DROPPED = 64 };
typedef struct {
  int32_t count;
  int32_t slots[OPGEN_MAX_DROPPED];
} OpgenDropped;
extern OpgenDropped opgen_dropped;

// One op call. Go sets either result, for a lone new tensor, or object.
typedef struct {
  int32_t op;
  int32_t count;
  OpgenValue* args;
  OpgenValue result;
  PyObject* object;
} OpgenOpCall;

typedef struct {
  int32_t dtype, device_type, rank;
  int64_t shape[64];
  char device[16];
} OpgenTensorInfo;

// Memory and references that converted values need, until the call ends.
typedef struct {
  PyObject* kept;  // a list, or NULL
  size_t used;
  int64_t space[128];
} OpgenScratch;

extern PyTypeObject opgen_tensor_type, opgen_dtype_type, opgen_op_type, opgen_shortcut_type;
extern PyObject* opgen_required;

// Returns 0 and raises in the child of a fork.
int opgen_can_enter_go(void);

PyObject* opgen_call_op(PyObject* op, PyObject* const* args, size_t flagged_count, PyObject* keywords);
PyObject* opgen_new_shortcut(PyObject* op, PyObject* function);

PyObject* opgen_new_tensor(const OpgenValue* value);
PyObject* opgen_from_dlpack(PyObject* module, PyObject* producer);
PyObject* opgen_to_dlpack(PyObject* self, PyObject* args, PyObject* keywords);
PyObject* opgen_dlpack_device(PyObject* self, PyObject* unused);

int opgen_add_dtype(PyObject* module, int32_t code, const char* name, int32_t size);
PyObject* opgen_dtype_object(int64_t code);
int32_t opgen_dtype_code(PyObject* dtype);

// Returns 0 with an exception set. A value of an unknown type is no failure: it
// becomes OPGEN_REFUSED, so that Go can name the arg.
int opgen_from_python(PyObject* object, OpgenValue* value, OpgenScratch* scratch);
void* opgen_scratch_alloc(OpgenScratch* scratch, size_t size);
PyObject* opgen_to_python(const OpgenValue* value);

// Returns NULL if this thread does not hold the GIL.
PyThreadState* opgen_release_gil(void);

#endif  // OPGEN_BRIDGE_H_
