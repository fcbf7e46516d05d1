// Calls a typed kernel with the values of the C ABI.

#pragma once

#include <cstddef>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "opgen/abi.h"
#include "opgen/op.h"

namespace opgen::detail {

inline const OpgenValue& Expect(const OpgenValue& value, bool fits) {
  if (!fits) throw TypeError("a value was read as another type");
  return value;
}

inline OpgenValue Pointing(std::int32_t type, const void* pointer, std::size_t size) {
  OpgenValue value{type, 0, static_cast<std::int64_t>(size), {}};
  value.as.pointer = pointer;
  return value;
}

// Each Codec has Decode if its type can be a parameter, and Encode if it can be
// a result. What Encode returns may point into its argument.

template <class T>
struct Codec<T, std::enable_if_t<std::is_arithmetic_v<T>>> {
  static T Decode(const OpgenValue& value) {
    return Scalar(Expect(value, value.type == Scalar(T{}).raw().type)).template to<T>();
  }
  static OpgenValue Encode(T number) { return Scalar(number).raw(); }
};

template <>
struct Codec<Scalar> {
  static Scalar Decode(const OpgenValue& value) {
    return Scalar(Expect(value, value.type >= OPGEN_BOOL && value.type <= OPGEN_FLOAT));
  }
  static OpgenValue Encode(Scalar number) { return number.raw(); }
};

template <>
struct Codec<Value> {
  static Value Decode(const OpgenValue& value) { return Value(value); }
  static OpgenValue Encode(Value value) { return value.raw(); }
};

template <>
struct Codec<DType> {
  static DType Decode(const OpgenValue& value) {
    return static_cast<DType>(Expect(value, value.type == OPGEN_DTYPE).as.integer);
  }
  static OpgenValue Encode(DType dtype) { return {OPGEN_DTYPE, 0, 0, {static_cast<int>(dtype)}}; }
};

template <class T>
struct Codec<T, std::enable_if_t<std::is_enum_v<T> && !std::is_same_v<T, DType>>> {
  static T Decode(const OpgenValue& value) {
    return static_cast<T>(Expect(value, value.type == OPGEN_STRING).member);
  }
};

template <class T>
struct Codec<T, std::enable_if_t<std::is_convertible_v<T, std::string_view>>> {
  static T Decode(const OpgenValue& value) {
    Expect(value, value.type == OPGEN_STRING);
    return T(static_cast<const char*>(value.as.pointer), static_cast<std::size_t>(value.size));
  }
  static OpgenValue Encode(const T& text) { return Pointing(OPGEN_STRING, text.data(), text.size()); }
};

template <class T>
struct Codec<T, std::enable_if_t<std::is_base_of_v<Tensor, T>>> {
  static T Decode(const OpgenValue& value) {
    return T(static_cast<const OpgenTensor*>(Expect(value, value.type == OPGEN_TENSOR).as.pointer));
  }
  static OpgenValue Encode(const T& tensor) { return Pointing(OPGEN_TENSOR, tensor.raw(), 0); }
};

template <class T>
struct Codec<std::optional<T>> {
  static std::optional<T> Decode(const OpgenValue& value) {
    if (value.type == OPGEN_NONE) return std::nullopt;
    return Codec<T>::Decode(value);
  }
  static OpgenValue Encode(const std::optional<T>& item) {
    return item ? Codec<T>::Encode(*item) : OpgenValue{OPGEN_NONE, 0, 0, {}};
  }
};

template <class T>
struct Codec<Span<T>> {
  static Span<T> Decode(const OpgenValue& value) {
    const int item = value.type & ~(OPGEN_TUPLE_OF | OPGEN_LIST_OF);
    const bool fits = std::is_same_v<T, std::int64_t> ? item == OPGEN_INT
                      : std::is_same_v<T, double>     ? item == OPGEN_FLOAT
                                                      : item != OPGEN_INT && item != OPGEN_FLOAT;
    Expect(value, fits && item != value.type);
    return {static_cast<const typename Span<T>::Stored*>(value.as.pointer),
            static_cast<std::size_t>(value.size)};
  }
};

template <class T>
void AddResult(const OpgenCall* call, const T& result) {
  const OpgenValue value = Codec<T>::Encode(result);
  call->host->add_result(call, &value);
}

template <class T>
void AddResult(const OpgenCall* call, const std::vector<T>& result) {
  std::vector<OpgenValue> items;
  items.reserve(result.size());
  for (const auto& item : result) items.push_back(Codec<T>::Encode(item));
  AddResult(call, Value(Pointing(OPGEN_TUPLE_OF | OPGEN_ANY, items.data(), items.size())));
}

/// Holds what the value of a layout points to.
struct LayoutFields {
  explicit LayoutFields(const Layout& layout)
      : items{Pointing(OPGEN_TUPLE_OF | OPGEN_INT, layout.shape.data(), layout.shape.size()),
              layout.strides.empty()
                  ? OpgenValue{OPGEN_NONE, 0, 0, {}}
                  : Pointing(OPGEN_TUPLE_OF | OPGEN_INT, layout.strides.data(), layout.strides.size()),
              Scalar(layout.offset).raw(), Scalar(layout.base).raw(), Scalar(layout.copy).raw()} {}

