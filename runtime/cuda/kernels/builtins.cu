// The runtime's own kernels. builtins.go launches them from builtins.ptx, which go generate makes of this file.

#include <cstdint>

#include "opgen/cuda.h"
#include "opgen/dtype.h"

using opgen::DType;

constexpr int kMaxAxes = 24;

// Steps through two tensors of one shape. Axes go from the innermost out, and steps count bytes.
struct Walk {
  std::int64_t count, rank;
  struct {
    std::int64_t size, dst_step, src_step;
  } axes[kMaxAxes];
};

namespace {

struct Offsets {
  std::int64_t dst, src;
};

__device__ Offsets Locate(const Walk& walk, std::int64_t index) {
  Offsets offsets{0, 0};
  for (int axis = 0; axis < walk.rank; ++axis) {
    const std::int64_t outer = axis + 1 < walk.rank ? index / walk.axes[axis].size : 0;
    const std::int64_t position = index - outer * walk.axes[axis].size;
    offsets.dst += position * walk.axes[axis].dst_step;
    offsets.src += position * walk.axes[axis].src_step;
    index = outer;
  }
  return offsets;
}

template <class Body>
__device__ void ForEach(std::int64_t count, Body body) {
#pragma unroll 1
  for (const std::int64_t i : opgen::ThreadShare(count)) body(i);
}

template <class T>
__device__ T& At(char* address) {
  return *reinterpret_cast<T*>(address);
}

template <class T>
__device__ T At(const char* address) {
  return *reinterpret_cast<const T*>(address);
}

// Holds any element without loss.
struct Wide {
  std::int64_t whole;
  double real, imag;
  bool is_whole, is_unsigned;
};

template <class T>
__device__ Wide Whole(const char* address) {
  const T value = At<T>(address);
  return {static_cast<std::int64_t>(value), static_cast<double>(value), 0, true, std::is_unsigned_v<T>};
}

__device__ Wide Real(double real, double imag = 0) { return {static_cast<std::int64_t>(real), real, imag, false, false}; }

__device__ Wide Load(const char* address, DType dtype) {
  switch (dtype) {
    case DType::kInt8: return Whole<std::int8_t>(address);
    case DType::kInt16: return Whole<std::int16_t>(address);
    case DType::kInt32: return Whole<std::int32_t>(address);
    case DType::kInt64: return Whole<std::int64_t>(address);
    case DType::kUint16: return Whole<std::uint16_t>(address);
    case DType::kUint32: return Whole<std::uint32_t>(address);
    case DType::kUint64: return Whole<std::uint64_t>(address);
    case DType::kFloat16: return Real(static_cast<float>(At<opgen::Half>(address)));
    case DType::kBFloat16: return Real(static_cast<float>(At<opgen::BFloat16>(address)));
    case DType::kFloat32: return Real(At<float>(address));
    case DType::kFloat64: return Real(At<double>(address));
    case DType::kComplex64: return Real(At<float>(address), At<float>(address + 4));
    case DType::kComplex128: return Real(At<double>(address), At<double>(address + 8));
    default: return Whole<std::uint8_t>(address);
  }
}

__device__ void Store(char* address, DType dtype, const Wide& value) {
  const float single = !value.is_whole    ? static_cast<float>(value.real)  // an int rounds only once
                       : value.is_unsigned ? static_cast<float>(static_cast<std::uint64_t>(value.whole))
                                           : static_cast<float>(value.whole);
  switch (dtype) {
    case DType::kBool: At<bool>(address) = value.real != 0 || value.imag != 0; break;
    case DType::kInt8: case DType::kUint8: At<std::uint8_t>(address) = static_cast<std::uint8_t>(value.whole); break;
    case DType::kInt16: case DType::kUint16: At<std::uint16_t>(address) = static_cast<std::uint16_t>(value.whole); break;
    case DType::kInt32: case DType::kUint32: At<std::uint32_t>(address) = static_cast<std::uint32_t>(value.whole); break;
    case DType::kInt64: At<std::int64_t>(address) = value.whole; break;
    case DType::kUint64:
      At<std::uint64_t>(address) = value.is_whole || value.real < 0 ? static_cast<std::uint64_t>(value.whole)
                                                                    : static_cast<std::uint64_t>(value.real);
      break;
    case DType::kFloat16: At<opgen::Half>(address) = opgen::Half(single); break;
    case DType::kBFloat16: At<opgen::BFloat16>(address) = opgen::BFloat16(single); break;
    case DType::kComplex64: At<float>(address + 4) = static_cast<float>(value.imag); [[fallthrough]];
    case DType::kFloat32: At<float>(address) = single; break;
    case DType::kComplex128: At<double>(address + 8) = value.imag; [[fallthrough]];
    case DType::kFloat64: At<double>(address) = value.real; break;
  }
}

__device__ void StoreBits(char* address, std::int64_t size, std::uint64_t bits) {
  switch (size) {
    case 1: At<std::uint8_t>(address) = static_cast<std::uint8_t>(bits); break;
    case 2: At<std::uint16_t>(address) = static_cast<std::uint16_t>(bits); break;
    case 4: At<std::uint32_t>(address) = static_cast<std::uint32_t>(bits); break;
    default: At<std::uint64_t>(address) = bits;
  }
}

__device__ double LoadFloat(const char* address, std::int64_t size) { return size == 4 ? At<float>(address) : At<double>(address); }

__device__ void StoreFloat(char* address, std::int64_t size, double value) {
  if (size == 4) {
    At<float>(address) = static_cast<float>(value);
  } else {
    At<double>(address) = value;
  }
}

}  // namespace

