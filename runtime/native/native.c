#include "native.h"

#include <pthread.h>

#include "_cgo_export.h"

int opgen_forked;

static void note_fork(void) { opgen_forked = 1; }

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

// cgo cannot export functions with const parameters, hence these.

static const OpgenTensor* allocate(const OpgenCall* call, int32_t dtype, const int64_t* shape,
                                   int32_t ndim) {
  return opgenAllocate(call->host_data, dtype, (int64_t*)shape, ndim);
}

static void add_result(const OpgenCall* call, const OpgenValue* value) {
  opgenAddResult(call->host_data, (void*)value);
}

static void fail(const OpgenCall* call, int32_t kind, const char* message, size_t length) {
  opgenFail(call->host_data, kind, (char*)message, length);
}

static int attribute(const OpgenCall* call, const char* name, size_t length, OpgenValue* value) {
  return opgenAttribute(call->host_data, (char*)name, length, value);
}

static int needs_grad(const OpgenCall* call, size_t arg) { return opgenNeedsGrad(call->host_data, arg); }

static void later(const OpgenCall* call, void (*finish)(const OpgenCall*, void*), void* data) {
  opgenLater(call->host_data, finish, data);
}

static const OpgenReply forked_reply = {
    OPGEN_KERNEL_ERROR, {OPGEN_STRING, 0, sizeof OPGEN_FORKED - 1, {.pointer = OPGEN_FORKED}}};

static const OpgenReply* call_op(const OpgenCall* call, const char* library, const char* op,
                                 const OpgenValue* args, size_t count, int no_grad) {
  if (opgen_forked) return &forked_reply;
  return opgenCallOp(call->host_data, (char*)library, (char*)op, (void*)args, count, no_grad);
}

static void release(const OpgenReply* reply) {
  if (!opgen_forked) opgenRelease((OpgenReply*)reply);
}

static const OpgenHost host = {allocate, add_result, fail, attribute, needs_grad, later, call_op, release};

const OpgenHost* opgen_go_host(void) { return &host; }

const OpgenCall* opgen_program(void) {
  static const OpgenCall call = {.host = &host};
  return &call;
}

void opgen_finish(OpgenFinish finish, const OpgenCall* call, void* data) { finish(call, data); }

void opgen_run_kernel(const OpgenKernel* kernel, const OpgenCall* call) { kernel->run(kernel, call); }

void opgen_delete_dlpack(void* managed, int versioned) {
  OpgenVersionedTensor* current = managed;
  OpgenManagedTensor* legacy = managed;
  if (versioned && current->deleter) current->deleter(current);
  if (!versioned && legacy->deleter) legacy->deleter(legacy);
}

static void delete_legacy(OpgenManagedTensor* managed) {
  if (!opgen_forked) opgenEndExport(managed->manager);
}

static void delete_versioned(OpgenVersionedTensor* managed) {
  if (!opgen_forked) opgenEndExport(managed->manager);
}

void opgen_set_deleter(void* managed, int versioned) {
  if (versioned) {
    ((OpgenVersionedTensor*)managed)->deleter = delete_versioned;
  } else {
    ((OpgenManagedTensor*)managed)->deleter = delete_legacy;
  }
}
