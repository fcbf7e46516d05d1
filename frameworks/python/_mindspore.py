"""
The ops as MindSpore's. csrc/mindspore.cc runs them.

Graph mode compiles the functions that handle tensors, so those are plain. The ones marked _primexpr run as Python.
"""

import ctypes
import linecache
import sys
from collections.abc import Callable
from functools import lru_cache
from math import nan
from types import ModuleType
from typing import Any, NamedTuple

import mindspore
import numpy
from mindspore import Tensor, ops
from mindspore import Type as DType
from mindspore.common import dtype as mstype
from mindspore.common.api import _pynative_executor
from mindspore.ops.primitive import _primexpr, constexpr

from ._host import LIBRARY_PATH, REQUIRED, Op, checked, encode, encode_dtype, last_order, survey

__all__ = ["DType", "Tensor", "define", "dtype_named"]

_infer = ctypes.CDLL(LIBRARY_PATH).opgen_infer
_infer.restype = ctypes.c_char_p
_TENSOR = "\0tensor"  # stands for one among the args
_ops: dict[str, Op] = {}
_survey = survey()


def dtype_named(name: str) -> Any:
    return getattr(mindspore, "bool_" if name == "bool" else name)


def _name_of(dtype: Any) -> str:
    return str(dtype).lower()


class _Call(NamedTuple):
    """An op with all its args but the tensors, which are numbered."""

    name: str
    text: str
    owners: tuple[int, ...]  # the arg of each tensor


def _call_of(description: str) -> _Call:
    """Graph mode can pass around only its text."""
    name, owners, text = description.split(" ", 2)
    return _Call(name, text, tuple(map(int, filter(None, owners.split(",")))))


@_primexpr  # type: ignore[untyped-decorator]
def _describe(name: str, args: tuple[Any, ...]) -> str:
    owners: list[int] = []

    def other(value: Any) -> str:
        if isinstance(value, DType):
            return encode_dtype(_name_of(value))
        raise TypeError(f"{name}: an arg " + ("is missing" if value is REQUIRED else f"cannot be {value!r}"))

    def item(place: int, value: Any) -> str:
        if isinstance(value, tuple | list):
            return f"t{len(value)}:" + "".join(item(place, each) for each in value)
        if isinstance(value, str) and value == _TENSOR:
            owners.append(place)
            return f"x{len(owners) - 1}:"
        return encode(value, other)

    text = f"{encode(name, other)}t{len(args)}:" + "".join(item(place, arg) for place, arg in enumerate(args))
    return f"{name} {','.join(map(str, owners))} {text}"


def _results(call: _Call, metas: tuple[Any, ...]) -> list[tuple[tuple[int, ...], str]]:
    """Checks the call, since a kernel could report an error only as a number."""
    request, count = f"t2:{call.text}".encode(), len(metas)
    if any(n < 0 for shape, _ in metas for n in shape):
        raise NotImplementedError(f"{call.name}: it needs the shapes of its tensors when MindSpore compiles the graph")
    shapes = [(ctypes.c_int64 * len(shape))(*shape) for shape, _ in metas]
    answer = _infer(
        request,
        ctypes.c_size_t(len(request)),
        count,
        (ctypes.c_int * count)(*map(len, shapes)),
        (ctypes.c_void_p * count)(*map(ctypes.addressof, shapes)),
        (ctypes.c_char_p * count)(*(dtype.encode() for _, dtype in metas)),
    )
    return [(tuple(map(int, sizes)), name) for name, *sizes in map(str.split, checked(answer).splitlines())]


def _varying(call: _Call, metas: tuple[Any, ...]) -> tuple[int, ...]:
    """MindSpore does not say which gradients it needs, so it gets all that the op has."""
    op = _ops[call.name]
    has_any = any(arg.differentiable for arg in op.args) and _survey[op.name][1] == 0
    lacking = [place for place, owner in enumerate(call.owners) if has_any and not op.args[owner].differentiable]
    return tuple(place for place, (_, dtype) in enumerate(metas) if place not in lacking and _is_inexact(dtype))


def _is_inexact(dtype: str) -> bool:
    return "float" in dtype or "complex" in dtype


def _named_bprop(backward: Callable[..., Any], count: int) -> Any:
    """Graph mode reads a bprop's source, which must name each input."""
    names = "".join(f"input{place}, " for place in range(count))
    source = f"def bprop(text, {names}out, dout):\n    return (text,) + backward(({names}), out, dout)\n"
    module = ModuleType(f"{__name__}_bprop{id(backward)}")
    vars(module).update(backward=backward, __file__=f"{module.__name__}.py")
    sys.modules[module.__name__] = module
    linecache.cache[str(module.__file__)] = (len(source), None, source.splitlines(keepends=True), str(module.__file__))
    exec(compile(source, str(module.__file__), "exec"), vars(module))  # noqa: S102
    return module.bprop


