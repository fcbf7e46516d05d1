// What the generated table of ops is made of.

#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "host/values.h"

namespace opgen::host {

enum Form {
  kConst,
  kArg,  ///< in a rule, a tensor stands for its shape

  // Of shape rules.
  kDim,
  kBroadcast,
  kExact,
  kList,
  kFunction,
  kIntArg,  ///< an int or bool arg

  // Of formulas.
  kOut,
  kGrad,
  kNeeds,
  kCall,
  kAttribute,
  kItem,
  kBinary,
  kIf,
  kTuple,
  kSize,
  kSizes,
};

/// A node of a shape rule or a gradient formula.
struct Term {
  Form form;
  std::string_view name = {};
  std::vector<Term> args = {};
  Value value = {};
};

/// An arg or a result.
struct Operand {
  Operand(std::string_view operand_name, std::int32_t operand_type) : name(operand_name), type(operand_type) {}

  Operand& Default(Value value) { return fallback = std::move(value), *this; }
  Operand& Allows(std::vector<std::string> strings) { return values = std::move(strings), *this; }
  Operand& Elements(std::vector<DType> dtypes) { return elements = std::move(dtypes), *this; }
  Operand& Like(std::string_view arg) { return like = arg, *this; }
  Operand& Shape(Term rule) { return shape = std::move(rule), *this; }
  Operand& Pair() { return pair = true, *this; }
  Operand& LastPair() { return last_pair = true, Pair(); }
  Operand& FoldCase() { return fold_case = true, *this; }
  Operand& Written() { return written = true, *this; }
  Operand& InPlace(std::string_view arg) { return in_place = arg, *this; }
  Operand& Constant() { return constant = true, *this; }
  /// A result whose elements some formula needs.
  Operand& Read() { return read = true, *this; }
  /// A result that only carries a written arg out of an op's copying form.
  Operand& Hidden() { return hidden = true, Constant(); }

  std::int32_t kind() const { return type & ~(kTupleOf | kListOf); }
  bool is_sequence() const { return kind() != type; }
  bool is_optional() const { return fallback.type == OPGEN_NONE; }

  std::string_view name;
  std::int32_t type;
  Value fallback;
  std::vector<std::string> values;
  std::vector<DType> elements;
  std::string_view like, in_place;
  std::optional<Term> shape;
  bool pair = false, last_pair = false, fold_case = false, written = false, constant = false, hidden = false, read = false;
};

struct Formula {
  std::vector<std::string_view> targets;  ///< an empty name passes a result over
  Term term;
};

struct Op {
  Op(std::string_view op_name, std::string_view op_class) : name(op_name), class_name(op_class) {}

  Op& Args(std::vector<Operand> operands) { return args = std::move(operands), *this; }
  Op& Results(std::vector<Operand> operands) { return results = std::move(operands), *this; }
  Op& Key(std::string_view arg) { return key = arg, *this; }
  Op& Elements(std::vector<DType> dtypes) { return elements = std::move(dtypes), *this; }
  Op& Group(std::vector<std::string_view> names) { return groups.push_back(std::move(names)), *this; }
  Op& Grad(std::vector<std::string_view> targets, Term term) { return formulas.push_back({std::move(targets), std::move(term)}), *this; }
  Op& Label(std::string_view label, Value value) { return labels.emplace_back(label, std::move(value)), *this; }
  Op& Constant() { return constant = true, *this; }
  Op& View() { return view = true, *this; }
  /// Only formulas and kernels call it.
  Op& Internal() { return internal = true, *this; }

  bool gradient_reads(const Operand& result) const { return result.read || !gradients.empty(); }

  bool writes() const {
    return std::any_of(args.begin(), args.end(), [](const Operand& arg) { return arg.written; });
  }

  std::string_view name, class_name, key;
  std::vector<Operand> args, results;
  std::vector<DType> elements;
  std::vector<std::vector<std::string_view>> groups;
  std::vector<Formula> formulas;
  std::vector<std::pair<std::string_view, Value>> labels;
  bool constant = false, view = false, internal = false;

  std::vector<const OpgenKernel*> kernels, gradients;
};

/// Returns the position of the one with that name, or the size of the list.
template <class Named>
std::size_t IndexOf(const std::vector<Named>& list, std::string_view name) {
  return static_cast<std::size_t>(std::find_if(list.begin(), list.end(), [&](const Named& item) { return item.name == name; }) - list.begin());
}

struct Library {
  Library(std::string_view library_name, const OpgenKernel* kernels, std::vector<Op> all) : name(library_name), ops(std::move(all)) {
    for (const OpgenKernel* kernel = kernels; kernel != nullptr; kernel = kernel->next) {
      if (const std::size_t i = IndexOf(ops, kernel->op); i < ops.size() && kernel->library == name) {
        (kernel->slot != nullptr ? ops[i].gradients : ops[i].kernels).push_back(kernel);
      }
    }
  }

  const Op& Find(std::string_view op) const {
    const std::size_t i = IndexOf(ops, op);
    if (i == ops.size()) throw std::invalid_argument(Join(name, " has no op named ", op));
    return ops[i];
  }

  /// Returns a line for each op: its name, and its numbers of kernels and of gradient functions.
  std::string Survey() const {
    std::string text;
    for (const Op& op : ops) text += Join(op.name, " ", op.kernels.size(), " ", op.gradients.size(), "\n");
    return text;
  }

  std::string_view name;
  std::vector<Op> ops;
};

}  // namespace opgen::host
