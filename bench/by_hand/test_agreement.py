"""Each binding agrees with opgen's package for its framework. That package and examples/llm/tests must be on the path."""

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

hosts, generated = importlib.import_module("hosts"), importlib.import_module("llm_ops")
host, by_hand = hosts.host_of(generated), importlib.import_module(f"{hosts.NAME}_ops")
random = np.random.default_rng(0)

Shapes = list[tuple[int, ...]]


def updated(ops: Any, cache: Any, values: Any) -> tuple[Any]:
    return (ops.update_cache_(cache * 2, values, 1),)  # a leaf cannot be written


# The call, the shapes of its tensors, and how many of them have gradients.
CASES: dict[str, tuple[Callable[..., Any], Shapes, int]] = {
    "rms_norm": (lambda ops, *args: (ops.rms_norm(*args, 0.01),), [(2, 3, 4), (4,)], 2),
    "with_residual": (lambda ops, *args: ops.add_rms_norm(*args, 0.01), [(2, 3, 4), (4,), (2, 3, 4)], 3),
    "without_residual": (lambda ops, *args: ops.add_rms_norm(*args), [(2, 3, 4), (4,)], 2),
    "swiglu": (lambda ops, *args: (ops.swiglu(*args),), [(2, 3, 4), (3, 1)], 2),
    "rotary": (lambda ops, *args: (ops.rotary(*args),), [(2, 3, 4), (3, 2), (3, 2)], 1),
    "inverse": (lambda ops, *args: (ops.rotary(*args, True),), [(2, 3, 4), (3, 2), (3, 2)], 1),
    "update_cache_": (updated, [(2, 5, 4), (2, 2, 4)], 2),
}


def tensors(arrays: list[Any]) -> list[Any]:
    return [host.tensor(array) for array in arrays]


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-4), ("float64", 1e-10)])
@pytest.mark.parametrize("name", CASES)
def test_values_and_gradients(name: str, dtype: str, tolerance: float) -> None:
    call, shapes, varying = CASES[name]
    arrays = [random.normal(size=shape).astype(dtype) for shape in shapes]
    seeds = [random.normal(size=out.shape).astype(dtype) for out in call(generated, *tensors(arrays))]

    def results(ops: Any) -> list[Any]:
        grads = host.vjp(lambda *args: call(ops, *args), tensors(arrays), range(varying), tensors(seeds))
        return [host.array(tensor) for tensor in (*call(ops, *tensors(arrays)), *grads)]

    for got, want in zip(results(by_hand), results(generated), strict=True):
        assert (got.shape, got.dtype) == (want.shape, want.dtype)
        np.testing.assert_allclose(got, want, rtol=tolerance, atol=tolerance)


def test_a_write_in_place() -> None:
    cache, values = tensors([np.zeros((3, 1)), np.ones((1, 1))])
    by_hand.update_cache_(cache, values, 1)
    assert host.array(cache).tolist() == [[0], [1], [0]]


@pytest.mark.parametrize("name", CASES)
def test_both_refuse_a_wrong_shape_or_dtype(name: str) -> None:
    call, shapes, _ = CASES[name]
    *others, last = (np.ones(shape) for shape in shapes)
    for wrong in np.ones((7, 7)), last.astype("float32"):
        for ops in by_hand, generated:
            with pytest.raises((RuntimeError, OSError, TypeError, ValueError)):
                call(ops, *tensors([*others, wrong]))
