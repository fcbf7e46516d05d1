// The host's side of the C ABI: runs a kernel or a gradient function, and serves it.

#pragma once

#include <forward_list>

#include "host/bind.h"
#include "host/tape.h"
#include "opgen/call.h"

namespace opgen::host {

inline Tensors Run(const Context& context, const Op& op, Values args);

/// Makes OpgenValues, and owns what they point to besides the values themselves.
class Encoder {
 public:
  OpgenValue Encode(const Value& value, std::int32_t declared = kAny) {
    OpgenValue raw = {std::max<std::int32_t>(value.type, OPGEN_NONE), 0, 0, {value.integer}};
    if (value.type == kFloat) raw.as.real = value.real;
    if (value.type == kTensor) raw.as.pointer = static_cast<const OpgenTensor*>(value.tensor.get());
    if (value.type == kString) raw = detail::Pointing(kString, value.text.data(), value.text.size()), raw.member = static_cast<std::int32_t>(value.integer);
    if (!value.is_tuple()) return raw;

    const std::int32_t type = declared & (kTupleOf | kListOf) ? declared : kTupleOf | kAny, kind = type & ~(kTupleOf | kListOf);
    auto& items = items_.emplace_front();
    auto& words = words_.emplace_front();
    for (const Value& item : value.items) items.push_back(Encode(item)), words.push_back(items.back().as);
    const bool packed = kind == kInt || kind == kFloat;
    return detail::Pointing(type, packed ? static_cast<const void*>(words.data()) : items.data(), items.size());
  }

 private:
  std::forward_list<std::vector<OpgenValue>> items_;
  std::forward_list<std::vector<decltype(OpgenValue::as)>> words_;
};

inline Value Decode(const OpgenValue& raw) {
  switch (raw.type) {
    case 0: return {};
    case OPGEN_NONE: return Value::None();
    case OPGEN_BOOL: return raw.as.integer != 0;
    case OPGEN_INT: return raw.as.integer;
    case OPGEN_FLOAT: return raw.as.real;
    case OPGEN_DTYPE: return static_cast<DType>(raw.as.integer);
    case OPGEN_STRING: return detail::Codec<std::string>::Decode(raw);
    case OPGEN_TENSOR: return const_cast<Array*>(static_cast<const Array*>(static_cast<const OpgenTensor*>(raw.as.pointer)))->shared_from_this();
  }
  const Result sequence(raw, nullptr);
  Values items;
  for (std::size_t i = 0; i < sequence.size(); ++i) items.push_back(Decode(sequence[i].raw()));
  return Value::Tuple(items);
}

/// The kind and the text of an exception.
struct Failure {
  std::int32_t kind = 0;
  std::string text;

  /// Describes the exception that is being handled.
  static Failure Current() {
    static constexpr OpgenHost kHost = {nullptr, nullptr, [](const OpgenCall* call, std::int32_t kind, const char* text, std::size_t size) {
                                          *reinterpret_cast<Failure*>(call->host_data) = {std::max<std::int32_t>(kind, OPGEN_KERNEL_ERROR), {text, size}};
                                        }, nullptr, nullptr, nullptr, nullptr, nullptr};
    Failure failure;
    const OpgenCall call = {&kHost, reinterpret_cast<std::uintptr_t>(&failure), nullptr, nullptr, 0};
    detail::ReportException(&call);
    return failure;
  }
};

/// Runs function, and puts a place before the text of its error.
template <class Function>
auto Within(std::string_view place, Function&& function) {
  try {
    return function();
  } catch (...) {
    const Failure failure = Failure::Current();
    detail::Throw(failure.kind, Join(place, ": ", failure.text));
  }
}

/// One call of a kernel or a gradient function.
class Frame {
 public:
  /// Needs is by arg, for a gradient function.
  Frame(const Context& context, const Op& op, std::vector<bool> needs = {}) : context_(context), op_(op), needs_(std::move(needs)) {}

  /// Returns what the function has returned itself.
  Values Run(const OpgenKernel& kernel, const Values& args, const Tensors& more) {
    std::vector<OpgenValue> values;
    values.reserve(args.size() + more.size());
    for (std::size_t i = 0; i < args.size(); ++i) values.push_back(encoder_.Encode(args[i], op_.args[i].type));
    for (const Tensor& t : more) values.push_back(detail::Pointing(kTensor, static_cast<const OpgenTensor*>(t.get()), 0));
    static constexpr OpgenHost kHost = {Allocate, AddResult, Fail, Attribute, NeedsGrad, Later, CallOp, Release};
    const OpgenCall call = {&kHost, reinterpret_cast<std::uintptr_t>(this), context_.framework.Stream(context_.device), values.data(), values.size()};
    kernel.run(&kernel, &call);
    if (failure_.kind != 0) detail::Throw(failure_.kind, failure_.text);
    return std::move(results_);
  }

 private:
  struct Reply : OpgenReply {
    Value held;
    Encoder encoder;
  };

  static Frame& Of(const OpgenCall* call) { return *reinterpret_cast<Frame*>(call->host_data); }

