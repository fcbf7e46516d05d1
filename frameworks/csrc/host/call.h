// The steps of one call: bind, promote, check shapes, broadcast, allocate, and run the kernel.

#pragma once

#include "host/kernels.h"

namespace opgen::host {

inline Tensors FirstGradients(const Context& context, const Op& op, const Values& args, const Tensors& outs, Tensors douts,
                              const std::vector<bool>& needs);

/// An op with its args as its kernel and its gradient see them.
class Call {
 public:
  Call(const Context& outer, const Op& called, Values given)
      : context(outer), op(called), args(Bound(called, std::move(given))), types(op, args), shapes(op, Promoted()) {
    for (std::size_t i = 0; shapes.ragged() && i < args.size(); ++i) {
      if (!op.args[i].shape || args[i].tensor == nullptr) continue;
      const auto [dims, at] = shapes.Expansion(i);
      if (dims == args[i].tensor->dims) continue;
      if (op.args[i].written) Invalid(op.args[i].name, " is written in place, so its shape ", Format(args[i].tensor->dims), " cannot broadcast to ", Format(dims));
      added_at.resize(args.size());
      args[i] = Expand(context, args[i].tensor, dims, added_at[i] = at);
    }
  }
  Call(const Call&) = delete;

  Dims ResultShape(const Operand& result) const {
    const Dims dims = result.in_place.empty() ? shapes.Sizes(*result.shape) : args[IndexOf(op.args, result.in_place)].tensor->dims;
    if (std::any_of(dims.begin(), dims.end(), [](std::int64_t n) { return n < 0; })) Invalid(result.name, ": shape ", Format(dims), " has a negative size");
    return dims;
  }

  const OpgenKernel& Kernel() const {
    const OpgenKernel* kernel = Pick(op.kernels, context.device, types.key());
    if (kernel == nullptr) throw NoKernelError(Join("no kernel in C++ for ", Name(types.key()), context.device.type == Device::kCpu ? " on cpu" : " on gpu"));
    return *kernel;
  }

