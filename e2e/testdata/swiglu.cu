#include "llm_ops/ops/s.h"
#include "opgen/kernel.h"

namespace {

template <class T>
__global__ void SwigluEach(const T* gate, const T* up, T* out, std::int64_t n) {
  for (const std::int64_t i : opgen::ThreadShare(n)) out[i] = gate[i] / (1 + exp(-gate[i])) * up[i];
}

template <class T>
void Swiglu(opgen::Gpu& gpu, opgen::Tensor gate, opgen::Tensor up, opgen::MutableTensor out) {
  opgen::Launch(gpu, out.size(), SwigluEach<T>, gate.data<T>(), up.data<T>(), out.data<T>(), out.size());
}

}  // namespace

OPGEN_KERNEL(llm_ops::Swiglu, opgen::Gpu, Swiglu, float);
