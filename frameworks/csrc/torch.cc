// The ops as PyTorch's, on its stable ABI. _torch.py adds their fake kernels and gradients.

#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>

#include <array>
#include <charconv>
#include <iomanip>

#include "ops.h"

namespace opgen::host {
namespace {

namespace stable = torch::stable;
using torch::headeronly::ScalarType;

template <class T>
StableIValue Boxed(const T& value) {
  return stable::detail::from(value);
}

// Takes over what the value owns.
template <class T>
T As(StableIValue boxed) {
  return stable::detail::to<T>(boxed);
}

// By DType.
constexpr ScalarType kScalarTypes[] = {
    ScalarType::Undefined, ScalarType::Bool,   ScalarType::Char,         ScalarType::Short,
    ScalarType::Int,       ScalarType::Long,   ScalarType::Byte,         ScalarType::UInt16,
    ScalarType::UInt32,    ScalarType::UInt64, ScalarType::Half,         ScalarType::BFloat16,
    ScalarType::Float,     ScalarType::Double, ScalarType::ComplexFloat, ScalarType::ComplexDouble,
};

// The shim's numbers are known only at run time.
const auto kTypeCodes = [] {
  std::array<std::int32_t, std::size(kScalarTypes)> codes;
  for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = i == 0 ? -1 : As<std::int32_t>(Boxed(kScalarTypes[i]));
  return codes;
}();
const std::int32_t kCpuCode = aoti_torch_device_type_cpu(), kCudaCode = aoti_torch_device_type_cuda();

DType DTypeOfCode(std::int32_t code) {
  const auto found = std::find(kTypeCodes.begin(), kTypeCodes.end(), code);
  if (found == kTypeCodes.end()) WrongType("opgen has no such element type");
  return static_cast<DType>(found - kTypeCodes.begin());
}

void Check(AOTITorchError status) {
  if (status != AOTI_TORCH_SUCCESS) throw std::runtime_error(torch_exception_get_what_without_backtrace());
}

struct Deleter {
  void operator()(AtenTensorHandle handle) const { aoti_torch_delete_tensor_object(handle); }
};
using Handle = std::unique_ptr<AtenTensorOpaque, Deleter>;

// Asking for memory to write gives a lazy clone its own.
Tensor Import(Handle handle, bool written = false) {
  std::int64_t rank, *sizes, *strides;
  std::int32_t dtype, device_type, index = 0;
  const void* data;
  Check(aoti_torch_get_dim(handle.get(), &rank) | aoti_torch_get_sizes(handle.get(), &sizes) |
        aoti_torch_get_strides(handle.get(), &strides) | aoti_torch_get_dtype(handle.get(), &dtype) |
        aoti_torch_get_device_type(handle.get(), &device_type));
  if (device_type != kCpuCode && device_type != kCudaCode) throw NoKernelError("an op of opgen's runs only on the cpu and on CUDA");
  if (device_type == kCudaCode) Check(aoti_torch_get_device_index(handle.get(), &index));
  Check(written ? torch_get_mutable_data_ptr(handle.get(), const_cast<void**>(&data)) : torch_get_const_data_ptr(handle.get(), &data));
  return std::make_shared<Owned<Handle>>(std::move(handle), const_cast<void*>(data), Device{device_type == kCudaCode ? Device::kCuda : Device::kCpu, index},
                                         DTypeOfCode(dtype), Dims(sizes, sizes + rank), strides);
}

// Hands over a tensor that Torch has made.
StableIValue Export(const Tensor& t) { return Boxed(static_cast<Owned<Handle>&>(*t).owner.release()); }

class Torch final : public Framework {
 public:
  Tensor Empty(Device device, DType dtype, Dims dims) override {
    auto t = std::make_shared<Owned<Handle>>(nullptr, nullptr, device, dtype, std::move(dims));
    AtenTensorHandle handle;
    Check(aoti_torch_empty_strided(t->ndim, t->shape, t->strides, Code(dtype), Code(device), Index(device), &handle));
    t->owner.reset(handle), t->fresh = true;
    Check(torch_get_mutable_data_ptr(handle, &t->data));
    return t;
  }

  void Copy(const Array& dst, const Array& src) override {
    if (dst.count > 0) Check(aoti_torch_copy_(Lend(dst).get(), Read(src).get(), 0));
  }

  void Fill(const Array& dst, const Value& number) override {
    if (dst.count > 0) stable::fill_(Lend(dst), number.number());
  }

