// Gives an op's args their declared types, and settles its element types, as package runtime does.

#pragma once

#include <strings.h>

#include "host/shapes.h"

namespace opgen::host {

template <class... Parts>
[[noreturn]] void WrongType(const Parts&... parts) {
  throw TypeError(Join(parts...));
}

namespace binding {

inline void ConvertItem(const Operand& spec, Value& value) {
  const std::int32_t kind = spec.kind();
  if (value.type == kind || (value.is_number() && (kind == kNumber || kind == kTensor))) return;
  if (!value.is_number() || kind > kFloat) WrongType(spec.name, " is of another type than its spec declares");
  const double x = value.number();
  if (kind == kInt && value.type == kFloat && !(x >= -0x1p63 && x < 0x1p63 && x == std::trunc(x))) {
    Invalid(spec.name, " is ", x, ", which is not an int");
  }
  value = kind == kFloat ? Value(x) : kind == kBool ? Value(x != 0) : Value(value.type == kFloat ? static_cast<std::int64_t>(x) : value.integer);
}

/// Also sets the member's place, as the integer.
inline void MatchEnum(const Operand& spec, Value& value) {
  std::string allowed;
  for (std::size_t i = 0; i < spec.values.size(); ++i) {
    const std::string& member = spec.values[i];
    if (member == value.text || (spec.fold_case && member.size() == value.text.size() && strcasecmp(member.c_str(), value.text.c_str()) == 0)) {
      value.text = member, value.integer = static_cast<std::int64_t>(i);
      return;
    }
  }
  for (const std::string& member : spec.values) allowed += Join(allowed.empty() ? "\"" : ", \"", member, "\"");
  Invalid(spec.name, " must be one of (", allowed, "), not \"", value.text, "\"");
}

inline int Category(DType dtype) { return (dtype != DType::kBool) + IsInexact(dtype) + IsComplex(dtype); }
inline bool IsWideUnsigned(DType dtype) { return dtype > DType::kUint8 && dtype <= DType::kUint64; }

/// Returns no type if there is none for both.
inline DType Promoted(DType first, DType second) {
  const auto [a, b] = std::minmax(first, second);
  if (a == b || a == DType::kBool) return b;
  if (IsWideUnsigned(a) || IsWideUnsigned(b)) return {};
  if (a == DType::kFloat16 && b == DType::kBFloat16) return DType::kFloat32;
  if (a == DType::kFloat64 && b == DType::kComplex64) return DType::kComplex128;
  return b == DType::kUint8 ? std::max(a, DType::kInt16) : b;
}

inline std::string Choices(const std::vector<DType>& dtypes) {
  std::string text;
  for (const DType dtype : dtypes) text += Join(text.empty() ? "" : " or ", Name(dtype));
  return text;
}

inline bool Admits(const std::vector<DType>& dtypes, DType dtype) { return dtypes.empty() || std::count(dtypes.begin(), dtypes.end(), dtype) > 0; }

}  // namespace binding

/// Fills in defaults, and makes the casts that a formula or a kernel may need. A number for a tensor stays a number.
inline void Bind(const Op& op, Values& args) {
  if (args.size() > op.args.size()) WrongType("takes ", op.args.size(), " args, not ", args.size());
  args.resize(op.args.size());
  for (std::size_t i = 0; i < args.size(); ++i) {
    const Operand& spec = op.args[i];
    Value& value = args[i];
    if (value.type == 0) value = spec.fallback;
    if (value.is_none() && !spec.is_optional()) WrongType(spec.name, " is missing");
    if (value.is_none()) continue;
    if (!spec.is_sequence()) {
      binding::ConvertItem(spec, value);
      if (!spec.values.empty()) binding::MatchEnum(spec, value);
      continue;
    }
    if (!value.is_tuple()) value = Value::Tuple(Values(spec.pair ? 2 : 1, value));
    if (spec.last_pair && value.items.size() == 4) value.items.erase(value.items.begin(), value.items.begin() + 2);
    for (Value& item : value.items) binding::ConvertItem(spec, item);
  }
}

/// The element type that each arg is to have, or names.
class ElementTypes {
 public:
  ElementTypes(const Op& op, const Values& args) : op_(op), args_(args), types_(args.size()) {
    for (std::size_t i = 0; i < args.size(); ++i) {
      const Value& value = args[i].items.empty() ? args[i] : args[i].items[0];
      if (value.tensor != nullptr) types_[i] = value.tensor->dtype;
      if (value.type == OPGEN_DTYPE) types_[i] = static_cast<DType>(value.integer);
    }
    for (const auto& group : op.groups) Promote(group);
    for (std::size_t i = 0; i < args.size(); ++i) {
      if (op.args[i].type == kTensor && args[i].is_number() && types_[i] == DType{}) types_[i] = TypeOfLoneNumber(i);
    }
    key_ = Of(op.key);
    if (key_ == DType{}) key_ = !op.elements.empty() ? op.elements[0] : op.key.empty() ? DType{} : DType::kFloat32;
    if (!binding::Admits(op.elements, key_)) WrongType(op.key, " must be ", binding::Choices(op.elements), ", not ", Name(key_));
    for (std::size_t i = 0; i < args.size(); ++i) {
      if (op.args[i].type == kTensor && !args[i].is_none()) Check(op.args[i], types_[i]);
      for (const Value& item : args[i].items) {
        if (item.tensor != nullptr) Check(op.args[i], item.tensor->dtype);
      }
    }
  }

