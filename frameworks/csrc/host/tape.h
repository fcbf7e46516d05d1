// A record of steps, for the gradients of a gradient. It lives for one call of the framework's.

#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "host/table.h"

namespace opgen::host {

class Tape;

/// What every step of a call needs.
struct Context {
  Framework& framework;
  const Library& library;
  Device device = {};    ///< for a call with no tensor
  Tape* tape = nullptr;  ///< null if nothing is recorded
};

class Tape {
 public:
  /// Takes the gradient of each output, and which inputs need one. It may return null for zero.
  using Backward = std::function<Tensors(const Tensors& douts, const std::vector<bool>& needs)>;

  void Track(const Tensor& t) {
    if (IsInexact(t->dtype)) tracked_.insert(t);
  }

  bool Tracks(const Tensor& t) const { return tracked_.count(t) > 0; }

  /// An output that is null is a constant.
  void Record(const Tensors& inputs, const Tensors& outputs, Backward backward) {
    if (std::none_of(inputs.begin(), inputs.end(), [&](const Tensor& t) { return Tracks(t); })) return;
    for (const Tensor& output : outputs) {
      if (output != nullptr) Track(output);
    }
    steps_.push_back({inputs, outputs, std::move(backward)});
  }

  /// Returns the gradients of the inputs, given those of the outputs. Its own steps are recorded too.
  Tensors Gradients(Framework& framework, const Tensors& outputs, const Tensors& seeds, const Tensors& inputs) {
    std::map<Tensor, Tensor> grads;
    const auto send = [&](const Tensor& to, const Tensor& grad) {
      if (grad == nullptr || !Tracks(to)) return;
      Tensor& total = grads[to];
      const Tensor before = std::exchange(total, total == nullptr ? grad : framework.Add(*total, *grad));
      if (before != nullptr) Record({before, grad}, {total}, [](const Tensors& douts, const auto&) { return Tensors(2, douts[0]); });
    };
    for (std::size_t i = 0; i < outputs.size(); ++i) send(outputs[i], seeds[i]);

    for (std::size_t n = steps_.size(); n-- > 0;) {
      const Step& step = steps_[n];
      Tensors douts;
      for (const Tensor& output : step.outputs) douts.push_back(grads[output]);
      if (std::count(douts.begin(), douts.end(), nullptr) == static_cast<std::ptrdiff_t>(douts.size())) continue;
      std::vector<bool> needs;
      for (const Tensor& input : step.inputs) needs.push_back(Tracks(input));
      const Tensors dins = step.backward(douts, needs);
      for (std::size_t i = 0; i < dins.size(); ++i) send(step.inputs[i], dins[i]);
    }
    Tensors results;
    for (const Tensor& input : inputs) results.push_back(grads[input]);
    return results;
  }

 private:
  struct Step {
    Tensors inputs, outputs;
    Backward backward;
  };

  std::set<Tensor> tracked_;
  std::deque<Step> steps_;  // a step stays in place while more are added
};

// The host's own steps. The gradient of each is another of them.

/// Returns a contiguous copy.
inline Tensor Cast(const Context& context, const Tensor& t, DType dtype) {
  Tensor out = context.framework.Converted(*t, dtype);
  if (context.tape != nullptr) {
    context.tape->Record({t}, {out}, [=](const Tensors& douts, const auto&) { return Tensors{Cast(context, douts[0], t->dtype)}; });
  }
  return out;
}

inline Tensor SumTo(const Context& context, const Tensor& t, const Dims& dims, std::size_t at);

/// Adds axes before the one at, and repeats those and any of size 1.
inline Tensor Expand(const Context& context, const Tensor& t, const Dims& dims, std::size_t at) {
  Dims steps(dims.size());
  for (std::size_t axis = 0; axis < t->dims.size(); ++axis) {
    if (t->dims[axis] != 1) steps[axis < at ? axis : axis + dims.size() - t->dims.size()] = t->strides[axis];
  }
  Tensor out = View(t, dims, steps.data());
  if (context.tape != nullptr) {
    context.tape->Record({t}, {out}, [=](const Tensors& douts, const auto&) { return Tensors{SumTo(context, douts[0], t->dims, at)}; });
  }
  return out;
}

/// Undoes an Expand from the shape dims.
inline Tensor SumTo(const Context& context, const Tensor& t, const Dims& dims, std::size_t at) {
  Dims kept = dims;
  kept.insert(kept.begin() + static_cast<std::ptrdiff_t>(at), t->dims.size() - dims.size(), 1);
  const Tensor sums = kept == t->dims ? t : context.framework.Sum(*t, kept);
  Dims steps(sums->strides, sums->strides + sums->ndim);
  steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(at), steps.begin() + static_cast<std::ptrdiff_t>(at + kept.size() - dims.size()));
  Tensor out = View(sums, dims, steps.data());
  if (context.tape != nullptr) {
    context.tape->Record({t}, {out}, [=](const Tensors& douts, const auto&) { return Tensors{Expand(context, douts[0], t->dims, at)}; });
  }
  return out;
}

}  // namespace opgen::host
