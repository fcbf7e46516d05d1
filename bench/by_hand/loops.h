// The arithmetic of examples/llm/kernels, on plain pointers to contiguous elements.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace loops {

template <class T>
void RmsNorm(const T* x, const T* weight, T* out, int64_t size, int64_t n, double eps) {
  for (int64_t row = 0; row < size; row += n) {
    double total = 0;
    for (int64_t i = row; i < row + n; ++i) total += double{x[i]} * x[i];
    const double scale = 1 / std::sqrt(total / n + eps);
    for (int64_t i = 0; i < n; ++i) out[row + i] = static_cast<T>(x[row + i] * scale * weight[i]);
  }
}

template <class T>
void AddRmsNorm(const T* x, const T* weight, const T* residual, T* out, T* total, int64_t size, int64_t n, double eps) {
  for (int64_t i = 0; i < size; ++i) total[i] = residual != nullptr ? x[i] + residual[i] : x[i];
  RmsNorm(total, weight, out, size, n, eps);
}

template <class T>
void Swiglu(const T* gate, const T* up, T* out, int64_t size) {
  for (int64_t i = 0; i < size; ++i) out[i] = gate[i] * (1 / (1 + std::exp(-gate[i]))) * up[i];
}

template <class T>
void Rotary(const T* x, const T* cos, const T* sin, T* out, int64_t size, int64_t length, int64_t half, bool inverse) {
  const int64_t angles = length * half;
  for (int64_t pair = 0; pair < size / 2; ++pair) {
    const int64_t first = pair + pair / half * half, second = first + half;
    const T c = cos[pair % angles], s = inverse ? -sin[pair % angles] : sin[pair % angles];
    out[first] = x[first] * c - x[second] * s;
    out[second] = x[second] * c + x[first] * s;
  }
}

// size is that of values.
template <class T>
void UpdateCache(T* cache, const T* values, int64_t size, int64_t capacity, int64_t n, int64_t width, int64_t position) {
  for (int64_t item = 0; item * n * width < size; ++item) {
    std::copy_n(values + item * n * width, n * width, cache + (item * capacity + position) * width);
  }
}

}  // namespace loops
