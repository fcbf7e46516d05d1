// The operators that the runtime and the example use. Each first phase has the
// signature that the headers of CANN 8.1.RC1 document.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ascend/acl.h"

using namespace standin;

namespace {

using Real = long double;

// An error in the args, which the first phase returns.
struct Invalid {
  std::string text;
};

void Check(bool holds, const char* text) {
  if (!holds) throw Invalid{text};
}

Held TensorOf(const aclTensor* handle) {
  const Held tensor = Find(handle, "Tensor");
  Check(tensor->dims.size() <= 8, "a tensor has more than 8 axes");
  return tensor;
}

std::int64_t Count(const Dims& dims) { return std::accumulate(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies()); }

// Calls function with each index, in row-major order.
template <class Function>
void ForEach(const Dims& dims, Function function) {
  Dims index(dims.size());
  for (std::int64_t left = Count(dims); left > 0; --left) {
    function(index);
    for (std::size_t axis = dims.size(); axis-- > 0 && ++index[axis] == dims[axis];) index[axis] = 0;
  }
}

// The index may be of a shape that the tensor broadcasts to.
char* Address(const Held& tensor, const Dims& index) {
  std::int64_t offset = 0;
  for (std::size_t axis = 0, added = index.size() - tensor->dims.size(); axis < tensor->dims.size(); ++axis) {
    if (tensor->dims[axis] > 1) offset += index[added + axis] * tensor->strides[axis];
  }
  return tensor->origin + offset * SizeOf(tensor->dtype);
}

Number Get(const Held& tensor, const Dims& index) { return Load(Address(tensor, index), tensor->dtype); }
void Set(const Held& tensor, const Dims& index, Number value) { Store(Address(tensor, index), tensor->dtype, value); }

Dims With(Dims index, std::size_t axis, std::int64_t position) {
  index[axis] = position;
  return index;
}

std::size_t AxisOf(const Held& tensor, std::int64_t axis) {
  const auto rank = static_cast<std::int64_t>(tensor->dims.size());
  Check(axis >= -rank && axis < rank, "an axis is out of range");
  return static_cast<std::size_t>((axis + rank) % rank);
}

Plan Map(const aclTensor* self, const aclTensor* other, const aclTensor* result, std::function<Number(Number, Number)> function) {
  const Held a = TensorOf(self), b = TensorOf(other), out = TensorOf(result);
  for (const Held& input : {a, b}) {
    Check(input->dims.size() <= out->dims.size() &&
              std::equal(input->dims.rbegin(), input->dims.rend(), out->dims.rbegin(), [](auto n, auto m) { return n == m || n == 1; }),
          "the shapes do not broadcast");
  }
  return {{a, b}, {out}, 0, [=] { ForEach(out->dims, [&](const Dims& i) { Set(out, i, function(Get(a, i), Get(b, i))); }); }};
}

Plan MapReal(const aclTensor* self, const aclTensor* other, const aclTensor* out, Real (*function)(Real, Real)) {
  return Map(self, other, out, [=](Number a, Number b) { return function(a.real(), b.real()); });
}

Plan WithScalar(const aclTensor* self, const aclTensor* other, const aclScalar* scalar, const aclTensor* out,
                Number (*function)(Number, Number, Number)) {
  const Held held = Find(scalar, "Scalar");
  return Map(self, other, out, [=](Number a, Number b) { return function(a, b, held->items[0]); });
}

Number Plus(Number a, Number b, Number alpha) { return a + b * alpha.real(); }
Number Minus(Number a, Number b, Number alpha) { return a - b * alpha.real(); }
Real Times(Real a, Real b) { return a * b; }
Real Larger(Real a, Real b) { return a > b || std::isnan(a) ? a : b; }

// Gives function the values along some axes, for each element of the result. No axes means all.
Plan Reduce(const aclTensor* self, std::vector<Number> axes, bool keep, const aclTensor* result,
            std::function<Number(const std::vector<Number>&)> function) {
  const Held x = TensorOf(self), out = TensorOf(result);
  Dims kept = x->dims, along(kept.size(), 1), dropped;
  for (std::size_t axis = 0; axis < kept.size(); ++axis) {
    const auto names = [&](Number n) { return AxisOf(x, static_cast<std::int64_t>(n.real())) == axis; };
    if (axes.empty() || std::any_of(axes.begin(), axes.end(), names)) {
      std::swap(kept[axis], along[axis]);
    } else {
      dropped.push_back(kept[axis]);
    }
  }
  Check(out->dims == (keep ? kept : dropped), "the output has another shape");
  return {{x}, {out}, 1024, [=] {
            std::vector<Number> results;
            ForEach(kept, [&](const Dims& first) {
              std::vector<Number> values;
              ForEach(along, [&](Dims index) {
                std::transform(index.begin(), index.end(), first.begin(), index.begin(), std::plus());
                values.push_back(Get(x, index));
              });
              results.push_back(function(values));
            });
            auto next = results.begin();
            ForEach(out->dims, [&](const Dims& index) { Set(out, index, *next++); });
          }};
}

Number Largest(const std::vector<Number>& values) {
  return std::accumulate(values.begin(), values.end(), Real{-INFINITY}, [](Real a, Number b) { return Larger(a, b.real()); });
}

Plan Softmax(const aclTensor* self, std::int64_t dim, const aclTensor* result, bool as_log) {
  const Held x = TensorOf(self), out = TensorOf(result);
  const std::size_t axis = AxisOf(x, dim);
  Check(out->dims == x->dims, "the output has another shape");
  return {{x}, {out}, 512, [=] {
            ForEach(With(x->dims, axis, 1), [&](const Dims& first) {
              std::vector<Number> row;
              for (std::int64_t i = 0; i < x->dims[axis]; ++i) row.push_back(Get(x, With(first, axis, i)));
              const Real largest = Largest(row).real();
              Real total = 0;
              for (const Number value : row) total += std::exp(value.real() - largest);
              for (std::size_t i = 0; i < row.size(); ++i) {
                const Real log = row[i].real() - largest - std::log(total);
                Set(out, With(first, axis, static_cast<std::int64_t>(i)), as_log ? log : std::exp(log));
              }
            });
          }};
}

}  // namespace

