#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

#include "llm_ops/ops/a.h"
#include "llm_ops/ops/m.h"
#include "llm_ops/ops/s.h"
#include "opgen/kernel.h"

namespace {

using opgen::Cpu, opgen::MutableTensor, opgen::Tensor;

template <class T, class Function>
void Map(const Tensor& x, const Tensor& y, const MutableTensor& out, Function function) {
  std::transform(x.data<T>(), x.data<T>() + x.size(), y.data<T>(), out.data<T>(), function);
}

template <class T>
T SiluOf(T x, std::int64_t order) {
  const T s = 1 / (1 + std::exp(-x));
  return order == 0 ? x * s : order == 1 ? s * (1 + x * (1 - s)) : s * (1 - s) * (2 + x * (1 - 2 * s));
}

template <class T>
void Swiglu(Cpu&, Tensor gate, Tensor up, MutableTensor out) {
  Map<T>(gate, up, out, [](T g, T u) { return SiluOf(g, 0) * u; });
}

template <class T>
void Silu(Cpu&, Tensor x, std::int64_t order, MutableTensor out) {
  if (order > 2) throw opgen::NoKernelError("it has derivatives only up to the second");
  Map<T>(x, x, out, [order](T value, T) { return SiluOf(value, order); });
}

template <class T>
void Add(Cpu&, Tensor x, Tensor y, MutableTensor out) {
  Map<T>(x, y, out, std::plus<T>());
}

template <class T>
void Mul(Cpu&, Tensor x, Tensor y, MutableTensor out) {
  Map<T>(x, y, out, std::multiplies<T>());
}

}  // namespace

OPGEN_KERNEL(llm_ops::Swiglu, opgen::Cpu, Swiglu, float, double);
OPGEN_KERNEL(llm_ops::Silu, opgen::Cpu, Silu, float, double);
OPGEN_KERNEL(llm_ops::Add, opgen::Cpu, Add, float, double);
OPGEN_KERNEL(llm_ops::Mul, opgen::Cpu, Mul, float, double);
