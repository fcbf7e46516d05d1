// The list of the kernels in one binary.

#pragma once

#include "opgen/abi.h"

namespace opgen {

namespace detail {
// Hidden, or the dynamic linker would merge the lists of all libraries in a process.
[[gnu::visibility("hidden")]] inline const OpgenKernel* first_kernel = nullptr;
}  // namespace detail

[[gnu::visibility("hidden")]] inline const OpgenKernel* RegisteredKernels() {
  return detail::first_kernel;
}

}  // namespace opgen