#define UNWRAP(...) __VA_ARGS__

// Defines both phases. The block that follows returns the Plan.
#define OPERATOR(Name, params, args)                                                                              \
  static Plan Plan##Name params;                                                                                  \
  STANDIN_API int aclnn##Name##GetWorkspaceSize(UNWRAP params, std::uint64_t* size, aclOpExecutor** executor) try { \
    const auto lock = Lock();                                                                                     \
    return Submit(Plan##Name args, size, executor);                                                               \
  } catch (const Invalid& invalid) {                                                                              \
    return Fail(kInvalidParam, invalid.text);                                                                     \
  }                                                                                                               \
  STANDIN_API int aclnn##Name(void* workspace, std::uint64_t size, aclOpExecutor* executor, void* stream) {       \
    return standin_execute(workspace, size, executor, stream);                                                    \
  }                                                                                                               \
  static Plan Plan##Name params

using In = const aclTensor*;
using Out = aclTensor*;

OPERATOR(Add, (In self, In other, const aclScalar* alpha, Out out), (self, other, alpha, out)) {
  return WithScalar(self, other, alpha, out, Plus);
}

OPERATOR(Sub, (In self, In other, const aclScalar* alpha, Out out), (self, other, alpha, out)) {
  return WithScalar(self, other, alpha, out, Minus);
}

OPERATOR(InplaceAdd, (Out self, In other, const aclScalar* alpha), (self, other, alpha)) { return WithScalar(self, other, alpha, self, Plus); }
OPERATOR(InplaceSub, (Out self, In other, const aclScalar* alpha), (self, other, alpha)) { return WithScalar(self, other, alpha, self, Minus); }
OPERATOR(InplaceMul, (Out self, In other), (self, other)) { return MapReal(self, other, self, Times); }
OPERATOR(Mul, (In self, In other, Out out), (self, other, out)) { return MapReal(self, other, out, Times); }
OPERATOR(Maximum, (In self, In other, Out out), (self, other, out)) { return MapReal(self, other, out, Larger); }

OPERATOR(Div, (In self, In other, Out out), (self, other, out)) {
  return MapReal(self, other, out, [](Real a, Real b) { return a / b; });
}

OPERATOR(Exp, (In self, Out out), (self, out)) {
  return MapReal(self, self, out, [](Real x, Real) { return std::exp(x); });
}

OPERATOR(Tanh, (In self, Out out), (self, out)) {
  return MapReal(self, self, out, [](Real x, Real) { return std::tanh(x); });
}

OPERATOR(Relu, (In self, Out out), (self, out)) {
  return MapReal(self, self, out, [](Real x, Real) { return Larger(x, 0); });
}

OPERATOR(GtScalar, (In self, const aclScalar* other, Out out), (self, other, out)) {
  Check(TensorOf(out)->dtype == kBool, "the output is not bool");
  return WithScalar(self, self, other, out, [](Number x, Number, Number bound) { return Number(x.real() > bound.real()); });
}

OPERATOR(InplaceCopy, (Out self, In source), (self, source)) {
  return Map(source, source, self, [](Number x, Number) { return x; });
}

OPERATOR(InplaceFillScalar, (Out self, const aclScalar* value), (self, value)) {
  return WithScalar(self, self, value, self, [](Number, Number, Number fill) { return fill; });
}

OPERATOR(ReduceSum, (In self, const aclIntArray* dims, bool keep, int dtype, Out out), (self, dims, keep, dtype, out)) {
  Check(TensorOf(out)->dtype == dtype, "the output is of another type");
  return Reduce(self, Find(dims, "IntArray")->items, keep, out,
                [](const auto& values) { return std::accumulate(values.begin(), values.end(), Number()); });
}

