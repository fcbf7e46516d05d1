// What the C files and the Go files of the bridge share. All of it needs the GIL.

#ifndef OPGEN_BRIDGE_H_
#define OPGEN_BRIDGE_H_

#include "internal/cpython/cpython.h"
#include "native.h"

#include <stdbool.h>

// What the module is called when Python is embedded.
#define OPGEN_BUILTIN_MODULE "_opgen_native"

// A Python Tensor owns one slot of the table in tensors.go.
typedef struct {
  PyObject_HEAD
  int32_t slot;    // -1 once Go has taken its tensor back
  int16_t cheap;   // its release can wait for the next call
  int16_t hooked;  // it has had a hook, so Python's collector tracks it
  PyObject* weak_references;
} OpgenTensorObject;

// Another library's array among the args of a call. It is valid until the call ends.
typedef struct OpgenVisitor {
  OpgenTensor tensor;
  bool read_only, written;
  int64_t stream;  // its library's current one, on a device
  PyObject* array;
  Py_buffer buffer;  // its obj is NULL unless the array came by the buffer protocol
  struct OpgenVisitor* next;
} OpgenVisitor;

// In an OpgenValue, a tensor is a borrowed OpgenTensorObject, unless member is one
// of these. A new tensor's integer is a slot that the receiver takes over.
enum { OPGEN_NEW_TENSOR = 1, OPGEN_NEW_CHEAP_TENSOR, OPGEN_VISITOR };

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

// A thread's mode has this bit, and above it the number of its place; see mode.go.
enum { OPGEN_NO_GRAD = 1 };

// One call of an op or API. Go sets result, for a lone tensor, or else object.
typedef struct {
  int32_t op;
  int32_t count;
  int mode;
  int64_t primitive;  // the handle of the primitive that it goes through, or 0
  OpgenValue* args;
  OpgenValue result;
  PyObject* object;

  // Of an API only.
  int32_t keyword_count;  // the last of the args; their names follow those
  int falls_back;         // in: Python may have the fallback; out: object is its name
} OpgenOpCall;

// The ways into an API.
enum { OPGEN_AS_FUNCTION = 1, OPGEN_AS_METHOD, OPGEN_AS_OPERATOR, OPGEN_AS_REFLECTED };

typedef struct {
  PyObject_HEAD
  vectorcallfunc vectorcall;
  int32_t id;  // its place in the table in call.go
  int way;     // 0 for an op
  PyObject* library;
  PyObject* name;
  PyObject* find_fallback;  // of an API: takes a name, and returns a function or None
} OpgenOpObject;

typedef struct {
  int32_t dtype, device_type, device_id, rank;
  int64_t shape[64];
  char device[32];
} OpgenTensorInfo;

// Memory and references that converted values need, until the call ends.
typedef struct {
  PyObject* kept;  // a list, or NULL
  int hooked;      // the number of tensors with hooks that were converted
  int computed;    // a function made the values, so a NumPy float is an array of rank 0
  int visits;      // arrays become visitors, not tensors
  OpgenVisitor* visitors;
  size_t used;
  int64_t space[128];
} OpgenScratch;

// What Python returned to Go. It starts as zeros.
typedef struct {
  OpgenValue value;
  PyObject* object;  // NULL if the value is a slot to take over, and there is nothing to end
  OpgenScratch scratch;
} OpgenReturned;

// The number of tensors with hooks that Go is using, perhaps without the GIL.
extern int opgen_hooked_in_use;

extern __thread int opgen_mode;
static inline int opgen_get_mode(void) { return opgen_mode; }
static inline PyObject* opgen_not_implemented(void) { return Py_NewRef(Py_NotImplemented); }
static inline int opgen_is_none(PyObject* object) { return object == Py_None; }
static inline int opgen_visit(visitproc visit, void* object, uintptr_t arg) { return visit(object, (void*)arg); }

// These two are heap types, since Python adds their methods and operators.
extern PyTypeObject *opgen_tensor_type, *opgen_handle_type;
extern PyType_Spec opgen_tensor_spec, opgen_handle_spec;
extern PyTypeObject opgen_dtype_type, opgen_op_type, opgen_shortcut_type, opgen_caller_type;
extern PyObject* opgen_required;

// Returns 0 and raises in the child of a fork.
int opgen_can_enter_go(void);

