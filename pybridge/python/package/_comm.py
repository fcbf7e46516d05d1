"""Comm ops: their handles, and their kernels in Python."""

import math
import time
from collections.abc import Callable
from typing import Any

from ._native import CommHandle, Op, register
from ._support import add_members

_wait: Op[bool] = Op("", "wait")

_SLICE = 0.1  # seconds; between two, Python can handle Ctrl-C


def wait(self: CommHandle, timeout: float | None = None) -> None:
    """Returns once the work is done, or raises its error. After timeout seconds, it raises TimeoutError."""
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    while not _wait(self, min(_SLICE, deadline - time.monotonic())):
        if time.monotonic() >= deadline:
            raise TimeoutError(f"the comm op is still running after {timeout} seconds")


def is_completed(self: CommHandle) -> bool:
    """Returns whether wait would return at once. If the work has failed, it raises as wait does."""
    return _wait(self, 0.0)


def start(kernel: Callable[..., Any], *args: object) -> tuple[object, int]:
    """Runs a kernel, and returns its result and the id of the function that waits."""
    returned = kernel(*args)
    *results, finish = returned if isinstance(returned, tuple) else (returned,)
    if not callable(finish):
        raise TypeError(f"the kernel of a comm op must return last a function that waits, not {type(finish).__name__}")

    def finish_quietly() -> None:
        finish()

    return results[0] if len(results) == 1 else tuple(results), register(finish_quietly)


add_members(CommHandle, wait, is_completed)
