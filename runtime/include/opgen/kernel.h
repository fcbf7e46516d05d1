// Registers kernels. Include this and the op's generated header:
//
//   namespace {
//   template <class T>
//   void Relu(opgen::Cpu&, opgen::Tensor x, opgen::MutableTensor out) { ... }
//   }
//
//   OPGEN_KERNEL(my_ops::Relu, opgen::Cpu, Relu, float, double);
//
// A kernel reports an error by throwing. std::invalid_argument reaches Python as
// ValueError, std::out_of_range as IndexError, and most else as RuntimeError.

#pragma once

#include <cstddef>
#include <type_traits>

#include "opgen/marshal.h"
#include "opgen/op.h"
#include "opgen/registry.h"

/// Registers kernel<T> for each listed element type T.
#define OPGEN_KERNEL(Op, Device, kernel, ...) \
  OPGEN_REGISTER_(Op, Device, false, kernel<typename decltype(opgen_type)::Type>, __VA_ARGS__)

/// Is OPGEN_KERNEL for a kernel that takes its inputs with any strides.
#define OPGEN_STRIDED_KERNEL(Op, Device, kernel, ...) \
  OPGEN_REGISTER_(Op, Device, true, kernel<typename decltype(opgen_type)::Type>, __VA_ARGS__)

/// Registers a plain function for every element type that has no kernel of its own.
#define OPGEN_UNTYPED_KERNEL(Op, Device, kernel) OPGEN_REGISTER_(Op, Device, false, kernel, void)

// In a shared library, Go starts on a thread of its own while constructors still
// run. The priority puts ours before the one that starts it.
#define OPGEN_REGISTER_(Op, Device, strided, function, ...)                    \
  [[gnu::init_priority(200)]] static ::opgen::Registration<Op, Device, __VA_ARGS__> \
  OPGEN_UNIQUE_(__COUNTER__)(__FILE__, strided,                                  \
                             []([[maybe_unused]] auto opgen_type) { return &function; })
#define OPGEN_UNIQUE_(n) OPGEN_PASTE_(opgen_registration_, n)
#define OPGEN_PASTE_(a, b) a##b

namespace opgen {

template <class T>
struct TypeTag {
  using Type = T;
};

/// Adds kernels of Op to the binary's list. The macros above declare one.
template <class Op, class Device, class... Elements>
class Registration {
  static_assert(Op::template runs_on<Device>, "the op's spec rules out this device");
  using Signature = typename Op::template Kernel<Device>;

 public:
  /// pick returns the kernel for a TypeTag.
  template <class Pick>
  Registration(const char* source, bool strided, Pick pick) {
    OpgenKernel* entry = entries_;
    (Add<Elements>(*entry++, source, strided, pick(TypeTag<Elements>())), ...);
  }

 private:
  template <class Element, class Given>
  static void Add(OpgenKernel& entry, const char* source, bool strided, Given* given) {
    static_assert(std::is_convertible_v<Given*, Signature*>,
                  "the kernel's signature is not the op's: see Kernel in the op's struct");
    Signature* function = given;
    DType dtype{};
    if constexpr (!std::is_void_v<Element>) dtype = DTypeOf<Element>();

    const OpDef& def = Op::def;
    entry = {OPGEN_ABI_VERSION,
             detail::first_kernel,
             source,
             def.library,
             def.name,
             def.args.begin(),
             def.args.size(),
             def.results.begin(),
             def.results.size(),
             Device::id,
             static_cast<std::int32_t>(dtype),
             strided,
             &detail::Runner<Signature>::Run,
             reinterpret_cast<void (*)()>(function)};
    detail::first_kernel = &entry;
  }

  OpgenKernel entries_[sizeof...(Elements)];
};

}  // namespace opgen
