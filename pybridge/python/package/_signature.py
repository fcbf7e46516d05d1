"""The plain values that describe a primitive."""

import enum
import inspect
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

from ._native import REQUIRED, DType

Access = Literal["write", "read", "ref"] | None
Kind = Literal["positional", "variadic", "keyword_only"]

# In the order of the runtime's constants.
_ACCESSES: tuple[Access, ...] = (None, "read", "write", "ref")
_KINDS: tuple[Kind, ...] = ("positional", "variadic", "keyword_only")
_PYTHON_KINDS = (
    inspect.Parameter.POSITIONAL_OR_KEYWORD,
    inspect.Parameter.VAR_POSITIONAL,
    inspect.Parameter.KEYWORD_ONLY,
)


class PrimType(enum.IntEnum):
    """MindSpore's kinds of primitive. The runtime only keeps it."""

    UNKNOWN = 0
    BUILTIN = 1
    PY_INFER = 2
    USER_CUSTOM = 3
    PY_CHECK = 4


class Abstract(NamedTuple):
    """
    An arg as check and infer see it.

    shape and dtype are None unless it holds tensors. value is None if it does,
    unless it is a const input.
    """

    shape: tuple[int, ...]
    dtype: DType
    value: Any


class Signature(NamedTuple):
    """One parameter of a primitive. Those that share a dtype_group above zero are promoted to one type."""

    name: str
    rw: Access = None
    kind: Kind = "positional"
    default: Any = REQUIRED
    dtype_group: int = 0

    def _encode(self) -> tuple[object, ...]:
        if self.rw not in _ACCESSES or self.kind not in _KINDS:
            raise ValueError(f"{self.name}: rw must be one of {_ACCESSES}, and kind one of {_KINDS}")
        default = () if self.default is REQUIRED else (self.default,)
        return self.name, _ACCESSES.index(self.rw), _KINDS.index(self.kind), self.dtype_group, default

    @classmethod
    def _decode(cls, name: str, access: int, kind: int, group: int, default: tuple[Any, ...]) -> Self:
        return cls(name, _ACCESSES[access], _KINDS[kind], default[0] if default else REQUIRED, group)


def make_binder(signatures: Sequence[Signature]) -> inspect.Signature:
    """Returns Python's own binder for the parameters. It refuses an order that Python would."""
    return inspect.Signature(
        [
            inspect.Parameter(
                s.name,
                _PYTHON_KINDS[_KINDS.index(s.kind)],
                default=inspect.Parameter.empty if s.default is REQUIRED else s.default,
            )
            for s in signatures
        ]
    )
