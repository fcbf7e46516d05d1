#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

// The log of the sum of the exponentials of n values that lie `step` apart. It is
// kept in two parts, so that large values neither overflow nor lose precision.
struct LogSumExp {
  template <class T>
  LogSumExp(const T* values, std::int64_t n, std::int64_t step) {
    for (std::int64_t i = 0; i < n; ++i) largest = std::max<double>(largest, values[i * step]);
    double sum = 0;
    for (std::int64_t i = 0; i < n; ++i) sum += std::exp(values[i * step] - largest);
    rest = std::log(sum);
  }

  double LogProbability(double value) const { return value - largest - rest; }

  double largest = -INFINITY;
  double rest;
};
