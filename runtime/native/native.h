// The C half of package native.

#ifndef OPGEN_NATIVE_H_
#define OPGEN_NATIVE_H_

#include "opgen/abi.h"

// DLPack's type codes, device types and flags.
enum { OPGEN_DL_INT, OPGEN_DL_UINT, OPGEN_DL_FLOAT, OPGEN_DL_BFLOAT = 4, OPGEN_DL_COMPLEX, OPGEN_DL_BOOL };
enum {
  OPGEN_DL_CPU = 1,
  OPGEN_DL_CUDA,
  OPGEN_DL_PINNED_HOST,
  OPGEN_DL_EXTENSION = 12,  // what torch_npu and MindSpore use for Ascend
  OPGEN_DL_MANAGED,
};
enum { OPGEN_NO_STREAM = -1 };
enum { OPGEN_DL_READ_ONLY = 1, OPGEN_DL_COPIED };

// DLPack's two ways to hand over a tensor.

typedef struct OpgenManagedTensor {
  OpgenTensor tensor;
  uintptr_t manager;
  void (*deleter)(struct OpgenManagedTensor*);
} OpgenManagedTensor;

typedef struct OpgenVersionedTensor {
  uint32_t major, minor;
  uintptr_t manager;
  void (*deleter)(struct OpgenVersionedTensor*);
  uint64_t flags;
  OpgenTensor tensor;
} OpgenVersionedTensor;

const OpgenHost* opgen_go_host(void);
// Returns what a program calls ops with. A shared library exports it under a name of its own.
const OpgenCall* opgen_program(void);

typedef void (*OpgenFinish)(const OpgenCall* call, void* data);
void opgen_finish(OpgenFinish finish, const OpgenCall* call, void* data);
void opgen_run_kernel(const OpgenKernel* kernel, const OpgenCall* call);

// Calls the deleter of a managed or versioned tensor, if it has one.
void opgen_delete_dlpack(void* managed, int versioned);
// Gives a tensor that Go exports its deleter.
void opgen_set_deleter(void* managed, int versioned);

// Set in the child of a fork, which has none of Go's threads and must not enter Go.
extern int opgen_forked;
#define OPGEN_FORKED "ops cannot run in a forked process"

#endif  // OPGEN_NATIVE_H_