// Where a kernel takes the size of an element, it sees a complex one as two floats.

extern "C" __global__ void opgen_move(char* dst, const char* src, std::int64_t size, Walk walk) {
  ForEach(walk.count, [&](std::int64_t i) {
    const Offsets at = Locate(walk, i);
    const char* from = src + at.src;
    StoreBits(dst + at.dst, size,
              size == 4   ? At<std::uint32_t>(from)
              : size == 8 ? At<std::uint64_t>(from)
              : size == 2 ? At<std::uint16_t>(from)
                          : At<std::uint8_t>(from));
  });
}

extern "C" __global__ void opgen_cast(char* dst, const char* src, std::int64_t to, std::int64_t from, Walk walk) {
  ForEach(walk.count, [&](std::int64_t i) {
    const Offsets at = Locate(walk, i);
    Store(dst + at.dst, static_cast<DType>(to), Load(src + at.src, static_cast<DType>(from)));
  });
}

extern "C" __global__ void opgen_fill(char* dst, std::int64_t size, std::int64_t count, std::uint64_t even, std::uint64_t odd) {
  ForEach(count, [&](std::int64_t i) { StoreBits(dst + i * size, size, i % 2 == 0 ? even : odd); });
}

extern "C" __global__ void opgen_add(char* dst, const char* src, std::int64_t size, Walk walk) {
  ForEach(walk.count, [&](std::int64_t i) {
    const Offsets at = Locate(walk, i);
    StoreFloat(dst + at.dst, size, LoadFloat(dst + at.dst, size) + LoadFloat(src + at.src, size));
  });
}

// Splits the terms of each sum into parts, and stores each part's total: dst has the shape (parts, kept.count).
extern "C" __global__ void opgen_sum(char* dst, const char* src, std::int64_t dst_size, std::int64_t src_size,
                                     std::int64_t parts, Walk kept, Walk terms) {
  ForEach(parts * kept.count, [&](std::int64_t i) {
    const char* first = src + Locate(kept, i % kept.count).src;
    double total = 0;
#pragma unroll 1
    for (std::int64_t term = i / kept.count; term < terms.count; term += parts) {
      total += LoadFloat(first + Locate(terms, term).src, src_size);
    }
    StoreFloat(dst + i * dst_size, dst_size, total);
  });
}
