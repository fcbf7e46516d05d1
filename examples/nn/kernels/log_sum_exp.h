#pragma once

#include <cmath>
#include <cstdint>

#include "opgen/dtype.h"

// The log of the sum of the exponentials of n values that lie `step` apart. It is
// kept in two parts, so that large values neither overflow nor lose precision.
struct LogSumExp {
  template <class T>
  OPGEN_HOST_DEVICE LogSumExp(const T* values, std::int64_t n, std::int64_t step) {
    for (std::int64_t i = 0; i < n; ++i) largest = std::fmax(largest, double{values[i * step]});
    double sum = 0;
    for (std::int64_t i = 0; i < n; ++i) sum += std::exp(values[i * step] - largest);
    rest = std::log(sum);
  }

  OPGEN_HOST_DEVICE double LogProbability(double value) const { return value - largest - rest; }

  double largest = -INFINITY;
  double rest;
};
