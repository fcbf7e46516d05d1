#include <algorithm>

#include "cuda/driver.h"

using namespace standin;

namespace {

struct Handle {
  int device;
  void* stream;
};

template <class T>
int Gemm(const Handle* handle, int transpose_a, int transpose_b, int m, int n, int k, const T* alpha, const T* a, int lda,
         long long stride_a, const T* b, int ldb, long long stride_b, const T* beta, T* c, int ldc, long long stride_c, int batch) {
  const auto lock = Lock();
  Require(handle->device == CurrentGpu(), "a cuBLAS handle is of another context");
  Require(transpose_a == 0 && transpose_b == 0 && *alpha == 1 && *beta == 0, "the stand-in has only plain products");
  Require(lda >= std::max(m, 1) && ldb >= std::max(k, 1) && ldc >= std::max(m, 1), "a leading dimension is too small");
  std::vector<Access> accesses = {{c, 0, true}};
  if (k > 0) accesses.insert(accesses.end(), {{a, 0, false}, {b, 0, false}});
  Enqueue(FindStream(handle->device, handle->stream), accesses, [=] {
    for (long long i = 0; i < 1LL * batch * n * m; ++i) {
      const long long item = i / n / m, column = i / m % n, row = i % m;
      double total = 0;
      for (int p = 0; p < k; ++p) total += double{a[item * stride_a + p * lda + row]} * b[item * stride_b + column * ldb + p];
      c[item * stride_c + column * ldc + row] = static_cast<T>(total);
    }
  });
  return 0;
}

}  // namespace

STANDIN_API int cublasCreate_v2(Handle** handle) {
  *handle = new Handle{CurrentGpu(), nullptr};
  return 0;
}

STANDIN_API int cublasSetStream_v2(Handle* handle, void* stream) {
  handle->stream = stream;
  return 0;
}

#define GEMM(name, T)                                                                                                       \
  STANDIN_API int name(const Handle* handle, int ta, int tb, int m, int n, int k, const T* alpha, const T* a, int lda,      \
                       long long sa, const T* b, int ldb, long long sb, const T* beta, T* c, int ldc, long long sc, int batch) { \
    return Gemm(handle, ta, tb, m, n, k, alpha, a, lda, sa, b, ldb, sb, beta, c, ldc, sc, batch);                           \
  }

GEMM(cublasSgemmStridedBatched, float)
GEMM(cublasDgemmStridedBatched, double)
