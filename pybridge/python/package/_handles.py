"""How objects and Go's handles cross gopy's glue."""

from collections.abc import Callable
from contextlib import suppress
from types import TracebackType
from typing import Any, Self, TypeVar

from ._native import glue, register, registry

_Result = TypeVar("_Result")


def lend(call: Callable[..., _Result], *objects: object) -> _Result:
    """Calls into Go with the ids of the objects, which Go takes out of the registry."""
    ids = [register(item) for item in objects]
    try:
        return call(*ids)
    finally:
        for key in ids:  # Go may have failed before it took them
            registry.pop(key, None)


def take(key: int) -> Any:
    """Returns an object that Go has registered."""
    return registry.pop(key)


class GoHandle:
    """Keeps a Go object alive."""

    __slots__ = ("id",)

    def __init__(self, handle: int) -> None:
        self.id = handle
        glue.IncRef(handle)

    def __del__(self) -> None:
        with suppress(RuntimeError):  # the child of a fork cannot reach Go
            glue.DecRef(self.id)


class RemovableHandle:
    """Removes a hook, kernel, bprop or fallback, on remove() or at the end of a with block."""

    def __init__(self, removal: int | None, forget: Callable[[], object] | None = None) -> None:
        self._removal = None if removal is None else GoHandle(removal)
        self._forget = forget

    def remove(self) -> None:
        if self._removal is not None:
            glue.adapter_Removal_Remove(self._removal.id, False)
        forget, self._forget = self._forget, None
        if forget is not None:
            forget()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.remove()


def require_callable(function: object) -> None:
    if not callable(function):
        raise TypeError(f"expected a function, not {type(function).__name__}")
