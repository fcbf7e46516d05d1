#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>

#include "nn_ops/ops/a.h"
#include "nn_ops/ops/o.h"
#include "nn_ops/ops/s.h"
#include "opgen/kernel.h"

namespace {

using opgen::Gpu, opgen::MutableTensor, opgen::Tensor;
using Axes = std::optional<opgen::Span<std::int64_t>>;

// Folds (outer, n, inner) into (outer, parts, inner).
template <class T, class Combine>
__global__ void FoldParts(const T* x, T* out, std::int64_t count, std::int64_t n, std::int64_t parts,
                          std::int64_t inner, double start, Combine combine) {
  for (const std::int64_t i : opgen::ThreadShare(count)) {
    const T* first = x + i / (parts * inner) * n * inner + i % inner;
    double total = start;
    for (std::int64_t j = i / inner % parts; j < n; j += parts) total = combine(total, first[j * inner]);
    out[i] = static_cast<T>(total);
  }
}

// Takes one axis at a time, and a long one in several passes, so that no thread has much to do.
template <class T, class Combine>
void Reduce(Gpu& gpu, const Tensor& x, const Axes& axes, const MutableTensor& out, double start, Combine combine) {
  constexpr std::int64_t kMostPerThread = 64;
  const auto fold = [&](const T* from, T* to, std::int64_t outer, std::int64_t n, std::int64_t parts, std::int64_t inner) {
    const std::int64_t count = outer * parts * inner;
    opgen::Launch(gpu, count, FoldParts<T, Combine>, from, to, count, n, parts, inner, start, combine);
  };
  const T* values = x.data<T>();
  if (x.size() == 0 || x.size() == out.size()) return fold(values, out.data<T>(), 1, x.size() > 0, 1, out.size());

  std::int64_t outer = 1, inner = x.size();
  for (std::size_t axis = 0; axis < x.rank(); ++axis) {
    std::int64_t n = x.shape()[axis];
    inner /= n;
    const bool reduced = !axes || std::any_of(axes->begin(), axes->end(), [&](auto a) { return x.axis(a) == axis; });
    while (reduced && n > 1) {
      const std::int64_t parts = (n + kMostPerThread - 1) / kMostPerThread, count = outer * parts * inner;
      T* folded = (count == out.size() ? out : gpu.empty(x.dtype(), {count})).template data<T>();
      fold(values, folded, outer, n, parts, inner);
      values = folded, n = parts;
    }
    outer *= n;
  }
}

template <class T>
void Sum(Gpu& gpu, Tensor x, Axes axes, bool, MutableTensor out) {
  Reduce<T>(gpu, x, axes, out, 0, [] __device__(double a, double b) { return a + b; });
}

template <class T>
void Amax(Gpu& gpu, Tensor x, Axes axes, bool, MutableTensor out) {
  if (x.size() < out.size()) throw std::invalid_argument("x has no elements along those axes");
  Reduce<T>(gpu, x, axes, out, -INFINITY, [] __device__(double a, double b) { return a > b || a != a ? a : b; });
}

template <class T>
__global__ void ArgmaxRows(const T* x, std::int64_t* index, std::int64_t rows, std::int64_t n) {
  for (const std::int64_t row : opgen::ThreadShare(rows)) {
    const T* values = x + row * n;
    std::int64_t best = 0;
    for (std::int64_t i = 1; i < n && values[best] == values[best]; ++i) {  // the first NaN wins
      if (!(values[i] <= values[best])) best = i;
    }
    index[row] = best;
  }
}

template <class T>
void Argmax(Gpu& gpu, Tensor x, MutableTensor index) {
  if (x.dim(-1) == 0) throw std::invalid_argument("x has no elements along its last axis");
  opgen::Launch(gpu, index.size(), ArgmaxRows<T>, x.data<T>(), index.data<std::int64_t>(), index.size(), x.dim(-1));
}

// An error would have to wait for the device, so a label out of range gives NaNs.
template <class T>
__global__ void OneHotEach(const std::int64_t* labels, T* out, std::int64_t count, std::int64_t classes) {
  for (const std::int64_t i : opgen::ThreadShare(count)) {
    const std::int64_t label = labels[i / classes];
    out[i] = label < 0 || label >= classes ? T{NAN} : static_cast<T>(label == i % classes);
  }
}

template <class T>
void OneHot(Gpu& gpu, Tensor labels, std::int64_t classes, opgen::DType, MutableTensor out) {
  opgen::Launch(gpu, out.size(), OneHotEach<T>, labels.data<std::int64_t>(), out.data<T>(), out.size(), classes);
}

}  // namespace

OPGEN_KERNEL(nn_ops::Sum, opgen::Gpu, Sum, float, double);
OPGEN_KERNEL(nn_ops::Amax, opgen::Gpu, Amax, float, double);
OPGEN_KERNEL(nn_ops::Argmax, opgen::Gpu, Argmax, float, double);
OPGEN_KERNEL(nn_ops::OneHot, opgen::Gpu, OneHot, float, double);
