#include <algorithm>
#include <cstdint>

#include "nn_ops/ops/m.h"
#include "opgen/kernel.h"

namespace {

// The runtime has checked the shapes, broadcast the batch and allocated out.
template <class T>
void Matmul(opgen::Cpu&, opgen::Tensor a, opgen::Tensor b, opgen::MutableTensor out) {
  if (out.size() == 0) return;
  const std::int64_t m = a.dim(-2), k = a.dim(-1), n = b.dim(-1), rows = out.size() / n;
  const T *left = a.data<T>(), *right = b.data<T>();
  T* result = out.data<T>();
  std::fill_n(result, out.size(), T{0});
  for (std::int64_t row = 0; row < rows; ++row) {
    const T* matrix = right + row / m * k * n;
    for (std::int64_t p = 0; p < k; ++p) {
      const T factor = left[row * k + p];
      for (std::int64_t j = 0; j < n; ++j) result[row * n + j] += factor * matrix[p * n + j];
    }
  }
}

}  // namespace

OPGEN_KERNEL(nn_ops::Matmul, opgen::Cpu, Matmul, float, double);
