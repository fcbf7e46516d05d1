// Uses a stand-in and breaks one rule, or with "nothing", none.
// usage: wrong_callers cuda|ascend MISTAKE

#include <cuda_runtime.h>

#include <cstdio>
#include <string>

#include "ascend/acl.h"
#include "cuda/driver.h"

namespace {

void SetToOne(float* x) { *x = 1; }

float UseCuda(const std::string& mistake) {
  void *context, *memory, *stream, *other;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  if (mistake != "no context") cuCtxPushCurrent_v2(context);
  cuMemAlloc_v2(&memory, 64);
  cuStreamCreate(&stream, 1);
  cuStreamCreate(&other, 1);

  const cudaLaunchConfig_t config = {1, 1, static_cast<cudaStream_t>(stream)};
  cudaLaunchKernelEx(&config, SetToOne, reinterpret_cast<float*>(static_cast<char*>(memory) + (mistake == "misaligned")));
  if (mistake == "early free") cuMemFree_v2(memory);
  if (mistake == "host read") return *static_cast<volatile float*>(memory);
  float result = 0;
  cuMemcpyDtoHAsync_v2(&result, memory, sizeof result, mistake == "early read" ? other : stream);
  if (mistake == "no wait") return result;
  cuStreamSynchronize(stream);
  cuMemFree_v2(memory);
  return result;
}

float UseAscend(const std::string& mistake) {
  void* memory;
  float value = 0;
  aclInit(nullptr);
  if (mistake != "no context") aclrtSetDevice(0);
  aclrtMalloc(&memory, 64, 0);
  aclrtMemcpy(memory, 64, &value, sizeof value, 1);

  const std::int64_t one = 1;
  aclTensor* x = aclCreateTensor(&one, 1, 0, &one, 0, 2, &one, 1, static_cast<float*>(memory) + (mistake == "misaligned"));
  std::uint64_t size;
  aclOpExecutor* executor;
  aclnnExpGetWorkspaceSize(x, x, &size, &executor);
  aclnnExp(nullptr, size, executor, nullptr);
  if (mistake == "executor twice") aclnnExp(nullptr, size, executor, nullptr);
  if (mistake == "early free") aclrtFree(memory);
  if (mistake == "early destroy") aclDestroyTensor(x);
  if (mistake == "host read") return *static_cast<volatile float*>(memory);
  if (mistake != "early read") aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(&value, sizeof value, memory, sizeof value, 2);
  if (mistake != "leak") aclDestroyTensor(x);
  aclrtFree(memory);
  standin_check_leaks();
  return value;
}

}  // namespace

int main(int, char** args) { std::printf("%g\n", args[1] == std::string("cuda") ? UseCuda(args[2]) : UseAscend(args[2])); }
