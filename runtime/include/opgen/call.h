// Calls ops through the host's dispatcher, from a kernel, a gradient or a program.
// The generated headers NAME/functions/*.h have a typed function for each op.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "opgen/abi.h"
#include "opgen/args.h"
#include "opgen/marshal.h"
#include "opgen/op.h"

namespace opgen {

/// The way to the dispatcher. The first parameter of a kernel converts to one, and a
/// program gets one from NAME::Connect().
class Caller {
 public:
  explicit Caller(const OpgenCall* call) : call_(call) {}
  template <std::int32_t kId>
  Caller(const On<kId>& on) : call_(on.raw()) {}

  /// Returns a caller whose ops record nothing for gradients.
  Caller no_grad() const {
    Caller quiet = *this;
    quiet.records_ = false;
    return quiet;
  }

  bool records() const { return records_; }
  const OpgenCall* raw() const { return call_; }

 private:
  const OpgenCall* call_;
  bool records_ = true;
};

/// What an op has returned, of any type. It can be passed on as an arg.
class Result : public Arg {
 public:
  Result(const OpgenValue& raw, std::shared_ptr<const void> owner) : Arg(raw, std::move(owner)) {}

  /// One of the OPGEN_ types.
  std::int32_t type() const { return raw_.type; }

  /// Returns the number of items in a sequence, such as the tuple of several results.
  std::size_t size() const {
    return static_cast<std::size_t>(detail::Expect(raw_, raw_.type & (OPGEN_TUPLE_OF | OPGEN_LIST_OF)).size);
  }

  Result operator[](std::size_t i) const {
    if (i >= size()) throw std::out_of_range("a result has no item " + std::to_string(i));
    switch (raw_.type & ~(OPGEN_TUPLE_OF | OPGEN_LIST_OF)) {
      case OPGEN_INT:
        return {Scalar(static_cast<const std::int64_t*>(raw_.as.pointer)[i]).raw(), nullptr};
      case OPGEN_FLOAT:
        return {Scalar(static_cast<const double*>(raw_.as.pointer)[i]).raw(), nullptr};
      default:
        return {static_cast<const OpgenValue*>(raw_.as.pointer)[i], owner_};
    }
  }

  /// Returns it as a Tensor, number, std::string or DType, or a std::vector,
  /// std::tuple or std::optional of those. It throws if it is something else.
  template <class T>
  T as() const {
    if constexpr (std::is_base_of_v<Tensor, T>) {
      return T(detail::Codec<Tensor>::Decode(raw_).raw(), owner_);
    } else if constexpr (std::is_base_of_v<Result, T>) {
      return T{*this};
    } else {
      return Convert(static_cast<T*>(nullptr));
    }
  }

 private:
  void Convert(void*) const {}

  template <class T, class = std::enable_if_t<!std::is_void_v<T>>>
  T Convert(T*) const {
    static_assert(!std::is_same_v<T, std::string_view>, "it would outlive the result: use std::string");
    return detail::Codec<T>::Decode(raw_);
  }

  template <class T>
  std::optional<T> Convert(std::optional<T>*) const {
    return raw_.type == OPGEN_NONE ? std::optional<T>() : as<T>();
  }

  template <class T>
  std::vector<T> Convert(std::vector<T>*) const {
    std::vector<T> items;
    for (std::size_t i = 0; i < size(); ++i) items.push_back((*this)[i].template as<T>());
    return items;
  }

  template <class... T>
  std::tuple<T...> Convert(std::tuple<T...>*) const {
    return Items<T...>(std::index_sequence_for<T...>());
  }

  template <class... T, std::size_t... kIndex>
  std::tuple<T...> Items(std::index_sequence<kIndex...>) const {
    return {(*this)[kIndex].template as<T>()...};
  }
};

/// Stands for the work that a comm op has started.
struct Handle : Result {};

/// An op with attributes of its own.
struct Primitive : Result {};

namespace detail {

struct MemoryError : std::bad_alloc {
  explicit MemoryError(const std::string& message) : text(message) {}
  const char* what() const noexcept override { return text.what(); }
  std::runtime_error text;
};

/// Undoes ReportException, so that an error keeps its kind through any number of kernels.
[[noreturn]] inline void Throw(std::int32_t kind, const std::string& message) {
  switch (kind) {
    case OPGEN_TYPE_ERROR:
      throw TypeError(message);
    case OPGEN_VALUE_ERROR:
      throw std::invalid_argument(message);
    case OPGEN_INDEX_ERROR:
      throw std::out_of_range(message);
    case OPGEN_OVERFLOW_ERROR:
      throw std::overflow_error(message);
    case OPGEN_NO_KERNEL_ERROR:
      throw NoKernelError(message);
    case OPGEN_MEMORY_ERROR:
      throw MemoryError(message);
    default:
      throw std::runtime_error(message);
  }
}

}  // namespace detail

/// Runs an op by name, with its args in spec order. Several results are a tuple.
inline Result Call(Caller on, const char* library, const char* op, const std::vector<Arg>& args) {
  std::vector<OpgenValue> values;
  values.reserve(args.size());
  for (const Arg& arg : args) values.push_back(arg.raw());
  const OpgenHost* host = on.raw()->host;
  const std::shared_ptr<const OpgenReply> reply(
      host->call_op(on.raw(), library, op, values.data(), values.size(), !on.records()), host->release);
  if (reply->error != 0) detail::Throw(reply->error, detail::Codec<std::string>::Decode(reply->value));
  return {reply->value, reply};
}

/// Returns a new primitive for an op. It starts with the op's labels as attributes.
inline Primitive NewPrimitive(Caller on, const char* library, const char* op) {
  return Call(on, "", "primitive", {library, op}).as<Primitive>();
}

inline void SetAttribute(Caller on, const Primitive& primitive, const char* name, const Arg& value) {
  Call(on, "", "set_attribute", {primitive, name, value});
}

/// Runs an op through a primitive. An enum is given as its string.
inline Result Call(Caller on, const Primitive& primitive, std::vector<Arg> args) {
  args.insert(args.begin(), primitive);
  return Call(on, "", "call_primitive", args);
}

/// Returns once the work is done, or throws its error.
inline void Wait(Caller on, const Handle& handle) { Call(on, "", "wait", {handle, std::nullopt}); }

/// Does not wait, but throws as Wait does.
inline bool IsDone(Caller on, const Handle& handle) { return Call(on, "", "wait", {handle, 0.0}).as<bool>(); }

}  // namespace opgen
