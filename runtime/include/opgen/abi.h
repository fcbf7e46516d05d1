// The plain C interface between a host and its kernels.

#ifndef OPGEN_ABI_H_
#define OPGEN_ABI_H_

#include <stddef.h>
#include <stdint.h>

#define OPGEN_ABI_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif

/// The types of values: one of the first ten, alone or joined with a container.
enum {
  OPGEN_NONE = 1,
  OPGEN_BOOL,
  OPGEN_INT,
  OPGEN_FLOAT,
  OPGEN_STRING,
  OPGEN_DTYPE,
  OPGEN_TENSOR,
  OPGEN_NUMBER,
  OPGEN_ANY,
  OPGEN_OBJECT,  ///< something of the host's, which can only be passed back to it
  OPGEN_TUPLE_OF = 0x10,
  OPGEN_LIST_OF = 0x20,
};

/// The kinds of error.
enum {
  OPGEN_HOST_ERROR,  ///< a service of the host failed, and the host knows why
  OPGEN_KERNEL_ERROR,
  OPGEN_TYPE_ERROR,
  OPGEN_VALUE_ERROR,
  OPGEN_INDEX_ERROR,
  OPGEN_OVERFLOW_ERROR,
  OPGEN_NO_KERNEL_ERROR,
  OPGEN_MEMORY_ERROR,
};

/// A tensor, laid out as DLPack's DLTensor. A host always sets strides.
typedef struct OpgenTensor {
  void* data;
  int32_t device_type;
  int32_t device_id;
  int32_t ndim;
  uint8_t type_code;
  uint8_t type_bits;
  uint16_t type_lanes;
  int64_t* shape;
  int64_t* strides;
  uint64_t byte_offset;
} OpgenTensor;

/// An arg or a result.
///
/// A sequence of OPGEN_INT or OPGEN_FLOAT points to packed int64_t or double
/// items. Any other sequence points to OpgenValues. Among the args of call_op, a
/// type of zero is an arg left out, and a string of size -1 is given by its member.
typedef struct OpgenValue {
  int32_t type;
  int32_t member;  ///< of a string: its place among the values that its spec lists
  int64_t size;    ///< the bytes of a string, or the items of a sequence
  union {
    int64_t integer;      ///< a bool, int, dtype or object
    double real;          ///< a float
    const void* pointer;  ///< a string, an OpgenTensor or items
  } as;
} OpgenValue;

typedef struct OpgenCall OpgenCall;

/// The outcome of an op that the host has run. It owns all that it points to.
typedef struct OpgenReply {
  int32_t error;     ///< a kind of error, or 0 if there is none
  OpgenValue value;  ///< the message of an error, or the result; several are a tuple
} OpgenReply;

/// What a host does for a kernel, during its call. A program may use the last two.
typedef struct OpgenHost {
  /// Returns a contiguous tensor on the call's device, or NULL. It lives until
  /// the call ends, unless it is part of a result.
  const OpgenTensor* (*allocate)(const OpgenCall* call, int32_t dtype, const int64_t* shape,
                                 int32_t ndim);
  /// Copies the next of the results that the kernel makes itself.
  void (*add_result)(const OpgenCall* call, const OpgenValue* value);
  /// Makes the call fail.
  void (*fail)(const OpgenCall* call, int32_t kind, const char* message, size_t length);
  /// Sets value to an attribute of the op's primitive, or returns 0 if there is none.
  int (*attribute)(const OpgenCall* call, const char* name, size_t length, OpgenValue* value);
  /// In a gradient function, returns whether the gradient of an arg is wanted.
  int (*needs_grad)(const OpgenCall* call, size_t arg);
  /// In the kernel of a comm op, has finish(call, data) run once on another thread.
  /// The call and its tensors stay valid until then.
  void (*later)(const OpgenCall* call, void (*finish)(const OpgenCall*, void*), void* data);

  /// Runs an op, or with an empty library, a function of the host's own. Any thread may use it.
  const OpgenReply* (*call_op)(const OpgenCall* call, const char* library, const char* op,
                               const OpgenValue* args, size_t count, int no_grad);
  void (*release)(const OpgenReply* reply);
} OpgenHost;

/// One call of a kernel. All that it points to is valid until the kernel returns.
struct OpgenCall {
  const OpgenHost* host;
  uintptr_t host_data;
  void* stream;              ///< where a GPU or Ascend kernel launches its work
  /// The args, then the outputs to fill. For a gradient function: the args, the
  /// results, and the gradients of the results that are tensors.
  const OpgenValue* values;
  size_t count;
};

/// An arg or result in an op's definition.
typedef struct OpgenParam {
  const char* name;
  int32_t type;
} OpgenParam;

/// A registered kernel or gradient function, in a list.
typedef struct OpgenKernel {
  int32_t abi_version;
  const struct OpgenKernel* next;

  /// Of a gradient function: the list of all those of its op, and its place there.
  const struct OpgenKernel* const* slot;
  const struct OpgenKernel* next_in_slot;

  const char* source;  ///< the file that registered it
  const char* library;
  const char* op;
  const OpgenParam* args;
  size_t arg_count;
  const OpgenParam* results;
  size_t result_count;

  int32_t device;
  int32_t dtype;    ///< 0 if it serves all element types
  int32_t strided;  ///< whether it takes inputs that are not contiguous
  void (*run)(const struct OpgenKernel* kernel, const OpgenCall* call);  ///< never throws
  void (*function)(void);                                                ///< for run's own use
} OpgenKernel;

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // OPGEN_ABI_H_
