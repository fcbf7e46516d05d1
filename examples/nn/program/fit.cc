// Fits y = 2a - 3b by gradient descent, in a program with no Go or Python of its own.

#include <iostream>

#include "nn_ops/functions.h"

namespace fn = nn_ops::functions;
using opgen::Tensor;

int main() {
  const opgen::Caller on = nn_ops::Connect();
  const Tensor x = opgen::FromVector<double>(on, {1, 0, 0, 1, 1, 1}, {3, 2});
  const Tensor y = opgen::FromVector<double>(on, {2, -3, -1}, {3, 1});
  const Tensor weight = opgen::RequireGrad(on, opgen::FromVector<double>(on, {0, 0}, {2, 1}));

  for (int step = 0; step < 200; ++step) {
    const Tensor error = fn::Sub(on, fn::Matmul(on, x, weight), y);
    opgen::Backward(on, fn::Sum(on, fn::Mul(on, error, error)));
    const Tensor gradient = *opgen::Grad(on, weight);
    if (step == 0) std::cout << "first gradient: " << opgen::ToString(on, fn::Reshape(on, gradient, {-1})) << "\n";
    fn::SgdStep(on.no_grad(), weight, gradient, 0.1);
    opgen::ClearGrad(on, weight);
  }
  std::cout << "weight: " << opgen::ToString(on, fn::Transpose(on.no_grad(), weight)) << "\n";

  try {
    fn::Matmul(on, x, x);
  } catch (const std::invalid_argument& error) {
    std::cout << error.what() << "\n";
  }
}
