# The ops of examples/llm, bound to MindSpore without opgen.

from collections.abc import Callable
from pathlib import Path
from typing import Any

import mindspore
import numpy
from mindspore import Tensor, ops

Grads = tuple[Tensor, ...]


def _custom(name: str, bprop: Callable[..., Grads], outputs: int = 1) -> Any:
    def like_first(first: Any, *_: Any) -> Any:
        return first if outputs == 1 else (first,) * outputs

    return ops.Custom(f"{Path(__file__).with_suffix('.cc')}:{name}", like_first, like_first, "aot", bprop)


def _check(holds: bool, message: str) -> None:
    if not holds:
        raise ValueError(message)


def _check_dtypes(*tensors: Tensor) -> None:
    if {t.dtype for t in tensors} not in ({mindspore.float32}, {mindspore.float64}):
        raise TypeError("the tensors must be all float32 or all float64")


def _rms_norm_bprop(x: Tensor, weight: Tensor, eps: Tensor, out: Tensor, dout: Tensor) -> Grads:
    scale = ops.rsqrt((x * x).mean(-1, True) + eps.astype(x.dtype))
    unit, g = x * scale, dout * weight
    dweight = (dout * unit).reshape(-1, weight.size).sum(0)
    return scale * (g - unit * (g * unit).mean(-1, True)), dweight, ops.zeros_like(eps)


def _add_rms_norm_bprop(x: Tensor, weight: Tensor, residual: Tensor, eps: Tensor, out: Grads, dout: Grads) -> Grads:
    dx, dweight, deps = _rms_norm_bprop(out[1], weight, eps, out[0], dout[0])
    dx = dx + dout[1]
    return dx, dweight, dx, deps


def _swiglu_bprop(gate: Tensor, up: Tensor, out: Tensor, dout: Tensor) -> Grads:
    s = ops.sigmoid(gate)
    return dout * up * s * (1 + gate * (1 - s)), dout * gate * s


def _rotary_bprop(x: Tensor, cos: Tensor, sin: Tensor, inverse: Tensor, out: Tensor, dout: Tensor) -> Grads:
    return rotary(dout, cos, sin, not inverse), ops.zeros_like(cos), ops.zeros_like(sin), ops.zeros_like(inverse)


def _updated_cache_bprop(cache: Tensor, values: Tensor, position: Tensor, out: Tensor, dout: Tensor) -> Grads:
    dvalues = dout.narrow(dout.ndim - 2, int(position), values.shape[-2])
    return _updated_cache(dout, ops.zeros_like(values), position), dvalues, ops.zeros_like(position)


_rms_norm = _custom("RmsNorm", _rms_norm_bprop)
_add_rms_norm = _custom("AddRmsNorm", _add_rms_norm_bprop, outputs=2)
_swiglu = _custom("Swiglu", _swiglu_bprop)
_rotary = _custom("Rotary", _rotary_bprop)
_updated_cache = _custom("UpdatedCache", _updated_cache_bprop)


def rms_norm(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    _check_dtypes(x, weight)
    _check(x.ndim >= 1 and weight.shape == x.shape[-1:], "weight must be as long as a row of x")
    return _rms_norm(x, weight, Tensor(eps, mindspore.float64))


def add_rms_norm(x: Tensor, weight: Tensor, residual: Tensor | None = None, eps: float = 1e-6) -> tuple[Tensor, ...]:
    if residual is None:
        return rms_norm(x, weight, eps), x.copy()
    _check_dtypes(x, weight, residual)
    _check(x.ndim >= 1 and weight.shape == x.shape[-1:], "weight must be as long as a row of x")
    _check(residual.shape == x.shape, "residual must have the shape of x")
    return tuple(_add_rms_norm(x, weight, residual, Tensor(eps, mindspore.float64)))


def swiglu(gate: Tensor, up: Tensor) -> Tensor:
    _check_dtypes(gate, up)
    shape = numpy.broadcast_shapes(gate.shape, up.shape)
    return _swiglu(gate.broadcast_to(shape), up.broadcast_to(shape))


def rotary(x: Tensor, cos: Tensor, sin: Tensor, inverse: bool = False) -> Tensor:
    _check_dtypes(x, cos, sin)
    _check(cos.ndim == 2 and sin.shape == cos.shape, "cos and sin must be [length, half]")
    _check(x.shape[-2:] == (cos.shape[0], 2 * cos.shape[1]), "x must be [..., length, 2 * half]")
    return _rotary(x, cos, sin, Tensor(inverse, mindspore.bool_))


def update_cache_(cache: Tensor, values: Tensor, position: int) -> Tensor:
    _check_dtypes(cache, values)
    to, given = cache.shape, values.shape
    same = len(given) == len(to) >= 2 and (given[:-2], given[-1]) == (to[:-2], to[-1])
    _check(same, "cache and values may differ only in their number of rows")
    _check(0 <= position <= to[-2] - given[-2], "the values do not fit the cache")
    # A kernel on this route cannot declare a write.
    return cache.copy_(_updated_cache(cache, values, Tensor(position, mindspore.int64)))
