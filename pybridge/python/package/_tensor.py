"""Making tensors from Python's values, and reading them back."""

import importlib
import math
import numbers
import struct
from collections.abc import Sequence
from typing import Any, Protocol

from ._native import (
    DType,
    Op,
    Tensor,
    bfloat16,
    bool_,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int64,
    uint64,
)
from ._support import add_members

_describe: Op[str] = Op("", "describe")
_item: Op[Any] = Op("", "item")
_strides: Op[tuple[int, ...]] = Op("", "strides")
_is_contiguous: Op[bool] = Op("", "is_contiguous")
_cast: Op[Tensor] = Op("", "cast")
_to: Op[Tensor] = Op("", "to")
_detach: Op[Tensor] = Op("", "detach")
_copied: Op[Tensor] = Op("", "copied")
_to_bytes: Op[Tensor] = Op("", "to_bytes")
_from_bytes: Op[Tensor] = Op("", "from_bytes")

_MAX_RANK = 64

# The struct module's letter for an element, or for each part of a complex one.
_FORMATS = {
    "bool": "?",
    "int8": "b",
    "int16": "h",
    "int32": "i",
    "int64": "q",
    "uint8": "B",
    "uint16": "H",
    "uint32": "I",
    "uint64": "Q",
    "float16": "e",
    "float32": "f",
    "float64": "d",
    "complex64": "f",
    "complex128": "d",
}


class TensorLike(Protocol):
    """What an op takes for a tensor: one of its own, or an array of NumPy, PyTorch or the like."""

    def __dlpack__(self) -> Any: ...


