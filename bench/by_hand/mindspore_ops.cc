// A kernel can report an error only as a number, so mindspore_ops.py checks the args.

#include <cstring>
#include <functional>
#include <numeric>

#include "loops.h"

namespace {

// The inputs, then the outputs. A number comes as a tensor of rank 0.
template <class T>
struct Params {
  void** data;
  int* ranks;
  int64_t** shapes;

  T* operator[](int i) const { return static_cast<T*>(data[i]); }
  int64_t size(int i) const { return std::accumulate(shapes[i], shapes[i] + ranks[i], int64_t{1}, std::multiplies<>()); }
  int64_t dim(int i, int from_end) const { return shapes[i][ranks[i] + from_end]; }
};

template <class T>
void RmsNormOf(Params<T> p) {
  loops::RmsNorm(p[0], p[1], p[3], p.size(0), p.size(1), *static_cast<double*>(p.data[2]));
}

template <class T>
void AddRmsNormOf(Params<T> p) {
  loops::AddRmsNorm(p[0], p[1], p[2], p[4], p[5], p.size(0), p.size(1), *static_cast<double*>(p.data[3]));
}

template <class T>
void SwigluOf(Params<T> p) {
  loops::Swiglu(p[0], p[1], p[2], p.size(0));
}

template <class T>
void RotaryOf(Params<T> p) {
  loops::Rotary(p[0], p[1], p[2], p[4], p.size(0), p.dim(1, -2), p.dim(1, -1), *static_cast<bool*>(p.data[3]));
}

template <class T>
void UpdatedCacheOf(Params<T> p) {
  std::copy_n(p[0], p.size(0), p[3]);
  loops::UpdateCache(p[3], p[1], p.size(1), p.dim(0, -2), p.dim(1, -2), p.dim(0, -1), *static_cast<int64_t*>(p.data[2]));
}

}  // namespace

#define KERNEL(name)                                                                                                           \
  extern "C" int name(int, void** data, int* ranks, int64_t** shapes, const char** dtypes, void*, void*) {                     \
    std::strcmp(dtypes[0], "float32") == 0 ? name##Of<float>({data, ranks, shapes}) : name##Of<double>({data, ranks, shapes}); \
    return 0;                                                                                                                  \
  }

KERNEL(RmsNorm)
KERNEL(AddRmsNorm)
KERNEL(Swiglu)
KERNEL(Rotary)
KERNEL(UpdatedCache)
