// The part of CANN that the stand-in has, as its own files and wrong_callers.cc share it.

#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "machine.h"

// Handles are numbers that are never used twice.
struct aclTensor;
struct aclScalar;
struct aclIntArray;
struct aclOpExecutor;

STANDIN_API int aclInit(const char* config);
STANDIN_API int aclrtSetDevice(std::int32_t device);
STANDIN_API int aclrtMalloc(void** memory, std::size_t size, int policy);
STANDIN_API int aclrtFree(void* memory);
STANDIN_API int aclrtMemcpy(void* dst, std::size_t most, const void* src, std::size_t size, int kind);
STANDIN_API int aclrtSynchronizeStream(void* stream);
STANDIN_API aclTensor* aclCreateTensor(const std::int64_t* dims, std::uint64_t rank, int dtype, const std::int64_t* strides,
                                       std::int64_t offset, int format, const std::int64_t* storage_dims,
                                       std::uint64_t storage_rank, void* data);
STANDIN_API int aclDestroyTensor(const void* tensor);
STANDIN_API int aclnnExpGetWorkspaceSize(const aclTensor* self, aclTensor* out, std::uint64_t* size, aclOpExecutor** executor);
STANDIN_API int aclnnExp(void* workspace, std::uint64_t size, aclOpExecutor* executor, void* stream);

// The second phase of every operator.
STANDIN_API int standin_execute(void* workspace, std::uint64_t size, aclOpExecutor* executor, void* stream);
// Faults if a descriptor or an executor is left.
STANDIN_API void standin_check_leaks();

namespace standin {

inline constexpr int kFloat32 = 0, kBool = 12;
inline constexpr int kNullParam = 161001, kInvalidParam = 161002;

// Returns the device whose context is current on this thread.
int CurrentNpu();
// Sets the thread's error text.
int Fail(int status, const std::string& text);

using Dims = std::vector<std::int64_t>;
using Number = std::complex<long double>;  // holds any element

std::size_t SizeOf(int dtype);
Number Load(const void* address, int dtype);
void Store(void* address, int dtype, Number value);

struct Descriptor {
  std::string kind;  // as in aclCreateKind
  int dtype = -1;
  std::vector<Number> items = {};        // of a scalar or an array
  std::vector<const void*> tensors = {};  // of a list

  Dims dims = {}, strides = {};
  char* origin = nullptr;
  std::size_t bytes = 0;
};

// The users of a descriptor share it, so that its destruction can tell whether any is left.
using Held = std::shared_ptr<const Descriptor>;

Held Find(const void* handle, const std::string& kind);

struct Plan {
  std::vector<Held> reads, writes;
  std::uint64_t workspace;
  std::function<void()> work;
};

// Ends the first phase of an operator.
int Submit(Plan plan, std::uint64_t* size, aclOpExecutor** executor);

}  // namespace standin
