"""Gradients: the methods that they add to Tensor, grad, and no_grad."""

from collections.abc import Callable, Sequence
from typing import Any

from ._handles import RemovableHandle, lend, require_callable
from ._native import Op, Tensor, glue, swap_grad_enabled, watch_hooks
from ._support import ThreadSetting, add_members

_detach: Op[Tensor] = Op("", "detach")
_requires_grad: Op[bool] = Op("", "requires_grad")
_set_requires_grad: Op[None] = Op("", "set_requires_grad")
_is_leaf: Op[bool] = Op("", "is_leaf")
_get_grad: Op[Tensor | None] = Op("", "get_grad")
_set_grad: Op[None] = Op("", "set_grad")
_backward: Op[None] = Op("", "backward")
_gradients: Op[tuple[Any, ...]] = Op("", "gradients")


class _GradMode(ThreadSetting[bool]):
    _enabled: bool

    def __init__(self) -> None:
        super().__init__(swap_grad_enabled, self._enabled)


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


add_members(
    Tensor,
    backward,
    requires_grad_,
    detach,
    register_hook,
    requires_grad=property(_requires_grad, _set_requires_grad, doc="Whether gradients flow to it."),
    is_leaf=property(_is_leaf, doc="Whether it is not the result of a recorded op."),
    grad=property(_get_grad, _set_grad, doc="The gradient that a leaf has collected, or None."),
)
