// Each thread takes a whole row. That suits many short rows, as the example has.

#include <cmath>
#include <cstdint>

#include "log_sum_exp.h"
#include "nn_ops/functions/d.h"
#include "nn_ops/functions/s.h"
#include "nn_ops/ops/c.h"
#include "nn_ops/ops/r.h"
#include "opgen/kernel.h"
#include "opgen/tensors.h"

namespace {

using opgen::Gpu, opgen::MutableTensor, opgen::Tensor;

template <class T>
__global__ void SoftmaxRows(const T* x, T* out, std::int64_t rows, std::int64_t n, std::int64_t step) {
  for (const std::int64_t row : opgen::ThreadShare(rows)) {
    const std::int64_t first = row / step * n * step + row % step;
    const LogSumExp total(x + first, n, step);
    for (std::int64_t i = first; i < first + n * step; i += step) {
      out[i] = static_cast<T>(std::exp(total.LogProbability(x[i])));
    }
  }
}

template <class T>
void Softmax(Gpu& gpu, Tensor x, std::int64_t axis, MutableTensor out) {
  const std::int64_t n = x.dim(axis), rows = n > 0 ? x.size() / n : 0;
  opgen::Launch(gpu, rows, SoftmaxRows<T>, x.data<T>(), out.data<T>(), rows, n, x.strides()[x.axis(axis)]);
}

// An error would have to wait for the device, so a label out of range gives a NaN.
template <class T>
__global__ void LossRows(const T* logits, const std::int64_t* labels, T* losses, std::int64_t rows, std::int64_t classes) {
  for (const std::int64_t row : opgen::ThreadShare(rows)) {
    const T* scores = logits + row * classes;
    const std::int64_t label = labels[row];
    const bool valid = label >= 0 && label < classes;
    losses[row] = valid ? static_cast<T>(-LogSumExp(scores, classes, 1).LogProbability(scores[label])) : T{NAN};
  }
}

using Reduction = nn_ops::CrossEntropy::Reduction;

template <class T>
void CrossEntropy(Gpu& gpu, Tensor logits, Tensor labels, Reduction reduction, MutableTensor loss) {
  const std::int64_t rows = logits.dim(0);
  const MutableTensor losses = gpu.empty(logits.dtype(), {rows});
  opgen::Launch(gpu, rows, LossRows<T>, logits.data<T>(), labels.data<std::int64_t>(), losses.data<T>(), rows, logits.dim(1));
  const Tensor total = nn_ops::functions::Sum(gpu, losses);
  opgen::Copy(gpu, loss, reduction == Reduction::kMean ? nn_ops::functions::Div(gpu, total, rows) : total);
}

template <class T>
__global__ void RmsNormRows(const T* x, const T* weight, T* out, T* scale, std::int64_t rows, std::int64_t n, double eps) {
  for (const std::int64_t row : opgen::ThreadShare(rows)) {
    const T* values = x + row * n;
    double squares = 0;
    for (std::int64_t i = 0; i < n; ++i) squares += double{values[i]} * values[i];
    const T factor = scale[row] = static_cast<T>(1 / std::sqrt(squares / n + eps));
    for (std::int64_t i = 0; i < n; ++i) out[row * n + i] = values[i] * factor * weight[i];
  }
}

template <class T>
void RmsNorm(Gpu& gpu, Tensor x, Tensor weight, double eps, MutableTensor out, MutableTensor scale) {
  opgen::Launch(gpu, scale.size(), RmsNormRows<T>, x.data<T>(), weight.data<T>(), out.data<T>(), scale.data<T>(),
                scale.size(), x.dim(-1), eps);
}

}  // namespace

OPGEN_KERNEL(nn_ops::Softmax, opgen::Gpu, Softmax, float, double);
OPGEN_KERNEL(nn_ops::CrossEntropy, opgen::Gpu, CrossEntropy, float, double);
OPGEN_KERNEL(nn_ops::RmsNorm, opgen::Gpu, RmsNorm, float, double);
