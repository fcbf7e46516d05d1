// Each kernel is the derivative of the one before.

#include <cmath>

#include "opgen/kernel.h"
#include "pd_ops/ops/s.h"

namespace {

using opgen::Cpu;
using opgen::Tensor;
using Maybe = std::optional<Tensor>;

// Returns f of the elements of float64 tensors of one shape. One that is absent counts as zeros.
template <class F, class... Rest>
Tensor Pointwise(Cpu& cpu, F f, Tensor x, Rest... rest) {
  const opgen::MutableTensor out = cpu.empty(x.dtype(), x.shape());
  for (std::int64_t i = 0; i < x.size(); ++i) {
    const auto at = [i](const Maybe& t) { return t ? t->data<double>()[i] : 0.0; };
    out.data<double>()[i] = f(at(x), at(rest)...);
  }
  return out;
}

double Slope(double x, double a) { return a * std::cos(x); }
double Bend(double x, double a, double b) { return -a * b * std::sin(x); }

Tensor Sin(Cpu& cpu, Tensor x) {
  return Pointwise(cpu, [](double v) { return std::sin(v); }, x);
}

Tensor SinGrad(Cpu& cpu, Tensor x, Tensor a) { return Pointwise(cpu, Slope, x, a); }

std::tuple<Tensor, Tensor> SinDoubleGrad(Cpu& cpu, Tensor x, Tensor a, Tensor b) {
  return {Pointwise(cpu, Bend, x, a, b), Pointwise(cpu, Slope, x, b)};
}

std::tuple<Tensor, Maybe, Tensor> SinTripleGrad(Cpu& cpu, Tensor x, Maybe a, Maybe b, Tensor c, Maybe d) {
  const auto dx = [](double x, double a, double b, double c, double d) { return -Slope(x, a * b * c) + Bend(x, b, d); };
  const auto db = [](double x, double a, double c, double d) { return Bend(x, a, c) + Slope(x, d); };
  return {Pointwise(cpu, dx, x, a, b, c, d), a ? Maybe(Pointwise(cpu, Bend, x, b, c)) : std::nullopt, Pointwise(cpu, db, x, a, c, d)};
}

}  // namespace

OPGEN_UNTYPED_KERNEL(pd_ops::Sin, opgen::Cpu, Sin);
OPGEN_UNTYPED_KERNEL(pd_ops::SinGrad, opgen::Cpu, SinGrad);
OPGEN_UNTYPED_KERNEL(pd_ops::SinDoubleGrad, opgen::Cpu, SinDoubleGrad);
OPGEN_UNTYPED_KERNEL(pd_ops::SinTripleGrad, opgen::Cpu, SinTripleGrad);
