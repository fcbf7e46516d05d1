"""The checks of `opgen test`, with NumPy as the reference where it has the op."""

import nn_ops
import numpy as np
import pytest
from nn_ops import testing

REFERENCES = {
    "add": np.add,
    "add_": np.add,
    "matmul": np.matmul,
    "tanh": np.tanh,
    "sum": lambda x, axes, keep_dims: x.sum(axes, keepdims=keep_dims),
    "one_hot": lambda labels, classes, dtype: (labels[..., None] == np.arange(classes)).astype(dtype),
}


@pytest.mark.parametrize("op", sorted(set(testing.op_names()) - {"all_reduce"}))
def test_kernels(op):
    report = testing.check_op(op, REFERENCES.get(op), cases=50)
    assert report.startswith("ok") and ("reference" in report) == (op in REFERENCES)


def test_a_wrong_kernel_in_python_fails():
    kernel = nn_ops.register_kernel(nn_ops.exp, lambda x: np.from_dlpack(x) + np.ones(x.shape, x.dtype.name))
    with kernel, pytest.raises(AssertionError, match=r"(?s)FAIL  exp \[reference\].*x = float64 \(\) .*--case"):
        testing.check_op(nn_ops.exp, np.exp)
