"""Kernels and gradients in Python, for generated ops."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from ._comm import start
from ._handles import RemovableHandle, lend, require_callable
from ._native import DType, Op, glue
from ._support import LIBRARY

Function = Callable[..., Any]

_bprops: dict[tuple[str, str], list[Function]] = {}
_is_comm: Op[bool] = Op("", "is_comm")


class Layout(NamedTuple):
    """What the kernel of a view returns. The view looks at the op's first tensor arg, its base."""

    shape: Sequence[int] | None = None  # None if the result has a shape rule
    strides: Sequence[int] | None = None  # in elements; None means row-major order
    offset: int = 0  # in elements, from the base's element at index zero
    base: int = 0  # which tensor is the base, if that arg has several
    copy: bool = False  # look at a contiguous copy of the base


def find_op(op: object) -> Op[object]:
    found = Op(LIBRARY, op) if isinstance(op, str) else getattr(op, "_op", None)
    if not isinstance(found, Op):
        raise TypeError(f"expected a generated function or primitive class, or the name of an op, not {op!r}")
    return found


def register_kernel(
    op: object, kernel: Function, *, device: str = "cpu", dtypes: Iterable[DType] = (), with_attrs: bool = False
) -> RemovableHandle:
    """
    Gives an op, by its function, class or name, a kernel, which comes before those in Go or C++.

    The kernel takes all args, and returns the results that are not in place, as
    tensors or arrays. With no dtypes it serves all. With with_attrs, its first
    parameter is a dict of the primitive's attributes.

    The kernel of a view returns a Layout for each tensor, and serves all devices.
    That of a comm op returns one more value: a function that waits for its work.
    """
    found = find_op(op)
    require_callable(kernel)
    run = (lambda attrs, *args: kernel(dict(attrs), *args)) if with_attrs else kernel
    if _is_comm(found.library, found.name):
        run = partial(start, run)

    def register(dtypes_id: int, run_id: int) -> int:
        return glue.adapter_RegisterKernel(found.library, found.name, device, dtypes_id, with_attrs, run_id)

    return RemovableHandle(lend(register, tuple(dtypes), run))


def register_bprop(op: object, bprop: Function) -> RemovableHandle:
    """Gives an op a gradient, bprop(*args, out, dout), which comes before any other."""
    found = find_op(op)
    require_callable(bprop)
    removal = lend(lambda key: glue.adapter_RegisterBprop(found.library, found.name, key), bprop)
    registered = _bprops.setdefault((found.library, found.name), [])
    registered.append(bprop)
    return RemovableHandle(removal, lambda: registered.remove(bprop))


def registered_bprop(op: Op[object]) -> Function | None:
    registered = _bprops.get((op.library, op.name))
    return registered[-1] if registered else None
