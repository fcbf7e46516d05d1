// Shape rules. They agree with runtime/shape, and also take sizes that a static graph does not know yet.

#pragma once

#include <cstdint>
#include <stdexcept>

#include "host/table.h"

namespace opgen::host {

inline constexpr std::int64_t kUnknown = INT64_MIN;

template <class... Parts>
[[noreturn]] void Invalid(const Parts&... parts) {
  throw std::invalid_argument(Join(parts...));
}

namespace rules {

inline bool Agree(std::int64_t a, std::int64_t b) { return a == b || a == kUnknown || b == kUnknown; }

inline bool Agree(const Dims& a, const Dims& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](std::int64_t m, std::int64_t n) { return Agree(m, n); });
}

inline std::int64_t Arithmetic(std::string_view function, std::int64_t a, std::int64_t b) {
  std::int64_t result;
  if (a == kUnknown || b == kUnknown) return kUnknown;
  if (function == "min" || function == "max") return function == "min" ? std::min(a, b) : std::max(a, b);
  if (function == "add" || function == "sub" || function == "mul") {
    const bool overflow = function == "add"   ? __builtin_add_overflow(a, b, &result)
                          : function == "sub" ? __builtin_sub_overflow(a, b, &result)
                                              : __builtin_mul_overflow(a, b, &result);
    if (overflow || result == kUnknown) Invalid("a shape rule overflows with ", a, " and ", b);
    return result;
  }
  if (b == 0) Invalid("a shape rule divides ", a, " by zero");
  const std::int64_t floor = a / b - (a % b != 0 && (a < 0) != (b < 0));
  return function == "mod" ? a - b * floor : floor + (function == "ceil_div" && a % b != 0);
}

inline std::int64_t Product(const Dims& dims) {
  std::int64_t product = 1;
  for (const std::int64_t n : dims) product = Arithmetic("mul", product, n);
  return product;
}

inline std::size_t Axis(std::int64_t axis, std::size_t rank) {
  const auto n = static_cast<std::int64_t>(rank);
  if (axis < -n || axis >= n) Invalid("axis ", axis, " is out of range for rank ", rank);
  return static_cast<std::size_t>(axis < 0 ? axis + n : axis);
}

inline std::vector<bool> AxisSet(const Dims& axes, std::size_t rank) {
  std::vector<bool> set(rank);
  for (const std::int64_t axis : axes) {
    if (set[Axis(axis, rank)]) Invalid("axes ", Format(axes), " name axis ", axis, " twice");
    set[Axis(axis, rank)] = true;
  }
  return set;
}

inline Dims Inserted(Dims dims, std::int64_t axis, std::int64_t size) {
  dims.insert(dims.begin() + static_cast<std::ptrdiff_t>(Axis(axis, dims.size() + 1)), size);
  return dims;
}

inline Dims Reshaped(const Dims& dims, const Dims& target) {
  Dims out = target;
  const std::int64_t count = Product(dims);
  if (const auto open = std::find(out.begin(), out.end(), -1); open != out.end()) {
    *open = 1;
    const std::int64_t rest = Product(out);
    *open = rest > 0 || rest == kUnknown ? Arithmetic("floor_div", count, rest) : -1;
  }
  if (!Agree(Product(out), count) || std::any_of(out.begin(), out.end(), [](std::int64_t n) { return n < 0 && n != kUnknown; })) {
    Invalid("shape ", Format(dims), " cannot be reshaped to ", Format(target));
  }
  return out;
}

inline std::optional<Dims> Broadcast(Dims a, Dims b) {
  if (a.size() < b.size()) std::swap(a, b);
  for (std::size_t i = 0; i < b.size(); ++i) {
    std::int64_t& size = a[a.size() - b.size() + i];
    if (size == 1 || (size == kUnknown && b[i] != 1)) {
      size = b[i];
    } else if (b[i] != 1 && !Agree(size, b[i])) {
      return std::nullopt;
    }
  }
  return a;
}

}  // namespace rules

/// What the patterns of an op bind for one call.
class Shapes {
 public:
  Shapes(const Op& op, const Values& args) : op_(op), args_(args) {
    bindings_.reserve(4);
    for (const bool computed : {false, true}) {  // a computed size may use names that later args bind
      for (std::size_t arg = 0; arg < args.size() && (!computed || has_computed_); ++arg) {
        if (op.args[arg].shape && !args[arg].is_none()) Match(arg, computed);
      }
    }
  }

  /// Says whether some arg has to be broadcast.
  bool ragged() const { return ragged_; }