def tensor(
    data: complex | Sequence[Any] | TensorLike,
    dtype: DType | None = None,
    *,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """
    Returns a new leaf with a copy of a number, of nested lists or tuples, or of an array.

    An array keeps its element type. For numbers it is bool, int64, float32 or complex64.
    A value that does not fit is an error. With no device, it goes to the default one.
    """
    if dtype is not None and not isinstance(dtype, DType):
        raise TypeError(f"dtype must be an element type of this package, such as float32, not {dtype!r}")
    if isinstance(data, numbers.Number | list | tuple | range) or _is_numpy_scalar(data):
        made = _from_numbers(*_flatten(data), dtype, device)
    else:
        array = _as_tensor(data)
        if dtype in (None, array.dtype) or (dtype in (float32, float64) and array.dtype not in (complex64, complex128)):
            made = _copied(array, dtype or array.dtype, device)
        else:
            made = _from_numbers(array.shape, _elements(array), dtype, device)
    return made.requires_grad_(requires_grad)


def _is_numpy_scalar(data: object) -> bool:
    return any(cls.__name__ == "generic" and cls.__module__ == "numpy" for cls in type(data).__mro__)


def _require_constant(data: object) -> None:
    if getattr(data, "requires_grad", False):
        raise ValueError("the data requires grad, which a new leaf would lose: detach it first")


def _as_tensor(data: object) -> Tensor:
    _require_constant(data)
    try:
        return _detach(data)
    except TypeError:
        raise TypeError(
            f"a tensor can be made of numbers, lists, tuples or arrays, not {type(data).__name__}"
        ) from None


def _flatten(data: object) -> tuple[tuple[int, ...], list[Any]]:
    shape: list[int] = []
    level: list[Any] = [data]
    while True:
        if not set(map(type, level)) <= {bool, int, float, complex, list, tuple}:
            for item in level:
                _require_constant(item)
            level = [item.tolist() if hasattr(item, "tolist") else item for item in level]
        nested = [item for item in level if isinstance(item, list | tuple | range)]
        if not nested:
            return tuple(shape), level
        if len(nested) < len(level) or len(set(map(len, nested))) > 1:
            raise ValueError(f"the data is ragged: its items differ in length along axis {len(shape)}")
        if len(shape) == _MAX_RANK:
            raise ValueError(f"the data is nested more than {_MAX_RANK} deep")
        shape.append(len(nested[0]))
        level = [item for items in nested for item in items]


def _from_numbers(shape: tuple[int, ...], values: Sequence[Any], dtype: DType | None, device: str | None) -> Tensor:
    least = _least_dtype(values)
    dtype = dtype or least
    if dtype is bfloat16:
        return _cast(_from_numbers(shape, values, float32, device), dtype)
    letter = _FORMATS[dtype.name]
    if dtype in (complex64, complex128):
        values = [part for value in values for part in (value.real, value.imag)]
    elif least is complex64:
        raise TypeError(f"a complex number does not fit {dtype}")
    elif letter not in "efd" and least is not bool_:
        for value in values:
            if not (value in (0, 1) if dtype is bool_ else value % 1 == 0):
                raise ValueError(f"{value} does not fit {dtype}")
        values = [int(value) for value in values]
    try:
        packed = struct.pack(f"={len(values)}{letter}", *values)
    except (struct.error, OverflowError):
        raise OverflowError(f"the data has a value that does not fit {dtype}") from None
    return _from_bytes(dtype, shape, memoryview(packed), device)


def _least_dtype(values: Sequence[object]) -> DType:
    ladder = [(bool, bool_), (int, int64), (float, float32), (complex, complex64)]
    rungs = set()
    for kind in set(map(type, values)):
        rung = next((i for i, (base, _) in enumerate(ladder) if issubclass(kind, base)), None)
        if rung is None:
            raise TypeError(f"a tensor's elements must be numbers, not {kind.__name__}")
        rungs.add(rung)
    return ladder[max(rungs)][1] if rungs else float32


def _elements(self: Tensor) -> Sequence[Any]:
    if self.dtype in (float16, bfloat16):
        self = _cast(self.detach(), float32)
    letter: Any = _FORMATS[self.dtype.name]
    values: list[Any] = memoryview(bytes(_to_bytes(self))).cast(letter).tolist()
    return list(map(complex, values[::2], values[1::2])) if self.dtype in (complex64, complex128) else values


def tolist(self: Tensor) -> Any:
    """Returns the elements as nested lists, or for rank 0 as a number."""
    level, shape = _elements(self), self.shape
    for axis in reversed(range(len(shape))):
        level = [level[i * shape[axis] : (i + 1) * shape[axis]] for i in range(math.prod(shape[:axis]))]
    return level[0]


def item(self: Tensor) -> Any:
    """Returns the one element as a number."""
    if math.prod(self.shape) != 1:
        raise ValueError(f"a tensor of shape {self.shape} is not one number")
    return _elements(self)[0] if self.dtype in (uint64, complex64, complex128) else _item(self)


def is_contiguous(self: Tensor) -> bool:
    """Returns whether the elements lie in row-major order with no gaps."""
    return _is_contiguous(self)


def to(self: Tensor, target: str | DType, /) -> Tensor:
    """Returns a copy on another device or of another element type, or else this tensor. Gradients flow through it."""
    if not isinstance(target, str | DType):
        raise TypeError(f"the target must be a device's name or an element type of this package, not {target!r}")
    if target in (self.device, self.dtype):
        return self
    return _cast(self, target) if isinstance(target, DType) else _to(self, target)


def __len__(self: Tensor) -> int:
    if self.ndim == 0:
        raise TypeError("a tensor of rank 0 has no len()")
    return self.shape[0]


def __array__(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    """NumPy comes here when the buffer protocol has failed, whose error it would drop."""
    numpy = importlib.import_module("numpy")
    return (numpy.array if copy else numpy.asarray)(memoryview(self), dtype)


def __reduce__(self: Tensor) -> tuple[object, ...]:
    if not self.is_leaf:
        raise TypeError("a copy of this tensor would lose its history: detach it first")
    return _restore, (self.dtype, self.shape, bytes(_to_bytes(self)), self.device, self.requires_grad)


def _restore(dtype: DType, shape: tuple[int, ...], elements: bytes, device: str, requires_grad: bool) -> Tensor:
    return _from_bytes(dtype, shape, memoryview(elements), device).requires_grad_(requires_grad)


add_members(
    Tensor,
    tolist,
    item,
    is_contiguous,
    to,
    __len__,
    __array__,
    __reduce__,
    __repr__=lambda self: _describe(self),
    __bool__=lambda self: bool(item(self)),
    __int__=lambda self: int(item(self)),
    __float__=lambda self: float(item(self)),
    __complex__=lambda self: complex(item(self)),
    __format__=lambda self, spec: format(item(self), spec) if spec else repr(self),
    __array_priority__=-1,  # so that NumPy's scalars leave an operator to the tensor, but its arrays do not
    strides=property(_strides, doc="The step along each axis, in elements."),
)
