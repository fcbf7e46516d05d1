"""The functions that overloads name as their py_method. This file is not generated."""

from . import Tensor, amax


def max_as_in_numpy(x: Tensor, axis: int | None = None, keepdims: bool = False) -> Tensor:
    return amax(x, axis, keepdims)