  Tensor Add(const Array& a, const Array& b) override { return a.count == 0 ? ZerosLike(a) : Adopt(stable::subtract(Read(a), Read(b), -1)); }

  Tensor Sum(const Array& src, const Dims& dims) override {
    if (src.count == 0) return Full(src.device(), src.dtype, dims, 0);
    Dims axes;
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis] == 1) axes.push_back(static_cast<std::int64_t>(axis));
    }
    return Adopt(stable::sum(Read(src), torch::headeronly::IntHeaderOnlyArrayRef(axes), true));
  }

  void* Stream(Device device) override {
    if (device.type == Device::kCpu) return nullptr;
    if (!guard_) guard_.emplace(device.id);  // it lasts for the call
    return stable::accelerator::getCurrentStream(device.id).nativeHandle();
  }

 private:
  static std::int32_t Code(DType dtype) { return kTypeCodes[static_cast<std::size_t>(dtype)]; }
  static std::int32_t Code(Device device) { return device.type == Device::kCpu ? kCpuCode : kCudaCode; }
  static std::int32_t Index(Device device) { return device.type == Device::kCpu ? -1 : device.id; }

  static stable::Tensor Lend(const Array& t) {
    AtenTensorHandle handle;
    Check(aoti_torch_create_tensor_from_blob(t.data, t.ndim, t.shape, t.strides, 0, Code(t.dtype), Code(t.device()), Index(t.device()), &handle));
    return stable::Tensor(handle);
  }

  // Torch has no negative strides, so it gets a copy of a view that has them.
  static stable::Tensor Read(const Array& t) {
    Dims steps(t.strides, t.strides + t.ndim), reversed;
    for (std::size_t axis = 0; axis < steps.size(); ++axis) {
      if (steps[axis] < 0) steps[axis] = -steps[axis], reversed.push_back(static_cast<std::int64_t>(axis));
    }
    if (reversed.empty()) return Lend(t);
    StableIValue stack[] = {Boxed(Lend(Array(const_cast<char*>(t.extent().first), t.device(), t.dtype, t.dims, steps.data()))), Boxed(reversed)};
    Check(torch_call_dispatcher("aten::flip", "", stack, TORCH_TARGET_VERSION));
    return As<stable::Tensor>(stack[0]);
  }

  static Tensor Adopt(const stable::Tensor& t) {
    Tensor own = Import(Handle(As<AtenTensorHandle>(Boxed(t))));
    own->fresh = true;
    return own;
  }

  std::optional<stable::accelerator::DeviceGuard> guard_;
};

// Takes over an item of the stack.
Value Unbox(StableIValue boxed, std::int32_t type, bool written = false) {
  if (type & (kTupleOf | kListOf)) {
    Values items;
    for (const StableIValue item : As<std::vector<StableIValue>>(boxed)) items.push_back(Unbox(item, type & ~(kTupleOf | kListOf)));
    return Value::Tuple(items);
  }
  switch (type) {
    case kTensor: return Import(Handle(As<AtenTensorHandle>(boxed)), written);
    case kBool: return As<bool>(boxed);
    case kFloat: return As<double>(boxed);
    case kString: return As<std::string>(boxed);
    case kDType: return DTypeOfCode(As<std::int32_t>(boxed));
    default: return As<std::int64_t>(boxed);
  }
}

Values UnboxArgs(const Op& op, const StableIValue* stack, bool writing) {
  Values args(op.args.size());
  std::exception_ptr failure;  // the rest must be taken over all the same
  for (std::size_t i = 0; i < args.size(); ++i) try {
    const std::optional<StableIValue> boxed = op.args[i].is_optional() ? As<std::optional<StableIValue>>(stack[i]) : stack[i];
    args[i] = boxed ? Unbox(*boxed, op.args[i].type, writing && op.args[i].written) : Value::None();
  } catch (...) {
    failure = std::current_exception();
  }
  if (failure) Within(op.name, [&] { std::rethrow_exception(failure); });
  return args;
}

void RunBoxed(const Op& op, StableIValue* stack, bool copying) {
  Torch framework;
  Tensors results;
  Run({framework, kLibrary}, op, UnboxArgs(op, stack, !copying), results, copying);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (copying || op.results[i].in_place.empty()) *stack++ = Export(results[i]);
  }
}

void RunBoxedGradients(const Op& op, StableIValue* stack) {
  Torch framework;
  const Tensors more = TensorsIn({Unbox(stack[op.args.size()], kTupleOf | kTensor)});
  const std::vector<Dims> wanted = SplitOrders(As<Dims>(stack[op.args.size() + 1]));
  std::vector<StableIValue> grads;
  for (const Tensor& grad : Gradients({framework, kLibrary}, op, UnboxArgs(op, stack, false), more, wanted)) grads.push_back(Export(grad));
  stack[0] = Boxed(grads);
}

