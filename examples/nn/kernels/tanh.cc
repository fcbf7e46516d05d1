#include <algorithm>
#include <cmath>

#include "nn_ops/ops/t.h"
#include "opgen/kernel.h"

namespace {

template <class T>
void Tanh(opgen::Cpu&, opgen::Tensor x, opgen::MutableTensor out) {
  std::transform(x.data<T>(), x.data<T>() + x.size(), out.data<T>(), [](T v) { return std::tanh(v); });
}

}  // namespace

OPGEN_KERNEL(nn_ops::Tanh, opgen::Cpu, Tanh, float, double);
