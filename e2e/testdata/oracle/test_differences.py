"""Both sides of the deliberate differences that docs/mindspore.md lists."""

import numpy as np
import pytest
from sides import IMAGE, MATRIX, MINDSPORE, OPGEN, Array, kernel_args, method, mindspore_binds, primitive

mul = primitive("Mul")


def outcomes(call):
    return call.outcome(MINDSPORE), call.outcome(OPGEN)


@pytest.mark.parametrize(
    ("dtype", "number", "wrapped"),
    [("int8", 300, 44), ("uint8", -1, 255), ("float16", 1e6, np.inf), ("float32", 1e300, np.inf)],
)
def test_a_number_that_does_not_fit_its_tensor(dtype, number, wrapped):
    assert outcomes(mul(Array(1, dtype), number)) == (Array(wrapped, dtype), OverflowError)


def test_a_fraction_in_a_tensor_for_an_int():
    truncated = primitive("Triu", 1)(MATRIX).result(MINDSPORE)
    assert outcomes(primitive("Triu", Array(1.5))(MATRIX)) == (truncated, ValueError)


def test_a_float_beside_a_float64_tensor():
    assert outcomes(mul(Array(1, "float64"), 0.1)) == (Array(np.float32(0.1), "float64"), Array(0.1, "float64"))


def test_a_float_arg():
    between = Array([0.100000001], "float64")  # 0.1 and its float32
    call = primitive("IsClose", rtol=0.0, atol=0.1)(between, Array([0], "float64"))
    assert outcomes(call) == (Array([True], "bool"), Array([False], "bool"))


@pytest.mark.parametrize("dtype", ["bool", "uint16", "uint32", "uint64", "float16", "bfloat16", "float32", "float64"])
def test_any_real_tensor_for_an_int(dtype):
    expected = primitive("ExpandDims")(MATRIX, 1).result(MINDSPORE)
    assert outcomes(primitive("ExpandDims")(MATRIX, Array(1, dtype))) == (TypeError, expected)


@pytest.mark.parametrize("dtype", ["bool", "int64", "float16", "float32"])
def test_any_real_tensor_for_a_float(dtype):
    call = primitive("Norm")(MATRIX, Array(1, dtype))
    assert not mindspore_binds(call)
    assert kernel_args(call)[1] == 1.0


def test_any_real_tensor_for_a_number():
    assert outcomes(primitive("Range")(Array(1, "bfloat16"), 3.0, 1.0)) == (TypeError, Array([1, 2]))


def test_a_narrow_tensor_for_the_ints_of_an_init_arg():
    assert outcomes(primitive("BroadcastTo", Array([2, 3], "int8"))(MATRIX)) == (MATRIX, TypeError)


def test_a_bool_among_ints_for_a_tensor():
    call = primitive("RepeatInterleaveTensor")(MATRIX, (1, True))
    assert mindspore_binds(call)
    assert call.outcome(OPGEN) is TypeError


@pytest.mark.parametrize("one", [np.float32(1), np.int64(1), np.ones(3, np.float32)], ids=repr)
def test_numpy_values(one):
    assert outcomes(mul(MATRIX, one)) == (TypeError, MATRIX)


def test_a_list_for_a_handler():
    expected = primitive("AvgPool", (2, 2))(IMAGE).result(MINDSPORE)
    assert outcomes(primitive("AvgPool", [2, 2])(IMAGE)) == (TypeError, expected)


def test_an_int_for_a_handler_behind_a_cast():
    call = primitive("ExtractImagePatches", 2, (1, 1), (1, 1))(IMAGE)
    assert not mindspore_binds(call)
    assert kernel_args(call)[1] == (2, 2)


def test_a_whole_float_for_to_pair():
    call = primitive("Im2ColExt")(IMAGE, 2.0)
    assert not mindspore_binds(call)
    assert repr(kernel_args(call)[1]) == "(2, 2)"


def test_an_enum_reaches_the_kernel_as_it_was_written():
    assert isinstance(MINDSPORE.ops.AvgPool(pad_mode="Same").pad_mode, int)
    assert kernel_args(primitive("AvgPool", pad_mode="Same")(IMAGE))[3] == "Same"


def test_an_unknown_enum():
    call = primitive("AvgPool", pad_mode="unheard of")(IMAGE)
    assert call.outcome(MINDSPORE) is ValueError
    assert kernel_args(call)[3] == "unheard of"


def test_when_an_init_arg_is_checked():
    with pytest.raises(TypeError):
        MINDSPORE.ops.Softmax([0])
    softmax = OPGEN.ops.Softmax([0])
    with pytest.raises(TypeError):
        softmax(OPGEN.own(MATRIX))


@pytest.mark.parametrize(
    ("call", "theirs", "ours"),
    [
        (primitive("AvgPool", "2")(IMAGE), ValueError, TypeError),
        (primitive("AvgPool", 2.0)(IMAGE), ValueError, TypeError),
        (primitive("Range")(Array([1, 2]), 4.0, 1.0), ValueError, TypeError),
        (primitive("AddN")([MATRIX, None]), ValueError, TypeError),
        (primitive("Concat")([MATRIX, None]), RuntimeError, TypeError),
        (method("sum")(MATRIX, (0, 1.0)), RuntimeError, TypeError),
        (method("sum")(MATRIX, (0, True)), RuntimeError, TypeError),
        (primitive("Im2ColExt")(IMAGE, 2.5), TypeError, ValueError),
        (primitive("ExpandDims")(MATRIX, Array(0.5)), TypeError, ValueError),
        (mul(MATRIX, 2**63), RuntimeError, OverflowError),
    ],
    ids=repr,
)
def test_the_class_of_an_error(call, theirs, ours):
    assert outcomes(call) == (theirs, ours)


def test_a_missing_kernel():
    assert outcomes(primitive("InplaceReLU")(MATRIX)) == (RuntimeError, NotImplementedError)


def test_the_result_of_an_op_in_place():
    def returns_its_arg(side):
        result, (variable, _) = primitive("Assign")(MATRIX, MATRIX).run(side)
        return result is variable

    assert (returns_its_arg(MINDSPORE), returns_its_arg(OPGEN)) == (False, True)
