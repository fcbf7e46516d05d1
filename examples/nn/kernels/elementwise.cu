#include <cmath>
#include <cstdint>

#include "nn_ops/ops/a.h"
#include "nn_ops/ops/d.h"
#include "nn_ops/ops/e.h"
#include "nn_ops/ops/i.h"
#include "nn_ops/ops/m.h"
#include "nn_ops/ops/r.h"
#include "nn_ops/ops/s.h"
#include "nn_ops/ops/t.h"
#include "opgen/kernel.h"

namespace {

using opgen::Gpu, opgen::MutableTensor, opgen::Tensor;

// A thread that moves 16 bytes at a time gets the memory's full bandwidth.
template <class T, int kWidth>
struct alignas(kWidth * sizeof(T)) Pack {
  T items[kWidth];
};

template <class T, int kWidth, class Function>
__global__ void MapPacks(const T* a, const T* b, T* out, std::int64_t packs, Function function) {
  using Items = Pack<T, kWidth>;
  for (const std::int64_t i : opgen::ThreadShare(packs)) {
    Items left = reinterpret_cast<const Items*>(a)[i];
    const Items right = reinterpret_cast<const Items*>(b)[i];
    for (int j = 0; j < kWidth; ++j) left.items[j] = function(left.items[j], right.items[j]);
    reinterpret_cast<Items*>(out)[i] = left;
  }
}

// The runtime has promoted and broadcast a and b, so they line up with out.
template <class T, class Function>
void Map(Gpu& gpu, const Tensor& a, const Tensor& b, const MutableTensor& out, Function function) {
  constexpr int kWidth = 16 / sizeof(T);
  const auto launch = [&](auto kernel, std::int64_t packs) {
    opgen::Launch(gpu, packs, kernel, a.data<T>(), b.data<T>(), out.data<T>(), packs, function);
  };
  const auto aligned = [](const Tensor& t) { return reinterpret_cast<std::uintptr_t>(t.data<T>()) % 16 == 0; };
  if (out.size() % kWidth == 0 && aligned(a) && aligned(b) && aligned(out)) {
    launch(MapPacks<T, kWidth, Function>, out.size() / kWidth);
  } else {
    launch(MapPacks<T, 1, Function>, out.size());
  }
}

template <class T>
void Add(Gpu& gpu, Tensor a, Tensor b, MutableTensor out) {
  Map<T>(gpu, a, b, out, [] __device__(T x, T y) { return x + y; });
}

template <class T>
void Sub(Gpu& gpu, Tensor a, Tensor b, MutableTensor out) {
  Map<T>(gpu, a, b, out, [] __device__(T x, T y) { return x - y; });
}

template <class T>
void Mul(Gpu& gpu, Tensor a, Tensor b, MutableTensor out) {
  Map<T>(gpu, a, b, out, [] __device__(T x, T y) { return x * y; });
}

template <class T>
void Div(Gpu& gpu, Tensor a, Tensor b, MutableTensor out) {
  Map<T>(gpu, a, b, out, [] __device__(T x, T y) { return x / y; });
}

template <class T>
void Maximum(Gpu& gpu, Tensor a, Tensor b, MutableTensor out) {
  Map<T>(gpu, a, b, out, [] __device__(T x, T y) { return x > y || x != x ? x : y; });
}

template <class T>
void AddInPlace(Gpu& gpu, MutableTensor a, Tensor b) {
  Add<T>(gpu, a, b, a);
}

template <class T>
void MulInPlace(Gpu& gpu, MutableTensor a, Tensor b) {
  Mul<T>(gpu, a, b, a);
}

template <class T>
void SgdStep(Gpu& gpu, MutableTensor weight, Tensor gradient, double rate) {
  Map<T>(gpu, weight, gradient, weight, [rate = static_cast<T>(rate)] __device__(T w, T g) { return w - rate * g; });
}

template <class T>
void Exp(Gpu& gpu, Tensor x, MutableTensor out) {
  Map<T>(gpu, x, x, out, [] __device__(T value, T) { return std::exp(value); });
}

template <class T>
void Tanh(Gpu& gpu, Tensor x, MutableTensor out) {
  Map<T>(gpu, x, x, out, [] __device__(T value, T) { return std::tanh(value); });
}

template <class T>
void Relu(Gpu& gpu, Tensor x, MutableTensor out) {
  Map<T>(gpu, x, x, out, [] __device__(T value, T) { return value < 0 ? T{0} : value; });
}

template <class T>
void IsPositive(Gpu& gpu, Tensor x, MutableTensor out) {
  Map<T>(gpu, x, x, out, [] __device__(T value, T) { return static_cast<T>(value > 0); });
}

}  // namespace

OPGEN_KERNEL(nn_ops::Add, opgen::Gpu, Add, float, double, std::int32_t, std::int64_t);
OPGEN_KERNEL(nn_ops::Sub, opgen::Gpu, Sub, float, double);
OPGEN_KERNEL(nn_ops::Mul, opgen::Gpu, Mul, float, double);
OPGEN_KERNEL(nn_ops::Div, opgen::Gpu, Div, float, double);
OPGEN_KERNEL(nn_ops::Maximum, opgen::Gpu, Maximum, float, double);
OPGEN_KERNEL(nn_ops::Add_, opgen::Gpu, AddInPlace, float, double);
OPGEN_KERNEL(nn_ops::Mul_, opgen::Gpu, MulInPlace, float, double);
OPGEN_KERNEL(nn_ops::SgdStep, opgen::Gpu, SgdStep, float, double);
OPGEN_KERNEL(nn_ops::Exp, opgen::Gpu, Exp, float, double);
OPGEN_KERNEL(nn_ops::Tanh, opgen::Gpu, Tanh, float, double);
OPGEN_KERNEL(nn_ops::Relu, opgen::Gpu, Relu, float, double);
OPGEN_KERNEL(nn_ops::IsPositive, opgen::Gpu, IsPositive, float, double);
