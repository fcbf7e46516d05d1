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
        With several inputs or outputs, each gradient is a tuple.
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
        marked = edge(*inputs)
        return edge(forward(marked) if len(inputs) == 1 else forward(*marked or ()))
