// As much of the CUDA runtime as kernels that use opgen::Launch need.

#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <functional>
#include <tuple>
#include <type_traits>
#include <vector>

#define CUDART_VERSION 13000
#define __global__
#define __host__
#define __device__

struct dim3 {
  constexpr dim3(unsigned first = 1) : x(first) {}
  unsigned x;
};

// Only one thread of one grid runs at a time.
inline dim3 gridDim, blockDim, blockIdx, threadIdx;

using cudaStream_t = struct CUstream_st*;
enum cudaError_t { cudaSuccess };

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  cudaStream_t stream;
};

inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char* cudaGetErrorString(cudaError_t) { return "no error"; }

namespace standin {

// A kernel's param that points to device memory.
struct Pointer {
  const void* address;
  std::size_t alignment;
  bool write;
};

using LaunchFunction = void(const cudaLaunchConfig_t&, const std::vector<Pointer>&, std::function<void()>);

template <class T>
void NotePointer(std::vector<Pointer>& pointers, T param) {
  if constexpr (std::is_pointer_v<T>) {
    using Element = std::remove_pointer_t<T>;
    pointers.push_back({param, alignof(Element), !std::is_const_v<Element>});
  }
}

}  // namespace standin

template <class... Params, class... Args>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Params...), Args&&... args) {
  static const auto launch = reinterpret_cast<standin::LaunchFunction*>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "standin_launch"));
  std::vector<standin::Pointer> pointers;
  (standin::NotePointer<Params>(pointers, args), ...);
  launch(*config, pointers, [config = *config, kernel, params = std::tuple<Params...>(args...)] {
    gridDim = config.gridDim, blockDim = config.blockDim;
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x) {
      for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x) std::apply(kernel, params);
    }
  });
  return cudaSuccess;
}
