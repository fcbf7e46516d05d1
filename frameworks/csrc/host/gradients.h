// Gradients of any order, from an op's formulas or its gradient function.

#pragma once

#include "host/call.h"

namespace opgen::host {

/// Works out the formulas of one call.
class Formulas {
 public:
  Formulas(const Call& call, const Tensors& outs, const Tensors& douts, const std::vector<bool>& needs)
      : call_(call), op_(call.op), outs_(outs), douts_(douts), needs_(needs) {}

  /// Returns a gradient for each arg that needs one.
  Values Run() const {
    Values grads(op_.args.size());
    for (const Formula& formula : op_.formulas) {
      const auto& targets = formula.targets;
      if (std::none_of(targets.begin(), targets.end(), [&](std::string_view name) { return !name.empty() && needs_[IndexOf(op_.args, name)]; })) continue;
      const Value result = Evaluate(formula.term);
      for (std::size_t i = 0; i < targets.size(); ++i) {
        if (!targets[i].empty()) grads[IndexOf(op_.args, targets[i])] = targets.size() > 1 && !result.is_none() ? result.items.at(i) : result;
      }
    }
    for (std::size_t i = 0; i < grads.size(); ++i) {
      if (needs_[i] && grads[i].type == 0) throw NoKernelError(Join("its spec has no gradient for ", op_.args[i].name, ", nor is one registered in C++"));
    }
    return grads;
  }

 private:
  Value Evaluate(const Term& term) const {
    switch (term.form) {
      case kConst: return term.value;
      case kArg: return call_.args[IndexOf(op_.args, term.name)];
      case kOut: return outs_[IndexOf(op_.results, term.name)];
      case kGrad: return douts_[IndexOf(op_.results, term.name)];
      case kNeeds: return bool{needs_[IndexOf(op_.args, term.name)]};
      case kSize: return call_.shapes.Size(term.args[0]);
      case kSizes: return Value::Tuple(call_.shapes.Sizes(term.args[0]));
      case kIf: return Evaluate(term.args[Evaluate(term.args[0]).integer != 0 ? 1 : 2]);
      default: break;
    }
    Values args;
    for (const Term& arg : term.args) args.push_back(Evaluate(arg));
    switch (term.form) {
      case kAttribute: return Attribute(term.name, args[0]);
      case kBinary: return Binary(args[0], term.name, args[1]);
      case kItem: return args[0].items[rules::Axis(args[1].integer, args[0].items.size())];
      case kTuple: return Value::Tuple(args);
      default: break;
    }
    const Tensors results = host::Run(call_.context, call_.context.library.Find(term.name), std::move(args));
    return results.size() == 1 ? Value(results[0]) : Value::Tuple(results);
  }

  Value Attribute(std::string_view name, Value of) const {
    if (name == "zeros") {
      Value::ForTensors(of, [&](Tensor& t) { t = call_.context.framework.ZerosLike(*t); });
      return of;
    }
    if (of.tensor == nullptr) WrongType("None has no ", name);
    const Array& t = *of.tensor;
    return name == "shape" ? Value::Tuple(t.dims) : name == "dtype" ? Value(t.dtype) : name == "rank" ? Value(t.ndim) : Value(t.count);
  }

  static bool Equal(const Value& a, const Value& b) {
    if (a.is_number() && b.is_number()) return a.number() == b.number();
    if (a.type != b.type || a.type == kTensor) return false;
    if (a.type == kString) return a.text == b.text;
    return a.integer == b.integer && std::equal(a.items.begin(), a.items.end(), b.items.begin(), b.items.end(), Equal);
  }

  static Value Binary(const Value& a, std::string_view symbol, const Value& b) {
    if (symbol == "==" || symbol == "!=") return Equal(a, b) == (symbol == "==");
    const double x = a.number(), y = b.number();
    if (symbol == "/") return x / y;
    if (a.type == kFloat || b.type == kFloat) return symbol == "+" ? x + y : symbol == "-" ? x - y : x * y;
    return rules::Arithmetic(symbol == "+" ? "add" : symbol == "-" ? "sub" : "mul", a.integer, b.integer);
  }

