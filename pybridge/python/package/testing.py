"""
The checks of `opgen test`, for pytest:

    @pytest.mark.parametrize("op", testing.op_names())
    def test_kernels(op):
        testing.check_op(op)
"""

import importlib
import json
import runpy
import sys
from collections.abc import Callable, Iterable
from typing import Any

from ._handles import lend, require_callable, take
from ._native import DType, Tensor, glue
from ._register import find_op
from ._support import LIBRARY

__all__ = ["check_op", "op_names"]

_Function = Callable[..., Any]


def op_names() -> tuple[str, ...]:
    """Returns the name of each op, as its spec has it."""
    return tuple(take(glue.adapter_OpNames(LIBRARY)))


def check_op(
    op: object,
    reference: _Function | None = None,
    *,
    cases: int = 0,
    seed: int = 0,
    case: str = "",
    devices: Iterable[str] = (),
) -> str:
    """
    Checks an op's kernels, and returns what was checked. If one fails, it raises AssertionError with the smallest case.

    The op is a name, a generated function or a class. A reference takes all its args, with NumPy's arrays
    and types, and returns the right results. To pass over a case, it raises NotImplementedError.
    """
    __tracebackhide__ = True  # the message has all that pytest should show
    found = find_op(op)
    options = {
        "Cases": cases,
        "Seed": seed,
        "Case": case,
        "Devices": [devices] if isinstance(devices, str) else [*devices],
    }
    failed, report = _check(found.library, found.name, json.dumps(options), reference)
    if failed:
        raise AssertionError(report)
    return report


def _check(library: str, op: str, options: str, reference: _Function | None) -> tuple[bool, str]:
    def call(key: int) -> int:
        return glue.adapter_CheckOp(library, op, options, reference is not None, key)

    failed, report = take(lend(call, None if reference is None else _on_arrays(reference)))
    return failed, report


def _on_arrays(reference: _Function) -> _Function:
    require_callable(reference)
    numpy = importlib.import_module("numpy")

    def lent(value: object) -> object:
        if isinstance(value, tuple | list):
            return tuple(map(lent, value))
        if not isinstance(value, Tensor | DType):
            return value
        dtype = value.dtype if isinstance(value, Tensor) else value
        if dtype.name == "bfloat16":
            raise NotImplementedError("NumPy has no bfloat16")
        return numpy.from_dlpack(value).copy() if isinstance(value, Tensor) else numpy.dtype(dtype.name)

    def taken(value: object) -> object:
        if isinstance(value, tuple | list):
            return tuple(map(taken, value))
        return value if value is None or isinstance(value, Tensor) else numpy.array(value)

    def run(*args: object) -> object:
        with numpy.errstate(all="ignore"):
            return taken(reference(*map(lent, args)))

    return run


def _main() -> None:
    """The process that `opgen test` follows. Its args are a file of references or "", options, and ops."""
    path, options, *ops = sys.argv[1:]
    references = runpy.run_path(path) if path else {}
    if path and not references.keys() & set(op_names()):
        sys.exit(f"{path} has no function that is named after an op")
    try:
        for op in ops:
            _check(LIBRARY, op, options, references.get(op))
    except (RuntimeError, ValueError) as error:  # of the options
        sys.exit(str(error))
