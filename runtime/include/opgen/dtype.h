// Element types, and the C++ types that stand for them.

#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "opgen/abi.h"

/// Marks a function that kernels for the cpu and for the GPU share.
#ifdef __CUDACC__
#define OPGEN_HOST_DEVICE __host__ __device__
#else
#define OPGEN_HOST_DEVICE
#endif

namespace opgen {

enum class DType : std::int32_t {
  kBool = 1,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
};

namespace detail {

template <class To, class From>
OPGEN_HOST_DEVICE To BitCast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

struct DTypeInfo {
  const char* name;
  std::uint8_t code, bits;  // DLPack's
};

inline constexpr DTypeInfo kDTypes[] = {
    {"none", 0, 0},      {"bool", 6, 8},     {"int8", 0, 8},       {"int16", 0, 16},
    {"int32", 0, 32},    {"int64", 0, 64},   {"uint8", 1, 8},      {"uint16", 1, 16},
    {"uint32", 1, 32},   {"uint64", 1, 64},  {"float16", 2, 16},   {"bfloat16", 4, 16},
    {"float32", 2, 32},  {"float64", 2, 64}, {"complex64", 5, 64}, {"complex128", 5, 128},
};

constexpr DType FindDType(int code, int bits) {
  for (int i = 1; i <= static_cast<int>(DType::kComplex128); ++i) {
    if (kDTypes[i].code == code && kDTypes[i].bits == bits) return static_cast<DType>(i);
  }
  return DType{};
}

// Recognises std::complex and its CUDA twins, without the cost of their headers.
template <class T, class = void>
inline constexpr bool kIsComplex = false;
template <class T>
inline constexpr bool kIsComplex<T, std::void_t<decltype(std::declval<T>().imag())>> = true;

}  // namespace detail

constexpr const char* Name(DType dtype) { return detail::kDTypes[static_cast<int>(dtype)].name; }

/// An element of a float16 tensor. It computes as a float.
struct Half {
  std::uint16_t bits;

  Half() = default;
  OPGEN_HOST_DEVICE Half(float value) {
    const float magnitude = std::fabs(value);
    const auto word = detail::BitCast<std::uint32_t>(magnitude);
    std::uint32_t half;
    if (std::isnan(value)) {
      half = 0x7e00;
    } else if (magnitude >= 65520.0f) {
      half = 0x7c00;
    } else if (magnitude < 0x1p-14f) {  // subnormal: a count of the smallest step
      half = static_cast<std::uint32_t>(std::nearbyint(magnitude * 0x1p24f));
    } else {  // move the exponent's bias from 127 to 15, and round ties to even
      half = (word - (112u << 23) + 0xfff + (word >> 13 & 1)) >> 13;
    }
    bits = static_cast<std::uint16_t>(half | (std::signbit(value) ? 0x8000 : 0));
  }

  OPGEN_HOST_DEVICE operator float() const {
    const std::uint32_t rest = bits & 0x7fffu;
    const std::uint32_t bias = rest >= 0x7c00 ? 224 : 112;
    const float magnitude = rest < 0x400 ? static_cast<float>(rest) * 0x1p-24f
                                         : detail::BitCast<float>((rest << 13) + (bias << 23));
    return bits & 0x8000 ? -magnitude : magnitude;
  }
};

/// An element of a bfloat16 tensor. It computes as a float.
struct BFloat16 {
  std::uint16_t bits;

  BFloat16() = default;
  OPGEN_HOST_DEVICE BFloat16(float value) {
    const auto word = detail::BitCast<std::uint32_t>(value);
    const auto rounded = std::isnan(value) ? word | 0x400000 : word + 0x7fff + (word >> 16 & 1);
    bits = static_cast<std::uint16_t>(rounded >> 16);
  }

  OPGEN_HOST_DEVICE operator float() const { return detail::BitCast<float>(std::uint32_t{bits} << 16); }
};

/// Returns the element type that T stands for.
template <class T>
constexpr DType DTypeOf() {
  constexpr int code = std::is_same_v<T, bool>                                  ? 6
                       : detail::kIsComplex<T>                                  ? 5
                       : std::is_same_v<T, BFloat16>                            ? 4
                       : std::is_floating_point_v<T> || std::is_same_v<T, Half> ? 2
                       : std::is_unsigned_v<T>                                  ? 1
                       : std::is_integral_v<T>                                  ? 0
                                                                                : -1;
  constexpr DType dtype = detail::FindDType(code, 8 * sizeof(T));
  static_assert(dtype != DType{}, "no tensor has elements of this type");
  return dtype;
}

}  // namespace opgen
