// Makes the calls that every_op/check.py sends it, and prints the transcript.

#include <cstdint>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "ms_ops/functions.h"
#include "spell.h"

namespace {

// The key is the op's name, and a mark for each arg: x if it is given, and - if it is left out.
const std::map<std::string, std::string (*)(opgen::Caller, const opgen::Result&)> kTypedCalls = {
#include "typed_calls.inc"
};

std::istringstream request;
std::string way, name;

template <class T>
T Next() {
  T word;
  request >> word;
  return word;
}

opgen::DType DTypeNamed(const std::string& wanted) {
  for (int i = 1; i <= static_cast<int>(opgen::DType::kComplex128); ++i) {
    if (wanted == opgen::Name(static_cast<opgen::DType>(i))) return static_cast<opgen::DType>(i);
  }
  throw std::invalid_argument("no element type is named " + wanted);
}

// The arg must outlive it.
opgen::Result Readable(const opgen::Arg& arg) { return {arg.raw(), nullptr}; }

opgen::Arg Read(opgen::Caller on);

std::vector<opgen::Arg> ReadItems(opgen::Caller on) {
  std::vector<opgen::Arg> items;
  for (int left = Next<int>(); left > 0; --left) items.push_back(Read(on));
  return items;
}

// Undoes encode of every_op/values.py. C++ has no lists, so they become tuples.
opgen::Arg Read(opgen::Caller on) {
  const auto kind = Next<std::string>();
  if (kind == "omitted") return std::nullopt;
  if (kind == "none") return opgen::Arg::None();
  if (kind == "bool") return Next<std::string>() == "True";
  if (kind == "int") return Next<std::int64_t>();
  if (kind == "float") return Next<double>();
  if (kind == "str") return Next<std::string>();
  if (kind == "dtype") return DTypeNamed(Next<std::string>());
  if (kind != "tensor") return opgen::Arg::Tuple(ReadItems(on));
  const auto shape = Readable(Read(on)).as<std::vector<std::int64_t>>();
  return opgen::FromVector(on, Readable(Read(on)).as<std::vector<std::int64_t>>(), shape);
}

std::string Invoke(opgen::Caller on, const std::vector<opgen::Arg>& args) {
  if (way == "by_name") return Spell(opgen::Call(on, "ms_ops", name.c_str(), args));
  if (way == "primitive") {
    const opgen::Primitive primitive = opgen::NewPrimitive(on, "ms_ops", name.c_str());
    opgen::SetAttribute(on, primitive, "probe", true);
    return Spell(opgen::Call(on, primitive, args));
  }
  std::string key = name + " ";
  for (const opgen::Arg& arg : args) key += arg.raw().type == 0 ? '-' : 'x';
  return kTypedCalls.at(key)(on, Readable(opgen::Arg::Tuple(args)));
}

// Lines are flushed, since the kernels in Go print too.
void Run(opgen::Caller on) {
  current_caller = &on;
  try {
    Next<std::string>();
    const std::string result = Invoke(on, ReadItems(on));
    std::cout << "returned " << result << "\n" << std::endl;
  } catch (const opgen::NoKernelError&) {
    std::cout << "no kernel\n" << std::endl;
  } catch (const opgen::TypeError& error) {
    std::string op, arg;
    std::istringstream(error.what()) >> op >> arg;
    std::cout << "type error: " << op << " " << arg << "\n" << std::endl;
  } catch (const std::exception& error) {
    std::cout << "failed: " << error.what() << "\n" << std::endl;
  }
}

}  // namespace

int main() {
  const opgen::Caller on = ms_ops::Connect();
  for (std::string line; std::getline(std::cin, line);) {
    request = std::istringstream(line);
    std::string device, default_device;
    request >> way >> name >> device >> default_device;
    if (device == "cpu") {
      Run(on);
    } else {
      const auto anchor = opgen::Call(on, "", "to", {opgen::FromVector<float>(on, {0}), device}).as<opgen::Tensor>();
      ms_ops::functions::CallBack(on, anchor, reinterpret_cast<std::intptr_t>(&Run));
    }
  }
}
