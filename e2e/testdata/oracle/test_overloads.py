"""Which overload a call picks: its op gives a result, and its fallback gives its own name."""

from contextlib import ExitStack, suppress

import ms_ops
import pytest
from mindspore.ops import tensor_method
from sides import MATRIX, MINDSPORE, OPGEN, Array, Element, api, method

ROW = Array([0.5, 2, -4])
MASK = Array([[True, False, True]] * 2, "bool")


@pytest.fixture(scope="module", autouse=True)
def fallbacks_that_name_themselves():
    def naming(name):
        return lambda *args, **keywords: name

    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        for name in dir(tensor_method):
            with suppress(ValueError):  # it is no fallback in the corpus
                stack.callback(ms_ops.register_fallback(name, naming(name)).remove)
                patch.setattr(tensor_method, name, naming(name))
        yield


TO_AN_OP = [
    api("max")(MATRIX),
    api("max")(MATRIX, 1),
    api("max")(MATRIX, dim=0, keepdim=True),
    api("max")(MATRIX, ROW),
    api("max")(MATRIX, 1.5),
    api("max")(MATRIX, Array(1, "int64")),
    api("max")(other=ROW, input=MATRIX),
    api("clamp")(MATRIX, 0),
    api("clamp")(MATRIX, None, 2.5),
    api("clamp")(MATRIX, max=ROW),
    api("add")(MATRIX, ROW, alpha=2),
    api("div")(MATRIX, ROW, rounding_mode="floor"),
    api("lerp")(MATRIX, ROW, 2.0),
    api("where")(MASK, MATRIX, 0.0),
    method("max")(MATRIX),
    method("max")(MATRIX, 0, True),
    method("clip")(MATRIX, ROW),
    method("add")(MATRIX, ROW),
    method("__add__")(MATRIX, ROW),
    method("sum")(MATRIX),
    method("sum")(MATRIX, [0], True, dtype=Element("float64")),
    method("mean")(MATRIX, dim=1),
    method("where")(MATRIX, MASK, ROW),
    method("reshape")(MATRIX, 3, 2),
    method("reshape")(MATRIX, (3, 2)),
    method("reshape")(MATRIX, 6),
    method("reshape")(MATRIX, shape=[1, 6]),
]

TO_A_FALLBACK = [
    api("add")(MATRIX, 2),
    api("div")(MATRIX, 2),
    api("remainder")(2, MATRIX),
    api("repeat_interleave")(MATRIX, 2),
    method("add")(MATRIX, 2, alpha=3),
    method("add")(MATRIX, [1, 2, 3]),
    method("max")(MATRIX, axis=0),
    method("max")(MATRIX, (0, 1)),
    method("max")(MATRIX, None),
    method("max")(MATRIX, initial=9),
    method("sum")(MATRIX, 0, Element("float64")),
    method("sum")(MATRIX, keepdims=True),
    method("mean")(MATRIX, axis=1),
    method("split")(MATRIX, 1),
    method("split")(MATRIX, True),
    method("split")(MATRIX, [1, 1]),
    method("split")(MATRIX, (1, "only the first item counts")),
    method("split")(MATRIX, 1, axis=1),
    method("sub")(MATRIX, y=ROW),
    method("where")(MATRIX, MASK, y=ROW),
    method("repeat_interleave")(MATRIX, 2),
    method("repeat_interleave")(MATRIX, 2, output_size=12),
]

TO_NONE = [
    api("max")(),
    api("max")(MATRIX, axis=0),
    api("max")(MATRIX, None),
    api("max")(MATRIX, 0, True, 1),
    api("max")(MATRIX, 0, dim=0),
    api("clamp")(MATRIX, 0, ROW),
    api("add")(MATRIX, ROW, 2),
    api("add")(MATRIX, [1, 2, 3]),
    api("div")(MATRIX, ROW, "floor"),
    api("remainder")(2, 3),
    method("max")(MATRIX, ROW),
    method("max")(MATRIX, dim=0, keepdims=True),
    method("split")(MATRIX, 1.0),
    method("split")(MATRIX, ("only the first item counts", 1)),
    method("reshape")(MATRIX, 3.0, 2),
]


@pytest.mark.parametrize("call", TO_AN_OP, ids=repr)
def test_picks_the_same_op(call):
    expected = call.result(MINDSPORE)
    assert not isinstance(expected, str)
    assert call.result(OPGEN) == expected


@pytest.mark.parametrize("call", TO_A_FALLBACK, ids=repr)
def test_picks_the_same_fallback(call):
    expected = call.result(MINDSPORE)
    assert isinstance(expected, str)
    assert call.result(OPGEN) == expected


@pytest.mark.parametrize("call", TO_NONE, ids=repr)
def test_picks_none(call):
    assert (call.outcome(OPGEN), call.outcome(MINDSPORE)) == (TypeError, TypeError)


@pytest.mark.parametrize("call", [api("max")(MATRIX, True), method("sum")(MATRIX, True)], ids=repr)
def test_a_bool_picks_an_overload_for_an_int_whose_op_refuses_it(call):
    with pytest.raises(TypeError, match="but got bool"):
        call.run(MINDSPORE)
    with pytest.raises(TypeError, match="dim must be .*, not bool"):
        call.run(OPGEN)


@pytest.mark.parametrize("weight", [2, True])
def test_an_int_or_a_bool_fits_a_declared_float_but_not_a_cast_from_one(weight):
    call = api("lerp")(MATRIX, ROW, weight)
    with pytest.raises(RuntimeError, match="kernel LerpScalar unregistered"):
        call.run(MINDSPORE)
    with pytest.raises(NotImplementedError, match="lerp_scalar: no kernel"):
        call.run(OPGEN)
