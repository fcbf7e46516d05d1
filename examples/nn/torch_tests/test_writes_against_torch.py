"""Random programs of views and writes give the values and gradients that PyTorch does."""

import nn_ops
import numpy as np
import pytest
import torch


def step(ops, random, values):
    """Adds a 3 by 3 tensor to the values, or writes to a part of one."""
    a, b = (values[i] for i in random.integers(len(values), size=2))
    axis, start = int(random.integers(2)), int(random.integers(2))
    if ops is torch:
        _ = a.grad_fn  # or it takes a view for a leaf, if its base has only since come to require grad
    match random.integers(7):
        case 0:
            values.append(a.mT if ops is torch else a.transpose())
        case 1:
            values.append(a.reshape(9).reshape(3, 3))
        case 2:
            product = (a * 1).tanh() * (b + 0.5)
            values.append(product.contiguous() if ops is torch else product)
        case 3:
            a.add_(b * 0.5)
        case 4:
            a.narrow(axis, start, 2).mul_((b * 1).narrow(axis, 1, 2).tanh() * 1)
        case 5:
            a.narrow(axis, start, 1).add_(b.narrow(axis, 2, 1) * 0.25)
        case 6:
            copy = a.narrow(axis, start, 1).expand(3, 3) * 1
            values.append(copy.contiguous() if ops is torch else copy)


def run(ops, seed):
    random = np.random.default_rng(seed)
    leaves = [ops.from_dlpack(random.normal(size=(3, 3))).requires_grad_() for _ in range(2)]
    values = [leaves[0] * 1, leaves[1] * 1, ops.from_dlpack(random.normal(size=(3, 3)))]
    for _ in range(15):
        step(ops, random, values)
    grad, found = getattr(ops, "autograd", ops).grad, list(values)
    for _ in range(2):
        terms = [(t.tanh() * ops.from_dlpack(random.normal(size=(3, 3)))).sum() for t in values]
        values = grad(sum(terms[1:], terms[0]), leaves, create_graph=True)
        found += values
    return np.array([t.tolist() for t in found])


@pytest.mark.parametrize("seed", range(200))
def test_random_programs(seed):
    np.testing.assert_allclose(run(nn_ops, seed), run(torch, seed), rtol=1e-8, atol=1e-10)