  Value value() const { return Value(Pointing(OPGEN_TUPLE_OF | OPGEN_ANY, items, std::size(items))); }

  OpgenValue items[5];
};

inline void AddResult(const OpgenCall* call, const Layout& layout) { AddResult(call, LayoutFields(layout).value()); }

inline void AddResult(const OpgenCall* call, const std::vector<Layout>& layouts) {
  const std::vector<LayoutFields> fields(layouts.begin(), layouts.end());
  std::vector<Value> values;
  for (const LayoutFields& each : fields) values.push_back(each.value());
  AddResult(call, values);
}

template <class... T>
void AddResult(const OpgenCall* call, const std::tuple<T...>& results) {
  std::apply([call](const T&... result) { (AddResult(call, result), ...); }, results);
}

/// Tells the host of the exception that is being handled.
inline void ReportException(const OpgenCall* call) noexcept {
  const auto fail = [call](std::int32_t kind, std::string_view message) {
    call->host->fail(call, kind, message.data(), message.size());
  };
  try {
    throw;
  } catch (const HostError& error) {
    fail(OPGEN_HOST_ERROR, error.what());
  } catch (const NoKernelError& error) {
    fail(OPGEN_NO_KERNEL_ERROR, error.what());
  } catch (const TypeError& error) {
    fail(OPGEN_TYPE_ERROR, error.what());
  } catch (const std::invalid_argument& error) {
    fail(OPGEN_VALUE_ERROR, error.what());
  } catch (const std::domain_error& error) {
    fail(OPGEN_VALUE_ERROR, error.what());
  } catch (const std::out_of_range& error) {
    fail(OPGEN_INDEX_ERROR, error.what());
  } catch (const std::overflow_error& error) {
    fail(OPGEN_OVERFLOW_ERROR, error.what());
  } catch (const std::bad_alloc& error) {
    fail(OPGEN_MEMORY_ERROR, error.what());
  } catch (const std::exception& error) {
    fail(OPGEN_KERNEL_ERROR, error.what());
  } catch (...) {
    fail(OPGEN_KERNEL_ERROR, "the kernel threw something that is not a std::exception");
  }
}

/// Runs any kernel of one signature, so that ops which look alike share their code.
template <class Signature>
struct Runner;

template <class Result, class Device, class... Params>
struct Runner<Result(Device&, Params...)> {
  static void Run(const OpgenKernel* kernel, const OpgenCall* call) noexcept {
    try {
      if (call->count != sizeof...(Params)) throw TypeError("the kernel was compiled from another spec");
      Invoke(kernel, call, std::index_sequence_for<Params...>());
    } catch (...) {
      ReportException(call);
    }
  }

  template <std::size_t... kIndex>
  static void Invoke(const OpgenKernel* kernel, const OpgenCall* call, std::index_sequence<kIndex...>) {
    const auto function = reinterpret_cast<Result (*)(Device&, Params...)>(kernel->function);
    Device device(call);
    if constexpr (std::is_void_v<Result>) {
      function(device, Codec<Params>::Decode(call->values[kIndex])...);
    } else {
      AddResult(call, function(device, Codec<Params>::Decode(call->values[kIndex])...));
    }
  }
};

}  // namespace opgen::detail
