"""The table of an op, and what all frameworks do with it."""

import ctypes
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

LIBRARY = __name__.split(".")[-2]
LIBRARY_PATH = str(Path(__file__).with_name("_ops.so"))

# The default of a required parameter that follows an optional one.
REQUIRED: Any = ...

# A node of a shape rule: its form, its name or its value, and its args.
Term = tuple[Any, ...]


@dataclass(frozen=True)
class Arg:
    name: str
    kind: str
    sequence: bool = False
    default: Any = REQUIRED
    casts: bool = False
    pair: bool = False
    last_pair: bool = False
    elements: tuple[str, ...] = ()
    like: int | None = None
    shape: Term | None = None
    differentiable: bool = False  # it has a formula
    read: bool = False  # a formula needs its elements


@dataclass(frozen=True)
class Result:
    shape: Term | None = None
    element: str | None = None
    like: int | None = None
    in_place: int | None = None
    constant: bool = False
    hidden: bool = False  # it only carries a written arg out of the op's copying form
    read: bool = False


@dataclass(frozen=True)
class Op:
    name: str
    class_name: str
    args: tuple[Arg, ...] = ()
    results: tuple[Result, ...] = ()
    key: int | None = None
    elements: tuple[str, ...] = ()
    groups: tuple[tuple[int, ...], ...] = ()
    constant: bool = False


def survey() -> dict[str, tuple[int, int]]:
    """Returns each op's numbers of kernels and of gradient functions. The framework must have loaded the library."""
    function = ctypes.CDLL(LIBRARY_PATH).opgen_survey
    function.restype = ctypes.c_char_p
    rows = map(str.split, function().decode().splitlines())
    return {name: (int(kernels), int(gradients)) for name, kernels, gradients in rows}


def checked(answer: bytes) -> str:
    """Takes a line with the kind of an error, or 0, and raises that or returns the rest."""
    errors = {"2": TypeError, "3": ValueError, "4": IndexError, "5": OverflowError, "6": NotImplementedError}
    kind, _, text = answer.decode(errors="replace").partition("\n")
    if kind != "0":
        raise errors.get(kind, RuntimeError)(text)
    return text


def gathered(op: Op, results: Sequence[Any]) -> Any:
    """Returns None, the one result, or a tuple."""
    shown = tuple(result for spec, result in zip(op.results, results, strict=True) if not spec.hidden)
    return shown[0] if len(shown) == 1 else shown or None


def last_order(orders: Sequence[int]) -> Sequence[int]:
    """Returns the positions of the tensors whose gradients an op of gradients gives; see host/gradients.h."""
    return orders[len(orders) - 1 - [*reversed(orders[:-1]), -1].index(-1) : -1]


def encode(value: Any, encode_other: Callable[[Any], str]) -> str:
    """Spells a value for host/text.h."""
    if value is None:
        return "n0:"
    if isinstance(value, int):
        return f"{'b' if isinstance(value, bool) else 'i'}{value:d}:"
    if isinstance(value, float):
        return f"f{struct.unpack('q', struct.pack('d', value))[0]}:"
    if isinstance(value, str):
        return f"s{len(value.encode())}:{value}"
    if isinstance(value, tuple | list):
        return f"t{len(value)}:" + "".join(encode(item, encode_other) for item in value)
    return encode_other(value)


def encode_dtype(name: str) -> str:
    return f"e{len(name)}:{name}"


class Tensors(Protocol):
    """What casts need of a framework."""

    def element_of(self, value: Any) -> str | None:
        """Returns the name of a tensor's element type, or None for any other value."""

    def constant(self, value: Any, element: str, beside: Any) -> Any:
        """Returns a tensor on the device of another, if there is one."""


def with_casts(op: Op, tensors: Tensors, call: Callable[..., Any]) -> Callable[..., Any]:
    """Returns call for a framework that takes each arg only as its declared type."""
    cast = [place for place, arg in enumerate(op.args) if arg.casts or arg.pair]

    def casting(*given: Any) -> Any:
        args = list(given)
        for place in cast:
            if given[place] is not None and given[place] is not REQUIRED:
                args[place] = _cast(op, tensors, given, place)
        return call(*args)

    return casting if cast else call


def _cast(op: Op, tensors: Tensors, args: Sequence[Any], place: int) -> Any:
    spec, value = op.args[place], args[place]
    is_tensor = tensors.element_of(value) is not None
    if spec.kind == "tensor" and not spec.sequence:
        beside = [arg for arg in args if tensors.element_of(arg) is not None]
        return value if is_tensor else tensors.constant(value, _element(op, tensors, args, place), (*beside, None)[0])
    if is_tensor and spec.kind != "tensor":
        value = value.tolist() if spec.sequence else value.item()
    if not spec.sequence:
        return _cast_item(op, spec, value)
    items = tuple(value) if isinstance(value, tuple | list) else (value,) * (2 if spec.pair else 1)
    return tuple(_cast_item(op, spec, item) for item in (items[2:] if spec.last_pair and len(items) == 4 else items))


def _cast_item(op: Op, spec: Arg, value: Any) -> Any:
    if spec.kind == "int" and isinstance(value, bool | float):
        if value % 1 != 0:
            raise ValueError(f"{op.name}: {spec.name} is {value}, which is not an int")
        return int(value)
    return bool(value) if spec.kind == "bool" and isinstance(value, int | float) else value


def _category(element: str) -> int:
    return 0 if element == "bool" else 1 if "int" in element else 2


def _element(op: Op, tensors: Tensors, args: Sequence[Any], place: int) -> str:
    """A number takes the type of the tensors in its group, or the one that the spec asks of it, if that loses nothing."""
    spec, value = op.args[place], args[place]
    own = "bool" if isinstance(value, bool) else "float32" if isinstance(value, float) else "int64"
    group = [other for members in op.groups if place in members for other in members]
    others = [tensors.element_of(args[other]) for other in (*group, spec.like) if other is not None]
    wanted = [element for element in others if element is not None] or (
        [] if own in spec.elements else [*spec.elements[:1]]
    )
    fitting = [element for element in wanted if _category(element) >= _category(own)]
    if not fitting or isinstance(value, tuple | list):
        return own
    return "float64" if "float64" in fitting else fitting[0]
