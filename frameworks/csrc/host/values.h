// Tensors and values, and what a framework does for them.

#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opgen/op.h"

namespace opgen::host {

using Dims = std::vector<std::int64_t>;

template <class... Parts>
std::string Join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Spells sizes as a Python tuple.
inline std::string Format(const Dims& dims) {
  std::string text;
  for (const std::int64_t n : dims) text += (text.empty() ? "" : ", ") + std::to_string(n);
  return "(" + text + (dims.size() == 1 ? ",)" : ")");
}

inline bool IsComplex(DType dtype) { return dtype >= DType::kComplex64; }
inline bool IsInexact(DType dtype) { return dtype >= DType::kFloat16; }
inline std::int64_t SizeOf(DType dtype) { return detail::kDTypes[static_cast<int>(dtype)].bits / 8; }

/// DLPack's type and number of a device.
struct Device {
  static constexpr std::int32_t kCpu = 1, kCuda = 2;
  std::int32_t type = kCpu, id = 0;
};

/// A strided look at memory. As an OpgenTensor, it is what a kernel gets.
struct Array : OpgenTensor, std::enable_shared_from_this<Array> {
  /// With no steps, it is in row-major order.
  Array(void* origin, Device device, DType type, Dims sizes, const std::int64_t* steps = nullptr)
      : OpgenTensor{}, dtype(type), dims(std::move(sizes)), steps_(dims.size() > kFewAxes ? dims.size() : 0) {
    const detail::DTypeInfo& info = detail::kDTypes[static_cast<int>(type)];
    data = origin, device_type = device.type, device_id = device.id;
    ndim = static_cast<std::int32_t>(dims.size()), type_code = info.code, type_bits = info.bits, type_lanes = 1;
    shape = dims.data(), strides = steps_.empty() ? few_steps_ : steps_.data();
    for (std::size_t axis = dims.size(); axis-- > 0; count *= dims[axis]) {
      strides[axis] = steps != nullptr && dims[axis] > 1 ? steps[axis] : count;
      contiguous = contiguous && strides[axis] == count;
    }
    contiguous = contiguous || count == 0;
  }
  Array(const Array&) = delete;

  Device device() const { return {device_type, device_id}; }

  /// Returns the first byte that it covers, and the one after its last.
  std::pair<const char*, const char*> extent() const {
    std::int64_t low = 0, high = count > 0;
    for (std::size_t axis = 0; axis < dims.size() && count > 0; ++axis) {
      (strides[axis] < 0 ? low : high) += strides[axis] * (dims[axis] - 1);
    }
    return {static_cast<const char*>(data) + low * SizeOf(dtype), static_cast<const char*>(data) + high * SizeOf(dtype)};
  }

  DType dtype;
  Dims dims;
  std::int64_t count = 1;
  bool contiguous = true;
  bool fresh = false;  ///< it is the whole of a tensor that the framework has made for us, and that no one else has
  std::shared_ptr<Array> base;

 private:
  static constexpr std::size_t kFewAxes = 6;
  std::int64_t few_steps_[kFewAxes];
  Dims steps_;
};

/// An array that keeps something of the framework's alive.
template <class Owner>
struct Owned : Array {
  template <class... Layout>
  explicit Owned(Owner held, Layout&&... layout) : Array(std::forward<Layout>(layout)...), owner(std::move(held)) {}
  Owner owner;
};

using Tensor = std::shared_ptr<Array>;
using Tensors = std::vector<Tensor>;

inline Tensor View(const Tensor& base, Dims dims, const std::int64_t* steps, std::int64_t offset = 0) {
  void* origin = static_cast<char*>(base->data) + offset * SizeOf(base->dtype);
  auto view = std::make_shared<Array>(origin, base->device(), base->dtype, std::move(dims), steps);
  view->base = base->base != nullptr ? base->base : base;
  return view;
}

/// An arg, or what a formula computes. With a type of 0, it is left out.
struct Value {
  Value() = default;
  Value(bool flag) : type(OPGEN_BOOL), integer(flag) {}
  Value(std::int64_t n) : type(OPGEN_INT), integer(n) {}
  Value(int n) : Value(std::int64_t{n}) {}
  Value(double x) : type(OPGEN_FLOAT), real(x) {}
  Value(std::string string) : type(OPGEN_STRING), text(std::move(string)) {}
  Value(const char* string) : Value(std::string(string)) {}
  Value(DType dtype) : type(OPGEN_DTYPE), integer(static_cast<int>(dtype)) {}
  Value(Tensor t) : type(t != nullptr ? OPGEN_TENSOR : OPGEN_NONE), tensor(std::move(t)) {}

  static Value None() { return Tensor(); }

  template <class Item = Value>
  static Value Tuple(const std::vector<Item>& items) {
    Value tuple;
    tuple.type = OPGEN_TUPLE_OF, tuple.items.assign(items.begin(), items.end());
    return tuple;
  }

  bool is_none() const { return type <= OPGEN_NONE; }
  bool is_number() const { return type >= OPGEN_BOOL && type <= OPGEN_FLOAT; }
  bool is_tuple() const { return type == OPGEN_TUPLE_OF; }
  double number() const { return type == OPGEN_FLOAT ? real : static_cast<double>(integer); }

  Dims ints() const {
    Dims dims(type == OPGEN_INT, integer);
    for (const Value& item : items) dims.push_back(item.integer);
    return dims;
  }

  /// Calls function with each tensor in it, which it may replace.
  template <class Self, class Function>
  static void ForTensors(Self& value, Function&& function) {
    if (value.tensor != nullptr) function(value.tensor);
    for (auto& item : value.items) ForTensors(item, function);
  }

  std::int32_t type = 0;
  std::int64_t integer = 0;
  double real = 0;
  std::string text;
  Tensor tensor;
  std::vector<Value> items;
};

using Values = std::vector<Value>;

inline Tensors TensorsIn(const Values& values) {
  Tensors tensors;
  for (const Value& value : values) Value::ForTensors(value, [&](const Tensor& t) { tensors.push_back(t); });
  return tensors;
}

/// The few things that a framework does for us.
class Framework {
 public:
  virtual Tensor Empty(Device device, DType dtype, Dims dims) = 0;
  /// Converts src into dst. They have one shape, and any strides.
  virtual void Copy(const Array& dst, const Array& src) = 0;
  virtual void Fill(const Array& dst, const Value& number) = 0;
  virtual Tensor Add(const Array& a, const Array& b) = 0;
  /// Sums along the axes where dims, which has src's rank, has 1.
  virtual Tensor Sum(const Array& src, const Dims& dims) = 0;
  virtual void* Stream(Device) { return nullptr; }

  /// Returns a contiguous copy.
  Tensor Converted(const Array& src, DType dtype) {
    Tensor copy = Empty(src.device(), dtype, src.dims);
    Copy(*copy, src);
    return copy;
  }

  Tensor Full(Device device, DType dtype, Dims dims, const Value& number) {
    Tensor t = Empty(device, dtype, std::move(dims));
    Fill(*t, number);
    return t;
  }

  Tensor ZerosLike(const Array& like) { return Full(like.device(), like.dtype, like.dims, 0); }

  /// Returns t as a contiguous tensor that the caller may be given.
  Tensor Release(const Tensor& t) { return std::exchange(t->fresh, false) && t->contiguous ? t : Converted(*t, t->dtype); }

 protected:
  ~Framework() = default;
};

}  // namespace opgen::host
