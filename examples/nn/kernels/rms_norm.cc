#include <cmath>
#include <cstdint>

#include "nn_ops/ops/r.h"
#include "opgen/kernel.h"

namespace {

template <class T>
void RmsNorm(opgen::Cpu&, opgen::Tensor x, opgen::Tensor weight, double eps,
             opgen::MutableTensor out, opgen::MutableTensor scale) {
  const std::int64_t n = x.dim(-1), rows = scale.size();
  const T* w = weight.data<T>();
  for (std::int64_t row = 0; row < rows; ++row) {
    const T* values = x.data<T>() + row * n;
    double squares = 0;
    for (std::int64_t i = 0; i < n; ++i) squares += double{values[i]} * values[i];
    const T factor = scale.data<T>()[row] = static_cast<T>(1 / std::sqrt(squares / n + eps));
    T* result = out.data<T>() + row * n;
    for (std::int64_t i = 0; i < n; ++i) result[i] = values[i] * factor * w[i];
  }
}

}  // namespace

OPGEN_KERNEL(nn_ops::RmsNorm, opgen::Cpu, RmsNorm, float, double);
