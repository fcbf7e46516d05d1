"""Dtype groups with three members, where the order matters, and with optional ones."""

from itertools import product

import ms_ops
import pytest
from mindspore import ops
from mindspore.ops import signature
from sides import DTYPES, MINDSPORE, OPGEN, Array, kernel_args, primitive

OPERANDS = [*(Array(1, dtype) for dtype in DTYPES), True, 2, 2.5]


class PromotedError(Exception):
    """Ends a call, with the element types that the op got."""


def probes(**last):
    """Returns a primitive of each side with one group of three. last has more of the third's signature."""
    members = {"a": {}, "b": {}, "c": last}

    class Theirs(ops.PrimitiveWithInfer):
        __mindspore_signature__ = tuple(
            signature.make_sig(name, dtype=signature.sig_dtype.T, **more) for name, more in members.items()
        )

        def __infer__(self, *args):
            raise PromotedError(*(str(arg["dtype"].element_type()).lower() for arg in args))

    class Ours(ms_ops.Primitive):
        __signatures__ = tuple(ms_ops.Signature(name, dtype_group=1, **more) for name, more in members.items())

        def compute(self, *args):
            raise PromotedError(*(arg.dtype.name for arg in args))

    return Theirs("Probe"), Ours()


def promoted(probe, args):
    with pytest.raises((PromotedError, TypeError)) as caught:
        probe(*args)
    return caught.value.args if caught.type is PromotedError else "refused"


@pytest.mark.parametrize("first", OPERANDS, ids=repr)
def test_three_members(first, count):
    theirs, ours = probes()
    for args in product([first], OPERANDS, OPERANDS):
        if any(isinstance(arg, Array) for arg in args):  # MindSpore makes no tensors for a handwritten op without one
            expected = promoted(theirs, MINDSPORE.own(args))
            assert promoted(ours, OPGEN.own(args)) == expected, args
            count(f"promotion of three: {'refused' if expected == 'refused' else 'same type'}")


def test_difference_in_the_vote_of_a_handwritten_optional_member():
    args = (Array(1, "float16"), Array(1, "float16"), Array(1, "float32"))
    theirs, ours = probes(default=None)
    assert promoted(theirs, MINDSPORE.own(args)) == ("float32",) * 3
    assert promoted(ours, OPGEN.own(args)) == ("float16",) * 3


def cache(key, value, key_cache, value_cache):
    """Its groups are (key, key_cache) and (value, value_cache). Only key is required."""
    tensors = Array([[[1]]], key), Array([[[1]]], value), Array([[[[1]]]], key_cache), Array([[[[1]]]], value_cache)
    return primitive("ReshapeAndCache")(*tensors, Array([0], "int32"))


def test_an_optional_member_has_no_vote():
    call = cache("float16", "float16", "float32", "float16")
    with pytest.raises(TypeError, match="Float32, which cannot be converted to data type Float16"):
        call.run(MINDSPORE)
    with pytest.raises(TypeError, match="key_cache is written in place, so it cannot be promoted"):
        call.run(OPGEN)


def test_a_group_of_optional_members_is_left_alone():
    call = cache("float16", "float32", "float16", "float16")
    with pytest.raises(TypeError, match=r"(?s)value\]:Tensor\[Float32\].*value_cache\]:Tensor\[Float16\]"):
        call.run(MINDSPORE)  # the op's own check names the types that it got
    assert [arg.dtype for arg in kernel_args(call)[:4]] == ["float16", "float32", "float16", "float16"]
