"""Every op of the example gives NumPy's answer."""

import nn_ops
import numpy as np
import pytest

random = np.random.default_rng(0)


@pytest.fixture(params=[np.float32, np.float64])
def array(request):
    return lambda *shape: random.normal(size=shape).astype(request.param)


def check(op, expected, *args, **keywords):
    args = [nn_ops.from_dlpack(arg) if isinstance(arg, np.ndarray) else arg for arg in args]
    actual = np.from_dlpack(op(*args, **keywords))
    tolerance = 1e-5 if actual.dtype == np.float32 else 1e-12
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance, strict=True)


def softmax(x, axis=-1):
    powers = np.exp(x - x.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


BINARY = [(nn_ops.add, np.add), (nn_ops.sub, np.subtract), (nn_ops.mul, np.multiply), (nn_ops.div, np.divide)]


@pytest.mark.parametrize(("op", "reference"), BINARY)
@pytest.mark.parametrize("shapes", [((4,), (4,)), ((2, 1, 3), (5, 1)), ((), (3,)), ((0, 3), (3,)), ((300, 70), (70,))])
def test_binary(array, op, reference, shapes):
    a, b = array(*shapes[0]), array(*shapes[1])
    check(op, reference(a, b), a, b)


@pytest.mark.parametrize(("op", "reference"), BINARY)
def test_numbers_keep_the_tensors_precision(array, op, reference):
    a = array(3)
    check(op, reference(a, 0.1), a, 0.1)
    check(op, reference(3, a), 3, a)


def test_promotion():
    a, b = np.ones(2, np.float32), np.full(2, 0.1)
    check(nn_ops.add, a + b, a, b)
    check(nn_ops.add, np.array([3, 3]), np.ones(2, np.int8), np.full(2, 2))
    with pytest.raises(OverflowError, match="add: b is 1099511627776, which does not fit int32"):
        nn_ops.add(nn_ops.from_dlpack(np.ones(1, np.int32)), 2**40)


@pytest.mark.parametrize(
    ("op", "reference"), [(nn_ops.exp, np.exp), (nn_ops.tanh, np.tanh), (nn_ops.relu, lambda x: np.maximum(x, 0))]
)
def test_unary(array, op, reference):
    x = array(4, 6)[::-1, ::2]
    check(op, reference(x), x)


@pytest.mark.parametrize(
    "shapes", [((3, 4), (4, 5)), ((2, 1, 3, 4), (5, 4, 2)), ((2, 3, 4), (4, 1)), ((3, 0), (0, 2)), ((0, 2), (2, 2))]
)
def test_matmul(array, shapes):
    a, b = array(*shapes[0]), array(*shapes[1])
    check(nn_ops.matmul, a @ b, a, b)


def test_matmul_explains_a_wrong_shape(array):
    with pytest.raises(ValueError) as raised:
        nn_ops.matmul(nn_ops.from_dlpack(array(3, 4)), nn_ops.from_dlpack(array(5, 2)))
    assert str(raised.value) == "matmul: b has shape (5, 2), but its k must be 4, as in a of shape (3, 4)"


def test_transpose_and_reshape(array):
    x = array(2, 3, 8)[..., ::2]
    check(nn_ops.transpose, x.mT, x)
    check(nn_ops.reshape, x.reshape(4, -1), x, [4, -1])


@pytest.mark.parametrize("axes", [None, (), 1, (0, -1)])
@pytest.mark.parametrize("keep", [False, True])
def test_sum(array, axes, keep):
    x = array(2, 3, 4)
    check(nn_ops.sum, x.sum(axes, keepdims=keep), x, axes, keep)
    check(nn_ops.Sum(axes, keep), x.sum(axes, keepdims=keep), x)


def test_argmax(array):
    x = array(5, 7)
    x[2, 3] = np.nan
    check(nn_ops.argmax, x.argmax(-1), x)


def test_one_hot():
    labels = np.array([[2, 0]])
    check(nn_ops.one_hot, np.eye(3, dtype=np.float32)[labels], labels, 3)
    check(nn_ops.one_hot, np.eye(3)[labels], labels, 3, dtype=nn_ops.float64)


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_softmax(array, axis):
    x = array(2, 3, 4) + 1000
    check(nn_ops.softmax, softmax(x, axis), x, axis=axis)


def test_rms_norm(array):
    x, weight = array(2, 3, 5), array(5)
    scale = 1 / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-3)
    check(lambda *args: nn_ops.rms_norm(*args)[0], x * scale * weight, x, weight, 1e-3)
    check(lambda *args: nn_ops.rms_norm(*args)[1], scale, x, weight, 1e-3)


def test_cross_entropy(array):
    logits, labels = array(4, 3), np.array([0, 2, 1, 2])
    losses = -np.log(softmax(logits))[np.arange(4), labels]
    check(nn_ops.cross_entropy, losses.mean(), logits, labels)
    check(nn_ops.CrossEntropy("sum"), losses.sum(), logits, labels)
    with pytest.raises(IndexError, match="cross_entropy: label 3 is not one of 3 classes"):
        nn_ops.cross_entropy(nn_ops.from_dlpack(logits), nn_ops.from_dlpack(labels + 1))


def test_sgd_step_changes_the_array_itself(array):
    base, gradient = array(3, 4), array(4, 3)
    expected = base - 0.5 * gradient.T
    weight = nn_ops.from_dlpack(base.T)
    assert nn_ops.sgd_step(weight, nn_ops.from_dlpack(gradient), rate=0.5) is weight
    np.testing.assert_allclose(base, expected, rtol=1e-6)
