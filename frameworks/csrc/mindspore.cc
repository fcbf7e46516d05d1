// The ops for MindSpore's ops.Custom, compiled ahead of time. One function serves all: its first
// input is text that says which op or gradient to run, with which args. _mindspore.py writes it.

#include "host/cpu.h"
#include "host/text.h"
#include "ops.h"

#define OPGEN_EXPORT extern "C" [[gnu::visibility("default")]]

namespace opgen::host {
namespace {

class MindSpore final : public CpuFramework {
 public:
  Tensor Empty(Device, DType dtype, Dims dims) override {
    std::unique_ptr<std::max_align_t[]> memory(new std::max_align_t[rules::Product(dims) * SizeOf(dtype) / sizeof(std::max_align_t) + 1]);
    void* data = memory.get();
    const Tensor t = std::make_shared<Owned<decltype(memory)>>(std::move(memory), data, Device{}, dtype, std::move(dims));
    t->fresh = true;
    return t;
  }
};

/// Checks a call without touching memory.
class Planner final : public CpuFramework {
 public:
  Tensor Empty(Device, DType dtype, Dims dims) override { return std::make_shared<Array>(nullptr, Device{}, dtype, std::move(dims)); }
  void Copy(const Array&, const Array&) override {}
};

Tensors TensorsOf(int first, int count, void** params, const int* ranks, std::int64_t** shapes, const char** dtypes) {
  Tensors tensors;
  for (int i = first; i < count; ++i) {
    tensors.push_back(std::make_shared<Array>(params != nullptr ? params[i] : nullptr, Device{}, ParseDType(dtypes[i]), Dims(shapes[i], shapes[i] + ranks[i])));
  }
  return tensors;
}

}  // namespace

/// Takes the text of (name, args), and returns a line for each result, with its type and sizes, or an error's kind and text.
OPGEN_EXPORT const char* opgen_infer(const char* request, std::size_t size, int count, const int* ranks, std::int64_t** shapes, const char** dtypes) {
  thread_local std::string answer;
  try {
    std::string_view text(request, size);
    const Values parts = ParseValue(text, TensorsOf(0, count, nullptr, ranks, shapes, dtypes)).items;
    const Op& op = kLibrary.Find(parts.at(0).text);
    Planner planner;
    answer = "0\n";
    Within(op.name, [&] {
      const Call call({planner, kLibrary}, op, parts.at(1).items);
      call.Kernel();
      for (const Operand& result : op.results) {
        answer += Name(call.types.result(result));
        for (const std::int64_t n : call.ResultShape(result)) answer += Join(" ", n);
        answer += "\n";
      }
    });
  } catch (...) {
    const Failure failure = Failure::Current();
    answer = Join(failure.kind, "\n", failure.text);
  }
  return answer.c_str();
}

/// The text is of (name, args, orders, the number of inputs). The params are the text, the inputs, and the outputs.
OPGEN_EXPORT int opgen_run(int count, void** params, int* ranks, std::int64_t** shapes, const char** dtypes, void*, void*) {
  Tensors tensors = TensorsOf(1, count, params, ranks, shapes, dtypes);
  std::string_view text(static_cast<const char*>(params[0]), static_cast<std::size_t>(shapes[0][0]));
  const Values parts = ParseValue(text, tensors).items;
  const Op& op = kLibrary.Find(parts.at(0).text);
  const Values& args = parts.at(1).items;
  const std::vector<Dims> wanted = SplitOrders(parts.at(2).ints());
  Tensors outputs(tensors.begin() + parts.at(3).integer, tensors.end());
  MindSpore framework;
  if (wanted.empty()) return Run({framework, kLibrary}, op, args, outputs, true), 0;

  const Tensors more(tensors.begin() + static_cast<std::ptrdiff_t>(TensorsIn(args).size()), tensors.begin() + parts[3].integer);
  const Tensors grads = Gradients({framework, kLibrary}, op, args, more, wanted, true);
  for (std::size_t i = 0; i < grads.size(); ++i) framework.Copy(*outputs.at(i), *grads[i]);
  return 0;
}

}  // namespace opgen::host

#include "host/survey.h"
