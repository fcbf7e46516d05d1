// The ops as Paddle's, each with its grad and double-grad ops, as PD_BUILD_OP and its kin would register them.

#include <paddle/extension.h>

#include "host/cpu.h"
#include "host/text.h"
#include "ops.h"

namespace opgen::host {
namespace {

using paddle::CustomOpKernelContext, paddle::DataType;
using Attributes = std::vector<paddle::any>;
using Names = std::vector<std::string>;

// By DType.
constexpr DataType kDataTypes[] = {
    DataType::UNDEFINED, DataType::BOOL,    DataType::INT8,      DataType::INT16,      DataType::INT32,   DataType::INT64,
    DataType::UINT8,     DataType::UINT16,  DataType::UINT32,    DataType::UINT64,     DataType::FLOAT16, DataType::BFLOAT16,
    DataType::FLOAT32,   DataType::FLOAT64, DataType::COMPLEX64, DataType::COMPLEX128,
};

DType DTypeOf(DataType type) {
  const auto found = std::find(std::begin(kDataTypes) + 1, std::end(kDataTypes), type);
  if (found == std::end(kDataTypes)) WrongType("opgen has no such element type");
  return static_cast<DType>(found - std::begin(kDataTypes));
}

class Paddle final : public CpuFramework {
 public:
  Tensor Empty(Device, DType dtype, Dims dims) override {
    const Tensor t = Import(paddle::empty(dims, kDataTypes[static_cast<int>(dtype)], paddle::CPUPlace()));
    t->fresh = true;
    return t;
  }

  /// Returns null for a tensor that is absent. Paddle has made the others contiguous.
  static Tensor Import(const paddle::Tensor& t) {
    if (!t.defined() || t.dtype() == DataType::UNDEFINED) return nullptr;
    void* data = t.numel() > 0 ? const_cast<void*>(t.data()) : nullptr;
    if (data != nullptr && !t.is_cpu()) throw NoKernelError("in Paddle, an op of opgen's runs only on the cpu");
    return std::make_shared<Owned<paddle::Tensor>>(t, data, Device{}, DTypeOf(t.dtype()), t.shape());
  }

  static paddle::Tensor Export(const Tensor& t) { return t != nullptr ? static_cast<Owned<paddle::Tensor>&>(*t).owner : paddle::Tensor(); }
};

/// Returns the type of the attribute for an arg, or null if that is text; see host/text.h.
const char* PlainType(const Operand& arg) {
  if (arg.is_optional()) return nullptr;
  return arg.type == kBool ? "bool" : arg.type == kInt ? "int64_t" : arg.type == kString ? "std::string" : nullptr;
}

Value ReadAttribute(const Operand& arg, const paddle::any& attribute) {
  if (PlainType(arg) != nullptr && arg.type == kBool) return paddle::any_cast<bool>(attribute);
  if (PlainType(arg) != nullptr && arg.type == kInt) return paddle::any_cast<std::int64_t>(attribute);
  const auto text = paddle::any_cast<std::string>(attribute);
  std::string_view rest = text;
  return PlainType(arg) != nullptr ? Value(text) : ParseValue(rest);
}

/// Puts the args together. The function gives those that hold tensors, in turn.
template <class Function>
Values ArgsOf(const Op& op, const Attributes& attributes, Function next_input) {
  Values args;
  auto attribute = attributes.begin();
  for (const Operand& arg : op.args) args.push_back(arg.kind() == kTensor ? next_input(arg) : ReadAttribute(arg, *attribute++));
  return args;
}

/// The last two attributes have a bit for each input.
bool IsAbsent(const Attributes& attributes, std::size_t slot) { return (paddle::any_cast<std::int64_t>(attributes.end()[-2]) >> slot & 1) != 0; }
bool IsNeeded(const Attributes& attributes, std::size_t slot) { return (paddle::any_cast<std::int64_t>(attributes.back()) >> slot & 1) != 0; }

/// Reads the inputs of a kernel in their order.
class Inputs {
 public:
  explicit Inputs(const CustomOpKernelContext& context) : context_(context) {}

