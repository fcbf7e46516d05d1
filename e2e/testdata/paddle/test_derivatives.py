"""Kernels in Go and C++, wired by the corpus's backward specs, give the closed forms."""

import numpy as np
import pd_ops as pd
import pytest

X = np.linspace(-2, 2, 9)
T = np.tanh(X)
TANH = [T, 1 - T**2, -2 * T * (1 - T**2), (1 - T**2) * (6 * T**2 - 2)]
SIN = [np.sin(X), np.cos(X), -np.sin(X), -np.cos(X)]


def derivatives(function, orders=3):
    x = pd.tensor(X, requires_grad=True)
    found = [function(x)]
    for _ in range(orders):
        found += pd.grad(found[-1], [x], pd.tensor(np.ones(9)), create_graph=True)
    return [y.tolist() for y in found]


def copy(x):
    return x.to(pd.complex128).to(pd.float64)


@pytest.mark.parametrize(
    ("function", "expected"),
    [(pd.tanh, TANH), (pd.sin, SIN), (lambda x: pd.tanh_(copy(x)), TANH), (lambda x: pd.sin_(copy(x)), SIN)],
    ids=["tanh", "sin", "tanh_", "sin_"],
)
def test_three_orders(function, expected):
    np.testing.assert_allclose(derivatives(function), expected, atol=1e-14)


def test_three_orders_of_one_after_the_other():
    s, c = np.sin(T), np.cos(T)
    third = -c * TANH[1] ** 3 - 3 * s * TANH[1] * TANH[2] + c * TANH[3]
    expected = [s, c * TANH[1], -s * TANH[1] ** 2 + c * TANH[2], third]
    np.testing.assert_allclose(derivatives(lambda x: pd.sin(pd.tanh(x))), expected, atol=1e-14)


def test_a_fourth_order_is_an_error():
    with pytest.raises(NotImplementedError, match="sin_triple_grad"):
        derivatives(pd.sin, orders=4)
