"""Ops, the runtime's own kernels, and views give NumPy's answers."""

import itertools
import pickle

import nn_ops
import numpy as np
import pytest
from device_support import assert_close, fetch, normal, on
from nn_ops import devices


def softmax(x, axis):
    powers = np.exp(x - x.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


def cross_entropy(logits, labels, reduction):
    return np.float32(getattr(np, reduction)(-np.log(softmax(logits, 1)[np.arange(len(labels)), labels])))


def reduction(function):
    return lambda x, axes, keep: np.asarray(function(x.astype(np.float64), axes, keepdims=keep), np.float32)


LABELS = np.array([2, 0, 3, 3, 1])
WITH_NAN = np.array([[1, np.nan, 3, np.nan], [2, 5, 5, -1]], np.float32)
PAIRS = [((8,), (8,)), ((7,), (7,)), ((2, 1, 3), (5, 1)), ((), (3,)), ((0, 3), (3,)), ((300, 70), (70,))]
AXES = [None, (), (0,), (-1,), (0, 2), (1, 2)]
CASES = [
    *[
        (name, reference, [normal(*a), normal(*b)])
        for name, reference in {"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide}.items()
        for a, b in PAIRS
    ],
    ("add", np.add, [np.arange(8), np.arange(8, dtype=np.int32)]),
    ("add", lambda a, b: (a + b).astype(np.float32), [normal(3), np.arange(3, dtype=np.int8)]),
    ("mul", np.multiply, [normal(3), 0.1]),
    ("sub", np.subtract, [3, normal(40, 40)]),
    ("maximum", np.maximum, [WITH_NAN, normal(4)]),
    ("add_", np.add, [normal(2, 3), normal(3)]),
    ("mul_", np.multiply, [normal(2, 3), 2]),
    ("sgd_step", lambda w, g, rate: w - rate * g, [normal(9), normal(9), 0.25]),
    ("exp", np.exp, [normal(5, 4)]),
    ("tanh", np.tanh, [normal(5)]),
    ("relu", lambda x: np.maximum(x, 0), [WITH_NAN]),
    ("is_positive", lambda x: (x > 0).astype(x.dtype), [WITH_NAN]),
    *[
        ("matmul", np.matmul, [normal(*a), normal(*b)])
        for a, b in [((3, 4), (4, 5)), ((2, 1, 3, 4), (5, 4, 2)), ((3, 0), (0, 2)), ((0, 3), (3, 2))]
    ],
    *[("softmax", softmax, [50 * normal(3, 4, 5), axis]) for axis in (0, 1, -1)],
    *[("cross_entropy", cross_entropy, [normal(5, 4), LABELS, how]) for how in ("mean", "sum")],
    *[
        (name, reduction(function), [normal(3, 70, 2), axes, keep])
        for (name, function), axes, keep in itertools.product([("sum", np.sum), ("amax", np.max)], AXES, [False, True])
    ],
    ("sum", reduction(np.sum), [normal(0, 3), (0,), False]),
    ("sum", reduction(np.sum), [np.abs(normal(10_000)), None, False]),
    ("argmax", lambda x: x.argmax(-1), [WITH_NAN]),
    ("one_hot", lambda labels, n: np.eye(n, dtype=np.float32)[labels], [LABELS, 4]),
    ("transpose", lambda x: x.swapaxes(-1, -2), [normal(2, 3, 4)]),
    ("reshape", np.reshape, [normal(2, 6), (3, -1)]),
    ("expand", np.broadcast_to, [normal(3, 1), (2, 3, 4)]),
    ("narrow", lambda x, _, start, n: x[:, start : start + n], [normal(3, 6), 1, 1, 3]),
]


@pytest.mark.parametrize(("name", "reference", "args"), CASES, ids=[case[0] for case in CASES])
def test_op(device, name, reference, args):
    result = getattr(nn_ops, name)(*(on(device, arg) for arg in args))
    assert result.device == device
    assert_close(result, reference(*args))


def test_several_outputs(device):
    x, weight = normal(2, 3, 8), normal(8)
    out, scale = nn_ops.rms_norm(on(device, x), on(device, weight), 0.5)
    expected = 1 / np.sqrt((x * x).mean(-1, keepdims=True) + 0.5)
    assert_close(scale, expected)
    assert_close(out, x * expected * weight)


@pytest.mark.parametrize("start", [1, 2, 4, 9])
def test_a_view_may_start_anywhere(device, start):
    x = normal(40)
    view = nn_ops.narrow(on(device, x), 0, start, 8)
    assert_close(view * view, x[start : start + 8] ** 2)


def test_a_write_through_a_view_reaches_its_base(device):
    x = normal(4, 4)
    base = on(device, x)
    nn_ops.add_(nn_ops.narrow(base, 1, 1, 2), 10)
    nn_ops.add_(base, nn_ops.transpose(base))
    x[:, 1:3] += 10
    assert_close(base, x + x.T)


TYPES = ["bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16"]
TYPES += ["bfloat16", "float32", "float64", "complex64", "complex128"]


@pytest.mark.parametrize("source", TYPES)
def test_casts_and_strided_copies_are_the_cpus(accelerator, source):
    def dtype(name):
        return getattr(nn_ops, "bool_" if name == "bool" else name)

    host = nn_ops.tensor([[0, 1.75, 100.5 + 2j], [3j, 7, 0.1]], nn_ops.complex128).to(dtype(source))
    there = nn_ops.transpose(host.to(accelerator))
    for target in TYPES:
        assert there.to(dtype(target)).tolist() == nn_ops.transpose(host).to(dtype(target)).tolist(), target


def test_large_integers_are_exact(device):
    values = [2**63 - 1, -(2**63), 2**53 + 1]
    tensor = nn_ops.tensor(values, device=device)
    assert tensor.to(nn_ops.uint64).to(nn_ops.int64).tolist() == values
    assert (nn_ops.tensor([0], device=device) + values[2]).item() == values[2]


def test_a_tensor_at_the_prompt(accelerator):
    x = nn_ops.tensor([1.5, 2], device=accelerator)
    assert repr(x) == f"tensor([1.5,  2.], dtype=float32, device='{accelerator}')"
    assert float(nn_ops.sum(x)) == 3.5
    copy = pickle.loads(pickle.dumps(x))
    assert (copy.device, copy.tolist()) == (accelerator, [1.5, 2])
    with nn_ops.default_device(accelerator):
        assert nn_ops.tensor(1).device == nn_ops.add(1.0, 2.0).device == accelerator
    with pytest.raises(BufferError, match="not on the cpu"):
        np.asarray(x)


def test_nothing_falls_back_to_the_cpu(accelerator):
    x = on(accelerator, normal(3))
    with pytest.raises(ValueError, match=f"add: b is on cpu, but the tensors before it are on {accelerator}"):
        x + normal(3)
    with pytest.raises(NotImplementedError, match=f"no kernel for float32 on {accelerator}"):
        nn_ops.all_reduce(x)
    with pytest.raises(RuntimeError, match=f"{accelerator}:99 is not available: the machine has"):
        x.to(f"{accelerator}:99")


def test_a_second_device(accelerator):
    if devices.count(accelerator) < 2:
        pytest.skip("the machine has only one")
    x = normal(3, 3)
    first = on(accelerator, x, requires_grad=True)
    second = nn_ops.transpose(first).to(f"{accelerator}:1")
    product = second @ second
    assert product.device == f"{accelerator}:1" and product.__dlpack_device__()[1] == 1
    assert_close(product, x.T @ x.T)
    nn_ops.sum(second * 2).backward()
    assert first.grad.device == accelerator and (fetch(first.grad) == 2).all()
    with pytest.raises(ValueError, match="move them to one device"):
        first + second
