// What a caller passes to an op.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "opgen/abi.h"
#include "opgen/marshal.h"
#include "opgen/values.h"

namespace opgen {

/// An arg of any type. It owns all that it needs.
class Arg {
 public:
  /// An arg that is left out, and so takes its default.
  Arg(std::nullopt_t) {}
  Arg(const OpgenValue& raw, std::shared_ptr<const void> owner) : raw_(raw), owner_(std::move(owner)) {}

  Arg(const Tensor& tensor) : Arg(detail::Codec<Tensor>::Encode(tensor), std::make_shared<Tensor>(tensor)) {}
  Arg(Scalar number) : raw_(number.raw()) {}
  Arg(Value value) : raw_(value.raw()) {}
  Arg(DType dtype) : raw_(detail::Codec<DType>::Encode(dtype)) {}

  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  Arg(T number) : Arg(Scalar(number)) {}

  /// A member of one of the op's own enums.
  template <class T, std::enable_if_t<std::is_enum_v<T>, int> = 0>
  Arg(T member) : raw_{OPGEN_STRING, static_cast<std::int32_t>(member), -1, {}} {}

  template <class T, std::enable_if_t<std::is_convertible_v<const T&, std::string_view>, int> = 0>
  Arg(const T& text) {
    const auto copy = std::make_shared<const std::string>(std::string_view(text));
    *this = Arg(detail::Codec<std::string>::Encode(*copy), copy);
  }

  template <class T>
  Arg(const std::optional<T>& item) : Arg(item ? Arg(*item) : Arg(std::nullopt)) {}
  template <class T>
  Arg(const std::vector<T>& items) : Arg(Tuple(std::vector<Arg>(items.begin(), items.end()))) {}
  template <class T>
  Arg(Span<T> items) : Arg(Tuple(std::vector<Arg>(items.begin(), items.end()))) {}

  static Arg None() { return Value(OpgenValue{OPGEN_NONE, 0, 0, {}}); }

  static Arg Tuple(std::vector<Arg> items) {
    const auto held = std::make_shared<std::pair<std::vector<Arg>, std::vector<OpgenValue>>>();
    held->first = std::move(items);
    for (const Arg& item : held->first) held->second.push_back(item.raw_);
    return Arg(detail::Pointing(OPGEN_TUPLE_OF | OPGEN_ANY, held->second.data(), held->second.size()), held);
  }

  const OpgenValue& raw() const { return raw_; }

 protected:
  OpgenValue raw_ = {};
  std::shared_ptr<const void> owner_;
};

/// A tensor arg for which the spec also takes a number.
struct Operand : Arg {
  Operand(const Tensor& tensor) : Arg(tensor) {}
  Operand(Scalar number) : Arg(number) {}
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  Operand(T number) : Arg(number) {}
};

/// A tuple or list arg: braces, a vector or a Span. With std::nullopt, it takes its default.
template <class T>
struct List : Arg {
  List(std::nullopt_t none) : Arg(none) {}
  List(std::initializer_list<T> items) : Arg(std::vector<T>(items)) {}
  template <class Item, std::enable_if_t<std::is_convertible_v<Item, T>, int> = 0>
  List(const std::vector<Item>& items) : Arg(items) {}
  template <class Item, std::enable_if_t<std::is_convertible_v<Item, T>, int> = 0>
  List(Span<Item> items) : Arg(items) {}
  template <class Item, std::enable_if_t<std::is_convertible_v<Item, T>, int> = 0>
  List(const std::optional<Span<Item>>& items) : Arg(items) {}
};

}  // namespace opgen
