// What a caller of ops does with tensors: making, reading, and gradients.

#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "opgen/call.h"

namespace opgen {

/// Returns a contiguous tensor whose elements are unspecified: on a kernel's device, or a program's cpu.
inline MutableTensor Empty(Caller on, DType dtype, const List<std::int64_t>& shape) {
  return Call(on, "", "empty", {dtype, shape, Arg::None()}).as<MutableTensor>();
}

/// Returns a copy on a device such as "gpu:1", or an alias if it is there already. Gradients flow through it.
inline MutableTensor To(Caller on, const Tensor& tensor, std::string_view device) {
  return Call(on, "", "to", {tensor, device}).as<MutableTensor>();
}

/// Is Empty with a copy of the elements, in row-major order. With no shape, it has one axis.
template <class T>
MutableTensor FromVector(Caller on, const std::vector<T>& elements, List<std::int64_t> shape = std::nullopt) {
  const auto count = static_cast<std::int64_t>(elements.size());
  if (shape.raw().type == 0) shape = {count};
  const auto tensor = Call(on, "", "empty", {DTypeOf<T>(), shape, std::string_view("cpu")}).template as<MutableTensor>();
  if (tensor.size() != count) {
    throw std::invalid_argument(std::to_string(count) + " elements do not fill a tensor of " +
                                std::to_string(tensor.size()));
  }
  std::copy(elements.begin(), elements.end(), tensor.template data<T>());
  return Call(on, "", "to", {tensor, Arg::None()}).template as<MutableTensor>();
}

/// Returns a contiguous copy, of another element type if one is given. Gradients flow through it.
inline MutableTensor Clone(Caller on, const Tensor& tensor, std::optional<DType> dtype = std::nullopt) {
  return Call(on, "", "cast", {tensor, dtype}).as<MutableTensor>();
}

/// Returns a copy of the elements of a tensor with any strides and on any device, in row-major order.
template <class T>
std::vector<T> ToVector(Caller on, const Tensor& tensor) {
  const Tensor near = To(on.no_grad(), tensor, "cpu");
  const Tensor dense = near.is_contiguous() ? near : Clone(on.no_grad(), near);
  return std::vector<T>(dense.data<T>(), dense.data<T>() + dense.size());
}

/// Sets the elements of a tensor, such as a kernel's output. No gradient flows.
inline void Copy(Caller on, const MutableTensor& to, const Tensor& from) { Call(on, "", "copy", {to, from}); }

/// Shows the elements, as Python's repr does.
inline std::string ToString(Caller on, const Tensor& tensor) {
  return Call(on, "", "describe", {tensor}).as<std::string>();
}

/// Makes a leaf collect its gradient, and returns it.
inline Tensor RequireGrad(Caller on, const Tensor& leaf) {
  Call(on, "", "set_requires_grad", {leaf, true});
  return leaf;
}

/// Returns a tensor with the same memory, through which no gradient flows.
inline Tensor Detach(Caller on, const Tensor& tensor) { return Call(on, "", "detach", {tensor}).as<Tensor>(); }

struct GradOptions {
  std::vector<Tensor> seeds = {};  ///< the outputs' gradients; none means 1, for outputs of one element
  bool create_graph = false;       ///< record the pass, so that its results have gradients too
  bool retain_graph = false;       ///< keep the saved tensors for another pass
};

/// Adds the output's gradient with respect to each leaf to that leaf's Grad.
inline void Backward(Caller on, const Tensor& output, const GradOptions& options = {}) {
  Call(on, "", "backward", {output, options.seeds, options.retain_graph, options.create_graph});
}

/// Returns the gradient that a leaf has collected, if any.
inline std::optional<Tensor> Grad(Caller on, const Tensor& leaf) {
  return Call(on, "", "get_grad", {leaf}).as<std::optional<Tensor>>();
}

inline void ClearGrad(Caller on, const Tensor& leaf) { Call(on, "", "set_grad", {leaf, Arg::None()}); }

/// Returns the gradient of the outputs with respect to each input. It changes no leaf.
inline std::vector<Tensor> Gradients(Caller on, const List<Tensor>& outputs, const List<Tensor>& inputs,
                                     const GradOptions& options = {}) {
  const std::vector<Arg> args = {outputs, inputs, false, options.seeds, options.retain_graph, options.create_graph};
  return Call(on, "", "gradients", args).as<std::vector<Tensor>>();
}

}  // namespace opgen
