// A program's own caller runs an op that has no tensor arg on the cpu. A kernel's runs it on its device.

#include <cstdint>

#include "ms_ops/ops/c.h"
#include "opgen/call.h"
#include "opgen/kernel.h"

template <class Device>
bool CallBack(Device& on, opgen::Tensor, std::int64_t address) {
  reinterpret_cast<void (*)(opgen::Caller)>(address)(on);
  return true;
}

OPGEN_UNTYPED_KERNEL(ms_ops::CallBack, opgen::Gpu, CallBack<opgen::Gpu>);
OPGEN_UNTYPED_KERNEL(ms_ops::CallBack, opgen::Ascend, CallBack<opgen::Ascend>);
