"""Values and gradients agree with the host's own ops, composed. Our runtime has none, and meets NumPy's."""

import llm_ops
import numpy as np
import pytest
from hosts import NAME, host_of

host = host_of(llm_ops)
xp = np if NAME == "opgen" else host.ops
join = {"opgen": np.concatenate}.get(NAME) or xp.concat
random = np.random.default_rng(0)


def normalized(x, weight):
    return x / xp.sqrt((x * x).mean(-1)[..., None] + 0.01) * weight


def rotated(x, cos, sin):
    first, second = x[..., : cos.shape[1]], x[..., cos.shape[1] :]
    return (join([first * cos - second * sin, second * cos + first * sin], -1),)


def updated(cache, values):
    own = llm_ops.swiglu(cache, cache)  # a leaf cannot be written
    llm_ops.update_cache_(own, values, 1)
    return (own * 1,) if NAME == "mindspore" else (own,)  # its graph mode loses a write to what is returned in a tuple


def updated_by_hand(cache, values):
    own = cache * cache / (1 + xp.exp(-cache))
    return (join([own[..., :1, :], values, own[..., 1 + values.shape[-2] :, :]], -2),)


def rms_norm(x, weight):
    return (llm_ops.rms_norm(x, weight, eps=0.01),)


def with_residual(x, weight, residual):
    return llm_ops.add_rms_norm(x, weight, residual, 0.01)


def without_residual(x, weight):
    return llm_ops.add_rms_norm(x, weight, eps=0.01)


def swiglu(gate, up):
    return (llm_ops.swiglu(gate, up),)


def rotary(x, cos, sin):
    return (llm_ops.rotary(x, cos, sin),)


# The op, its composition, the shapes after the batch or with none, and how many args have gradients.
CASES = {
    "rms_norm": (rms_norm, lambda x, w: (normalized(x, w),), [(..., 3, 4), (4,)], 2),
    "with_residual": (
        with_residual,
        lambda x, w, r: (normalized(x + r, w), x + r),
        [(..., 3, 4), (4,), (..., 3, 4)],
        3,
    ),
    "without_residual": (without_residual, lambda x, w: (normalized(x, w), x * 1), [(..., 3, 4), (4,)], 2),
    "swiglu": (swiglu, lambda g, u: (g / (1 + xp.exp(-g)) * u,), [(..., 3, 4), (3, 1)], 2),
    "rotary": (rotary, rotated, [(..., 3, 4), (3, 2), (3, 2)], 1),
    "update_cache_": (updated, updated_by_hand, [(..., 5, 4), (..., 2, 4)], 2),
}


def arrays_for(name, batch, dtype=np.float64):
    shapes = [(batch, *shape[1:]) if shape[0] is ... else shape for shape in CASES[name][2]]
    return [random.normal(size=shape).astype(dtype) for shape in shapes]


def tensors(arrays, strided=False):
    return [host.transposed(array) if strided and array.ndim > 1 else host.tensor(array) for array in arrays]


def assert_close(got, want, tolerance):
    assert len(got) == len(want)
    for ours, theirs in zip(got, want, strict=True):
        array = host.array(ours)
        assert (array.shape, array.dtype) == (theirs.shape, theirs.dtype)
        np.testing.assert_allclose(array, theirs, rtol=tolerance, atol=tolerance)


def by_differences(function, arrays, places, seeds):
    def slope(place, index):
        moved = [[array.copy() for array in arrays] for _ in "+-"]
        moved[0][place][index] += 1e-5
        moved[1][place][index] -= 1e-5
        high, low = (
            sum((out * seed).sum() for out, seed in zip(function(*args), seeds, strict=True)) for args in moved
        )
        return (high - low) / 2e-5

    return [np.reshape([slope(p, index) for index in np.ndindex(arrays[p].shape)], arrays[p].shape) for p in places]


def expected(name, arrays):
    """Returns the composition's values, a seed for each, and its gradients."""
    _, composed, _, varying = CASES[name]
    if NAME == "opgen":
        values = composed(*arrays)
    else:
        values = [host.array(out) for out in composed(*tensors(arrays))]
    seeds = [random.normal(size=out.shape).astype(out.dtype) for out in values]
    if NAME == "opgen":
        wide = [array.astype(np.float64) for array in arrays]
        return values, seeds, [g.astype(arrays[0].dtype) for g in by_differences(composed, wide, range(varying), seeds)]
    return values, seeds, [host.array(g) for g in host.vjp(composed, tensors(arrays), range(varying), tensors(seeds))]


