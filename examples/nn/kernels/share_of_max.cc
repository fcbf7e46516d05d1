#include "nn_ops/functions/d.h"
#include "nn_ops/functions/i.h"
#include "nn_ops/functions/s.h"
#include "opgen/kernel.h"

namespace {

namespace fn = nn_ops::functions;

// Made of other ops, so it serves every element type that they do.
opgen::Tensor ShareOfMax(opgen::Cpu& cpu, opgen::Tensor x, opgen::Tensor largest,
                         std::optional<opgen::Span<std::int64_t>> axes) {
  const opgen::Tensor tied = fn::Sub(cpu, 1, fn::IsPositive(cpu, fn::Sub(cpu, largest, x)));
  return fn::Div(cpu, tied, fn::Sum(cpu, tied, axes, true));
}

}  // namespace

OPGEN_UNTYPED_KERNEL(nn_ops::ShareOfMax, opgen::Cpu, ShareOfMax);
