"""Gradients and training agree with PyTorch, and with finite differences."""

import inspect
import runpy
import subprocess
from pathlib import Path
from types import SimpleNamespace

import nn_ops
import numpy as np
import pytest
import torch

EXAMPLE = Path(__file__).parent.parent


def rms_norm(x, weight, eps=1e-6):
    scale = ((x * x).mean(-1, keepdim=True) + eps).rsqrt()
    return x * scale * weight, scale


# The example's ops, as PyTorch has them.
torch_ops = SimpleNamespace(
    **{name: getattr(torch, name) for name in ["add", "sub", "mul", "div", "exp", "tanh", "relu", "matmul", "reshape"]},
    transpose=lambda x: x.mT,
    narrow=torch.narrow,
    maximum=torch.maximum,
    amax=torch.amax,
    expand=torch.broadcast_to,
    sum=lambda x, axes=None, keep_dims=False: x.sum(axes, keepdim=keep_dims),
    softmax=lambda x, axis=-1: x.softmax(axis),
    rms_norm=rms_norm,
    cross_entropy=lambda x, labels, reduction="mean": torch.nn.functional.cross_entropy(x, labels, reduction=reduction),
    from_dlpack=torch.from_dlpack,
    grad=torch.autograd.grad,
)
LABELS = np.array([2, 0, 1, 2])
BINARY = ["add", "sub", "mul", "div", "maximum"]

CASES = [
    *[(name, shapes, ()) for name in BINARY for shapes in [[(3,), (3,)], [(2, 1, 3), (4, 1)]]],
    *[(name, [(2, 3)], ()) for name in ["exp", "tanh", "relu", "transpose"]],
    ("matmul", [(2, 3), (3, 4)], ()),
    ("matmul", [(2, 1, 2, 3), (3, 3, 1)], ()),
    ("narrow", [(2, 3)], [-1, 1, 2]),
    ("amax", [(2, 3)], [1]),
    ("reshape", [(2, 3)], [(3, -1)]),
    ("expand", [(3, 1)], [(2, 3, 4)]),
    *[("sum", [(2, 3, 2)], args) for args in [(), (1,), ((0, -1), True)]],
    *[("softmax", [(2, 3)], [axis]) for axis in [0, -1]],
    *[("rms_norm", [shape, (4,)], [1e-3]) for shape in [(4,), (2, 3, 4)]],
    *[("cross_entropy", [(4, 3)], [LABELS, reduction]) for reduction in ["mean", "sum"]],
]


def array(tensor):
    return np.from_dlpack(tensor.detach()).copy()


def mix(ops, tensors):
    """One number that depends on every element, in its own way and not linearly."""
    total = None
    for t in tensors:
        weights = ops.from_dlpack(np.array(np.cos(np.arange(np.prod(t.shape, dtype=int))).reshape(t.shape)))
        term = ops.sum(ops.mul(ops.tanh(ops.mul(t, 0.3)), weights))
        total = term if total is None else ops.add(total, term)
    return total


def derivatives(ops, function, arrays, orders):
    """Returns, for each order, a number and its gradients. Each number mixes the gradients before it."""
    inputs = [ops.from_dlpack(a.copy()).requires_grad_() for a in arrays]
    results, found = function(ops, *inputs), []
    for _ in range(orders):
        number = mix(ops, results if isinstance(results, tuple) else [results])
        results = ops.grad(number, inputs, create_graph=True)
        found.append((array(number), [array(g) for g in results]))
    return found


def assert_same_derivatives(function, arrays, orders):
    ours = derivatives(nn_ops, function, arrays, orders)
    for (_, grads), (_, expected) in zip(ours, derivatives(torch_ops, function, arrays, orders), strict=True):
        for grad, want in zip(grads, expected, strict=True):
            np.testing.assert_allclose(grad, want, rtol=1e-7, atol=1e-10, strict=True)
    return ours


def test_the_cases_cover_every_differentiable_op():
    ops = {name for name, f in vars(nn_ops).items() if inspect.isroutine(f) and getattr(f, "_op", None)}
    constants = {"all_reduce", "argmax", "is_positive", "one_hot", "sgd_step", "share_of_max"}
    assert ops - {name for name, _, _ in CASES} == constants | {"add_", "mul_"}  # writes have a file of their own