  /// Returns the shape to which a tensor arg is broadcast, and the axis before which its new axes go.
  std::pair<Dims, std::size_t> Expansion(std::size_t arg) const {
    const auto [first, last] = Items(arg);
    const Term* group = std::find_if(first, last, IsGroup);
    Dims dims = args_[arg].tensor->dims;
    if (group == last) return {dims, 0};
    const std::size_t at = FixedAxes(first, group), after = FixedAxes(group, last);
    const Dims& full = Find(group->name)->dims;
    dims.insert(dims.erase(dims.begin() + static_cast<std::ptrdiff_t>(at), dims.end() - static_cast<std::ptrdiff_t>(after)), full.begin(), full.end());
    return {dims, at};
  }

  std::int64_t Size(const Term& term) const {
    switch (term.form) {
      case kConst: return term.value.integer;
      case kIntArg: return Arg(term.name).integer;
      case kDim: return Find(term.name) != nullptr ? Find(term.name)->size : 0;
      default: break;
    }
    if (term.name == "len") return static_cast<std::int64_t>(Sizes(term.args[0]).size());
    if (term.name == "prod") return rules::Product(Sizes(term.args[0]));
    if (term.name != "index") return rules::Arithmetic(term.name, Size(term.args[0]), Size(term.args[1]));
    const Dims dims = Sizes(term.args[0]);
    const std::int64_t index = Size(term.args[1]), count = static_cast<std::int64_t>(dims.size());
    if (index < -count || index >= count) Invalid(Label(term.args[0]), " has no item ", index);
    return dims[rules::Axis(index, dims.size())];
  }

  Dims Sizes(const Term& term) const {
    if (IsGroup(term)) return Find(term.name) != nullptr ? Find(term.name)->dims : Dims();
    if (term.form == kArg) return DimsOf(Arg(term.name));
    if (!IsDims(term)) return {Size(term)};
    if (term.form == kFunction) return Apply(term.name, term.args);
    Dims out;
    out.reserve(term.args.size() + 4);
    for (const Term& item : term.args) {
      const Dims part = IsDims(item) ? Sizes(item) : Dims();
      out.insert(out.end(), part.begin(), part.end());
      if (!IsDims(item)) out.push_back(Size(item));
    }
    return out;
  }

 private:
  struct Binding {
    std::string_view name;
    std::size_t arg;
    std::int64_t size;
    Dims dims;
  };

  static bool IsGroup(const Term& term) { return term.form == kBroadcast || term.form == kExact; }

  static bool IsDims(const Term& term) {
    static constexpr std::string_view kFunctions[] = {"reduce", "permute", "reshape", "insert", "replace", "concat", "stack"};
    return IsGroup(term) || term.form == kArg || term.form == kList ||
           (term.form == kFunction && std::count(std::begin(kFunctions), std::end(kFunctions), term.name) > 0);
  }

  static Dims DimsOf(const Value& value) { return value.tensor != nullptr ? value.tensor->dims : value.ints(); }

  const Value& Arg(std::string_view name) const { return args_[IndexOf(op_.args, name)]; }

  Binding* Find(std::string_view name) const {
    const std::size_t i = IndexOf(bindings_, name);
    return i < bindings_.size() ? &bindings_[i] : nullptr;
  }

  std::string Label(const Term& term) const {
    return Join(term.form == kFunction ? "" : term.name, term.form == kFunction || term.name.empty() ? "" : " ", Format(Sizes(term)));
  }

  std::pair<const Term*, const Term*> Items(std::size_t arg) const {
    const Term& pattern = *op_.args[arg].shape;
    if (pattern.form != kList) return {&pattern, &pattern + 1};
    return {pattern.args.data(), pattern.args.data() + pattern.args.size()};
  }

  std::size_t FixedAxes(const Term* first, const Term* last) const {
    std::size_t count = 0;
    for (; first != last; ++first) count += IsGroup(*first) ? 0 : IsDims(*first) ? Sizes(*first).size() : 1;
    return count;
  }

  template <class... Parts>
  [[noreturn]] void Refuse(std::size_t arg, const Parts&... why) const {
    Invalid(op_.args[arg].name, " has shape ", Format(DimsOf(args_[arg])), ", but ", why...);
  }

  [[noreturn]] void Disagree(std::size_t arg, const Binding& binding, const std::string& must) const {
    Refuse(arg, "its ", binding.name, " must ", must, ", as in ", op_.args[binding.arg].name, " of shape ", Format(DimsOf(args_[binding.arg])));
  }

