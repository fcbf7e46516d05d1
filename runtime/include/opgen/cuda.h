// For kernels in .cu files, where opgen/kernel.h includes it:
//
//   template <class T>
//   __global__ void NegateEach(const T* x, T* out, std::int64_t n) {
//     for (const std::int64_t i : opgen::ThreadShare(n)) out[i] = -x[i];
//   }
//
//   template <class T>
//   void Negate(opgen::Gpu& gpu, opgen::Tensor x, opgen::MutableTensor out) {
//     opgen::Launch(gpu, x.size(), NegateEach<T>, x.data<T>(), out.data<T>(), x.size());
//   }

#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "opgen/marshal.h"
#include "opgen/op.h"

namespace opgen {

/// Returns the stream to launch on, as in f<<<grid, block, 0, opgen::CudaStream(gpu)>>>(...).
inline cudaStream_t CudaStream(const Gpu& gpu) { return static_cast<cudaStream_t>(gpu.stream()); }

/// Throws unless a call of the CUDA runtime has succeeded.
inline void CheckCuda(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error("CUDA error " + std::to_string(status) + ": " + cudaGetErrorString(status));
  }
}

/// Queues a function on the call's stream, with enough threads for count items. With none, it does nothing.
template <class... Params, class... Args>
void Launch(const Gpu& gpu, std::int64_t count, void (*function)(Params...), Args... args) {
  constexpr std::int64_t kThreads = 256, kMostBlocks = INT32_MAX;
  if (count == 0) return;
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(static_cast<unsigned>(std::min((count + kThreads - 1) / kThreads, kMostBlocks)));
  config.blockDim = dim3(static_cast<unsigned>(std::min(count, kThreads)));
  config.stream = CudaStream(gpu);
  CheckCuda(cudaLaunchKernelEx(&config, function, args...));
}

/// The indexes below count that this thread is to work on, in a grid of one dimension and any size.
class ThreadShare {
 public:
  __device__ explicit ThreadShare(std::int64_t count) : count_(count) {}

  struct Index {
    __device__ std::int64_t operator*() const { return value; }
    __device__ void operator++() { value += std::int64_t{gridDim.x} * blockDim.x; }
    __device__ bool operator!=(std::int64_t end) const { return value < end; }

    std::int64_t value;
  };

  __device__ Index begin() const { return {std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x}; }
  __device__ std::int64_t end() const { return count_; }

 private:
  std::int64_t count_;
};

namespace detail {

// A launch with <<<>>> reports a failure only to this binary's own copy of the CUDA runtime.
template <class Signature, class Device>
void RunAndCheckLaunches(const OpgenKernel* kernel, const OpgenCall* call) noexcept {
  Runner<Signature>::Run(kernel, call);
  if constexpr (std::is_same_v<Device, Gpu>) {
    try {
      CheckCuda(cudaGetLastError());
    } catch (...) {
      ReportException(call);
    }
  }
}

}  // namespace detail
}  // namespace opgen