  Tensors Next() {
    const auto [first, last] = context_.InputRangeAt(slot_++);
    Tensors items;
    for (const paddle::Tensor& t : context_.InputsBetween(first, last)) items.push_back(Paddle::Import(t));
    return items;
  }

  Values Args(const Op& op) {
    return ArgsOf(op, context_.Attrs(), [&](const Operand& arg) {
      const Tensors items = Next();
      return IsAbsent(context_.Attrs(), slot_ - 1) ? Value::None() : arg.is_sequence() ? Value::Tuple(items) : Value(items.at(0));
    });
  }

 private:
  const CustomOpKernelContext& context_;
  std::size_t slot_ = 0;
};

void SetOutputs(CustomOpKernelContext* context, const Tensors& outputs) {
  std::vector<paddle::Tensor> exported;
  for (const Tensor& t : outputs) exported.push_back(Paddle::Export(t));
  context->ValidateAndAssignOutputs(exported);
}

void Forward(const Op& op, CustomOpKernelContext* context, bool copying) {
  Paddle framework;
  Tensors results, made;
  Run({framework, kLibrary}, op, Inputs(*context).Args(op), results, copying);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (copying || op.results[i].in_place.empty()) made.push_back(results[i]);
  }
  SetOutputs(context, made);
}

/// Paddle wants a gradient for each input of the op before. A result is among those only if a gradient
/// reads it, since it must then stay unchanged.
void Backward(const Op& op, CustomOpKernelContext* context, bool second) {
  Paddle framework;
  Inputs inputs(*context);
  const Values args = inputs.Args(op);

  Tensors slots, more;  // the slots are those inputs, and null where one is absent
  for (std::size_t i = 0; i < args.size(); ++i) {
    if (op.args[i].kind() == kTensor) slots.push_back(args[i].tensor);
  }
  const std::size_t arg_slots = slots.size(), results = op.results.size();
  const auto next_gradient = [&](const Tensor& of) {
    const Tensor grad = inputs.Next().at(0);
    return grad != nullptr || of == nullptr ? grad : framework.ZerosLike(*of);
  };
  for (const Operand& result : op.results) more.push_back(op.gradient_reads(result) ? inputs.Next().at(0) : nullptr);
  for (std::size_t i = 0; i < results; ++i) {
    more.push_back(inputs.Next().at(0));
    if (more.back() == nullptr) {
      const Call call({framework, kLibrary}, op, args);
      more.back() = framework.Full({}, call.types.result(op.results[i]), call.ResultShape(op.results[i]), 0);
    }
    if (more[i] == nullptr) more[i] = View(more.back(), more.back()->dims, nullptr);  // for its shape and type
  }
  if (second) slots.insert(slots.end(), more.begin(), more.end());

  const auto is_input = [&](std::size_t slot) { return slot - arg_slots >= results || op.gradient_reads(op.results[slot - arg_slots]); };
  std::vector<Dims> wanted(second ? 2 : 1);
  std::vector<std::size_t> computed;
  for (std::size_t slot = 0, position = 0; slot < slots.size(); position += slots[slot++] != nullptr) {
    const Tensor seed = second && slot < arg_slots ? next_gradient(slots[slot]) : nullptr;
    if (slots[slot] == nullptr || !IsInexact(slots[slot]->dtype) || !(slot < arg_slots ? IsNeeded(context->Attrs(), slot) : is_input(slot))) continue;
    if (seed != nullptr) more.push_back(seed), wanted[0].push_back(static_cast<std::int64_t>(position));
    wanted.back().push_back(static_cast<std::int64_t>(position)), computed.push_back(slot);
  }
  const Tensors grads = Gradients({framework, kLibrary}, op, args, more, wanted);
  Tensors outputs;
  for (std::size_t slot = 0, done = 0; slot < slots.size(); ++slot) {
    if (done < computed.size() && computed[done] == slot) {
      outputs.push_back(grads[done++]);
    } else if (is_input(slot)) {
      outputs.push_back(framework.ZerosLike(*(slots[slot] != nullptr ? slots[slot] : Paddle::Import(context->InputAt(slot)))));
    }
  }
  SetOutputs(context, outputs);
}

/// Returns args that have only what a static graph knows of one side of them. A function makes each tensor, or null.
template <class Meta, class Function>
Values Described(const Op& op, const std::vector<Meta>& singles, const std::vector<std::vector<Meta>>& lists, const Attributes& attributes,
                 Function describe) {
  auto single = singles.begin();
  auto list = lists.begin();
  std::size_t slot = 0;
  Values args = ArgsOf(op, attributes, [&](const Operand& arg) {
    Tensors items;
    for (const Meta& meta : arg.is_sequence() ? *list++ : std::vector<Meta>{*single++}) items.push_back(describe(meta));
    return IsAbsent(attributes, slot++) ? Value::None() : arg.is_sequence() ? Value::Tuple(items) : Value(items[0]);
  });
  Bind(op, args);
  return args;
}

std::vector<Dims> InferShapes(const Op& op, const std::vector<Dims>& singles, const std::vector<std::vector<Dims>>& lists, const Attributes& attributes) {
  return Within(op.name, [&] {
    const Values args = Described(op, singles, lists, attributes, [](Dims dims) {
      const auto t = std::make_shared<Array>(nullptr, Device{}, DType::kBool, Dims(dims.size()));
      std::replace_copy(dims.begin(), dims.end(), t->dims.begin(), std::int64_t{-1}, kUnknown);
      return t;
    });
    const Shapes shapes(op, args);
    std::vector<Dims> results;
    for (const Operand& result : op.results) {
      Dims& dims = results.emplace_back(result.in_place.empty() ? shapes.Sizes(*result.shape) : args[IndexOf(op.args, result.in_place)].tensor->dims);
      std::replace(dims.begin(), dims.end(), kUnknown, std::int64_t{-1});
    }
    return results;
  });
}

std::vector<DataType> InferTypes(const Op& op, const std::vector<DataType>& singles, const std::vector<std::vector<DataType>>& lists,
                                 const Attributes& attributes) {
  return Within(op.name, [&] {
    const Values args = Described(op, singles, lists, attributes, [](DataType type) { return std::make_shared<Array>(nullptr, Device{}, DTypeOf(type), Dims()); });
    const ElementTypes types(op, args);
    std::vector<DataType> results;
    for (const Operand& result : op.results) results.push_back(kDataTypes[static_cast<int>(types.result(result))]);
    return results;
  });
}

/// Paddle ends the process on any exception but its own.
template <class Function>
void Guarded(Function&& function) {
  try {
    function();
  } catch (const common::enforce::EnforceNotMet&) {
    throw;
  } catch (...) {
    using Code = common::ErrorCode;
    const Failure failure = Failure::Current();
    const Code code = failure.kind == OPGEN_TYPE_ERROR    ? Code::INVALID_TYPE
                      : failure.kind == OPGEN_VALUE_ERROR ? Code::INVALID_ARGUMENT
                      : failure.kind == OPGEN_INDEX_ERROR ? Code::OUT_OF_RANGE
                                                          : Code::PRECONDITION_NOT_MET;
    PADDLE_THROW(common::ErrorSummary(code, failure.text));
  }
}

thread_local Failure unreported;

/// While it builds a graph, Paddle cannot take even its own. So _paddle.py asks for the failure, or the kernel meets it again.
template <class Meta, class Function>
std::vector<Meta> Deferring(const Op& op, Meta stand_in, Function&& function) {
  try {
    return function();
  } catch (...) {
    unreported = Failure::Current();
    return std::vector<Meta>(op.results.size(), stand_in);
  }
}

struct Functions {
  paddle::KernelFunc copying, in_place, grad, double_grad;
  paddle::InferShapeFunc shapes;
  paddle::InferDtypeFunc types;
};

template <class Function>
Names Each(Names names, Function function) {
  std::transform(names.begin(), names.end(), names.begin(), function);
  return names;
}

/// Names a gradient of the second order apart from that of the first.
std::string NewGrad(const std::string& name) { return paddle::Grad(name) + "@NEW"; }

Names operator+(Names first, const Names& second) { return first.insert(first.end(), second.begin(), second.end()), first; }

void Define(const Op& op, const Functions& functions) {
  if (op.internal) return;
  Names inputs, outputs, kept, attributes;
  std::unordered_map<std::string, std::string> in_place;
  for (const Operand& arg : op.args) {
    const std::string name(arg.name), slot = arg.is_sequence() ? paddle::Vec(name) : name;
    if (arg.kind() == kTensor) inputs.push_back(slot);  // with paddle::Optional, a static graph fails on the gradient of an absent one
    if (arg.kind() != kTensor) attributes.push_back(Join(name, ": ", PlainType(arg) != nullptr ? PlainType(arg) : "std::string"));
  }
  attributes = attributes + Names{"_absent: int64_t", "_needs: int64_t"};
  for (const Operand& result : op.results) {
    outputs.push_back(Join("_out", outputs.size()));
    if (op.gradient_reads(result)) kept.push_back(outputs.back());
    if (!result.in_place.empty()) in_place[std::string(result.in_place)] = outputs.back();
  }

  // Paddle reads a meaning into a name that ends in "_" or "_grad", so the name is of the class.
  const auto build = [&](const char* suffix, std::size_t order, Names from, Names to, paddle::KernelFunc kernel) {
    paddle::OpMetaInfoBuilder builder(Join(kLibrary.name, "_", op.class_name, suffix), order);
    builder.Inputs(std::move(from)).Outputs(std::move(to)).Attrs(Names(attributes)).SetKernelFn(kernel);
    return order == 0 ? builder.SetInferShapeFn(functions.shapes).SetInferDtypeFn(functions.types) : builder;
  };
  build("Op", 0, inputs, outputs, functions.copying);
  if (!op.constant) {
    const Names douts = Each(outputs, paddle::Grad), dins = Each(inputs, paddle::Grad);
    build("Op", 1, inputs + kept + douts, dins, functions.grad);
    build("Op", 2, inputs + kept + douts + Each(dins, paddle::Grad), Each(inputs + kept, NewGrad) + Each(douts, paddle::Grad), functions.double_grad);
  }
  if (!in_place.empty()) build("InPlace", 0, inputs, outputs, functions.in_place).SetInplaceMap(std::move(in_place));
}

// A function is told nothing of its op, so each has its own.
template <std::size_t... kOp>
bool DefineAll(std::index_sequence<kOp...>) {
  (Define(kLibrary.ops[kOp], {[](CustomOpKernelContext* context) { Guarded([&] { Forward(kLibrary.ops[kOp], context, true); }); },
                              [](CustomOpKernelContext* context) { Guarded([&] { Forward(kLibrary.ops[kOp], context, false); }); },
                              [](CustomOpKernelContext* context) { Guarded([&] { Backward(kLibrary.ops[kOp], context, false); }); },
                              [](CustomOpKernelContext* context) { Guarded([&] { Backward(kLibrary.ops[kOp], context, true); }); },
                              [](const auto&... described) { return Deferring(kLibrary.ops[kOp], Dims{0}, [&] { return InferShapes(kLibrary.ops[kOp], described...); }); },
                              [](const auto&... described) { return Deferring(kLibrary.ops[kOp], DataType::FLOAT32, [&] { return InferTypes(kLibrary.ops[kOp], described...); }); }}),
   ...);
  return true;
}

[[maybe_unused]] const bool kDefined = DefineAll(std::make_index_sequence<kOpCount>());

}  // namespace

/// Returns and forgets the last failure to infer, as its kind and its text.
extern "C" [[gnu::visibility("default")]] const char* opgen_failure() {
  thread_local std::string answer;
  const Failure failure = std::exchange(unreported, {});
  return (answer = Join(failure.kind, "\n", failure.text)).c_str();
}

}  // namespace opgen::host

#include "host/survey.h"