  /// Fills the results, and makes those that are null. When copying, an op that writes in place leaves its args alone.
  void Launch(Tensors& results, bool copying) const {
    const OpgenKernel& kernel = Kernel();
    if (op.view) return results.assign(1, ViewOf(Frame(context, op).Run(kernel, args, {}).at(0)));

    results.resize(op.results.size());
    const auto ready = [&](const Tensor& t) { return t->contiguous || kernel.strided; };
    bool plain = true;
    for (std::size_t i = 0; i < args.size(); ++i) {
      Value::ForTensors(args[i], [&](const Tensor& t) { plain = plain && ready(t) && !op.args[i].written; });
    }
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i] == nullptr && (copying || op.results[i].in_place.empty())) {
        results[i] = context.framework.Empty(context.device, types.result(op.results[i]), ResultShape(op.results[i]));
      }
    }
    const Context quiet = {context.framework, context.library, context.device};
    if (plain) return void(Frame(quiet, op).Run(kernel, args, results));

    Values laid_out = args;
    Tensors filled, written;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (op.results[i].in_place.empty()) {
        filled.push_back(results[i]);
        continue;
      }
      Tensor& arg = laid_out[IndexOf(op.args, op.results[i].in_place)].tensor;
      if (copying) context.framework.Copy(*results[i], *arg), arg = results[i];
      CheckWritable(op.results[i].in_place, *arg, written);
      written.push_back(results[i] = arg);
    }
    for (std::size_t i = 0; i < args.size(); ++i) {
      Value::ForTensors(laid_out[i], [&](Tensor& t) {
        if (!ready(t) || (!op.args[i].written && Overlaps(*t, written))) t = context.framework.Converted(*t, t->dtype);
      });
    }
    Frame(quiet, op).Run(kernel, laid_out, filled);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (op.results[i].in_place.empty()) continue;
      const Tensor& used = laid_out[IndexOf(op.args, op.results[i].in_place)].tensor;
      if (used != results[i]) context.framework.Copy(*results[i], *used);
    }
  }

  Context context;
  const Op& op;
  Values args;
  ElementTypes types;
  Shapes shapes;
  std::vector<std::size_t> added_at;  ///< by arg, if any was broadcast: where its new axes are

 private:
  static Values Bound(const Op& op, Values args) {
    Bind(op, args);
    return args;
  }

  const Values& Promoted() {
    bool found = false;
    for (std::size_t i = 0; i < args.size(); ++i) {
      Value::ForTensors(args[i], [&](const Tensor& t) {
        if (std::exchange(found, true) && (t->device_type != context.device.type || t->device_id != context.device.id)) {
          Invalid(op.args[i].name, " is on another device than the tensors before it: move them to one device");
        }
        context.device = t->device();
      });
    }
    for (std::size_t i = 0; i < args.size(); ++i) {
      if (op.args[i].type != kTensor || args[i].is_none()) continue;
      if (args[i].is_number()) args[i] = context.framework.Full(context.device, types.arg(i), {}, args[i]);
      if (args[i].tensor->dtype != types.arg(i)) args[i] = Cast(context, args[i].tensor, types.arg(i));
    }
    return args;
  }

  static bool Overlaps(const Array& t, const Tensors& others) {
    return std::any_of(others.begin(), others.end(), [mine = t.extent()](const Tensor& other) {
      return std::max(mine.first, other->extent().first) < std::min(mine.second, other->extent().second);
    });
  }

  static void CheckWritable(std::string_view name, const Array& t, const Tensors& others) {
    const auto [low, high] = t.extent();
    const bool repeats = !t.contiguous && (std::count(t.strides, t.strides + t.ndim, 0) > 0 || high - low < t.count * SizeOf(t.dtype));
    if (repeats) Invalid(name, " is written in place, but it has elements that share memory");
    if (Overlaps(t, others)) Invalid(name, " is written in place, but its memory may overlap that of another such arg");
  }

  Tensor ViewOf(const Value& layout) const {
    const Values& fields = layout.items;  // as in opgen::Layout
    Tensor base = TensorsIn(args).at(static_cast<std::size_t>(fields[3].integer));
    if (fields[4].integer != 0) base = context.framework.Converted(*base, base->dtype);
    const Dims dims = op.results[0].shape ? ResultShape(op.results[0]) : fields[0].ints(), steps = fields[1].ints();
    if (!fields[1].is_none() && steps.size() != dims.size()) Invalid(steps.size(), " strides do not fit shape ", Format(dims));
    const Tensor view = View(base, dims, fields[1].is_none() ? nullptr : steps.data(), fields[2].integer);
    const auto mine = view->extent(), whole = view->base->extent();
    if (view->count > 0 && (mine.first < whole.first || mine.second > whole.second)) Invalid("a view of shape ", Format(dims), " leaves the memory of its base");
    return view;
  }
};

/// Runs an op for the framework; see Call::Launch.
inline void Run(const Context& context, const Op& op, Values args, Tensors& results, bool copying) {
  Within(op.name, [&] { Call(context, op, std::move(args)).Launch(results, copying); });
}

/// Runs an op for a formula or a kernel.
inline Tensors Run(const Context& context, const Op& op, Values args) {
  Tensors results;
  if (context.tape == nullptr) {
    Run(context, op, std::move(args), results, false);
  } else {
    if (op.writes()) throw NoKernelError(Join(op.name, ": a gradient that writes in place has no gradient in a custom op"));
    Run({context.framework, context.library, context.device}, op, args, results, false);
    Tensors varying = results;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (op.constant || op.results[i].constant) varying[i] = nullptr;
    }
    context.tape->Record(TensorsIn(args), varying, [context, &op, args, results](const Tensors& douts, const std::vector<bool>& needs) {
      return FirstGradients(context, op, args, results, douts, needs);
    });
  }
  while (!results.empty() && op.results[results.size() - 1].hidden) results.pop_back();
  return results;
}

}  // namespace opgen::host
