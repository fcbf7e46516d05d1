// What a kernel's parameters are made of. All are cheap to copy. Those that a
// kernel is given are valid until it returns.

#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "opgen/abi.h"
#include "opgen/dtype.h"

namespace opgen {

/// Thrown for a value of the wrong type. Python raises it as a TypeError.
struct TypeError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

namespace detail {

/// Converts between T and OpgenValue; see marshal.h.
template <class T, class = void>
struct Codec;

template <class T>
inline constexpr bool kIsPacked = std::is_same_v<T, std::int64_t> || std::is_same_v<T, double>;

}  // namespace detail

/// A tuple or list. Only one of ints or floats has data().
template <class T>
class Span {
 public:
  using Stored = std::conditional_t<detail::kIsPacked<T>, T, OpgenValue>;

  /// Converts each item as it is reached.
  struct Converter {
    using iterator_category = std::input_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = T;

    T operator*() const { return detail::Codec<T>::Decode(*item); }
    Converter& operator++() { return ++item, *this; }
    Converter operator++(int) { return {item++}; }
    bool operator==(Converter other) const { return item == other.item; }
    bool operator!=(Converter other) const { return item != other.item; }

    const OpgenValue* item;
  };
  using iterator = std::conditional_t<detail::kIsPacked<T>, const T*, Converter>;

  Span(const Stored* items, std::size_t size) : items_(items), size_(size) {}
  Span(const std::vector<Stored>& items) : Span(items.data(), items.size()) {}

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T* data() const { return items_; }
  iterator begin() const { return iterator{items_}; }
  iterator end() const { return iterator{items_ + size_}; }

  T operator[](std::size_t i) const {
    if (i >= size_) throw std::out_of_range("a sequence has no item " + std::to_string(i));
    return *iterator{items_ + i};
  }

 private:
  const Stored* items_;
  std::size_t size_;
};

/// A tensor to read. One that an op has returned owns its memory and its history.
class Tensor {
 public:
  explicit Tensor(const OpgenTensor* raw, std::shared_ptr<const void> owner = nullptr)
      : raw_(raw), owner_(std::move(owner)) {
    std::int64_t step = 1;
    for (std::int32_t i = raw->ndim - 1; i >= 0; step *= raw->shape[i--]) {
      contiguous_ = contiguous_ && (raw->shape[i] == 1 || raw->strides[i] == step);
    }
    contiguous_ = contiguous_ || step == 0;
  }

  DType dtype() const { return detail::FindDType(raw_->type_code, raw_->type_bits); }
  std::size_t rank() const { return static_cast<std::size_t>(raw_->ndim); }
  Span<std::int64_t> shape() const { return {raw_->shape, rank()}; }
  /// In elements. A stride may be zero or negative.
  Span<std::int64_t> strides() const { return {raw_->strides, rank()}; }

  /// Which of the machine's GPUs or Ascend devices it is on.
  int device_index() const { return raw_->device_id; }

  /// Returns the position of an axis that may count from the end.
  std::size_t axis(std::int64_t axis) const {
    if (axis < -raw_->ndim || axis >= raw_->ndim) {
      throw std::out_of_range("axis " + std::to_string(axis) + " is out of range for rank " +
                              std::to_string(raw_->ndim));
    }
    return static_cast<std::size_t>(axis < 0 ? axis + raw_->ndim : axis);
  }

  /// Returns the size of one axis.
  std::int64_t dim(std::int64_t which) const { return raw_->shape[axis(which)]; }

  /// Returns the number of elements.
  std::int64_t size() const {
    std::int64_t count = 1;
    for (const std::int64_t n : shape()) count *= n;
    return count;
  }

  /// A kernel's inputs are, unless it is registered as strided. A view may not be.
  bool is_contiguous() const { return contiguous_; }

  /// Returns the elements, in the memory of their device. It throws unless they are contiguous and of type T.
  template <class T>
  const T* data() const {
    if (!contiguous_) throw std::invalid_argument("data needs a contiguous tensor: use strided_data");
    return strided_data<T>();
  }

  /// Returns the element at index zero, from which the strides count.
  template <class T>
  const T* strided_data() const {
    constexpr DType wanted = DTypeOf<T>();
    constexpr detail::DTypeInfo info = detail::kDTypes[static_cast<int>(wanted)];
    if (raw_->type_code != info.code || raw_->type_bits != info.bits) {
      throw TypeError(std::string("a ") + Name(dtype()) + " tensor was read as " + info.name);
    }
    return reinterpret_cast<const T*>(static_cast<const char*>(raw_->data) + raw_->byte_offset);
  }

  const OpgenTensor* raw() const { return raw_; }

 private:
  const OpgenTensor* raw_;
  std::shared_ptr<const void> owner_;
  bool contiguous_ = true;
};

/// A tensor that the kernel may write: an output, or an arg changed in place.
class MutableTensor : public Tensor {
 public:
  using Tensor::Tensor;

  template <class T>
  T* data() const {
    return const_cast<T*>(Tensor::data<T>());
  }

  template <class T>
  T* strided_data() const {
    return const_cast<T*>(Tensor::strided_data<T>());
  }
};

/// What the kernel of a view returns in place of a tensor. The view looks at the
/// memory of the op's first tensor arg, its base.
struct Layout {
  std::vector<std::int64_t> shape = {};    ///< it may be left out if the result has a shape rule
  std::vector<std::int64_t> strides = {};  ///< in elements; none means row-major order
  std::int64_t offset = 0;                 ///< in elements, from the base's element at index zero
  std::int64_t base = 0;                   ///< which tensor is the base, if that arg has several
  bool copy = false;                       ///< look at a contiguous copy of the base
};

/// A value of any type.
class Value {
 public:
  explicit Value(const OpgenValue& raw) : raw_(raw) {}

  /// One of the OPGEN_ types.
  std::int32_t type() const { return raw_.type; }

  /// Returns the value as a parameter type, such as Tensor. It throws if it is none.
  template <class T>
  T as() const {
    return detail::Codec<T>::Decode(raw_);
  }

  const OpgenValue& raw() const { return raw_; }

 private:
  OpgenValue raw_;
};

/// What a spec calls a number: a bool, an int or a float, which remembers which.
class Scalar {
 public:
  explicit Scalar(const OpgenValue& raw) : raw_(raw) {}

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  Scalar(T number) : raw_{} {
    if constexpr (std::is_floating_point_v<T>) {
      raw_.type = OPGEN_FLOAT;
      raw_.as.real = static_cast<double>(number);
    } else {
      if constexpr (std::is_unsigned_v<T> && sizeof(T) == sizeof(std::int64_t)) {
        if (number > INT64_MAX) throw std::overflow_error(std::to_string(number) + " does not fit int64");
      }
      raw_.type = std::is_same_v<T, bool> ? OPGEN_BOOL : OPGEN_INT;
      raw_.as.integer = static_cast<std::int64_t>(number);
    }
  }

  bool is_float() const { return raw_.type == OPGEN_FLOAT; }
  bool is_bool() const { return raw_.type == OPGEN_BOOL; }

  /// Returns the number, converted as static_cast does.
  template <class T>
  T to() const {
    return is_float() ? static_cast<T>(raw_.as.real) : static_cast<T>(raw_.as.integer);
  }

  const OpgenValue& raw() const { return raw_; }

 private:
  OpgenValue raw_;
};

}  // namespace opgen
