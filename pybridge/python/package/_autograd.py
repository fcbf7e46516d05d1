"""Gradients: the methods that they add to Tensor, grad, and no_grad."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ContextDecorator
from typing import Any

from ._handles import RemovableHandle, lend, require_callable
from ._native import (
    DType,
    Op,
    Tensor,
    extend_tensor,
    glue,
    swap_grad_enabled,
    watch_hooks,
)

_detach: Op[Tensor] = Op("", "detach")
_requires_grad: Op[bool] = Op("", "requires_grad")
_set_requires_grad: Op[None] = Op("", "set_requires_grad")
_is_leaf: Op[bool] = Op("", "is_leaf")
_get_grad: Op[Tensor | None] = Op("", "get_grad")
_set_grad: Op[None] = Op("", "set_grad")
_backward: Op[None] = Op("", "backward")
_gradients: Op[tuple[Any, ...]] = Op("", "gradients")
_dump: Op[str] = Op("", "dump")
_load: Op[Tensor] = Op("", "load")


class _GradMode(ContextDecorator):
    _enabled: bool

    def __init__(self) -> None:
        self._thread = threading.local()  # as a decorator, one object serves all threads

    def __enter__(self) -> None:
        vars(self._thread).setdefault("outer", []).append(swap_grad_enabled(self._enabled))

    def __exit__(self, *_: object) -> None:
        swap_grad_enabled(self._thread.outer.pop())


class no_grad(_GradMode):
    """In this block or function, ops on this thread record nothing for gradients."""

    _enabled = False


class enable_grad(_GradMode):
    """Undoes no_grad, in a block or function."""

    _enabled = True


def _listed(tensors: Tensor | Sequence[Tensor | None] | None) -> Sequence[object]:
    return tensors if isinstance(tensors, list | tuple) else () if tensors is None else (tensors,)


def grad(
    outputs: Tensor | Sequence[Tensor],
    inputs: Tensor | Sequence[Tensor],
    grad_outputs: Tensor | Sequence[Tensor | None] | None = None,
    retain_graph: bool = False,
    create_graph: bool = False,
    allow_unused: bool = False,
) -> tuple[Tensor, ...]:
    """
    Returns the gradient of the outputs with respect to each input. No tensor's grad changes.

    With create_graph, the results have gradients too. With allow_unused, an input
    that no gradient reaches gets None rather than an error.
    """
    flags = bool(retain_graph), bool(create_graph)
    return _gradients(_listed(outputs), _listed(inputs), bool(allow_unused), _listed(grad_outputs), *flags)


def backward(
    self: Tensor, gradient: Tensor | None = None, retain_graph: bool = False, create_graph: bool = False
) -> None:
    """Adds this tensor's gradient with respect to each leaf to that leaf's grad."""
    _backward(self, (gradient,), bool(retain_graph), bool(create_graph))


def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
    """Makes this leaf collect its gradient, and returns it."""
    _set_requires_grad(self, bool(requires_grad))
    return self


def detach(self: Tensor) -> Tensor:
    """Returns a tensor with the same memory, through which no gradient flows."""
    return _detach(self)


def register_hook(self: Tensor, hook: Callable[[Tensor], Tensor | None]) -> RemovableHandle:
    """Has hook called with this tensor's gradient. A tensor that it returns replaces the gradient."""
    require_callable(hook)
    watch_hooks(self)
    return RemovableHandle(lend(glue.adapter_AddTensorHook, self, hook))


def _restore(dtype: DType, shape: tuple[int, ...], elements: str, requires_grad: bool) -> Tensor:
    return requires_grad_(_load(dtype, shape, elements), requires_grad)


def _reduce(self: Tensor) -> tuple[object, ...]:
    if not self.is_leaf:
        raise TypeError("a copy of this tensor would lose its history: detach it first")
    return _restore, (self.dtype, self.shape, _dump(self), self.requires_grad)


for _method in backward, requires_grad_, detach, register_hook:
    extend_tensor(_method.__name__, _method)
extend_tensor("__reduce__", _reduce)
extend_tensor("requires_grad", property(_requires_grad, _set_requires_grad, doc="Whether gradients flow to it."))
extend_tensor("is_leaf", property(_is_leaf, doc="Whether it is not the result of a recorded op."))
extend_tensor("grad", property(_get_grad, _set_grad, doc="The gradient that a leaf has collected, or None."))
