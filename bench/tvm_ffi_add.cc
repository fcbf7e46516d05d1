// What add and add_ do on float32 tensors of one shape, behind apache-tvm-ffi.

#include <algorithm>
#include <cstdlib>

namespace ffi = tvm::ffi;

struct HostMemory {
  void AllocData(DLTensor* tensor) { tensor->data = std::malloc(ffi::GetDataSize(*tensor)); }
  void FreeData(DLTensor* tensor) { std::free(tensor->data); }
};

void AddInto(ffi::TensorView a, ffi::TensorView b, ffi::TensorView out) {
  const DLDataType float32{kDLFloat, 32, 1};
  TVM_FFI_ICHECK(a.dtype() == float32 && b.dtype() == float32 && a.IsContiguous() && b.IsContiguous());
  TVM_FFI_ICHECK(std::equal(a.shape().begin(), a.shape().end(), b.shape().begin(), b.shape().end()));
  const float *x = static_cast<const float*>(a.data_ptr()), *y = static_cast<const float*>(b.data_ptr());
  std::transform(x, x + a.numel(), y, static_cast<float*>(out.data_ptr()), std::plus<>());
}

ffi::Tensor add(ffi::TensorView a, ffi::TensorView b) {
  const ffi::Tensor out = ffi::Tensor::FromNDAlloc(HostMemory(), a.shape(), a.dtype(), a.device());
  AddInto(a, b, out);
  return out;
}

void add_(ffi::TensorView a, ffi::TensorView b) { AddInto(a, b, a); }
