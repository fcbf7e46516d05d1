"""What the Go program in cmd/embed takes from Python: a kernel, an op with its gradient, and a hook."""

import nn_ops
import numpy as np
import smooth_ops
from numpy.typing import NDArray


def softplus(x: smooth_ops.Tensor, sharpness: float) -> NDArray[np.float64]:
    if sharpness <= 0:
        raise ValueError("sharpness must be above zero")
    result: NDArray[np.float64] = np.logaddexp(0, np.multiply(np.from_dlpack(x), sharpness)) / sharpness
    return result


smooth_ops.register_kernel(smooth_ops.softplus, softplus)


class Square(nn_ops.Primitive):
    def compute(self, x: nn_ops.Tensor) -> nn_ops.Tensor:
        return nn_ops.mul(x, x)

    def bprop(self, x: nn_ops.Tensor, out: nn_ops.Tensor, dout: nn_ops.Tensor) -> nn_ops.Tensor:
        return nn_ops.mul(dout, nn_ops.mul(x, 2))


square = Square()


def clip(gradient: nn_ops.Tensor) -> NDArray[np.float64]:
    clipped: NDArray[np.float64] = np.clip(np.from_dlpack(gradient), -3, 3)
    return clipped