  DType key() const { return key_; }
  DType arg(std::size_t i) const { return types_[i]; }

  DType result(const Operand& spec) const {
    const DType like = Of(spec.in_place.empty() ? spec.like : spec.in_place);
    return !spec.elements.empty() ? spec.elements[0] : like != DType{} ? like : key_;
  }

 private:
  DType Of(std::string_view name) const { return name.empty() ? DType{} : types_[IndexOf(op_.args, name)]; }

  static DType OwnType(const Value& number) { return number.type == kBool ? DType::kBool : number.type == kFloat ? DType::kFloat32 : DType::kInt64; }

  void Promote(const std::vector<std::string_view>& group) {
    DType tensors{}, numbers{};
    for (const std::string_view name : group) {
      const std::size_t i = IndexOf(op_.args, name);
      if (op_.args[i].type != kTensor || op_.args[i].is_optional()) continue;
      const DType vote = args_[i].is_number() ? OwnType(args_[i]) : types_[i];
      DType& common = args_[i].is_number() ? numbers : tensors;
      if (common != DType{} && binding::Promoted(common, vote) == DType{}) WrongType(name, " is ", Name(vote), ", which cannot be combined with ", Name(common));
      common = common == DType{} ? vote : binding::Promoted(common, vote);
    }
    if (binding::IsWideUnsigned(tensors) && numbers > DType::kBool) WrongType(Name(tensors), " cannot be combined with ", Name(numbers));
    const bool lifts = tensors == DType{} || (numbers != DType{} && binding::Category(numbers) > binding::Category(tensors));
    const DType common = lifts ? numbers : tensors;
    for (const std::string_view name : group) {
      const std::size_t i = IndexOf(op_.args, name);
      const DType from = types_[i];
      if (op_.args[i].type != kTensor || args_[i].is_none() || from == common || common == DType{}) continue;
      if (op_.args[i].written) WrongType(name, " is written in place, so it cannot be promoted from ", Name(from), " to ", Name(common), ": cast the other operands");
      if (from != DType{} && (binding::Category(from) > binding::Category(common) || (!IsInexact(common) && binding::Promoted(from, common) != common))) {
        WrongType(name, " is ", Name(from), ", which does not fit ", Name(common), ", the type of its group");
      }
      types_[i] = common;
    }
  }

  DType TypeOfLoneNumber(std::size_t i) const {
    const Operand& spec = op_.args[i];
    const DType own = OwnType(args_[i]);
    DType wanted = Of(spec.like);
    if (wanted == DType{} && !binding::Admits(spec.elements, own)) wanted = spec.elements[0];
    return wanted != DType{} && binding::Category(wanted) >= binding::Category(own) ? wanted : own;
  }

  void Check(const Operand& spec, DType dtype) const {
    if (!binding::Admits(spec.elements, dtype)) WrongType(spec.name, " must be ", binding::Choices(spec.elements), ", not ", Name(dtype));
    if (const DType want = Of(spec.like); want != DType{} && want != dtype) {
      if (spec.like == spec.name) WrongType(spec.name, " must be all of one type, not ", Name(want), " and ", Name(dtype));
      WrongType(spec.name, " must be ", Name(want), " like ", spec.like, ", not ", Name(dtype));
    }
  }

  const Op& op_;
  const Values& args_;
  std::vector<DType> types_;
  DType key_;
};

}  // namespace opgen::host
