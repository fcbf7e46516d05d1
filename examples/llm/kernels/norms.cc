#include <cmath>
#include <cstdint>
#include <optional>

#include "llm_ops/ops/a.h"
#include "llm_ops/ops/r.h"
#include "llm_ops/ops/u.h"
#include "opgen/kernel.h"

namespace {

using opgen::Cpu, opgen::MutableTensor, opgen::Tensor;

template <class T>
double MeanProduct(const T* a, const T* b, std::int64_t n) {
  double total = 0;
  for (std::int64_t i = 0; i < n; ++i) total += double{a[i]} * b[i];
  return total / n;
}

// Gives function the start and the length of each row, and one over its root mean square.
template <class T, class Function>
void ForRows(const Tensor& x, double eps, Function function) {
  const std::int64_t n = x.dim(-1), size = x.size();
  const T* values = x.data<T>();
  for (std::int64_t row = 0; row < size; row += n) function(row, n, 1 / std::sqrt(MeanProduct(values + row, values + row, n) + eps));
}

template <class T>
void RmsNorm(Cpu&, Tensor x, Tensor weight, double eps, MutableTensor out) {
  const T *values = x.data<T>(), *w = weight.data<T>();
  ForRows<T>(x, eps, [&, result = out.data<T>()](std::int64_t row, std::int64_t n, double scale) {
    for (std::int64_t i = 0; i < n; ++i) result[row + i] = static_cast<T>(values[row + i] * scale * w[i]);
  });
}

template <class T>
void AddRmsNorm(Cpu& cpu, Tensor x, Tensor weight, std::optional<Tensor> residual, double eps, MutableTensor out, MutableTensor total) {
  const T *values = x.data<T>(), *more = residual ? residual->data<T>() : nullptr;
  T* sums = total.data<T>();
  for (std::int64_t i = 0, size = x.size(); i < size; ++i) sums[i] = more != nullptr ? values[i] + more[i] : values[i];
  RmsNorm<T>(cpu, total, weight, eps, out);
}

template <class T>
void UnitRms(Cpu&, Tensor x, double eps, MutableTensor out) {
  ForRows<T>(x, eps, [values = x.data<T>(), result = out.data<T>()](std::int64_t row, std::int64_t n, double scale) {
    for (std::int64_t i = row; i < row + n; ++i) result[i] = static_cast<T>(values[i] * scale);
  });
}

template <class T>
void UnitRmsGrad(Cpu&, Tensor grad, Tensor input, double eps, MutableTensor out) {
  const T *g = grad.data<T>(), *x = input.data<T>();
  ForRows<T>(input, eps, [&, result = out.data<T>()](std::int64_t row, std::int64_t n, double r) {
    const double gx = MeanProduct(g + row, x + row, n);
    for (std::int64_t i = row; i < row + n; ++i) result[i] = static_cast<T>(r * (g[i] - r * r * gx * x[i]));
  });
}

template <class T>
void UnitRmsDoubleGrad(Cpu&, Tensor seed, Tensor grad, Tensor input, double eps, MutableTensor out) {
  const T *u = seed.data<T>(), *g = grad.data<T>(), *x = input.data<T>();
  ForRows<T>(input, eps, [&, result = out.data<T>()](std::int64_t row, std::int64_t n, double r) {
    const double ug = MeanProduct(u + row, g + row, n), ux = MeanProduct(u + row, x + row, n), gx = MeanProduct(g + row, x + row, n);
    for (std::int64_t i = row; i < row + n; ++i) {
      result[i] = static_cast<T>(r * r * r * ((3 * r * r * ux * gx - ug) * x[i] - gx * u[i] - ux * g[i]));
    }
  });
}

}  // namespace

OPGEN_KERNEL(llm_ops::RmsNorm, opgen::Cpu, RmsNorm, float, double);
OPGEN_KERNEL(llm_ops::AddRmsNorm, opgen::Cpu, AddRmsNorm, float, double);
OPGEN_KERNEL(llm_ops::UnitRms, opgen::Cpu, UnitRms, float, double);
OPGEN_KERNEL(llm_ops::UnitRmsGrad, opgen::Cpu, UnitRmsGrad, float, double);
OPGEN_KERNEL(llm_ops::UnitRmsDoubleGrad, opgen::Cpu, UnitRmsDoubleGrad, float, double);
