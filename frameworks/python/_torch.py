"""The ops as PyTorch's: their fake kernels and gradients. csrc/torch.cc defines them."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import compress
from typing import Any

import torch
from torch import Tensor
from torch import dtype as DType
from torch._C import _are_functorch_transforms_active, _is_tracing, _len_torch_dispatch_stack
from torch.autograd import forward_ad
from torch.compiler import is_compiling

from ._host import LIBRARY, LIBRARY_PATH, Op, gathered, last_order, survey, with_casts
from ._shapes import Shapes

__all__ = ["DType", "Tensor", "define", "dtype_named"]

torch.ops.load_library(LIBRARY_PATH)
_ops = getattr(torch.ops, LIBRARY)
_library = torch.library.Library(LIBRARY, "FRAGMENT")
_survey = survey()


def dtype_named(name: str) -> Any:
    return getattr(torch, name)


class _Tensors:
    def element_of(self, value: Any) -> str | None:
        return str(value.dtype).removeprefix("torch.") if isinstance(value, Tensor) else None

    def constant(self, value: Any, element: str, beside: Any) -> Any:
        options = {"dtype": dtype_named(element), "device": None if beside is None else beside.device}
        return torch.tensor(value, **options) if isinstance(value, tuple | list) else torch.full((), value, **options)


def _tensors_in(values: Sequence[Any]) -> list[Any]:
    items = [item for value in values for item in (value if isinstance(value, tuple | list) else (value,))]
    return [item for item in items if isinstance(item, Tensor)]


def _with_tensors(values: Sequence[Any], tensors: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """Returns the values with those tensors in place of their own, and the tensors that are left."""
    rest = iter(tensors)

    def replaced(value: Any) -> Any:
        if isinstance(value, tuple | list):
            return list(map(replaced, value))
        return next(rest) if isinstance(value, Tensor) else value

    return list(map(replaced, values)), list(rest)


def _layout_of(tensor: Any) -> Any:
    """Stands for a tensor whose elements no gradient reads, so that they need not be kept, nor stay unchanged."""
    return tensor.detach().new_empty(()).expand(tensor.shape)


def _as_tuple(results: Any) -> tuple[Any, ...]:
    return (results,) if isinstance(results, Tensor) else tuple(results or ())


class _Step(torch.autograd.Function):  # type: ignore[misc]
    """An op, or with orders, one of its gradients; see Gradients in host/gradients.h. Its own gradient is the next order."""

    @staticmethod
    def forward(
        ctx: Any, custom: "_CustomOp", args: Sequence[Any], orders: list[int], *tensors: Any
    ) -> tuple[Any, ...]:
        given, more = _with_tensors(args, tensors)
        results = _as_tuple(custom.gradients(*given, more, orders) if orders else custom.untracked(*given))
        if orders:
            ctx.save_for_backward(*tensors)
        else:
            ctx.save_for_backward(*custom.saved(given, results))
            ctx.mark_non_differentiable(*compress(results, custom.constants))
        ctx.custom, ctx.orders = custom, orders
        ctx.args = _with_tensors(args, [torch.empty(0)] * len(tensors))[0]
        return results

    @staticmethod
    def backward(ctx: Any, *douts: Any) -> tuple[Any, ...]:
        needs = ctx.needs_input_grad[3:]
        orders = [*ctx.orders, *(place for place, needed in enumerate(needs) if needed), -1]
        grads = iter(_Step.apply(ctx.custom, ctx.args, orders, *ctx.saved_tensors, *douts))
        return None, None, None, *(next(grads) if needed else None for needed in needs)


class _CustomOp:
    def __init__(self, op: Op) -> None:
        self.op = op
        self.own = getattr(_ops, op.name).default
        self.untracked = getattr(_ops, f"_{op.name}_untracked").default
        self.gradients = getattr(_ops, f"_{op.name}_gradients").default
        self.written = [result.in_place for result in op.results if result.in_place is not None]
        self.constants = [op.constant or result.constant for result in op.results]
        self.reads_all = _survey[op.name][1] > 0  # it has a gradient function

        for overload, fake in [
            (self.own, lambda *args: self.fresh_of(self.fake(*args))),
            (self.untracked, lambda *args: _one_or_all(self.fake(*args))),
            (self.gradients, _fake_gradients),
        ]:
            torch.library.register_fake(overload, fake, lib=_library)
            tracked = overload is self.own and (bool(self.written) or not op.constant)
            _library.impl(
                overload,
                self.autograd if tracked else torch.library.fallthrough_kernel,
                "Autograd",
                with_keyset=tracked,
            )
        if self.written:
            _library.impl(self.own, self.count_writes, "ADInplaceOrView", with_keyset=True)

    def complete(self, args: Sequence[Any]) -> list[Any]:
        """The dispatcher leaves out the args at the end that have their defaults."""
        return [*args, *(arg.default for arg in self.op.args[len(args) :])]

    def fresh_of(self, results: Sequence[Any]) -> Any:
        """Returns what the op's own schema does, which leaves out the args that it writes."""
        return _one_or_all([r for spec, r in zip(self.op.results, results, strict=True) if spec.in_place is None])

    def saved(self, args: Sequence[Any], results: Sequence[Any]) -> list[Any]:
        specs = [*self.op.args, *self.op.results]
        return [
            tensor if spec.read or self.reads_all else _layout_of(tensor)  # type: ignore[attr-defined]
            for spec, value in zip(specs, [*args, *results], strict=True)
            for tensor in _tensors_in([value])
        ]

    def autograd(self, keys: Any, *given: Any) -> Any:
        if forward_ad._current_level >= 0 and any(
            forward_ad.unpack_dual(t).tangent is not None for t in _tensors_in(given)
        ):
            raise NotImplementedError(f"{self.op.name}: it has no gradient in forward mode")
        if not (torch.is_grad_enabled() and any(tensor.requires_grad for tensor in _tensors_in(given))):
            return self.own.redispatch(keys & torch._C._after_autograd_keyset, *given)
        args = self.complete(given)
        for place in self.written:
            if self.op.args[place].read or self.reads_all:
                args[place] = args[place].clone()
        results = _Step.apply(self, args, [], *_tensors_in(args))
        for spec, result, constant in zip(self.op.results, results, self.constants, strict=True):
            if spec.in_place is not None:
                if constant and given[spec.in_place].requires_grad:
                    raise ValueError(f"{self.op.name}: it has no gradient for what it writes, which requires grad")
                given[spec.in_place].copy_(result)
        return self.fresh_of(results)

    def count_writes(self, keys: Any, *args: Any) -> Any:
        torch.autograd.graph.increment_version([args[place] for place in self.written])
        with torch._C._AutoDispatchBelowADInplaceOrView():
            return self.own.redispatch(keys & torch._C._after_ADInplaceOrView_keyset, *args)

    def fake(self, *given: Any) -> list[Any]:
        op, args = self.op, self.complete(given)
        if len(devices := {str(tensor.device) for tensor in _tensors_in(args)}) > 1:
            raise RuntimeError(f"{op.name}: its tensors are on {' and '.join(sorted(devices))}")
        shapes = Shapes(op, args, broadcast=torch.broadcast_shapes, min=torch.sym_min, max=torch.sym_max)
        types = {place: arg if isinstance(arg, DType) else _first(arg, "dtype") for place, arg in enumerate(args)}
        for group in op.groups:
            votes = [types[i] for i in group if op.args[i].kind == "tensor" and op.args[i].default is not None]
            types |= {i: reduce(torch.promote_types, votes) for i in group if votes and isinstance(args[i], Tensor)}
        key = types.get(-1 if op.key is None else op.key) or dtype_named((*op.elements, "float32")[0])
        empty = partial(torch.empty, device=_first(_tensors_in(args), "device") or "cpu")
        return [
            empty(args[r.in_place].shape, dtype=types[r.in_place])
            if r.in_place is not None
            else empty(
                shapes.of(r.shape or ()),
                dtype=dtype_named(r.element) if r.element else types.get(-1 if r.like is None else r.like) or key,
            )
            for r in op.results
        ]


