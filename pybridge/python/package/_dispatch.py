"""Overloaded functions and methods, their fallbacks, and calls by name."""

import importlib
import importlib.util
import inspect
import os
from collections.abc import Callable, Sequence
from functools import cache
from types import ModuleType
from typing import Any, Protocol, TypeVar

from ._handles import RemovableHandle, require_callable
from ._native import Op, Tensor
from ._primitive import Primitive
from ._support import LIBRARY, add_members

Function = Callable[..., Any]
_Function = TypeVar("_Function", bound=Function)

_PACKAGE = __name__.rpartition(".")[0]

_fallback_names: Op[tuple[str, ...]] = Op("", "fallbacks")
_load_kernels: Op[None] = Op("", "load_kernels")
_fallbacks: dict[str, list[Function]] = {}


class _WayIn(Protocol):
    def __call__(self, api: str, /) -> Callable[[_Function], _Function]: ...


def _way_in(way: int) -> _WayIn:
    return lambda api: lambda stub: Op(LIBRARY, api, way, _find_fallback).shortcut(inspect.unwrap(stub))


# Each takes an API's name, and decorates the stub that has its signature and docstring.
as_function: _WayIn = _way_in(1)
as_method: _WayIn = _way_in(2)
as_operator: _WayIn = _way_in(3)
as_reflected: _WayIn = _way_in(4)


def add_tensor_methods(methods: type) -> None:
    """Where libraries share an extension, a method stays with the first that has it."""
    for name, member in vars(methods).items():
        if hasattr(member, "__wrapped__") and not hasattr(vars(Tensor).get(name), "__wrapped__"):
            setattr(Tensor, name, member)
    if "__eq__" in vars(Tensor) and "__ne__" not in vars(Tensor):  # or Python would negate a tensor
        add_members(Tensor, __ne__=_no_inequality)


def _no_inequality(*_: object) -> bool:
    raise TypeError("tensors have == but no !=: add an API named __ne__ to the spec")


def register_fallback(name: str, fallback: Function) -> RemovableHandle:
    """
    Supplies the function that overloads name as their py_method.

    It gets the caller's args as they were given, and a method's tensor first. It comes
    before a function of that name in the package's module fallbacks.
    """
    require_callable(fallback)
    if name not in _fallback_names(LIBRARY):
        raise ValueError(f"no overload of {LIBRARY} has a fallback named {name!r}")
    registered = _fallbacks.setdefault(name, [])
    registered.append(fallback)
    return RemovableHandle(None, lambda: registered.remove(fallback))


@cache
def _fallback_module() -> ModuleType | None:
    name = _PACKAGE + ".fallbacks"
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def _find_fallback(name: str) -> Function | None:
    registered = _fallbacks.get(name)
    return registered[-1] if registered else getattr(_fallback_module(), name, None)


@cache
def _op_named(name: str) -> Op[Any]:
    return Op(LIBRARY, name)


def call_op(op: str | Primitive, args: Sequence[object]) -> Any:
    """Calls an op by its name in the spec, or through a primitive, with all args in spec order."""
    if not isinstance(args, list | tuple):
        raise TypeError(f"args must be a list or tuple, not {type(args).__name__}")
    if not isinstance(op, Primitive):
        return _op_named(op)(*args)
    generated = getattr(op, "_op", None)
    return op(*args) if generated is None else generated.through(op._handle, *args)


def load_kernels(path: str | os.PathLike[str]) -> None:
    """Adds the kernels of a shared library, which has been compiled with this package's generated C++."""
    _load_kernels(LIBRARY, os.fspath(path))
