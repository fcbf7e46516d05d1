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
#include <memory>
#include <type_traits>
#include <utility>

#include "opgen/marshal.h"
#include "opgen/op.h"
#include "opgen/registry.h"

#ifdef __CUDACC__
#include "opgen/cuda.h"
#endif

/// Registers kernel<T> for each listed element type T.
#define OPGEN_KERNEL(Op, Device, kernel, ...) \
  OPGEN_REGISTER_(kKernel, Op, Device, OPGEN_INSTANCE_(kernel), __VA_ARGS__)

/// Is OPGEN_KERNEL for a kernel that takes its inputs with any strides.
#define OPGEN_STRIDED_KERNEL(Op, Device, kernel, ...) \
  OPGEN_REGISTER_(kStridedKernel, Op, Device, OPGEN_INSTANCE_(kernel), __VA_ARGS__)

/// Registers a plain function for every element type that has no kernel of its own.
#define OPGEN_UNTYPED_KERNEL(Op, Device, kernel) OPGEN_REGISTER_(kKernel, Op, Device, kernel, void)

/// Registers function<T> as the op's gradient, for each listed element type T.
#define OPGEN_GRAD(Op, Device, function, ...) \
  OPGEN_REGISTER_(kGrad, Op, Device, OPGEN_INSTANCE_(function), __VA_ARGS__)

// In a shared library, Go starts on a thread of its own while constructors still
// run. The priority puts ours before the one that starts it.
#define OPGEN_REGISTER_(role, Op, Device, function, ...)                          \
  [[gnu::init_priority(200)]] static ::opgen::Registration<::opgen::Role::role, Op, Device, __VA_ARGS__> \
  OPGEN_UNIQUE_(__COUNTER__)(__FILE__, []([[maybe_unused]] auto opgen_type) { return &function; })
#define OPGEN_INSTANCE_(function) function<typename decltype(opgen_type)::Type>
#define OPGEN_UNIQUE_(n) OPGEN_PASTE_(opgen_registration_, n)
#define OPGEN_PASTE_(a, b) a##b

namespace opgen {

/// Lets the kernel of a comm op return before its work is done. The function runs on
/// another thread, and its end completes the op's handle. It may use the kernel's tensors.
template <class Device, class Function>
void Later(const Device& on, Function function) {
  const auto finish = [](const OpgenCall* call, void* data) noexcept {
    try {
      (*std::unique_ptr<Function>(static_cast<Function*>(data)))();
    } catch (...) {
      detail::ReportException(call);
    }
  };
  on.raw()->host->later(on.raw(), finish, new Function(std::move(function)));
}

template <class T>
struct TypeTag {
  using Type = T;
};

enum class Role { kKernel, kStridedKernel, kGrad };

/// Adds functions of Op to the binary's list. The macros above declare one.
template <Role role, class Op, class Device, class... Elements>
class Registration {
  static_assert(Op::template runs_on<Device>, "the op's spec rules out this device");
  static_assert(role == Role::kGrad || Op::template runs_on<AnyDevice> == std::is_same_v<Device, AnyDevice>,
                "the kernel of a view is registered once, for opgen::AnyDevice");

 public:
  /// pick returns the function for a TypeTag.
  template <class Pick>
  Registration([[maybe_unused]] const char* source, [[maybe_unused]] Pick pick) {
    if constexpr (!std::is_base_of_v<LeftOut, Op>) {
      OpgenKernel* entry = entries_;
      (Add<Elements>(*entry++, source, pick(TypeTag<Elements>())), ...);
    }
  }

 private:
  template <class Element, class Given>
  static void Add(OpgenKernel& entry, const char* source, Given* given) {
    if constexpr (role == Role::kGrad) {
      using Signature = typename Op::template Grad<Device>;
      static_assert(std::is_convertible_v<Given*, Signature*>,
                    "the gradient's signature is not the op's: see Grad in the op's struct");
      SetFunction<Signature>(entry, given);
      entry.slot = &Op::grad_slot.first;
      entry.next_in_slot = std::exchange(Op::grad_slot.first, &entry);
    } else {
      using Signature = typename Op::template Kernel<Device>;
      static_assert(std::is_convertible_v<Given*, Signature*>,
                    "the kernel's signature is not the op's: see Kernel in the op's struct");
      SetFunction<Signature>(entry, given);
    }
    if constexpr (!std::is_void_v<Element>) entry.dtype = static_cast<std::int32_t>(DTypeOf<Element>());

    const OpDef& def = Op::def;
    entry.abi_version = OPGEN_ABI_VERSION;
    entry.source = source;
    entry.library = def.library;
    entry.op = def.name;
    entry.args = def.args.begin();
    entry.arg_count = def.args.size();
    entry.results = def.results.begin();
    entry.result_count = def.results.size();
    entry.device = Device::id;
    entry.strided = role == Role::kStridedKernel;
    entry.next = std::exchange(detail::first_kernel, &entry);
  }

  template <class Signature>
  static void SetFunction(OpgenKernel& entry, typename TypeTag<Signature>::Type* function) {
#ifdef __CUDACC__
    entry.run = &detail::RunAndCheckLaunches<Signature, Device>;
#else
    entry.run = &detail::Runner<Signature>::Run;
#endif
    entry.function = reinterpret_cast<void (*)()>(function);
  }

  OpgenKernel entries_[sizeof...(Elements)] = {};
};

}  // namespace opgen