@lru_cache(maxsize=1024)
def _custom(text: str, metas: tuple[Any, ...], orders: tuple[int, ...], in_graph: bool) -> tuple[Any, Any, bool]:
    """Returns the primitive for an op or one of its gradients, its first input, and whether it has one output."""
    call, count = _call_of(text), len(metas)
    results = [metas[place] for place in last_order(orders)] if orders else _results(call, metas)
    shapes = tuple(shape for shape, _ in results)
    dtypes = tuple(mstype.TensorType(dtype_named(dtype)) for _, dtype in results)
    single, is_op, varying = len(results) == 1, not orders, _varying(call, metas)
    further = (*orders, *varying, -1)
    sources = tuple(varying.index(place) if place in varying else -1 for place in range(count))
    inexact = tuple(_is_inexact(dtype) for _, dtype in metas)

    def lacking(tensor: Any, i: int) -> Any:
        """No error can be raised, since it may not be needed. If it is, zeros would be silently wrong."""
        return ops.zeros_like(tensor) * nan if inexact[i] else ops.zeros_like(tensor)

    def backward(tensors: Any, out: Any, dout: Any) -> Any:
        outs, douts = ((out,), (dout,)) if single else (out, dout)
        grads = _run(text, tensors + outs + douts if is_op else tensors + douts, further) if varying else ()
        return tuple([grads[sources[i]] if sources[i] >= 0 else lacking(tensors[i], i) for i in range(count)])

    def eager_bprop(first: Any, *given: Any) -> Any:
        """In a second pass, the first one's dout still stands before this one's."""
        return (first, *backward(given[:count], given[count], given[-1]))

    primitive = ops.Custom(
        f"{LIBRARY_PATH}:opgen_run",
        lambda *_: shapes[0] if single else shapes,
        lambda *_: dtypes[0] if single else dtypes,
        "aot",
        _named_bprop(backward, count) if in_graph else eager_bprop,
    )
    request = f"t4:{call.text}{encode(orders, repr)}{encode(count, repr)}".encode()
    primitive.add_prim_attr("opgen_call", f"{request.hex()}{metas}")  # graph mode gives equal primitives one bprop
    return primitive, Tensor(numpy.frombuffer(request, numpy.uint8).copy()), single


@_primexpr  # type: ignore[untyped-decorator]
def _plan(text: str, shapes: Any, dtypes: Any, orders: Any, in_graph: bool) -> Any:
    return _custom(text, tuple(zip(map(tuple, shapes), map(_name_of, dtypes), strict=True)), tuple(orders), in_graph)


@constexpr(check=False)  # type: ignore[untyped-decorator]
def _is_unknown(variable: Any) -> bool:
    return variable is None


def _run(text: str, tensors: Any, orders: Any) -> Any:
    in_graph = _is_unknown(mindspore.mutable(0))
    primitive, request, single = _plan(text, [t.shape for t in tensors], [t.dtype for t in tensors], orders, in_graph)
    results = primitive(request, *tensors)
    return (results,) if single else results


def _split(value: Any) -> Any:
    """Returns the value with a mark for each tensor, and those tensors."""
    if isinstance(value, Tensor):
        return _TENSOR, (value,)
    if not isinstance(value, (tuple, list)):
        return value, ()
    marked: Any = ()
    tensors: Any = ()
    for item in value:
        mark, inner = _split(item)
        marked, tensors = marked + (mark,), tensors + inner
    return marked, tensors


def _write(name: str, target: Any, value: Any) -> Any:
    """Graph mode follows a write only through its result. On the CPU, copy_ leaves a view as it was, and says nothing."""
    if 0 in target.shape:  # graph mode fails to copy nothing
        return target
    written = target.copy_(value)
    if _is_unknown(mindspore.mutable(0)):
        return written
    if ops.logical_and(target != value, ops.logical_or(value == value, target == target)).any():  # noqa: PLR0124
        raise NotImplementedError(f"{name}: MindSpore cannot write through a view")
    return target


@_primexpr  # type: ignore[untyped-decorator]
def _records_eagerly(in_graph: bool) -> bool:
    return not in_graph and _pynative_executor.requires_grad()


def _copied(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(map(_copied, value))
    return ops.deepcopy(value) if isinstance(value, Tensor) else value


def _keep_apart(read: tuple[bool, ...], values: Any) -> Any:
    """In PyNative mode, MindSpore does not notice a write to what a bprop will read. So that is a copy."""
    return tuple(_copied(value) if is_read else value for is_read, value in zip(read, values, strict=True))


def define(op: Op) -> Callable[..., Any]:
    _ops[op.name] = op
    name, count = op.name, len(op.results)
    targets = tuple(-1 if result.in_place is None else result.in_place for result in op.results)
    constants = tuple(op.constant or result.constant for result in op.results)
    shown = sum(not result.hidden for result in op.results)
    read_args = tuple(arg.read or _survey[name][1] > 0 for arg in op.args)
    read_results = tuple(result.read or _survey[name][1] > 0 for result in op.results)

    def call(*args: Any) -> Any:
        recording = _records_eagerly(_is_unknown(mindspore.mutable(0)))
        marked, tensors = _split(_keep_apart(read_args, args) if recording else args)
        made = _run(_describe(name, marked), tensors, ())
        made = _keep_apart(read_results, made) if recording else made
        results: Any = ()
        for i in range(count):
            result = ops.stop_gradient(made[i]) if constants[i] else made[i]
            if targets[i] >= 0:
                result = _write(name, args[targets[i]], result)
            results += (result,)
        return None if shown == 0 else results[0] if shown == 1 else results[:shown]

    return call
