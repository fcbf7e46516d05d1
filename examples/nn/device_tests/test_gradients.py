"""Gradients on a device are those of the cpu, which torch_tests holds to PyTorch's."""

import runpy
from pathlib import Path

import nn_ops
import numpy as np
import pytest
from device_support import assert_close, fetch, normal, on


def written(x, y):
    z = x * y
    nn_ops.mul_(nn_ops.narrow(z, 1, 1, 2), nn_ops.narrow(y, 1, 0, 2))
    return z


def loss(logits):
    return nn_ops.cross_entropy(logits, nn_ops.tensor([0, 2, 1], device=logits.device))


FUNCTIONS = {
    "arithmetic": (lambda a, b: (a - b) * a / (b * b + 1), [(3, 4), (3, 4)]),
    "broadcast": (lambda a, b, c: a * b * c, [(2, 3, 4), (3, 1), ()]),
    "long broadcast": (lambda a, b, c: a * b * c, [(2500, 2), (2,), (1,)]),
    "promotion": (lambda a, b: (a.to(nn_ops.float16) * b.to(nn_ops.float64)).to(nn_ops.float32), [(3,), (2, 3)]),
    "unary": (lambda x: nn_ops.exp(nn_ops.tanh(x)) + nn_ops.relu(x), [(5,)]),
    "matmul": (lambda a, b: a @ b, [(2, 3, 4), (4, 5)]),
    "softmax": (lambda x: nn_ops.softmax(x, 0), [(3, 4)]),
    "rms_norm": (lambda x, w: nn_ops.rms_norm(x, w)[0], [(3, 4), (4,)]),
    "cross_entropy": (loss, [(3, 4)]),
    "reductions": (lambda x, y: nn_ops.amax(nn_ops.maximum(x, y), 1) * nn_ops.sum(x, 1), [(3, 4), (4,)]),
    "views": (lambda x: nn_ops.expand(nn_ops.narrow(nn_ops.transpose(x), 0, 1, 1), (2, 5, 3)), [(3, 4)]),
    "write to a view": (written, [(3, 4), (3, 4)]),
    "through the cpu": (lambda x: nn_ops.exp(x.to("cpu")).to(x.device) * x, [(4,)]),
}


def two_orders(function, arrays, device):
    leaves = [on(device, array, requires_grad=True) for array in arrays]
    out = function(*leaves)
    first = nn_ops.grad(nn_ops.sum(nn_ops.tanh(out)), leaves, create_graph=True)
    sum(nn_ops.sum(grad * grad) for grad in first).backward()
    return [*first, *(leaf.grad for leaf in leaves)]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_two_orders(accelerator, name):
    function, shapes = FUNCTIONS[name]
    arrays = [normal(*shape) for shape in shapes]
    for got, want in zip(two_orders(function, arrays, accelerator), two_orders(function, arrays, "cpu"), strict=True):
        assert got.device == accelerator
        assert_close(got, fetch(want), 2e-3)


def test_gradients_add_up_and_pass_hooks(device):
    x = on(device, normal(3), requires_grad=True)
    x.register_hook(lambda grad: grad * 2)
    for _ in range(3):
        nn_ops.sum(x + x).backward()
    assert x.grad.tolist() == [12, 12, 12]


def test_a_gradient_on_another_device_is_refused(accelerator):
    x = on(accelerator, normal(3), requires_grad=True)
    with pytest.raises(ValueError, match=f"must be on {accelerator}, not on cpu"):
        (x * 2).backward(on("cpu", normal(3)))


def test_the_example_trains(device):
    train = runpy.run_path(Path(__file__).parents[1] / "train.py")["train"]
    losses = list(train(device))
    assert losses[-1] < losses[0] / 4
    np.testing.assert_allclose(losses[:10], list(train("cpu"))[:10], rtol=1e-3)
