// The C half of package native.

#ifndef OPGEN_NATIVE_H_
#define OPGEN_NATIVE_H_

#include "opgen/abi.h"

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
void opgen_run_kernel(const OpgenKernel* kernel, const OpgenCall* call);

// Calls the deleter of a managed or versioned tensor, if it has one.
void opgen_delete_dlpack(void* managed, int versioned);
// Gives a tensor that Go exports its deleter.
void opgen_set_deleter(void* managed, int versioned);

// Set in the child of a fork, which has none of Go's threads and must not enter Go.
extern int opgen_forked;

#endif  // OPGEN_NATIVE_H_
