"""A function of tensors as one unit for hooks and gradients."""

import itertools
from collections.abc import Callable
from typing import Any

from ._handles import RemovableHandle
from ._native import Tensor
from ._primitive import Primitive

Function = Callable[..., Any]

_calls = itertools.count()


class _Opaque(Primitive):
    """Runs a function as one op, so that nothing inside it is recorded."""

    def __init__(self, name: str, forward: Function) -> None:
        super().__init__(name)
        self.forward = forward

    def compute(self, *args: object) -> Any:
        return self.forward(*args)


class Cell:
    """Wraps a function, so that it can have a backward hook or a gradient of its own."""

    def __init__(self, forward: Function, name: str | None = None) -> None:
        self.forward = forward
        self.name: str = name or getattr(forward, "__name__", type(forward).__name__)
        self._hooked = Primitive.identity(self.name)
        self._opaque = _Opaque(self.name, forward).add_prim_attr("bprop", True)
        self._opaque.bprop_cls_name = self.name

    def register_backward_hook(self, hook: Function) -> RemovableHandle:
        """
        Sets hook(cell_id, (output_grad,), (input_grad,)), for the calls from now on.

        It runs once the inputs' gradient is known, and may return a replacement.
        With several inputs or outputs, each gradient is a tuple. It does not run for
        a call none of whose inputs requires grad.
        """
        return self._hooked.set_hook(hook)

    def register_bprop(self, bprop: Function) -> RemovableHandle:
        """
        Sets bprop(*inputs, out, dout), which returns the gradient of each input.

        Nothing inside the function is recorded then, so a tensor gets a gradient only
        if it is an input.
        """
        return self._opaque.set_hook(bprop)

    def __call__(self, *inputs: Tensor) -> Any:
        forward = self.forward if self._opaque.hook is None else self._opaque
        if self._hooked.hook is None:
            return forward(*inputs)

        edge = Primitive.identity(self.name)  # the pass meets it twice: after the function, and before
        edge.copy_hook(self._hooked)
        edge.add_prim_attr("cell_hook", True).add_prim_attr("cell_id", self.name)
        edge.add_prim_attr("cell_call", next(_calls))
        marked = (_through(edge, inputs[0]),) if len(inputs) == 1 else _through(edge, inputs)
        return _through(edge, forward(*marked))


def _through(edge: Primitive, value: Any) -> Any:
    return _keep_constants(value, edge(value))


def _keep_constants(before: Any, after: Any) -> Any:
    """All results of one op require grad if some do, but a hook must not change which tensors do."""
    if isinstance(before, Tensor):
        return after if before.requires_grad else before
    if isinstance(before, tuple | list):
        return type(after)(map(_keep_constants, before, after))
    return before
