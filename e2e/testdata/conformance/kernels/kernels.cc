#include <algorithm>
#include <type_traits>

#include "conformance/functions.h"
#include "conformance/ops/e.h"
#include "conformance/ops/f.h"
#include "conformance/ops/j.h"
#include "conformance/ops/p.h"
#include "conformance/ops/r.h"
#include "conformance/ops/s.h"
#include "conformance/ops/t.h"
#include "opgen/kernel.h"
#include "opgen/tensors.h"

namespace {

namespace fn = conformance::functions;
using opgen::Cpu, opgen::MutableTensor, opgen::Tensor;

template <class Arg>
void Clear(const Arg& arg) {
  if constexpr (std::is_same_v<Arg, MutableTensor>) {
    if (arg.dtype() == opgen::DType::kInt32) return void(std::fill_n(arg.template data<std::int32_t>(), arg.size(), 0));
    std::fill_n(arg.template data<float>(), arg.size(), 0.0f);
  }
}

// The kernel of an op whose results matter only for their shapes and types.
template <class Signature>
struct Zeros;
template <class Device, class... Args>
struct Zeros<void(Device&, Args...)> {
  static void Run(Device&, Args... args) { (Clear(args), ...); }
};

void Echoed(Cpu&, Tensor, double real, std::optional<std::int64_t> count, conformance::Echoed::Mode mode, std::string_view text,
            opgen::Span<double> reals, MutableTensor out) {
  const double seen[] = {real, static_cast<double>(count.value_or(-1)), static_cast<double>(mode), static_cast<double>(text.size()), reals[0], reals[1]};
  std::copy_n(seen, 6, out.data<double>());
}

template <class T>
void Times(Cpu&, Tensor a, Tensor b, MutableTensor out) {
  for (std::int64_t i = 0; i < out.size(); ++i) out.data<T>()[i] = static_cast<T>(a.data<T>()[i] * b.data<T>()[i]);
}

void Square(Cpu& cpu, Tensor x, MutableTensor out) { opgen::Copy(cpu, out, fn::Times(cpu, x, x)); }

template <class T>
opgen::Gradient SquareGrad(Cpu& cpu, Tensor x, Tensor, Tensor dout) {
  return fn::Times(cpu, fn::Times(cpu, dout, x), opgen::FromVector<T>(cpu, {2}));
}

opgen::Layout Flip(opgen::AnyDevice&, Tensor x) { return {{}, {-x.strides()[0]}, x.strides()[0] * (x.size() - 1)}; }

void Flipped(Cpu& cpu, Tensor x, MutableTensor out) { opgen::Copy(cpu, out, fn::Flip(cpu, x)); }

}  // namespace

OPGEN_UNTYPED_KERNEL(conformance::Reduced, Cpu, Zeros<conformance::Reduced::Kernel<Cpu>>::Run);
OPGEN_UNTYPED_KERNEL(conformance::Joined, Cpu, Zeros<conformance::Joined::Kernel<Cpu>>::Run);
OPGEN_UNTYPED_KERNEL(conformance::Stacked, Cpu, Zeros<conformance::Stacked::Kernel<Cpu>>::Run);
OPGEN_UNTYPED_KERNEL(conformance::Rearranged, Cpu, Zeros<conformance::Rearranged::Kernel<Cpu>>::Run);
OPGEN_UNTYPED_KERNEL(conformance::Pooled, Cpu, Zeros<conformance::Pooled::Kernel<Cpu>>::Run);
OPGEN_UNTYPED_KERNEL(conformance::Typed, Cpu, Zeros<conformance::Typed::Kernel<Cpu>>::Run);
OPGEN_UNTYPED_KERNEL(conformance::Echoed, Cpu, Echoed);
OPGEN_KERNEL(conformance::Times, Cpu, Times, std::int8_t, std::uint8_t, std::int16_t, std::int32_t, std::int64_t, float, double);
OPGEN_UNTYPED_KERNEL(conformance::Square, Cpu, Square);
OPGEN_GRAD(conformance::Square, Cpu, SquareGrad, double);
OPGEN_UNTYPED_KERNEL(conformance::Flip, opgen::AnyDevice, Flip);
OPGEN_UNTYPED_KERNEL(conformance::Flipped, Cpu, Flipped);
