#include <paddle/extension.h>

#include "loops.h"

namespace {

// data<T> checks the dtype of each tensor, and Paddle passes contiguous ones.
namespace api = paddle::experimental;
using paddle::DataType, paddle::Grad, paddle::Tensor;
using Shape = std::vector<int64_t>;
using Tensors = std::vector<Tensor>;

void CheckNorm(const Tensor& x, const Tensor& weight) {
  PD_CHECK(!x.shape().empty() && weight.shape() == Shape{x.shape().back()}, "weight must be as long as a row of x");
}

Tensors RmsNorm(const Tensor& x, const Tensor& weight, double eps) {
  CheckNorm(x, weight);
  Tensor out = paddle::empty_like(x);
  PD_DISPATCH_FLOATING_TYPES(x.type(), "rms_norm", [&] {
    loops::RmsNorm(x.data<data_t>(), weight.data<data_t>(), out.data<data_t>(), x.numel(), weight.numel(), eps);
  });
  return {out};
}

Tensors RmsNormGrad(const Tensor& x, const Tensor& weight, const Tensor& dout, double eps) {
  const Tensor scale = api::rsqrt(api::mean(x * x, {-1}, true) + eps), unit = x * scale, g = dout * weight;
  return {scale * (g - unit * api::mean(g * unit, {-1}, true)), api::sum(api::reshape(dout * unit, {-1, weight.numel()}), {0})};
}

Tensors AddRmsNorm(const Tensor& x, const Tensor& weight, const Tensor& residual, double eps) {
  CheckNorm(x, weight);
  PD_CHECK(residual.shape() == x.shape(), "residual must have the shape of x");
  Tensor out = paddle::empty_like(x), total = paddle::empty_like(x);
  PD_DISPATCH_FLOATING_TYPES(x.type(), "add_rms_norm", [&] {
    loops::AddRmsNorm(x.data<data_t>(), weight.data<data_t>(), residual.data<data_t>(), out.data<data_t>(),
                      total.data<data_t>(), x.numel(), weight.numel(), eps);
  });
  return {out, total};
}

Tensors AddRmsNormGrad(const Tensor& total, const Tensor& weight, const Tensor& dout, const Tensor& dtotal, double eps) {
  const Tensors grads = RmsNormGrad(total, weight, dout, eps);
  const Tensor dx = grads[0] + dtotal;
  return {dx, grads[1], api::assign(dx)};
}

Tensors Swiglu(const Tensor& gate, const Tensor& up) {
  PD_CHECK(gate.shape() == up.shape(), "gate and up must have one shape");
  Tensor out = paddle::empty_like(gate);
  PD_DISPATCH_FLOATING_TYPES(gate.type(), "swiglu", [&] {
    loops::Swiglu(gate.data<data_t>(), up.data<data_t>(), out.data<data_t>(), out.numel());
  });
  return {out};
}

Tensors SwigluGrad(const Tensor& gate, const Tensor& up, const Tensor& dout) {
  const Tensor s = api::sigmoid(gate), silu = gate * s;
  return {dout * up * (s + silu - silu * s), dout * silu};
}

Tensors Rotary(const Tensor& x, const Tensor& cos, const Tensor& sin, bool inverse) {
  const Shape dims = x.shape(), angles = cos.shape();
  PD_CHECK(angles.size() == 2 && sin.shape() == angles, "cos and sin must be [length, half]");
  PD_CHECK(dims.size() >= 2 && dims.end()[-2] == angles[0] && dims.back() == 2 * angles[1], "x must be [..., length, 2 * half]");
  Tensor out = paddle::empty_like(x);
  PD_DISPATCH_FLOATING_TYPES(x.type(), "rotary", [&] {
    loops::Rotary(x.data<data_t>(), cos.data<data_t>(), sin.data<data_t>(), out.data<data_t>(), x.numel(), angles[0], angles[1], inverse);
  });
  return {out};
}

Tensors RotaryGrad(const Tensor& dout, const Tensor& cos, const Tensor& sin, bool inverse) { return Rotary(dout, cos, sin, !inverse); }

void UpdateCache(Tensor& cache, const Tensor& values, int64_t position) {
  const Shape to = cache.shape(), from = values.shape();
  PD_CHECK(to.size() >= 2 && from.size() == to.size() && from.back() == to.back() && std::equal(to.begin(), to.end() - 2, from.begin()),
           "cache and values may differ only in their number of rows");
  PD_CHECK(position >= 0 && position <= to.end()[-2] - from.end()[-2], "the values do not fit the cache");
  PD_DISPATCH_FLOATING_TYPES(cache.type(), "update_cache_", [&] {
    loops::UpdateCache(cache.data<data_t>(), values.data<data_t>(), values.numel(), to.end()[-2], from.end()[-2], to.back(), position);
  });
}

Tensors UpdateCacheGrad(const Tensor& values, const Tensor& dout, int64_t position) {
  const int64_t axis = values.shape().size() - 2;
  Tensor dcache = api::assign(dout);
  UpdateCache(dcache, api::zeros_like(values), position);
  return {dcache, api::assign(api::slice(dout, {axis}, {position}, {position + values.shape()[axis]}, {1}, {}))};
}

// Paddle infers nothing for an op with several inputs.
template <int kOutputs, class... Others>
std::vector<Shape> FirstShape(const Shape& first, const Others&...) {
  return std::vector<Shape>(kOutputs, first);
}

template <int kOutputs, class... Others>
std::vector<DataType> FirstType(const DataType& first, const Others&...) {
  return std::vector<DataType>(kOutputs, first);
}

}  // namespace