@pytest.mark.parametrize("mode", host.modes)
@pytest.mark.parametrize(("dtype", "strided"), [(np.float32, False), (np.float64, True)])
@pytest.mark.parametrize("name", CASES)
def test_values_and_gradients(name, dtype, strided, mode):
    function, arrays = host.compile(CASES[name][0], mode), arrays_for(name, 2, dtype)
    values, seeds, grads = expected(name, arrays)
    tolerance = 1e-4 if dtype == np.float32 else 1e-6
    assert_close(function(*tensors(arrays, strided)), values, tolerance)
    assert_close(
        host.vjp(function, tensors(arrays, strided), range(len(grads)), tensors(seeds, strided)), grads, tolerance
    )


@pytest.mark.parametrize("mode", host.modes)
@pytest.mark.parametrize("name", CASES)
def test_an_empty_batch(name, mode):
    function, arrays, varying = host.compile(CASES[name][0], mode), arrays_for(name, 0), CASES[name][3]
    outs = function(*tensors(arrays))
    assert_close(outs, [arrays[0]] * len(outs), 0)
    grads = host.vjp(function, tensors(arrays), range(varying), tensors([arrays[0]] * len(outs)))
    assert_close(grads, [np.zeros_like(array) for array in arrays[:varying]], 0)


@pytest.mark.parametrize("name", CASES)
def test_second_order(name):
    function, arrays, places = CASES[name][0], arrays_for(name, 2), range(CASES[name][3])
    places = places[:1] if name == "update_cache_" else places  # the other gradient is a constant
    seeds = expected(name, arrays)[1]
    directions = [random.normal(size=arrays[place].shape) for place in places]

    def first(*args):
        return host.vjp(function, list(args), places, tensors(seeds), create_graph=True)

    want = by_differences(lambda *args: map(host.array, first(*tensors(args))), arrays, places, directions)
    if name != "rotary":  # whose gradient is a constant
        assert_close(host.vjp(first, tensors(arrays), places, tensors(directions)), want, 1e-5)
    assert (np.abs(want[0]).max() < 1e-6) == (name == "rotary")


@pytest.mark.parametrize("strided", [False, True])
def test_a_write_in_place(strided):
    array, values = arrays_for("update_cache_", 2)
    cache = tensors([array], strided)[0]
    if strided and NAME == "mindspore":
        with pytest.raises(NotImplementedError, match="update_cache_: MindSpore cannot write through a view"):
            llm_ops.update_cache_(cache, host.tensor(values), 3)
        return
    assert llm_ops.update_cache_(cache, host.tensor(values), 3) is cache
    array[:, 3:] = values
    assert_close([cache], [array], 0)


def test_errors_name_the_op_and_the_cause():
    x, weight = tensors(arrays_for("rms_norm", 2))
    with pytest.raises(Exception, match=r"rms_norm: weight has shape \(2, 3, 4\), but its rank must be 1"):
        llm_ops.rms_norm(x, x)
    with pytest.raises(Exception, match="rms_norm: weight must be float32 like x, not float64"):
        llm_ops.rms_norm(host.tensor(np.ones(4, np.float32)), weight)


@pytest.mark.skipif(NAME != "mindspore", reason="the other hosts count writes, and refuse")
def test_a_gradient_reads_the_values_from_before_a_write():
    def overwritten(gate, up):
        own = gate * 1
        out = llm_ops.swiglu(own, up)
        own.copy_(up * 0)
        return (out,)

    ones = np.ones(2)
    assert_close(host.vjp(overwritten, tensors([ones, ones]), [1], tensors([ones])), [ones / (1 + np.exp(-1))], 1e-9)


@pytest.mark.skipif(NAME not in ("torch", "paddle"), reason="it is a rule of these two")
def test_a_leaf_is_written_only_with_gradients_off():
    cache, values = tensors([np.zeros((2, 1)), np.ones((1, 1))])
    cache.requires_grad = True
    with pytest.raises((RuntimeError, ValueError), match="leaf"):
        llm_ops.update_cache_(cache, values, 0)
    with xp.no_grad():
        llm_ops.update_cache_(cache, values, 1)
    assert host.array(cache).tolist() == [[0], [1]]
