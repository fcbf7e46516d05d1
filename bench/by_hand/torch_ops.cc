#include <ATen/Dispatch.h>
#include <ATen/ExpandUtils.h>
#include <ATen/ops/empty.h>
#include <torch/library.h>

#include "loops.h"

namespace by_hand {

// data_ptr<T> checks the dtype of each tensor, so only shapes are checked here.
using at::Tensor;

void CheckNorm(const Tensor& x, const Tensor& weight) {
  TORCH_CHECK(x.dim() >= 1 && weight.dim() == 1 && weight.size(0) == x.size(-1), "weight must be as long as a row of x");
}

Tensor RmsNorm(const Tensor& x, const Tensor& weight, double eps) {
  CheckNorm(x, weight);
  Tensor out = at::empty(x.sizes(), x.options());
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "rms_norm", [&] {
    loops::RmsNorm(x.contiguous().const_data_ptr<scalar_t>(), weight.contiguous().const_data_ptr<scalar_t>(),
                   out.data_ptr<scalar_t>(), x.numel(), x.size(-1), eps);
  });
  return out;
}

std::tuple<Tensor, Tensor> AddRmsNorm(const Tensor& x, const Tensor& weight, const std::optional<Tensor>& residual, double eps) {
  CheckNorm(x, weight);
  TORCH_CHECK(!residual || residual->sizes() == x.sizes(), "residual must have the shape of x");
  Tensor out = at::empty(x.sizes(), x.options()), total = at::empty(x.sizes(), x.options());
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "add_rms_norm", [&] {
    loops::AddRmsNorm(x.contiguous().const_data_ptr<scalar_t>(), weight.contiguous().const_data_ptr<scalar_t>(),
                      residual ? residual->contiguous().const_data_ptr<scalar_t>() : nullptr, out.data_ptr<scalar_t>(),
                      total.data_ptr<scalar_t>(), x.numel(), x.size(-1), eps);
  });
  return {out, total};
}

Tensor Swiglu(const Tensor& gate, const Tensor& up) {
  const auto [g, u] = at::expand_outplace(gate, up);
  Tensor out = at::empty(g->sizes(), gate.options());
  AT_DISPATCH_FLOATING_TYPES(gate.scalar_type(), "swiglu", [&] {
    loops::Swiglu(g->contiguous().const_data_ptr<scalar_t>(), u->contiguous().const_data_ptr<scalar_t>(),
                  out.data_ptr<scalar_t>(), out.numel());
  });
  return out;
}

Tensor Rotary(const Tensor& x, const Tensor& cos, const Tensor& sin, bool inverse) {
  TORCH_CHECK(cos.dim() == 2 && sin.sizes() == cos.sizes(), "cos and sin must be [length, half]");
  TORCH_CHECK(x.dim() >= 2 && x.size(-2) == cos.size(0) && x.size(-1) == 2 * cos.size(1), "x must be [..., length, 2 * half]");
  Tensor out = at::empty(x.sizes(), x.options());
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "rotary", [&] {
    loops::Rotary(x.contiguous().const_data_ptr<scalar_t>(), cos.contiguous().const_data_ptr<scalar_t>(),
                  sin.contiguous().const_data_ptr<scalar_t>(), out.data_ptr<scalar_t>(), x.numel(), cos.size(0), cos.size(1), inverse);
  });
  return out;
}

void UpdateCache(Tensor& cache, const Tensor& values, int64_t position) {
  TORCH_CHECK(cache.dim() >= 2 && values.dim() == cache.dim() && values.size(-1) == cache.size(-1) &&
                  values.sizes().slice(0, values.dim() - 2) == cache.sizes().slice(0, cache.dim() - 2),
              "cache and values may differ only in their number of rows");
  TORCH_CHECK_INDEX(position >= 0 && position <= cache.size(-2) - values.size(-2), "the values do not fit the cache");
  Tensor dense = cache.contiguous();
  AT_DISPATCH_FLOATING_TYPES(cache.scalar_type(), "update_cache_", [&] {
    loops::UpdateCache(dense.data_ptr<scalar_t>(), values.contiguous().const_data_ptr<scalar_t>(), values.numel(),
                       cache.size(-2), values.size(-2), cache.size(-1), position);
  });
  if (!dense.is_same(cache)) cache.copy_(dense);
}

TORCH_LIBRARY(by_hand, m) {
  m.def("rms_norm(Tensor x, Tensor weight, float eps=1e-6) -> Tensor");
  m.def("add_rms_norm(Tensor x, Tensor weight, Tensor? residual=None, float eps=1e-6) -> (Tensor, Tensor)");
  m.def("swiglu(Tensor gate, Tensor up) -> Tensor");
  m.def("rotary(Tensor x, Tensor cos, Tensor sin, bool inverse=False) -> Tensor");
  m.def("update_cache_(Tensor(a!) cache, Tensor values, int position) -> ()");
}

TORCH_LIBRARY_IMPL(by_hand, CPU, m) {
  m.impl("rms_norm", RmsNorm);
  m.impl("add_rms_norm", AddRmsNorm);
  m.impl("swiglu", Swiglu);
  m.impl("rotary", Rotary);
  m.impl("update_cache_", UpdateCache);
}

}  // namespace by_hand
