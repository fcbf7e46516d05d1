#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "llm_ops/ops/m.h"
#include "llm_ops/ops/r.h"
#include "llm_ops/ops/u.h"
#include "opgen/kernel.h"

namespace {

using opgen::Cpu, opgen::MutableTensor, opgen::Tensor;

template <class T>
void Rotary(Cpu&, Tensor x, Tensor cos, Tensor sin, bool inverse, MutableTensor out) {
  const std::int64_t half = cos.dim(1), angles = cos.size(), pairs = x.size() / 2;
  const T *values = x.data<T>(), *cosines = cos.data<T>(), *sines = sin.data<T>();
  T* result = out.data<T>();
  for (std::int64_t pair = 0; pair < pairs; ++pair) {
    const std::int64_t first = pair + pair / half * half, second = first + half;
    const T c = cosines[pair % angles], s = inverse ? -sines[pair % angles] : sines[pair % angles];
    result[first] = values[first] * c - values[second] * s;
    result[second] = values[second] * c + values[first] * s;
  }
}

void CheckRows(const Tensor& t, std::int64_t start, std::int64_t count) {
  if (start < 0 || count < 0 || start > t.dim(-2) - count) {
    throw std::out_of_range(std::to_string(count) + " rows from " + std::to_string(start) + " on do not fit " + std::to_string(t.dim(-2)));
  }
}

template <class T>
void CopyRows(const Tensor& from, std::int64_t source, const MutableTensor& to, std::int64_t target, std::int64_t count) {
  CheckRows(from, source, count), CheckRows(to, target, count);
  const std::int64_t width = to.dim(-1), batch = to.size() > 0 ? to.size() / to.dim(-2) / width : 0;
  for (std::int64_t item = 0; item < batch; ++item) {
    std::copy_n(from.data<T>() + (item * from.dim(-2) + source) * width, count * width, to.data<T>() + (item * to.dim(-2) + target) * width);
  }
}

template <class T>
void UpdateCache(Cpu&, MutableTensor cache, Tensor values, std::int64_t position) {
  CopyRows<T>(values, 0, cache, position, values.dim(-2));
}

template <class T>
void MoveRows(Cpu&, Tensor x, std::int64_t source, std::int64_t target, std::int64_t count, std::int64_t, MutableTensor out) {
  std::fill_n(out.data<T>(), out.size(), T{0});
  CopyRows<T>(x, source, out, target, count);
}

}  // namespace

OPGEN_KERNEL(llm_ops::Rotary, opgen::Cpu, Rotary, float, double);
OPGEN_KERNEL(llm_ops::UpdateCache_, opgen::Cpu, UpdateCache, float, double);
OPGEN_KERNEL(llm_ops::MoveRows, opgen::Cpu, MoveRows, float, double);
