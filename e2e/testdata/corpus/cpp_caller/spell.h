// Writes a result as every_op/values.py does.

#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "ms_ops/functions.h"

inline std::string Join(const std::vector<std::string>& items, const char* separator) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : separator) + item;
  return text;
}

template <class Numbers>
std::string Bracketed(const Numbers& numbers) {
  std::vector<std::string> items;
  for (const auto number : numbers) items.push_back((std::ostringstream() << number).str());
  return "[" + Join(items, " ") + "]";
}

// That of the running call, so that Spell needs no second parameter.
inline const opgen::Caller* current_caller;

inline const char* DeviceOf(const opgen::Tensor& tensor) {
  const std::int32_t type = tensor.raw()->device_type;  // DLPack's
  return type == 1 ? "cpu" : type == 2 ? "gpu" : "ascend";
}

inline std::string Spell(const opgen::Tensor& tensor) {
  const opgen::Caller on = *current_caller;
  const auto elements = opgen::ToVector<double>(on, opgen::Clone(on, tensor, opgen::DType::kFloat64));
  return opgen::Name(tensor.dtype()) + Bracketed(tensor.shape()) + "@" + DeviceOf(tensor) + Bracketed(elements);
}

inline std::string Spell(std::int64_t number) { return std::to_string(number); }

inline std::string Spell(opgen::Scalar number) {
  if (!number.is_float()) return Spell(number.to<std::int64_t>());
  return (std::ostringstream() << number.to<double>() << "f").str();
}

inline std::string Spell(const opgen::Handle& handle) {
  opgen::Wait(*current_caller, handle);
  return "handle";
}

inline std::string Spell(const opgen::Result& result);

template <class T>
std::string Spell(const std::vector<T>& results) {
  std::vector<std::string> items;
  for (const T& result : results) items.push_back(Spell(result));
  return "(" + Join(items, ", ") + ")";
}

template <class... T>
std::string Spell(const std::tuple<T...>& results) {
  return std::apply([](const T&... result) { return "(" + Join({Spell(result)...}, ", ") + ")"; }, results);
}

inline std::string Spell(const opgen::Result& result) {
  if (result.type() & (OPGEN_TUPLE_OF | OPGEN_LIST_OF)) return Spell(result.as<std::vector<opgen::Result>>());
  if (result.type() == OPGEN_TENSOR) return Spell(result.as<opgen::Tensor>());
  if (result.type() == OPGEN_OBJECT) return Spell(result.as<opgen::Handle>());
  return Spell(result.as<opgen::Scalar>());
}
