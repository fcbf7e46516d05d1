// The matrix product by cuBLAS. That is loaded on first use, so the library also runs on a machine without it.

#include <dlfcn.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "nn_ops/ops/m.h"
#include "opgen/kernel.h"

namespace {

template <class... Params>
void Cublas(const char* name, Params... args) {
  static void* const library = dlopen(("libcublas.so." + std::to_string(CUDART_VERSION / 1000)).c_str(), RTLD_LAZY);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) throw std::runtime_error("cuBLAS cannot be loaded: add its folder to LD_LIBRARY_PATH");
  if (const int status = reinterpret_cast<int (*)(Params...)>(function)(args...); status != 0) {
    throw std::runtime_error(std::string(name) + " failed with status " + std::to_string(status));
  }
}

// A handle belongs to a device, and remembers one stream.
std::mutex handles_mutex;
std::map<int, void*> handles;

int Narrow(std::int64_t n) {
  if (n > INT_MAX) throw std::overflow_error("cuBLAS takes no size above " + std::to_string(INT_MAX));
  return static_cast<int>(n);
}

template <class T>
void Matmul(opgen::Gpu& gpu, opgen::Tensor a, opgen::Tensor b, opgen::MutableTensor out) {
  if (out.size() == 0) return;
  const int m = Narrow(a.dim(-2)), k = Narrow(a.dim(-1)), n = Narrow(b.dim(-1)), batch = Narrow(out.size() / m / n);
  const std::lock_guard lock(handles_mutex);
  void*& handle = handles[out.device_index()];
  if (handle == nullptr) Cublas("cublasCreate_v2", &handle);
  Cublas("cublasSetStream_v2", handle, gpu.stream());

  // To cuBLAS, which is column-major, each matrix is its transpose. So it gets b times a.
  const int as_is = 0;
  const T one = 1, zero = 0;
  Cublas(std::is_same_v<T, float> ? "cublasSgemmStridedBatched" : "cublasDgemmStridedBatched", handle, as_is, as_is,
         n, m, k, &one, b.data<T>(), n, 1LL * k * n, a.data<T>(), std::max(k, 1), 1LL * m * k,
         &zero, out.data<T>(), n, 1LL * m * n, batch);
}

}  // namespace

OPGEN_KERNEL(nn_ops::Matmul, opgen::Gpu, Matmul, float, double);