PD_BUILD_OP(hand_rms_norm)
    .Inputs({"X", "Weight"})
    .Outputs({"Out"})
    .Attrs({"eps: double"})
    .SetKernelFn(PD_KERNEL(RmsNorm))
    .SetInferShapeFn(PD_INFER_SHAPE(FirstShape<1, Shape>))
    .SetInferDtypeFn(PD_INFER_DTYPE(FirstType<1, DataType>));

PD_BUILD_GRAD_OP(hand_rms_norm)
    .Inputs({"X", "Weight", Grad("Out")})
    .Outputs({Grad("X"), Grad("Weight")})
    .Attrs({"eps: double"})
    .SetKernelFn(PD_KERNEL(RmsNormGrad));

PD_BUILD_OP(hand_add_rms_norm)
    .Inputs({"X", "Weight", "Residual"})
    .Outputs({"Out", "Total"})
    .Attrs({"eps: double"})
    .SetKernelFn(PD_KERNEL(AddRmsNorm))
    .SetInferShapeFn(PD_INFER_SHAPE(FirstShape<2, Shape, Shape>))
    .SetInferDtypeFn(PD_INFER_DTYPE(FirstType<2, DataType, DataType>));

PD_BUILD_GRAD_OP(hand_add_rms_norm)
    .Inputs({"Total", "Weight", Grad("Out"), Grad("Total")})
    .Outputs({Grad("X"), Grad("Weight"), Grad("Residual")})
    .Attrs({"eps: double"})
    .SetKernelFn(PD_KERNEL(AddRmsNormGrad));

PD_BUILD_OP(hand_swiglu)
    .Inputs({"Gate", "Up"})
    .Outputs({"Out"})
    .SetKernelFn(PD_KERNEL(Swiglu))
    .SetInferShapeFn(PD_INFER_SHAPE(FirstShape<1, Shape>))
    .SetInferDtypeFn(PD_INFER_DTYPE(FirstType<1, DataType>));

PD_BUILD_GRAD_OP(hand_swiglu)
    .Inputs({"Gate", "Up", Grad("Out")})
    .Outputs({Grad("Gate"), Grad("Up")})
    .SetKernelFn(PD_KERNEL(SwigluGrad));

PD_BUILD_OP(hand_rotary)
    .Inputs({"X", "Cos", "Sin"})
    .Outputs({"Out"})
    .Attrs({"inverse: bool"})
    .SetKernelFn(PD_KERNEL(Rotary))
    .SetInferShapeFn(PD_INFER_SHAPE(FirstShape<1, Shape, Shape>))
    .SetInferDtypeFn(PD_INFER_DTYPE(FirstType<1, DataType, DataType>));

PD_BUILD_GRAD_OP(hand_rotary)
    .Inputs({Grad("Out"), "Cos", "Sin"})
    .Outputs({Grad("X")})
    .Attrs({"inverse: bool"})
    .SetKernelFn(PD_KERNEL(RotaryGrad));

PD_BUILD_OP(hand_update_cache)
    .Inputs({"Cache", "Values"})
    .Outputs({"Out"})
    .Attrs({"position: int64_t"})
    .SetInplaceMap({{"Cache", "Out"}})
    .SetKernelFn(PD_KERNEL(UpdateCache));

PD_BUILD_GRAD_OP(hand_update_cache)
    .Inputs({"Values", Grad("Out")})
    .Outputs({Grad("Cache"), Grad("Values")})
    .Attrs({"position: int64_t"})
    .SetKernelFn(PD_KERNEL(UpdateCacheGrad));