// Returns "" if a schema cannot spell it.
std::string Literal(const Value& value) {
  if (value.type == OPGEN_NONE) return "None";
  if (value.type == kBool) return value.integer != 0 ? "True" : "False";
  if (value.type == kInt) return std::to_string(value.integer);
  if (value.type == kString) return std::all_of(value.text.begin(), value.text.end(), isprint) ? Join(std::quoted(value.text)) : "";
  if (value.type == kFloat && std::isfinite(value.real)) {
    char digits[32];
    return {digits, std::to_chars(digits, std::end(digits), value.real, std::chars_format::scientific).ptr};
  }
  std::string items;
  for (const Value& item : value.items) {
    if (Literal(item).empty()) return "";
    items += (items.empty() ? "" : ", ") + Literal(item);
  }
  return value.is_tuple() ? "[" + items + "]" : "";
}

// Only an op's own schema has defaults, and marks what is written.
std::string Params(const Op& op, bool own) {
  std::string text;
  bool defaulted = own;
  for (std::size_t i = op.args.size(); i-- > 0;) {
    const Operand& arg = op.args[i];
    const std::int32_t kind = arg.kind();
    const char* type = kind == kTensor ? "Tensor" : kind == kBool ? "bool" : kind == kFloat ? "float" : kind == kString ? "str" : kind == kDType ? "ScalarType" : "SymInt";
    const bool as_declared = arg.is_optional() || (kind != kTensor && arg.is_sequence() == arg.fallback.is_tuple());
    defaulted = defaulted && as_declared && !Literal(arg.fallback).empty();
    text = Join(i > 0 ? ", " : "", type, own && arg.written ? Join("(a", i, "!)") : "", arg.is_sequence() ? "[]" : "", arg.is_optional() ? "? " : " ",
                arg.name, defaulted ? "=" + Literal(arg.fallback) : "", text);
  }
  return text;
}

std::string Returns(const Op& op, bool copying) {
  std::string text;
  for (const Operand& result : op.results) {
    if (copying || result.in_place.empty()) text += text.empty() ? "Tensor" : ", Tensor";
  }
  return "(" + text + ")";
}

using BoxedKernel = void (*)(StableIValue*, std::uint64_t, std::uint64_t);
using StableLibrary = stable::detail::StableLibrary;

void Define(const Op& op, BoxedKernel own, BoxedKernel copying, BoxedKernel gradients) {
  // They are never destroyed, since that would undo the registration.
  static auto& schemas = *new StableLibrary(StableLibrary::Kind::DEF, kLibrary.name.data(), "", __FILE__, __LINE__);
  static auto& kernels = *new StableLibrary(StableLibrary::Kind::IMPL, kLibrary.name.data(), "CompositeExplicitAutograd", __FILE__, __LINE__);
  const auto define = [&](const std::string& name, const std::string& params, const std::string& returns, BoxedKernel kernel) {
    schemas.def(Join(name, "(", params, ") -> ", returns).c_str(), {torch::headeronly::Tag::pt2_compliant_tag});
    kernels.impl(name.c_str(), kernel);
  };
  if (op.internal) return;
  define(std::string(op.name), Params(op, true), Returns(op, false), own);
  define(Join("_", op.name, "_untracked"), Params(op, false), Returns(op, true), copying);
  define(Join("_", op.name, "_gradients"), Params(op, false) + (op.args.empty() ? "" : ", ") + "Tensor[] _more, int[] _wanted", "Tensor[]", gradients);
}

// A boxed kernel is told nothing of its op, so each has its own.
template <std::size_t... kOp>
bool DefineAll(std::index_sequence<kOp...>) {
  (Define(kLibrary.ops[kOp], [](StableIValue* stack, std::uint64_t, std::uint64_t) { RunBoxed(kLibrary.ops[kOp], stack, false); },
          [](StableIValue* stack, std::uint64_t, std::uint64_t) { RunBoxed(kLibrary.ops[kOp], stack, true); },
          [](StableIValue* stack, std::uint64_t, std::uint64_t) { RunBoxedGradients(kLibrary.ops[kOp], stack); }),
   ...);
  return true;
}

[[maybe_unused]] const bool kDefined = DefineAll(std::make_index_sequence<kOpCount>());

}  // namespace
}  // namespace opgen::host

#include "host/survey.h"
