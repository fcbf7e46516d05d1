"""What the package's own modules share."""

import threading
from collections.abc import Callable
from contextlib import ContextDecorator
from typing import Generic, Self, TypeVar

_Value = TypeVar("_Value")

LIBRARY = __name__.split(".")[-2]


def add_members(cls: type, *methods: Callable[..., object], **others: object) -> None:
    """Completes a class of the extension module."""
    for name, member in ({method.__name__: method for method in methods} | others).items():
        setattr(cls, name, member)


class ThreadSetting(ContextDecorator, Generic[_Value]):
    """Changes a setting of the current thread, for a block or a function."""

    def __init__(self, swap: Callable[[_Value], _Value], value: _Value) -> None:
        self._swap, self._value = swap, value
        self._thread = threading.local()  # as a decorator, one object serves all threads

    def __enter__(self) -> Self:
        vars(self._thread).setdefault("outer", []).append(self._swap(self._value))
        return self

    def __exit__(self, *_: object) -> None:
        self._swap(self._thread.outer.pop())