  void Match(std::size_t arg, bool check_computed) {
    const Dims ints = args_[arg].ints();
    const Dims& dims = args_[arg].tensor != nullptr ? args_[arg].tensor->dims : ints;
    const auto [first, last] = Items(arg);
    const std::size_t fixed = FixedAxes(first, last);
    const bool has_group = std::any_of(first, last, IsGroup);
    if (dims.size() < fixed || (dims.size() > fixed && !has_group)) Refuse(arg, "its rank must be ", has_group ? "at least " : "", fixed);

    auto next = dims.begin();
    const auto take = [&](std::size_t count) {
      const auto start = std::exchange(next, next + static_cast<std::ptrdiff_t>(count));
      return Dims(start, next);
    };
    for (const Term* item = first; item != last; ++item) {
      if (IsGroup(*item)) {
        BindGroup(arg, *item, take(dims.size() - fixed));
      } else if (IsDims(*item)) {
        if (const Dims got = take(Sizes(*item).size()); !rules::Agree(got, Sizes(*item))) Refuse(arg, Format(got), " must match ", Label(*item));
      } else if (item->form == kDim) {
        BindSize(arg, item->name, *next++);
      } else {
        has_computed_ = true;
        if (check_computed && !rules::Agree(*next, Size(*item))) Refuse(arg, "the size of its axis ", next - dims.begin(), " must be ", Size(*item));
        ++next;
      }
    }
  }

  void BindSize(std::size_t arg, std::string_view name, std::int64_t size) {
    Binding* bound = Find(name);
    if (bound == nullptr) return bindings_.push_back({name, arg, size, {}});
    if (!rules::Agree(bound->size, size)) Disagree(arg, *bound, Join("be ", bound->size));
    bound->size = std::max(bound->size, size);  // the one that is known
  }

  void BindGroup(std::size_t arg, const Term& group, Dims dims) {
    Binding* bound = Find(group.name);
    if (bound == nullptr) return bindings_.push_back({group.name, arg, 0, std::move(dims)});
    if (bound->dims == dims) return;
    if (group.form == kExact) {
      if (!rules::Agree(bound->dims, dims)) Disagree(arg, *bound, "be " + Format(bound->dims));
      return;
    }
    const std::optional<Dims> joint = rules::Broadcast(bound->dims, dims);
    if (!joint) Disagree(arg, *bound, "broadcast with " + Format(bound->dims));
    if (*joint != bound->dims) bound->dims = *joint, bound->arg = arg;
    ragged_ = true;
  }

  Dims Apply(std::string_view function, const std::vector<Term>& args) const {
    if (function == "concat" || function == "stack") return Joined(args[0].name, Size(args[1]), function == "stack");
    Dims dims = Sizes(args[0]), out;
    if (function == "reshape") return rules::Reshaped(dims, Sizes(args[1]));
    if (function == "insert") return rules::Inserted(dims, Size(args[1]), Size(args[2]));
    if (function == "replace") return dims[rules::Axis(Size(args[1]), dims.size())] = Size(args[2]), dims;

    const Dims axes = Sizes(args[1]);
    if (function == "permute" && axes.size() != dims.size()) Invalid("axes ", Format(axes), " do not permute shape ", Format(dims));
    const std::vector<bool> named = rules::AxisSet(axes, dims.size());
    const bool all = args[1].form == kArg && Arg(args[1].name).is_none();
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      if (function == "permute") {
        out.push_back(dims[rules::Axis(axes[axis], dims.size())]);
      } else if (!all && !named[axis]) {
        out.push_back(dims[axis]);
      } else if (Size(args[2]) != 0) {
        out.push_back(1);
      }
    }
    return out;
  }

  Dims Joined(std::string_view name, std::int64_t axis, bool stacked) const {
    const Values& tensors = Arg(name).items;
    if (tensors.empty()) Invalid(name, " must hold at least one tensor");
    const Dims& first = tensors[0].tensor->dims;
    Dims out = first;
    std::int64_t total = 0;
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      const Dims& dims = tensors[i].tensor->dims;
      if (!stacked && dims.size() == out.size()) total = rules::Arithmetic("add", total, out[rules::Axis(axis, out.size())] = dims[rules::Axis(axis, out.size())]);
      if (rules::Agree(dims, out)) continue;
      Invalid(name, "[", i, "] has shape ", Format(dims), ", but must match ", name, "[0] of shape ", Format(first),
              stacked ? "" : Join(" on all axes but ", rules::Axis(axis, out.size())));
    }
    if (stacked) return rules::Inserted(out, axis, static_cast<std::int64_t>(tensors.size()));
    return out[rules::Axis(axis, out.size())] = total, out;
  }

  const Op& op_;
  const Values& args_;
  mutable std::vector<Binding> bindings_;
  bool ragged_ = false, has_computed_ = false;
};

}  // namespace opgen::host
