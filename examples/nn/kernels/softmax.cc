#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "log_sum_exp.h"
#include "nn_ops/ops/c.h"
#include "nn_ops/ops/s.h"
#include "opgen/kernel.h"

namespace {

template <class T>
void Softmax(opgen::Cpu&, opgen::Tensor x, std::int64_t axis, opgen::MutableTensor out) {
  const std::int64_t n = x.dim(axis), step = x.strides()[x.axis(axis)], size = x.size();
  const T* scores = x.data<T>();
  T* result = out.data<T>();
  for (std::int64_t block = 0; block < size; block += n * step) {
    for (std::int64_t first = block; first < block + step; ++first) {
      const LogSumExp total(scores + first, n, step);
      for (std::int64_t i = first; i < block + n * step; i += step) {
        result[i] = static_cast<T>(std::exp(total.LogProbability(scores[i])));
      }
    }
  }
}

using Reduction = nn_ops::CrossEntropy::Reduction;

template <class T>
void CrossEntropy(opgen::Cpu&, opgen::Tensor logits, opgen::Tensor labels, Reduction reduction,
                  opgen::MutableTensor loss) {
  const std::int64_t rows = logits.dim(0), classes = logits.dim(1);
  double sum = 0;
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t label = labels.data<std::int64_t>()[row];
    if (label < 0 || label >= classes) {
      throw std::out_of_range("label " + std::to_string(label) + " is not one of " +
                              std::to_string(classes) + " classes");
    }
    const T* scores = logits.data<T>() + row * classes;
    sum -= LogSumExp(scores, classes, 1).LogProbability(scores[label]);
  }
  *loss.data<T>() = static_cast<T>(reduction == Reduction::kMean ? sum / rows : sum);
}

}  // namespace

OPGEN_KERNEL(nn_ops::Softmax, opgen::Cpu, Softmax, float, double);
OPGEN_KERNEL(nn_ops::CrossEntropy, opgen::Cpu, CrossEntropy, float, double);
