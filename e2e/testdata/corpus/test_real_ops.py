"""MindSpore's own specs, with the kernels beside this file."""

import ms_ops as ms
import numpy as np
import pytest

X = np.arange(-16.0, 16).reshape(1, 2, 4, 4)


def same(tensor, expected):
    np.testing.assert_array_equal(np.from_dlpack(tensor), expected, strict=True)


def test_add_promotes_and_takes_a_number():
    same(ms.add(ms.from_dlpack(X.astype(np.int32)), ms.from_dlpack(X)), X + X)
    same(ms.Add()(ms.from_dlpack(X), 0.1), X + 0.1)


@pytest.mark.parametrize("dtype", [np.float32, np.int32])
def test_abs(dtype):
    same(ms.abs(ms.from_dlpack(X.astype(dtype).T)), abs(X.astype(dtype).T))


def test_range_and_zeros():
    same(ms.range(1, 8, 3), np.arange(1, 8, 3))
    same(ms.zeros([2, 3], ms.int8), np.zeros((2, 3), np.int8))
    same(ms.zeros(2), np.zeros(2, np.float32))


def test_assign_writes_its_variable():
    variable = np.zeros(3)
    ms.assign(ms.from_dlpack(variable), ms.from_dlpack(np.arange(3)))
    assert variable.tolist() == [0, 1, 2]


def test_avg_pool_applies_its_handlers():
    pool = ms.AvgPool(kernel_size=2, strides=(1, 1, 2, 2))
    same(pool(ms.from_dlpack(X)), X.reshape(1, 2, 2, 2, 2, 2).mean((3, 5)))
    same(ms.AvgPool()(ms.from_dlpack(X)), X)


def test_an_op_with_no_kernel():
    with pytest.raises(NotImplementedError, match="implement SinKernel in Go"):
        ms.sin(ms.from_dlpack(X))