PyObject* opgen_call_op(PyObject* op, PyObject* const* args, size_t flagged_count, PyObject* keywords);
PyObject* opgen_call_api(PyObject* api, PyObject* const* args, size_t flagged_count, PyObject* keywords);
// Converts the args, the last of which may have keywords, and crosses into Go.
PyObject* opgen_cross(OpgenOpCall* call, PyObject* const* args, PyObject* keywords);
// Either id may be zero: no primitive, or a primitive that is its own op.
PyObject* opgen_call_through(int64_t primitive, int32_t op, PyObject* const* args, Py_ssize_t count);
PyObject* opgen_new_shortcut(PyObject* op, PyObject* function);

PyObject* opgen_new_tensor(const OpgenValue* value);
PyObject* opgen_from_dlpack(PyObject* module, PyObject* producer);
PyObject* opgen_to_dlpack(PyObject* self, PyObject* args, PyObject* keywords);
PyObject* opgen_dlpack_device(PyObject* self, PyObject* unused);
int opgen_get_buffer(PyObject* self, Py_buffer* view, int flags);
void opgen_release_buffer(PyObject* self, Py_buffer* view);

static inline void opgen_add_visitor(OpgenScratch* scratch, OpgenVisitor* visitor, PyObject* array, OpgenValue* value) {
  visitor->array = array;
  visitor->written = false;
  visitor->next = scratch->visitors;
  scratch->visitors = visitor;
  *value = (OpgenValue){OPGEN_TENSOR, OPGEN_VISITOR, 0, {.pointer = visitor}};
}

// These return 1, or 0 if the array has no such protocol, or -1 with an exception set.
int opgen_visit_buffer(PyObject* array, OpgenValue* value, OpgenScratch* scratch);
int opgen_visit_exchange(PyObject* array, OpgenValue* value, OpgenScratch* scratch);
int opgen_take_exchange(PyObject* array, OpgenVersionedTensor** managed);
// Finds the stream that the array's library is working on, or OPGEN_NO_STREAM. Returns 0 with an exception set.
int opgen_find_stream(PyObject* array, const OpgenTensor* tensor, int64_t* stream);
// These return 0 with an exception set, if the array's memory does not hold its plain values.
int opgen_has_no_mask(PyObject* array);
int opgen_is_plain(PyObject* array, int is_complex);
// Tells PyTorch that one of its tensors has been written.
void opgen_raise_version(PyObject* array);
// Returns a new reference to something that keeps a visitor's memory alive.
PyObject* opgen_keep_visitor(const OpgenVisitor* visitor);

PyObject* opgen_new_handle(int64_t id);
int64_t opgen_handle_id(PyObject* handle);

int opgen_add_dtype(PyObject* module, int32_t code, const char* name, int32_t size);
PyObject* opgen_dtype_object(int64_t code);
int32_t opgen_dtype_code(PyObject* dtype);

// Returns 0 with an exception set. A value of an unknown type is no failure: it
// becomes OPGEN_REFUSED, so that Go can name the arg.
int opgen_from_python(PyObject* object, OpgenValue* value, OpgenScratch* scratch);
// Takes over an object, or NULL, until the scratch ends. Returns 0 with an exception set.
int opgen_keep(OpgenScratch* scratch, PyObject* object);
void* opgen_scratch_alloc(OpgenScratch* scratch, size_t size);
PyObject* opgen_to_python(const OpgenValue* value);

void opgen_end_scratch(OpgenScratch* scratch);

// Both take over an object, or NULL, and return 0 with an exception set.
int opgen_read_returned(PyObject* object, OpgenReturned* returned);
int64_t opgen_register(PyObject* object);

int opgen_call_python(uintptr_t callable, uintptr_t args, int mode, uintptr_t returned);
void opgen_end_returned(OpgenReturned* returned);

extern PyObject* opgen_registry;
PyObject* opgen_register_object(PyObject* module, PyObject* object);
PyObject* opgen_take_registered(int64_t id);

PyObject* opgen_watch_hooks(PyObject* module, PyObject* tensor);
int opgen_guard_signals(void);

// Returns NULL, or why Python did not start. It needs no GIL, and leaves it free.
const char* opgen_start_python(const char* executable);
int opgen_alias_builtin(const char* name);

#endif  // OPGEN_BRIDGE_H_
