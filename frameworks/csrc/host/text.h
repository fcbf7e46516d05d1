// Reads a value that a framework has no attribute for. _host.py writes it.

#pragma once

#include <cstring>

#include "host/shapes.h"

namespace opgen::host {

inline DType ParseDType(std::string_view name) {
  for (int code = 1; code <= static_cast<int>(DType::kComplex128); ++code) {
    if (name == detail::kDTypes[code].name) return static_cast<DType>(code);
  }
  throw TypeError(Join(name, " is no element type of opgen's"));
}

/// A value is a letter, an integer and a colon. That integer is a bool, an int, a float's bits, a string's length
/// in bytes or a tuple's in items, which follow, the length of an element type's name, or a tensor's position.
inline Value ParseValue(std::string_view& text, const Tensors& tensors = {}) {
  const std::size_t colon = text.find(':');
  if (colon == text.npos || colon == 0) Invalid("an attribute is malformed");
  const char letter = text[0];
  const std::int64_t n = std::stoll(std::string(text.substr(1, colon - 1)));
  const auto size = static_cast<std::size_t>(n);
  text.remove_prefix(colon + 1);
  switch (letter) {
    case 'b': return n != 0;
    case 'i': return n;
    case 'f': return detail::BitCast<double>(n);
    case 'n': return Value::None();
    case 'x': return tensors.at(size);
    case 't': break;
    default:
      const std::string_view string = std::exchange(text, text.substr(size)).substr(0, size);
      return letter == 'e' ? Value(ParseDType(string)) : Value(std::string(string));
  }
  Values items;
  while (items.size() < size) items.push_back(ParseValue(text, tensors));
  return Value::Tuple(items);
}

}  // namespace opgen::host
