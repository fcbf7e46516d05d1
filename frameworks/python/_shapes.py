"""
The shapes of an op's results, for sizes that may be symbols. They agree with host/shapes.h.

The checks are left to the real call, since each would be a guard in a compiled graph.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from ._host import Op, Term

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "floor_div": operator.floordiv,
    "mod": operator.mod,
    "ceil_div": lambda a, b: -(-a // b),
    "index": operator.getitem,
}


def _reduce(dims: list[Any], axes: Any, keep: bool) -> list[Any]:
    reduced = range(len(dims)) if axes is None else [axis % len(dims) for axis in _listed(axes)]
    return [1 if axis in reduced else n for axis, n in enumerate(dims) if keep or axis not in reduced]


def _reshape(dims: list[Any], target: list[Any]) -> list[Any]:
    known = math.prod(n for n in target if n != -1)
    return [math.prod(dims) // known if n == -1 else n for n in target]


def _insert(dims: list[Any], axis: int, size: Any) -> list[Any]:
    axis %= len(dims) + 1
    return [*dims[:axis], size, *dims[axis:]]


def _replace(dims: list[Any], axis: int, size: Any) -> list[Any]:
    return [size if other == axis % len(dims) else n for other, n in enumerate(dims)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


_FUNCTIONS: dict[str, Callable[..., Any]] = _ARITHMETIC | {
    "len": len,
    "prod": math.prod,
    "reduce": _reduce,
    "reshape": _reshape,
    "insert": _insert,
    "replace": _replace,
    "permute": lambda dims, axes: [dims[axis] for axis in axes],
    "concat": lambda shapes, axis: _replace(shapes[0], axis, sum(dims[axis] for dims in shapes)),
    "stack": lambda shapes, axis: _insert(shapes[0], axis, len(shapes)),
}


def _sizes(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_sizes(item) for item in value]
    return list(value.shape) if hasattr(value, "shape") else value


class Shapes:
    """What the patterns of an op bind for one call. The framework gives the functions broadcast, min and max."""

    def __init__(self, op: Op, args: Sequence[Any], **functions: Callable[..., Any]) -> None:
        self._functions = _FUNCTIONS | functions
        self._args = {spec.name: _sizes(arg) for spec, arg in zip(op.args, args, strict=True)}
        self._bound: dict[str, Any] = {}
        for spec in op.args:
            if spec.shape is not None and self._args[spec.name] is not None:
                self._match(spec.shape[2:] if spec.shape[0] == "list" else [spec.shape], _listed(self._args[spec.name]))

    def _match(self, items: Sequence[Term], dims: list[Any]) -> None:
        widths = [None if item[0] in ("broadcast", "exact") else self._width(item) for item in items]
        spare = len(dims) - sum(width or 0 for width in widths)
        if spare < 0 or (spare > 0 and None not in widths):
            raise ValueError(f"the shape {tuple(dims)} has another rank than its rule")
        for (form, name, *_), width in zip(items, widths, strict=True):
            part, dims = dims[: spare if width is None else width], dims[spare if width is None else width :]
            if form == "broadcast" and name in self._bound:
                self._bound[name] = list(self._functions["broadcast"](self._bound[name], part))
            elif form in ("broadcast", "exact", "dim"):
                self._bound.setdefault(name, part[0] if form == "dim" else part)

    def _width(self, item: Term) -> int:
        is_list = item[0] in ("arg", "list") or (item[0] == "function" and item[1] in _LIST_FUNCTIONS)
        return len(self.of(item)) if is_list else 1

    def of(self, term: Term) -> list[Any]:
        return _listed(self._evaluate(term))

    def _evaluate(self, term: Term) -> Any:
        form, name, *args = term
        if form == "function":
            return self._functions[name](*map(self._evaluate, args))
        if form == "list":
            return [n for arg in args if self._evaluate(arg) is not None for n in self.of(arg)]
        if form in ("arg", "int_arg"):
            return self._args[name]
        return name if form == "const" else self._bound.get(name, 0 if form == "dim" else [])


_LIST_FUNCTIONS = {"reduce", "reshape", "insert", "replace", "permute", "concat", "stack"}
