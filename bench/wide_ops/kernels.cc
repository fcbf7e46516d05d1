#include <algorithm>
#include <functional>

#include "opgen/kernel.h"
#include "wide_ops/functions.h"

namespace {

using opgen::Cpu, opgen::MutableTensor, opgen::Tensor;

void Negate(Cpu&, Tensor x, MutableTensor out) { std::transform(x.data<float>(), x.data<float>() + x.size(), out.data<float>(), std::negate()); }

void Join(Cpu&, opgen::Span<Tensor> xs, MutableTensor out) {
  float* next = out.data<float>();
  for (const Tensor& x : xs) next = std::copy_n(x.data<float>(), x.size(), next);
}

std::vector<opgen::Layout> Pieces(opgen::AnyDevice&, Tensor x) {
  std::vector<opgen::Layout> layouts(x.size());
  for (std::int64_t i = 0; i < x.size(); ++i) layouts[i].shape = {1}, layouts[i].offset = i * x.strides()[0];
  return layouts;
}

void NegateOften(Cpu& on, Tensor x, std::int64_t times) {
  for (std::int64_t i = 0; i < times; ++i) wide_ops::functions::Negate(on, x);
}

template <class... Args>
void NegateWithMore(Cpu& on, Tensor x, Args... args) {
  Negate(on, x, std::get<MutableTensor>(std::tuple(args...)));
}

template <class... Args>
constexpr auto WithArgsOf(void (*)(Cpu&, Tensor, Args...)) { return &NegateWithMore<Args...>; }

constexpr auto& kNegateWith37Args = *WithArgsOf(static_cast<wide_ops::NegateWith37Args::Kernel<Cpu>*>(nullptr));

}  // namespace

OPGEN_UNTYPED_KERNEL(wide_ops::Negate, Cpu, Negate);
OPGEN_UNTYPED_KERNEL(wide_ops::Join, Cpu, Join);
OPGEN_UNTYPED_KERNEL(wide_ops::Pieces, opgen::AnyDevice, Pieces);
OPGEN_UNTYPED_KERNEL(wide_ops::NegateOften, Cpu, NegateOften);
OPGEN_UNTYPED_KERNEL(wide_ops::NegateWith37Args, Cpu, kNegateWith37Args);