@pytest.mark.parametrize(("name", "shapes", "rest"), CASES)
def test_three_orders_of_each_op(name, shapes, rest):
    def function(ops, *inputs):
        return getattr(ops, name)(*inputs, *[ops.from_dlpack(a) if a is LABELS else a for a in rest])

    random = np.random.default_rng(1)
    arrays = [random.uniform(0.5, 1.5, shape) * random.choice([-1, 1], shape) for shape in shapes]
    ours = assert_same_derivatives(function, arrays, orders=3)

    step = 1e-6
    for which, values in enumerate(arrays):
        for index in np.ndindex(values.shape):
            sides = []
            for sign in 1, -1:
                moved = [a.copy() for a in arrays]
                moved[which][index] += sign * step
                sides.append(derivatives(nn_ops, function, moved, orders=2))
            for (above, _), (below, _), (_, grads) in zip(*sides, ours[:2], strict=True):
                assert grads[which][index] == pytest.approx((above - below) / (2 * step), abs=1e-7)


def test_promotion_is_undone():
    def run(ops):
        a = ops.from_dlpack(np.array([[1.5], [2.5]], np.float32)).requires_grad_()
        b = ops.from_dlpack(np.array([0.1, 0.2, 0.3])).requires_grad_()
        ops.sum(ops.mul(a, b)).backward()
        return array(a.grad), array(b.grad)

    for ours, theirs in zip(run(nn_ops), run(torch_ops), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-6, strict=True)


STEPS = [
    lambda ops, a, b: ops.add(a, b),
    lambda ops, a, b: ops.sub(a, b),
    lambda ops, a, b: ops.mul(a, b),
    lambda ops, a, b: ops.div(a, ops.add(ops.mul(b, b), 1)),
    lambda ops, a, b: ops.matmul(ops.expand(a, (2, 3, 3)), ops.expand(b, (2, 3, 3))),
    lambda ops, a, b: ops.transpose(ops.exp(ops.tanh(a))),
    lambda ops, a, b: ops.relu(ops.sub(a, 0.123)),
    lambda ops, a, b: ops.softmax(a, -2),
    lambda ops, a, b: ops.sum(a, -1, True),
    lambda ops, a, b: ops.rms_norm(ops.expand(a, (2, 3, 3)), ops.sum(ops.expand(b, (2, 3, 3)), (0, 1)), 0.1)[0],
    lambda ops, a, b: ops.mul(a.detach(), b),
]


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs(seed):
    def function(ops, *inputs):
        random, values = np.random.default_rng(seed), list(inputs)
        for _ in range(20):
            a, b = (values[i] for i in random.integers(len(values), size=2))
            values.append(STEPS[random.integers(len(STEPS))](ops, a, b))
        return (*inputs, *values[-5:])

    random = np.random.default_rng(seed)
    assert_same_derivatives(function, [random.normal(size=shape) for shape in [(3, 3), (1, 3), (2, 3, 1)]], orders=2)


@pytest.fixture(scope="module")
def trainer():
    return SimpleNamespace(**runpy.run_path(EXAMPLE / "train.py"))


@pytest.fixture(scope="module")
def torch_losses(trainer):
    x, labels = map(torch.from_numpy, trainer.spiral())
    w1, bias, gain, w2 = weights = [torch.from_numpy(w).requires_grad_() for w in trainer.initial_weights()]
    optimizer, losses = torch.optim.SGD(weights, trainer.RATE), []
    for _ in range(100):
        hidden = torch.nn.functional.rms_norm(torch.tanh(x @ w1 + bias), gain.shape, gain, 1e-6)
        loss = torch.nn.functional.cross_entropy(hidden.relu() @ w2, labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    assert losses[-1] < losses[0] / 3
    return losses


def test_training_from_python(trainer, torch_losses):
    np.testing.assert_allclose(list(trainer.train()), torch_losses, rtol=1e-8)


def test_training_from_go(torch_losses):
    lines = subprocess.check_output(["go", "run", "./cmd/train"], cwd=EXAMPLE, text=True).splitlines()
    np.testing.assert_allclose([float(line.split()[1]) for line in lines], torch_losses, rtol=1e-8)
