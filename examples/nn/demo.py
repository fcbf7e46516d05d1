"""Runs one dense layer from Python."""

import nn_ops
import numpy as np


def main() -> None:
    x = nn_ops.from_dlpack(np.array([[1, 2, 3], [4, 5, 6]], dtype=np.float32))
    weight = nn_ops.from_dlpack(np.array([[1, 0], [0, 1], [-1, 0]], dtype=np.float32))
    bias = nn_ops.from_dlpack(np.array([4, -1], dtype=np.float32))

    scores = nn_ops.add(nn_ops.matmul(x, weight), bias)
    probabilities = nn_ops.softmax(scores, axis=1)
    print("Python:", np.from_dlpack(probabilities).ravel().round(3))

    try:
        nn_ops.matmul(x, x)
    except ValueError as error:
        print("Python:", error)


if __name__ == "__main__":
    main()
