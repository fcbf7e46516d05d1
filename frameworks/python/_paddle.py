"""The ops as Paddle's. csrc/paddle.cc defines them."""

import ctypes
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor
from paddle import dtype as DType
from paddle.utils.cpp_extension import load_op_meta_info_and_register_op

from ._host import LIBRARY, LIBRARY_PATH, REQUIRED, Arg, Op, checked, encode, encode_dtype, gathered, with_casts

__all__ = ["DType", "Tensor", "define", "dtype_named"]

load_op_meta_info_and_register_op(LIBRARY_PATH)
_take_failure = ctypes.CDLL(LIBRARY_PATH).opgen_failure
_take_failure.restype = ctypes.c_char_p


def dtype_named(name: str) -> Any:
    return getattr(paddle, name, name)


def _name_of(dtype: Any) -> str:
    return str(dtype).removeprefix("paddle.")


class _Tensors:
    def element_of(self, value: Any) -> str | None:
        return _name_of(value.dtype) if isinstance(value, Tensor | paddle.pir.Value) else None

    def constant(self, value: Any, element: str, _beside: Any) -> Any:
        return paddle.to_tensor(value, element) if isinstance(value, tuple | list) else paddle.full((), value, element)


def _attribute(op: Op, spec: Arg, value: Any) -> Any:
    """Paddle has attributes for only some types, and its floats have 32 bits. So the rest are text."""

    def refuse(other: Any) -> str:
        raise TypeError(f"{op.name}: {spec.name} " + ("is missing" if other is REQUIRED else f"cannot be {other!r}"))

    if spec.kind in ("bool", "int", "str") and not spec.sequence and spec.default is not None:
        return value
    return encode_dtype(_name_of(value)) if spec.kind == "TypeId" and value is not None else encode(value, refuse)


def _input(spec: Arg, value: Any) -> Any:
    """An empty tensor stands in for one that is absent."""
    if value is None:
        return [paddle.empty([0])] if spec.sequence else paddle.empty([0])
    return list(value) if isinstance(value, tuple) else value


def _is_plain(value: Any) -> bool:
    return isinstance(value, Tensor) and value.is_contiguous() and value.stop_gradient


def _write(target: Any, value: Any, *, recording: bool) -> None:
    """Of Paddle's ways to overwrite a tensor, each has the right gradients in only one mode."""
    if not isinstance(target, Tensor):
        target[...] = value
    elif recording:
        paddle.where_(paddle.zeros_like(target, "bool"), target, value)
    else:
        paddle.assign(value, target)


def _run(*call: Any) -> list[Any]:
    if paddle.in_dynamic_mode():
        return list(paddle._C_ops._run_custom_op(*call))
    _take_failure()  # that of an eager call, whose kernel has raised it
    results = list(paddle._C_ops._run_custom_op(*call))
    checked(_take_failure())
    return results


def define(op: Op) -> Callable[..., Any]:
    slots = [spec for spec in op.args if spec.kind == "tensor"]
    written = [result.in_place for result in op.results if result.in_place is not None]

    def call(*args: Any) -> Any:
        inputs = [arg for spec, arg in zip(op.args, args, strict=True) if spec.kind == "tensor"]
        attributes = [
            _attribute(op, spec, arg) for spec, arg in zip(op.args, args, strict=True) if spec.kind != "tensor"
        ]
        absent = sum(1 << slot for slot, tensor in enumerate(inputs) if tensor is None)
        needs = sum(1 << slot for slot, tensor in enumerate(inputs) if not getattr(tensor, "stop_gradient", True))
        recording = needs != 0 and paddle.is_grad_enabled()

        # Paddle would give a kernel that writes a contiguous copy, and its gradient the new values.
        direct = written and not recording and all(_is_plain(args[i]) for i in written)
        if recording and any(
            isinstance(args[i], Tensor) and args[i].is_leaf and not args[i].stop_gradient for i in written
        ):
            raise ValueError(f"{op.name}: it would write to a leaf that requires grad")
        if written and not direct:
            inputs = [arg.clone() if any(arg is args[i] for i in written) and recording else arg for arg in inputs]
        name = f"{LIBRARY}_{op.class_name}{'InPlace' if direct else 'Op'}"
        inputs = [_input(spec, tensor) for spec, tensor in zip(slots, inputs, strict=True)]
        results = _run(name, *inputs, *attributes, absent, needs)
        for place, spec in enumerate(op.results):
            constant = op.constant or spec.constant
            if spec.in_place is not None and constant and recording and not args[spec.in_place].stop_gradient:
                raise ValueError(f"{op.name}: it has no gradient for what it writes, which requires grad")
            if constant and not direct:
                results[place].stop_gradient = True
            if spec.in_place is not None:
                if not direct:
                    _write(args[spec.in_place], results[place], recording=recording)
                results[place] = args[spec.in_place]
        return gathered(op, results)

    return with_casts(op, _Tensors(), call)