  static const OpgenTensor* Allocate(const OpgenCall* call, std::int32_t dtype, const std::int64_t* shape, std::int32_t ndim) try {
    const Context& context = Of(call).context_;
    return Of(call).made_.emplace_back(context.framework.Empty(context.device, static_cast<DType>(dtype), Dims(shape, shape + ndim))).get();
  } catch (...) {
    Of(call).failure_ = Failure::Current();
    return nullptr;
  }

  static void AddResult(const OpgenCall* call, const OpgenValue* value) { Of(call).results_.push_back(Decode(*value)); }

  static void Fail(const OpgenCall* call, std::int32_t kind, const char* text, std::size_t size) {
    if (kind != OPGEN_HOST_ERROR) Of(call).failure_ = {kind, {text, size}};
  }

  static int Attribute(const OpgenCall* call, const char* name, std::size_t size, OpgenValue* value) {
    for (const auto& label : Of(call).op_.labels) {
      if (label.first == std::string_view(name, size)) return *value = Of(call).encoder_.Encode(label.second), 1;
    }
    return 0;
  }

  static int NeedsGrad(const OpgenCall* call, std::size_t arg) { return arg < Of(call).needs_.size() && Of(call).needs_[arg]; }

  static void Later(const OpgenCall* call, void (*finish)(const OpgenCall*, void*), void* data) {
    finish(call, data);
    Of(call).failure_ = {OPGEN_KERNEL_ERROR, "only the kernel of a comm op can finish later"};
  }

  static const OpgenReply* CallOp(const OpgenCall* call, const char* library, const char* name, const OpgenValue* args, std::size_t count, int no_grad) {
    Context context = Of(call).context_;
    if (no_grad) context.tape = nullptr;
    auto* reply = new Reply{};
    try {
      reply->held = *library == 0 ? CallOwn(context, name, args, count) : CallLibrary(context, library, name, args, count);
    } catch (...) {
      const Failure failure = Failure::Current();
      reply->error = failure.kind, reply->held = failure.text;
    }
    reply->value = reply->encoder.Encode(reply->held);
    return reply;
  }

  static void Release(const OpgenReply* reply) { delete static_cast<const Reply*>(reply); }

  static Value CallLibrary(const Context& context, std::string_view library, std::string_view name, const OpgenValue* given, std::size_t count) {
    if (library != context.library.name) throw NoKernelError(Join("a custom op cannot call into the library ", library));
    const Op& op = context.library.Find(name);
    Values args;
    for (std::size_t i = 0; i < count; ++i) {
      const bool is_member = given[i].type == kString && given[i].size < 0;
      args.push_back(is_member ? Value(op.args.at(i).values.at(static_cast<std::size_t>(given[i].member))) : Decode(given[i]));
    }
    const Tensors results = host::Run(context, op, std::move(args));
    return results.size() == 1 ? Value(results[0]) : Value::Tuple(results);
  }

  /// Has those functions of opgen/tensors.h that stay on one device.
  static Value CallOwn(const Context& context, std::string_view name, const OpgenValue* given, std::size_t count) {
    Values args;
    for (std::size_t i = 0; i < count; ++i) args.push_back(Decode(given[i]));
    const bool on_cpu = context.device.type == Device::kCpu;
    if (name == "empty" && (on_cpu || args[2].is_none())) return context.framework.Empty(context.device, static_cast<DType>(args[0].integer), args[1].ints());
    if (name == "to" && (args[1].is_none() || (on_cpu && args[1].text == "cpu"))) return args[0];
    if (name == "detach") return View(args[0].tensor, args[0].tensor->dims, args[0].tensor->strides);
    if (name == "cast") return Cast(context, args[0].tensor, args[1].is_none() ? args[0].tensor->dtype : static_cast<DType>(args[1].integer));
    if (name != "copy") throw NoKernelError(Join("a custom op cannot use ", name, " of opgen/tensors.h here"));
    const Array &to = *args[0].tensor, &from = *args[1].tensor;
    if (to.dims != from.dims) Invalid("cannot copy shape ", Format(from.dims), " into shape ", Format(to.dims));
    context.framework.Copy(to, from);
    return Value::None();
  }

  Context context_;
  const Op& op_;
  std::vector<bool> needs_;
  Encoder encoder_;
  Tensors made_;
  Values results_;
  Failure failure_;
};

/// Returns the function for a device and an element type, or null.
inline const OpgenKernel* Pick(const std::vector<const OpgenKernel*>& kernels, Device device, DType dtype) {
  const OpgenKernel* untyped = nullptr;
  for (const OpgenKernel* kernel : kernels) {
    if (kernel->device != AnyDevice::id && kernel->device != (device.type == Device::kCpu ? Cpu::id : Gpu::id)) continue;
    if (kernel->dtype == static_cast<std::int32_t>(dtype)) return kernel;
    if (kernel->dtype == 0) untyped = kernel;
  }
  return untyped;
}

}  // namespace opgen::host
