// Contexts, memory, streams and events.

#include <cstring>
#include <utility>

#include "ascend/acl.h"

using namespace standin;

namespace {

constexpr int kRepeatedInit = 100002, kNoContext = 107002, kInvalidDevice = 107001, kOutOfMemory = 207001;

bool initialized;
char contexts[kDevices];
thread_local char* context;
thread_local std::string error_text, read_text;

Stream& StreamOf(void* handle) { return FindStream(CurrentNpu(), handle); }

}  // namespace

int standin::CurrentNpu() {
  Require(context != nullptr, "the thread has no current context");
  return static_cast<int>(context - contexts);
}

int standin::Fail(int status, const std::string& text) {
  error_text = text;
  return status;
}

STANDIN_API const char* aclGetRecentErrMsg() {
  read_text = std::exchange(error_text, "");
  return read_text.empty() ? nullptr : read_text.c_str();
}

STANDIN_API int aclInit(const char*) { return std::exchange(initialized, true) ? kRepeatedInit : 0; }

STANDIN_API int aclrtGetDeviceCount(std::uint32_t* count) {
  *count = kDevices;
  return 0;
}

STANDIN_API int aclrtSetDevice(std::int32_t device) {
  Require(initialized, "aclInit has not been called");
  if (device < 0 || device >= kDevices) return Fail(kInvalidDevice, "no such device");
  context = &contexts[device];
  return 0;
}

STANDIN_API int aclrtGetCurrentContext(void** current) {
  *current = context;
  return context != nullptr ? 0 : Fail(kNoContext, "the context is null");
}

STANDIN_API int aclrtSetCurrentContext(char* given) {
  Require(given >= contexts && given < contexts + kDevices, "a context was never created");
  context = given;
  return 0;
}

STANDIN_API int aclrtSynchronizeDevice() {
  const auto lock = Lock();
  SynchronizeDevice(CurrentNpu());
  return 0;
}

STANDIN_API int aclrtMalloc(void** memory, std::size_t size, int) {
  const auto lock = Lock();
  *memory = Allocate(CurrentNpu(), size);
  return *memory != nullptr ? 0 : Fail(kOutOfMemory, "out of memory");
}

STANDIN_API int aclrtFree(void* memory) {
  const auto lock = Lock();
  Free(CurrentNpu(), memory);
  return 0;
}

STANDIN_API int aclrtMemcpy(void* dst, std::size_t most, const void* src, std::size_t size, int kind) {
  const auto lock = Lock();
  Require(size <= most && (kind == 1 || kind == 2), "a copy is too long, or not between the host and the device");
  RunOnHost(CurrentNpu(), {kind == 1 ? dst : src, size, kind == 1}, [=] { std::memcpy(dst, src, size); });
  return 0;
}

STANDIN_API int aclrtCreateStream(void** stream) {
  const auto lock = Lock();
  *stream = NewStream(CurrentNpu());
  return 0;
}

STANDIN_API int aclrtSynchronizeStream(void* stream) {
  const auto lock = Lock();
  Synchronize(StreamOf(stream));
  return 0;
}

STANDIN_API int aclrtStreamWaitEvent(void* stream, void* event) {
  const auto lock = Lock();
  Wait(StreamOf(stream), FindEvent(event));
  return 0;
}

STANDIN_API int aclrtCreateEvent(void** event) {
  const auto lock = Lock();
  CurrentNpu();
  *event = NewEvent();
  return 0;
}

STANDIN_API int aclrtRecordEvent(void* event, void* stream) {
  const auto lock = Lock();
  Record(FindEvent(event), StreamOf(stream));
  return 0;
}

STANDIN_API int aclrtQueryEventStatus(void* event, int* status) {
  const auto lock = Lock();
  *status = HasPassed(FindEvent(event));
  return 0;
}

STANDIN_API int aclrtSynchronizeEvent(void* event) {
  const auto lock = Lock();
  Synchronize(FindEvent(event));
  return 0;
}

STANDIN_API int aclrtDestroyEvent(void* event) {
  const auto lock = Lock();
  Require(HasPassed(FindEvent(event)), "an event is destroyed before it has passed");
  Destroy(FindEvent(event));
  return 0;
}
