#include <cmath>

#include "ms_ops/ops/a.h"
#include "opgen/kernel.h"

using opgen::Span;
using opgen::Tensor;
using std::int64_t;

template <class T>
Tensor Abs(opgen::Cpu& cpu, Tensor input) {
  const auto out = cpu.empty(input.dtype(), input.shape());
  for (int64_t i = 0; i < out.size(); ++i) out.data<T>()[i] = std::abs(input.data<T>()[i]);
  return out;
}

template <class T>
Tensor AvgPool(opgen::Cpu& cpu, Tensor x, Span<int64_t> size, Span<int64_t> step,
               std::string_view pad_mode, std::string_view format) {
  if (pad_mode != "VALID" || format != "NCHW") throw std::invalid_argument("only VALID and NCHW");
  const int64_t h = x.dim(2), w = x.dim(3);
  const int64_t rows = (h - size[0]) / step[0] + 1, columns = (w - size[1]) / step[1] + 1;
  const auto out = cpu.empty(x.dtype(), {x.dim(0), x.dim(1), rows, columns});
  for (int64_t i = 0; i < out.size(); ++i) {
    const T* corner = x.data<T>() + i / (rows * columns) * h * w + i / columns % rows * step[0] * w +
                      i % columns * step[1];
    T sum = 0;
    for (int64_t j = 0; j < size[0] * size[1]; ++j) sum += corner[j / size[1] * w + j % size[1]];
    out.data<T>()[i] = sum / static_cast<T>(size[0] * size[1]);
  }
  return out;
}

OPGEN_KERNEL(ms_ops::Abs, opgen::Cpu, Abs, float, std::int32_t);
OPGEN_KERNEL(ms_ops::AvgPool, opgen::Cpu, AvgPool, double);
