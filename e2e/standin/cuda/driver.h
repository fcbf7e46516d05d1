// The part of the CUDA driver API that the stand-in has.

#pragma once

#include <cstddef>

#include "machine.h"

STANDIN_API int cuInit(unsigned flags);
STANDIN_API int cuDevicePrimaryCtxRetain(void** context, int device);
STANDIN_API int cuCtxPushCurrent_v2(void* context);
STANDIN_API int cuMemAlloc_v2(void** memory, std::size_t size);
STANDIN_API int cuMemFree_v2(void* memory);
STANDIN_API int cuMemcpyDtoHAsync_v2(void* dst, const void* src, std::size_t size, void* stream);
STANDIN_API int cuStreamCreate(void** stream, unsigned flags);
STANDIN_API int cuStreamSynchronize(void* stream);

namespace standin {

// Returns the device whose context is current on this thread.
int CurrentGpu();

}  // namespace standin
