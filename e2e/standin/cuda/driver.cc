#include "cuda/driver.h"

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>
#include <vector>

using namespace standin;

namespace {

constexpr int kOutOfMemory = 2, kInvalidDevice = 101, kNotReady = 600;

bool initialized;
void* capturing;
char contexts[kDevices];
thread_local std::vector<void*> context_stack;

Stream& StreamOf(void* handle) { return FindStream(CurrentGpu(), handle); }

// It treats all host memory as pinned, and so reads or writes it only when the stream gets there.
int Copy(void* dst, const void* src, std::size_t size, void* stream, const std::vector<Access>& accesses) {
  const auto lock = Lock();
  Enqueue(StreamOf(stream), accesses, [=] { std::memcpy(dst, src, size); });
  return 0;
}

}  // namespace

int standin::CurrentGpu() {
  Require(!context_stack.empty(), "the thread has no current context");
  return static_cast<int>(static_cast<char*>(context_stack.back()) - contexts);
}

STANDIN_API int cuInit(unsigned flags) {
  Require(flags == 0, "cuInit takes no flags");
  initialized = true;
  return 0;
}

STANDIN_API int cuGetErrorString(int status, const char** text) {
  *text = status == kOutOfMemory ? "out of memory" : "invalid device ordinal";
  return 0;
}

STANDIN_API int cuDeviceGetCount(int* count) {
  Require(initialized, "cuInit has not been called");
  *count = kDevices;
  return 0;
}

STANDIN_API int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return ordinal >= 0 && ordinal < kDevices ? 0 : kInvalidDevice;
}

STANDIN_API int cuDevicePrimaryCtxRetain(void** context, int device) {
  Require(initialized, "cuInit has not been called");
  *context = &contexts[device];
  return 0;
}

STANDIN_API int cuCtxPushCurrent_v2(void* context) {
  Require(context >= contexts && context < contexts + kDevices, "a context is not a primary one");
  context_stack.push_back(context);
  return 0;
}

STANDIN_API int cuCtxPopCurrent_v2(void** context) {
  *context = &contexts[CurrentGpu()];
  context_stack.pop_back();
  return 0;
}

STANDIN_API int cuCtxSynchronize() {
  const auto lock = Lock();
  SynchronizeDevice(CurrentGpu());
  return 0;
}

STANDIN_API int cuMemAlloc_v2(void** memory, std::size_t size) {
  const auto lock = Lock();
  *memory = Allocate(CurrentGpu(), size);
  return *memory != nullptr ? 0 : kOutOfMemory;
}

STANDIN_API int cuMemFree_v2(void* memory) {
  const auto lock = Lock();
  Free(CurrentGpu(), memory);
  return 0;
}

STANDIN_API int cuMemcpyHtoDAsync_v2(void* dst, const void* src, std::size_t size, void* stream) {
  return Copy(dst, src, size, stream, {{dst, size, true}});
}

STANDIN_API int cuMemcpyDtoHAsync_v2(void* dst, const void* src, std::size_t size, void* stream) {
  return Copy(dst, src, size, stream, {{src, size, false}});
}

STANDIN_API int cuMemcpyDtoDAsync_v2(void* dst, const void* src, std::size_t size, void* stream) {
  return Copy(dst, src, size, stream, {{dst, size, true}, {src, size, false}});
}

STANDIN_API int cuStreamCreate(void** stream, unsigned flags) {
  const auto lock = Lock();
  Require(flags == 1, "the stand-in has only streams that do not wait for the default one");
  *stream = NewStream(CurrentGpu());
  return 0;
}

STANDIN_API int cuStreamGetCtx(void* stream, void** context) {
  const auto lock = Lock();
  *context = &contexts[DeviceOfStream(stream)];
  return 0;
}

STANDIN_API int cuStreamIsCapturing(void* stream, int* status) {
  *status = stream == capturing;
  return 0;
}

STANDIN_API void standin_capture(void* stream) { capturing = stream; }

STANDIN_API int cuStreamSynchronize(void* stream) {
  const auto lock = Lock();
  Synchronize(StreamOf(stream));
  return 0;
}

STANDIN_API int cuStreamWaitEvent(void* stream, void* event, unsigned) {
  const auto lock = Lock();
  Wait(StreamOf(stream), FindEvent(event));
  return 0;
}

STANDIN_API int cuEventCreate(void** event, unsigned) {
  const auto lock = Lock();
  CurrentGpu();
  *event = NewEvent();
  return 0;
}

STANDIN_API int cuEventRecord(void* event, void* stream) {
  const auto lock = Lock();
  Record(FindEvent(event), StreamOf(stream));
  return 0;
}

STANDIN_API int cuEventQuery(void* event) {
  const auto lock = Lock();
  return HasPassed(FindEvent(event)) ? 0 : kNotReady;
}

STANDIN_API int cuEventSynchronize(void* event) {
  const auto lock = Lock();
  Synchronize(FindEvent(event));
  return 0;
}

STANDIN_API int cuEventDestroy_v2(void* event) {
  const auto lock = Lock();
  Destroy(FindEvent(event));
  return 0;
}

STANDIN_API void standin_launch(const cudaLaunchConfig_t& config, const std::vector<Pointer>& pointers, std::function<void()> grid) {
  const auto lock = Lock();
  Require(config.gridDim.x > 0 && config.blockDim.x > 0 && config.blockDim.x <= 1024, "a launch has no threads, or too many in a block");
  std::vector<Access> accesses;
  for (const Pointer& pointer : pointers) {
    Require(reinterpret_cast<std::uintptr_t>(pointer.address) % pointer.alignment == 0, "a kernel's data is misaligned");
    if (pointer.address != nullptr) accesses.push_back({pointer.address, 0, pointer.write});
  }
  Enqueue(StreamOf(config.stream), accesses, std::move(grid));
}

STANDIN_API std::size_t standin_context_depth() { return context_stack.size(); }