  const Call& call_;
  const Op& op_;
  const Tensors &outs_, &douts_;
  const std::vector<bool>& needs_;
};

/// Is Formulas::Run for a function in C++.
inline Values RunGradientFunction(const OpgenKernel& function, const Call& call, const Tensors& outs, const Tensors& douts, const std::vector<bool>& needs) {
  const Context& context = call.context;
  const auto lay_out = [&](Tensor& t) { t = t->contiguous ? t : Cast(context, t, t->dtype); };
  Values args = call.args, grads(args.size());
  for (Value& arg : args) Value::ForTensors(arg, lay_out);
  Tensors more;
  for (const Tensors* list : {&outs, &douts}) {
    for (std::size_t i = 0; i < list->size() && !call.op.results[i].hidden; ++i) lay_out(more.emplace_back((*list)[i]));
  }
  if (context.tape != nullptr) {  // so that a function of ops shows itself by results that are tracked
    for (std::size_t i = more.size() / 2; i < more.size(); ++i) context.tape->Track(more[i]);
  }

  const Values results = Frame(context, call.op, needs).Run(function, args, more);
  auto next = results.begin();
  for (std::size_t i = 0; i < args.size(); ++i) {
    if (call.op.args[i].kind() == kTensor) grads[i] = *next++;
  }
  for (const Tensor& grad : TensorsIn(grads)) {
    if (context.tape == nullptr || context.tape->Tracks(grad)) continue;
    context.tape->Record(more, {grad}, [&op = call.op](const auto&, const auto&) -> Tensors {
      throw NoKernelError(Join("the gradient function of ", op.name, " is not made of ops, so it has no gradient itself"));
    });
  }
  return grads;
}

/// Undoes a broadcast with new axes before the one at, and a promotion.
inline Tensor Fit(const Context& context, Tensor grad, const Array& like, std::size_t at) {
  if (grad->dims != like.dims) grad = SumTo(context, grad, like.dims, at);
  return grad->dtype == like.dtype ? grad : Cast(context, grad, like.dtype);
}

/// Needs, and the result, are by the tensors in args. A gradient that is null is zero.
inline Tensors FirstGradients(const Context& context, const Op& op, const Values& args, const Tensors& outs, Tensors douts, const std::vector<bool>& needs) {
  return Within(Join("the gradient of ", op.name), [&] {
    const Call call(context, op, args);
    std::vector<bool> by_arg(op.args.size());
    for (std::size_t i = 0, n = 0; i < args.size(); ++i) {
      Value::ForTensors(args[i], [&](const Tensor&) { by_arg[i] = needs[n++] || by_arg[i]; });
    }
    for (std::size_t i = 0; i < douts.size(); ++i) {
      if (douts[i] == nullptr || op.results[i].constant) douts[i] = context.framework.ZerosLike(*outs[i]);
    }
    const OpgenKernel* function = Pick(op.gradients, call.context.device, call.types.key());
    const Values grads = function != nullptr ? RunGradientFunction(*function, call, outs, douts, by_arg) : Formulas(call, outs, douts, by_arg).Run();

    Tensors results;
    for (std::size_t i = 0; i < args.size(); ++i) {
      const Tensors given = TensorsIn({args[i]}), seen = TensorsIn({call.args[i]});
      for (std::size_t item = 0; item < given.size(); ++item) {
        Tensor grad = !needs[results.size()] || grads[i].is_none() ? nullptr : op.args[i].is_sequence() ? grads[i].items.at(item).tensor : grads[i].tensor;
        if (grad != nullptr && rules::Broadcast(grad->dims, seen[item]->dims) != grad->dims) {
          Invalid("that of ", op.args[i].name, " must have shape ", Format(seen[item]->dims), ", not ", Format(grad->dims));
        }
        if (grad != nullptr) grad = Fit(context, Fit(context, grad, *seen[item], 0), *given[item], call.added_at.empty() ? 0 : call.added_at[i]);
        results.push_back(grad);
      }
    }
    return results;
  });
}

/// Is the op that stands for all gradients of op, so that a framework needs only one way to differentiate any of them.
///
/// The tensors of the first order are those in args, then the results and their gradients, which start more. Those
/// of each further order are the same, and then a gradient for each result of the order before. Wanted has, for each
/// order, the positions of the tensors whose gradients are its results. A framework that takes the results for
/// constants has them detached, and a further order then computes them again.
inline Tensors Gradients(Context context, const Op& op, const Values& args, const Tensors& more, const std::vector<Dims>& wanted, bool detached = false) {
  Tensors tensors = TensorsIn(args);
  std::vector<bool> needs(tensors.size());
  tensors.insert(tensors.end(), more.begin(), more.end());
  auto next = more.begin();
  const auto take = [&](std::size_t count) {
    if (count > static_cast<std::size_t>(more.end() - next)) Invalid("the gradient of ", op.name, " has too few tensors");
    const auto first = std::exchange(next, next + static_cast<std::ptrdiff_t>(count));
    return Tensors(first, next);
  };
  const auto pick = [](const Tensors& from, const Dims& positions) {
    Tensors picked;
    for (const std::int64_t position : positions) picked.push_back(from.at(static_cast<std::size_t>(position)));
    return picked;
  };

  Tape tape;
  for (std::size_t order = 1; order < wanted.size(); ++order) {
    context.tape = &tape;
    for (const Tensor& t : pick(tensors, wanted[order])) tape.Track(t);
  }
  for (const std::int64_t position : wanted.at(0)) needs.at(static_cast<std::size_t>(position)) = true;
  Tensors outs = take(op.results.size()), douts = take(op.results.size());
  if (detached && wanted.size() > 1 && std::any_of(op.results.begin(), op.results.end(), [&](const Operand& out) { return op.gradient_reads(out); })) {
    const Tensors again = Run(context, op, args);
    std::copy(again.begin(), again.end(), outs.begin());
  }
  Tensors grads = pick(FirstGradients(context, op, args, outs, douts, needs), wanted[0]);
  for (std::size_t order = 1; order < wanted.size(); ++order) {
    grads = tape.Gradients(context.framework, grads, take(grads.size()), pick(tensors, wanted[order]));
  }
  const Tensors inputs = pick(tensors, wanted.back());
  for (std::size_t i = 0; i < grads.size(); ++i) {
    grads[i] = grads[i] != nullptr ? context.framework.Release(grads[i]) : context.framework.ZerosLike(*inputs[i]);
  }
  return grads;
}

/// Reads the positions of each order, which end with -1.
inline std::vector<Dims> SplitOrders(const Dims& positions) {
  std::vector<Dims> orders(1);
  for (const std::int64_t position : positions) position < 0 ? void(orders.emplace_back()) : orders.back().push_back(position);
  orders.pop_back();
  return orders;
}

}  // namespace opgen::host
