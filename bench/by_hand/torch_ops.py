# The ops of examples/llm, bound to PyTorch without opgen.

from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.library import register_autograd, register_fake
from torch.utils.cpp_extension import load

FLAGS = ["-O2", "-Wall", "-Wextra", "-Werror"]
LIBRARY = load("by_hand", [str(Path(__file__).with_suffix(".cc"))], extra_cflags=FLAGS, is_python_module=False)

rms_norm = torch.ops.by_hand.rms_norm
add_rms_norm = torch.ops.by_hand.add_rms_norm
swiglu = torch.ops.by_hand.swiglu
rotary = torch.ops.by_hand.rotary

register_fake("by_hand::rms_norm", lambda x, *_: x.new_empty(x.shape))
register_fake("by_hand::add_rms_norm", lambda x, *_: (x.new_empty(x.shape), x.new_empty(x.shape)))
register_fake("by_hand::swiglu", lambda gate, up: gate.new_empty(torch.broadcast_shapes(gate.shape, up.shape)))
register_fake("by_hand::rotary", lambda x, *_: x.new_empty(x.shape))
register_fake("by_hand::update_cache_", lambda *_: None)


def _save_inputs(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.save_for_backward(*(value for value in inputs if isinstance(value, Tensor)))
    ctx.attrs = [value for value in inputs if not isinstance(value, Tensor)]


def _save_total(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]) -> None:
    _, weight, residual, ctx.eps = inputs
    ctx.save_for_backward(output[1], weight)
    ctx.has_residual = residual is not None


def _norm_grads(dout: Tensor, x: Tensor, weight: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    scale = torch.rsqrt((x * x).mean(-1, keepdim=True) + eps)
    unit, g = x * scale, dout * weight
    return scale * (g - unit * (g * unit).mean(-1, keepdim=True)), (dout * unit).sum_to_size(weight.shape)


def _rms_norm_backward(ctx: Any, dout: Tensor) -> tuple[Tensor | None, ...]:
    x, weight = ctx.saved_tensors
    return *_norm_grads(dout, x, weight, *ctx.attrs), None


def _add_rms_norm_backward(ctx: Any, dout: Tensor, dtotal: Tensor) -> tuple[Tensor | None, ...]:
    total, weight = ctx.saved_tensors
    dx, dweight = _norm_grads(dout, total, weight, ctx.eps)
    dx = dx + dtotal
    return dx, dweight, dx if ctx.has_residual else None, None


def _swiglu_backward(ctx: Any, dout: Tensor) -> tuple[Tensor, Tensor]:
    gate, up = ctx.saved_tensors
    s = torch.sigmoid(gate)
    return dout * up * s * (1 + gate * (1 - s)), dout * gate * s  # autograd sums over what was broadcast


def _rotary_backward(ctx: Any, dout: Tensor) -> tuple[Tensor | None, ...]:
    _, cos, sin = ctx.saved_tensors
    return rotary(dout, cos, sin, not ctx.attrs[0]), None, None, None


register_autograd("by_hand::rms_norm", _rms_norm_backward, setup_context=_save_inputs)
register_autograd("by_hand::add_rms_norm", _add_rms_norm_backward, setup_context=_save_total)
register_autograd("by_hand::swiglu", _swiglu_backward, setup_context=_save_inputs)
register_autograd("by_hand::rotary", _rotary_backward, setup_context=_save_inputs)


# register_autograd refuses an op that writes.
class _UpdateCache(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, cache: Tensor, values: Tensor, position: int) -> Tensor:
        torch.ops.by_hand.update_cache_(cache, values, position)
        ctx.mark_dirty(cache)
        ctx.rows = slice(position, position + values.shape[-2])
        return cache

    @staticmethod
    def backward(ctx: Any, dout: Tensor) -> tuple[Tensor | None, ...]:
        dcache = dout.clone()
        dcache[..., ctx.rows, :] = 0
        return dcache, dout[..., ctx.rows, :], None


update_cache_ = _UpdateCache.apply
