#include "nn_ops/functions/d.h"
#include "nn_ops/functions/i.h"
#include "nn_ops/functions/s.h"
#include "opgen/kernel.h"

namespace {

namespace fn = nn_ops::functions;

// Made of other ops, so it serves every device and element type that they do.
template <class Device>
opgen::Tensor ShareOfMax(Device& on, opgen::Tensor x, opgen::Tensor largest,
                         std::optional<opgen::Span<std::int64_t>> axes) {
  const opgen::Tensor tied = fn::Sub(on, 1, fn::IsPositive(on, fn::Sub(on, largest, x)));
  return fn::Div(on, tied, fn::Sum(on, tied, axes, true));
}

}  // namespace

OPGEN_UNTYPED_KERNEL(nn_ops::ShareOfMax, opgen::Cpu, ShareOfMax<opgen::Cpu>);
OPGEN_UNTYPED_KERNEL(nn_ops::ShareOfMax, opgen::Gpu, ShareOfMax<opgen::Gpu>);
OPGEN_UNTYPED_KERNEL(nn_ops::ShareOfMax, opgen::Ascend, ShareOfMax<opgen::Ascend>);
