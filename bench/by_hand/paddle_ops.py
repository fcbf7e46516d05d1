# The ops of examples/llm, bound to Paddle without opgen. Its own wrappers have no defaults.

from pathlib import Path

import paddle
from paddle import Tensor
from paddle.utils.cpp_extension import load

_ops = load(
    "by_hand", [str(Path(__file__).with_suffix(".cc"))], extra_cxx_cflags=["-O2", "-Wall", "-Wextra", "-Werror"]
)

update_cache_ = _ops.hand_update_cache  # only its result has the gradient of the write


def rms_norm(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    return _ops.hand_rms_norm(x, weight, eps)


def add_rms_norm(x: Tensor, weight: Tensor, residual: Tensor | None = None, eps: float = 1e-6) -> tuple[Tensor, ...]:
    if residual is None:
        return rms_norm(x, weight, eps), x.clone()
    return tuple(_ops.hand_add_rms_norm(x, weight, residual, eps))


def swiglu(gate: Tensor, up: Tensor) -> Tensor:
    if gate.shape != up.shape:
        gate, up = paddle.broadcast_tensors([gate, up])
    return _ops.hand_swiglu(gate, up)


def rotary(x: Tensor, cos: Tensor, sin: Tensor, inverse: bool = False) -> Tensor:
    return _ops.hand_rotary(x, cos, sin, inverse)
