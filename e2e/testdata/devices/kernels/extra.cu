#include <algorithm>
#include <cstdint>

#include "nn_ops/functions/m.h"
#include "nn_ops/ops/r.h"
#include "nn_ops/ops/s.h"
#include "opgen/kernel.h"
#include "opgen/tensors.h"

namespace {

using opgen::Gpu, opgen::MutableTensor, opgen::Tensor;

__global__ void Multiply(const float* a, const float* b, float factor, float* out, std::int64_t n) {
  for (const std::int64_t i : opgen::ThreadShare(n)) out[i] = factor * a[i] * b[i];
}

void Square(Gpu& gpu, Tensor x, MutableTensor out) {
#ifdef __NVCC__
  Multiply<<<8, 32, 0, opgen::CudaStream(gpu)>>>(x.data<float>(), x.data<float>(), 1, out.data<float>(), x.size());
#else
  opgen::Launch(gpu, x.size(), Multiply, x.data<float>(), x.data<float>(), 1.0f, out.data<float>(), x.size());
#endif
}

template <class T>
opgen::Gradient SquareGrad(Gpu& gpu, Tensor x, Tensor, Tensor dout) {
  const MutableTensor dx = gpu.empty(x.dtype(), x.shape());
  opgen::Launch(gpu, x.size(), Multiply, x.data<T>(), dout.data<T>(), 2.0f, dx.data<T>(), x.size());
  return dx;
}

Tensor ReverseOnHost(Gpu& gpu, Tensor x) {
  auto items = opgen::ToVector<std::int64_t>(gpu, x);
  std::reverse(items.begin(), items.end());
  return opgen::FromVector(gpu, items);
}

}  // namespace

void nn_ops::Square::SquareAscendCustomize(opgen::Ascend& on, Tensor x, MutableTensor out) {
  opgen::Copy(on, out, nn_ops::functions::Mul(on, x, x));
}

OPGEN_UNTYPED_KERNEL(nn_ops::Square, opgen::Gpu, Square);
OPGEN_GRAD(nn_ops::Square, opgen::Gpu, SquareGrad, float);
OPGEN_UNTYPED_KERNEL(nn_ops::Square, opgen::Ascend, nn_ops::Square::SquareAscendCustomize);
OPGEN_UNTYPED_KERNEL(nn_ops::ReverseOnHost, opgen::Gpu, ReverseOnHost);
