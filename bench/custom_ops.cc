// Two more routes to the kernel of by_hand/torch_ops.cc.

#include <torch/csrc/utils/pybind.h>
#include <torch/library.h>

namespace by_hand {
at::Tensor Swiglu(const at::Tensor& gate, const at::Tensor& up);
}

TORCH_LIBRARY(no_autograd, m) { m.def("swiglu(Tensor gate, Tensor up) -> Tensor"); }
TORCH_LIBRARY_IMPL(no_autograd, CPU, m) { m.impl("swiglu", by_hand::Swiglu); }

// For the body of a custom_op, which must not pay for the dispatcher twice.
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("swiglu", by_hand::Swiglu); }
