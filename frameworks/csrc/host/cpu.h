// The host's own kernels, for a framework whose custom ops cannot call its own.

#pragma once

#include <complex>
#include <cstring>

#include "host/values.h"

namespace opgen::host {

template <class Function>
void WithType(DType dtype, Function&& function) {
  switch (dtype) {
    case DType::kBool: return function(bool{});
    case DType::kInt8: return function(std::int8_t{});
    case DType::kInt16: return function(std::int16_t{});
    case DType::kInt32: return function(std::int32_t{});
    case DType::kInt64: return function(std::int64_t{});
    case DType::kUint8: return function(std::uint8_t{});
    case DType::kUint16: return function(std::uint16_t{});
    case DType::kUint32: return function(std::uint32_t{});
    case DType::kUint64: return function(std::uint64_t{});
    case DType::kFloat16: return function(Half{});
    case DType::kBFloat16: return function(BFloat16{});
    case DType::kFloat32: return function(float{});
    case DType::kFloat64: return function(double{});
    case DType::kComplex64: return function(std::complex<float>{});
    case DType::kComplex128: return function(std::complex<double>{});
  }
}

template <class To, class From>
To Convert(From from) {
  if constexpr (detail::kIsComplex<From> && !detail::kIsComplex<To>) {
    return std::is_same_v<To, bool> ? To(from != From()) : static_cast<To>(from.real());
  } else if constexpr (detail::kIsComplex<To> && !detail::kIsComplex<From>) {
    return To(static_cast<typename To::value_type>(from));
  } else {
    return static_cast<To>(from);
  }
}

/// A stretch of evenly spaced elements in two arrays.
struct Row {
  void* dst;
  const void* src;
  std::int64_t count, dst_step, src_step;
};

/// Gives function each row of two arrays of one shape.
inline void ForRows(const Array& dst, const Array& src, void (*function)(const Row&)) {
  if (dst.count == 0) return;
  if (dst.contiguous && src.contiguous) return function({dst.data, src.data, dst.count, 1, 1});
  const std::size_t last = dst.dims.size() - 1;
  for (std::int64_t row = 0; row < dst.count / dst.dims[last]; ++row) {
    std::int64_t to = 0, from = 0, rest = row;
    for (std::size_t axis = last; axis-- > 0; rest /= dst.dims[axis]) {
      to += rest % dst.dims[axis] * dst.strides[axis], from += rest % dst.dims[axis] * src.strides[axis];
    }
    function({static_cast<char*>(dst.data) + to * SizeOf(dst.dtype), static_cast<const char*>(src.data) + from * SizeOf(src.dtype),
              dst.dims[last], dst.strides[last], src.strides[last]});
  }
}

class CpuFramework : public Framework {
 public:
  void Copy(const Array& dst, const Array& src) override {
    WithType(dst.dtype, [&](auto to) {
      WithType(src.dtype, [&](auto from) { ForRows(dst, src, CopyRow<decltype(to), decltype(from)>); });
    });
  }

  void Fill(const Array& dst, const Value& number) override {
    Value held = number;
    const bool is_float = number.type == OPGEN_FLOAT;
    const Dims steps(dst.dims.size());
    Copy(dst, Array(is_float ? static_cast<void*>(&held.real) : &held.integer, {}, is_float ? DType::kFloat64 : DType::kInt64, dst.dims, steps.data()));
  }

  Tensor Add(const Array& a, const Array& b) override {
    const Tensor total = Converted(a, Widest(a.dtype));
    AddInto(*total, b);
    return Converted(*total, a.dtype);
  }

  Tensor Sum(const Array& src, const Dims& dims) override {
    const Tensor totals = Full({}, Widest(src.dtype), dims, 0);
    Dims steps(dims.size());
    for (std::size_t axis = 0; axis < dims.size(); ++axis) steps[axis] = dims[axis] == 1 ? 0 : totals->strides[axis];
    AddInto(*View(totals, src.dims, steps.data()), src);
    return Converted(*totals, src.dtype);
  }

 protected:
  ~CpuFramework() = default;

 private:
  static DType Widest(DType dtype) { return IsComplex(dtype) ? DType::kComplex128 : DType::kFloat64; }

  template <class To, class From>
  static void CopyRow(const Row& row) {
    for (std::int64_t i = 0; i < row.count; ++i) static_cast<To*>(row.dst)[i * row.dst_step] = Convert<To>(static_cast<const From*>(row.src)[i * row.src_step]);
  }

  static void AddInto(const Array& dst, const Array& src) {
    WithType(src.dtype, [&](auto from) {
      using From = decltype(from);
      using To = std::conditional_t<detail::kIsComplex<From>, std::complex<double>, double>;
      ForRows(dst, src, [](const Row& row) {
        for (std::int64_t i = 0; i < row.count; ++i) static_cast<To*>(row.dst)[i * row.dst_step] += Convert<To>(static_cast<const From*>(row.src)[i * row.src_step]);
      });
    });
  }
};

}  // namespace opgen::host
