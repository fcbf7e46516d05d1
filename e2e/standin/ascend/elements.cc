// The element types, by aclDataType.

#include <cstring>

#include "ascend/acl.h"
#include "opgen/dtype.h"

namespace standin {
namespace {

template <class Function>
auto WithType(int dtype, Function function) {
  switch (dtype) {
    case 0: return function(float{});
    case 1: return function(opgen::Half{});
    case 2: return function(std::int8_t{});
    case 3: return function(std::int32_t{});
    case 4: return function(std::uint8_t{});
    case 6: return function(std::int16_t{});
    case 7: return function(std::uint16_t{});
    case 8: return function(std::uint32_t{});
    case 9: return function(std::int64_t{});
    case 10: return function(std::uint64_t{});
    case 11: return function(double{});
    case 12: return function(bool{});
    case 16: return function(std::complex<float>{});
    case 17: return function(std::complex<double>{});
    case 27: return function(opgen::BFloat16{});
  }
  Fault("an element type is unknown");
}

}  // namespace

std::size_t SizeOf(int dtype) {
  return WithType(dtype, [](auto element) { return sizeof element; });
}

Number Load(const void* address, int dtype) {
  return WithType(dtype, [address](auto element) {
    std::memcpy(static_cast<void*>(&element), address, sizeof element);
    return Number(element);
  });
}

void Store(void* address, int dtype, Number value) {
  WithType(dtype, [=](auto element) {
    using T = decltype(element);
    if constexpr (std::is_same_v<T, bool>) {
      element = value != Number();
    } else if constexpr (opgen::detail::kIsComplex<T>) {
      element = T(value);
    } else if constexpr (std::is_integral_v<T>) {
      element = static_cast<T>(static_cast<__int128_t>(value.real()));
    } else {
      element = static_cast<T>(value.real());
    }
    std::memcpy(address, &element, sizeof element);
  });
}

}  // namespace standin