OPERATOR(Amax, (In self, const aclIntArray* dims, bool keep, Out out), (self, dims, keep, out)) {
  return Reduce(self, Find(dims, "IntArray")->items, keep, out, Largest);
}

OPERATOR(ArgMax, (In self, std::int64_t dim, bool keep, Out out), (self, dim, keep, out)) {
  return Reduce(self, {Number(dim)}, keep, out, [](const auto& values) {
    const auto wins = [largest = Largest(values)](Number value) { return value == largest || std::isnan(value.real()); };
    return Number(std::find_if(values.begin(), values.end(), wins) - values.begin());
  });
}

OPERATOR(Softmax, (In self, std::int64_t dim, Out out), (self, dim, out)) { return Softmax(self, dim, out, false); }
OPERATOR(LogSoftmax, (In self, std::int64_t dim, Out out), (self, dim, out)) { return Softmax(self, dim, out, true); }

OPERATOR(Matmul, (In self, In other, Out result, std::int8_t cube_math_type), (self, other, result, cube_math_type)) {
  const Held a = TensorOf(self), b = TensorOf(other), out = TensorOf(result);
  Check(a->dtype == kFloat32 && b->dtype == kFloat32, "matmul takes only float16, bfloat16 and float32");
  Check(cube_math_type >= 0 && cube_math_type <= 3 && out->dims.size() <= 6, "cubeMathType or the rank is out of range");
  return {{a, b}, {out}, 4096, [=] {
            const std::size_t last = out->dims.size() - 1;
            ForEach(out->dims, [&](const Dims& index) {
              Dims left = index, right = index;
              Real total = 0;
              for (left[last] = right[last - 1] = 0; left[last] < a->dims.back(); ++left[last], ++right[last - 1]) {
                total += Get(a, left).real() * Get(b, right).real();
              }
              Set(out, index, total);
            });
          }};
}

OPERATOR(RmsNorm, (In self, In gamma, double epsilon, Out y_out, Out rstd_out), (self, gamma, epsilon, y_out, rstd_out)) {
  const Held x = TensorOf(self), weight = TensorOf(gamma), out = TensorOf(y_out), scale = TensorOf(rstd_out);
  const std::size_t last = AxisOf(x, -1);
  Check(scale->dtype == kFloat32 && scale->dims == With(x->dims, last, 1), "rstd is not float32, with one item for each row");
  return {{x, weight}, {out, scale}, 0, [=] {
            ForEach(scale->dims, [&](const Dims& row) {
              Real squares = 0;
              for (std::int64_t i = 0; i < x->dims[last]; ++i) squares += std::norm(Get(x, With(row, last, i)));
              Set(scale, row, 1 / std::sqrt(squares / x->dims[last] + epsilon));
            });
            ForEach(x->dims, [&](const Dims& i) { Set(out, i, Get(x, i).real() * Get(scale, i).real() * Get(weight, i).real()); });
          }};
}

OPERATOR(OneHot, (In self, int classes, In on_value, In off_value, std::int64_t axis, Out result),
         (self, classes, on_value, off_value, axis, result)) {
  const Held labels = TensorOf(self), on = TensorOf(on_value), off = TensorOf(off_value), out = TensorOf(result);
  Check(axis == -1 && out->dims.back() == classes && on->dtype == out->dtype, "the output does not suit the other params");
  return {{labels, on, off}, {out}, 0, [=] {
            ForEach(out->dims, [&](const Dims& i) {
              Set(out, i, Get(Get(labels, Dims(i.begin(), i.end() - 1)) == Number(i.back()) ? on : off, {0}));
            });
          }};
}

OPERATOR(NLLLoss, (In self, In target, In weight, std::int64_t reduction, std::int64_t ignored, Out result, Out total_out),
         (self, target, weight, reduction, ignored, result, total_out)) {
  const Held logs = TensorOf(self), labels = TensorOf(target), weights = TensorOf(weight), out = TensorOf(result), total = TensorOf(total_out);
  Check((reduction == 1 || reduction == 2) && out->dims == Dims{1} && total->dims == Dims{1}, "the outputs do not suit the reduction");
  return {{logs, labels, weights}, {out, total}, 256, [=] {
            Real loss = 0, total_weight = 0;
            ForEach(labels->dims, [&](const Dims& row) {
              const auto label = static_cast<std::int64_t>(Get(labels, row).real());
              if (label == ignored) return;
              Require(label >= 0 && label < logs->dims[1], "a label is out of range");
              loss -= Get(logs, {row[0], label}).real() * Get(weights, {label}).real();
              total_weight += Get(weights, {label}).real();
            });
            Set(out, {0}, reduction == 1 ? loss / total_weight : loss);
            Set(total, {0}, total_weight);
          }};
}