def _first(value: Any, field: str) -> Any:
    return next((getattr(tensor, field) for tensor in _tensors_in([value])), None)


def _one_or_all(results: Sequence[Any]) -> Any:
    return results[0] if len(results) == 1 else tuple(results) or None


def _fake_gradients(*args: Any) -> list[Any]:
    tensors = _tensors_in(args)
    return [tensors[place].new_empty(tensors[place].shape) for place in last_order(args[-1])]


def define(op: Op) -> Callable[..., Any]:
    custom = _CustomOp(op)
    own, untracked, is_grad_enabled = custom.own, custom.untracked, torch.is_grad_enabled
    places = [place for place, arg in enumerate(op.args) if arg.kind == "tensor"]
    in_lists = any(op.args[place].sequence for place in places)

    def writing(*args: Any) -> Any:
        fresh = iter(_as_tuple(own(*args)))
        return gathered(op, [next(fresh) if r.in_place is None else args[r.in_place] for r in op.results])

    def call(*args: Any) -> Any:
        """With no gradient to record, it passes by the autograd kernel, which is in Python."""
        if is_compiling() or _len_torch_dispatch_stack() or _is_tracing():  # the graph may be run with gradients
            return own(*args)
        if _are_functorch_transforms_active() or forward_ad._current_level >= 0:  # requires_grad does not tell
            return own(*args)
        if is_grad_enabled():
            for tensor in _tensors_in(args) if in_lists else args:
                if getattr(tensor, "requires_grad", False):
                    return own(*args)
        return untracked._op(*args)

    return with_casts(op, _Tensors(), writing if custom.written else own if op.constant else call)
