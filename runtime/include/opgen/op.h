// What generated op headers build on: devices and op definitions.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <type_traits>

#include "opgen/abi.h"
#include "opgen/values.h"

namespace opgen {

/// A base of an op that a selective build leaves out. Its kernels are parsed, but not built.
struct LeftOut {};

/// Thrown when a service of the host fails. The host has the details.
struct HostError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown for an op that has no kernel or gradient. Python raises it as a NotImplementedError.
struct NoKernelError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The first parameter of a kernel: its device, and its way to the host.
template <std::int32_t kId>
class On {
 public:
  static constexpr std::int32_t id = kId;

  explicit On(const OpgenCall* call) : call_(call) {}

  /// Allocates a contiguous tensor whose elements are unspecified, to return or
  /// as scratch space.
  MutableTensor empty(DType dtype, Span<std::int64_t> shape) const {
    const OpgenTensor* tensor = call_->host->allocate(
        call_, static_cast<std::int32_t>(dtype), shape.data(), static_cast<std::int32_t>(shape.size()));
    if (tensor == nullptr) throw HostError("cannot allocate a tensor");
    return MutableTensor(tensor);
  }

  MutableTensor empty(DType dtype, std::initializer_list<std::int64_t> shape) const {
    return empty(dtype, Span<std::int64_t>(shape.begin(), shape.size()));
  }

  /// Returns an attribute of the primitive that the op was called through, or a
  /// label in its spec.
  std::optional<Value> attribute(std::string_view name) const {
    OpgenValue value;
    if (!call_->host->attribute(call_, name.data(), name.size(), &value)) return std::nullopt;
    return Value(value);
  }

  /// In a gradient function, returns whether the gradient of the arg at this
  /// position is wanted.
  bool needs_grad(std::size_t arg) const { return call_->host->needs_grad(call_, arg) != 0; }

  /// Returns the stream to launch work on.
  void* stream() const {
    static_assert(kId > 0, "only a GPU or Ascend kernel has a stream");
    return call_->stream;
  }

  const OpgenCall* raw() const { return call_; }

 private:
  const OpgenCall* call_;
};

using Cpu = On<0>;
using Gpu = On<1>;
using Ascend = On<2>;
/// For the kernel of a view, which serves all devices.
using AnyDevice = On<-1>;

/// The base of an op's struct: the devices that its spec allows.
template <class... Devices>
struct RunsOn {
  template <class Device>
  static constexpr bool runs_on = (std::is_same_v<Device, Devices> || ...);
};

/// An op's names and types. A host compares them with its own, to catch kernels
/// that were compiled from another spec.
struct OpDef {
  const char* library;
  const char* name;
  std::initializer_list<OpgenParam> args;
  std::initializer_list<OpgenParam> results;
};

/// The gradient of one tensor, or nothing if it is zero or not wanted.
using Gradient = std::optional<Tensor>;

/// Holds the gradient functions of one op.
struct GradSlot {
  const OpgenKernel* first = nullptr;
};

inline constexpr std::int32_t kBool = OPGEN_BOOL, kInt = OPGEN_INT, kFloat = OPGEN_FLOAT,
                              kString = OPGEN_STRING, kDType = OPGEN_DTYPE, kTensor = OPGEN_TENSOR,
                              kNumber = OPGEN_NUMBER, kAny = OPGEN_ANY, kTupleOf = OPGEN_TUPLE_OF,
                              kListOf = OPGEN_LIST_OF;

}  // namespace opgen
