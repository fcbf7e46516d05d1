"""Trains a small classifier to tell three arms of a spiral apart. cmd/train is the same in Go."""

import sys
from collections.abc import Iterator

import nn_ops
import numpy as np
from nn_ops import Tensor
from numpy.typing import NDArray

POINTS, HIDDEN, CLASSES, STEPS, RATE = 150, 24, 3, 100, 0.5


def spiral() -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    index = np.arange(POINTS, dtype=np.int64)
    labels, radius = index % CLASSES, (index + 10) / POINTS
    angle = 2 * np.pi * labels / CLASSES + 3 * radius
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1), labels


def initial_weights() -> list[NDArray[np.float64]]:
    """These follow a formula, not a random generator, so every language can start from them."""
    shapes = [(2, HIDDEN), (HIDDEN,), (HIDDEN,), (HIDDEN, CLASSES)]
    return [0.5 * np.sin(np.arange(1.0, np.prod(shape) + 1) ** 2).reshape(shape) for shape in shapes]


def scores(x: Tensor, w1: Tensor, bias: Tensor, gain: Tensor, w2: Tensor) -> Tensor:
    hidden, _ = nn_ops.rms_norm((x @ w1 + bias).tanh(), gain)
    return hidden.relu() @ w2


def train(device: str = "cpu") -> Iterator[float]:
    """Yields the loss before each step."""
    dtype = nn_ops.float64 if device == "cpu" else nn_ops.float32
    points, classes = spiral()
    x, labels = nn_ops.tensor(points, dtype, device=device), nn_ops.tensor(classes, device=device)
    weights = [nn_ops.tensor(array, dtype, device=device, requires_grad=True) for array in initial_weights()]
    for _ in range(STEPS):
        loss = nn_ops.cross_entropy(scores(x, *weights), labels)
        loss.backward()
        with nn_ops.no_grad():
            for weight in weights:
                assert weight.grad is not None
                nn_ops.sgd_step(weight, weight.grad, RATE)
                weight.grad = None
        yield loss.item()


if __name__ == "__main__":
    for step, value in enumerate(train(*sys.argv[1:2])):
        print(step, value)
