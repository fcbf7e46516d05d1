"""Every cell of the promotion table, for a new result and for one that is written in place."""

from itertools import product

import pytest
from sides import DTYPES, MINDSPORE, OPGEN, Array, kernel_args, lacks_kernel, primitive

TENSORS = [Array(3, dtype) for dtype in DTYPES]
OPERANDS = [*TENSORS, True, 2, 2.5]


def kind(operand):
    return "tensor" if isinstance(operand, Array) else "scalar"


def promoted_by_opgen(call):
    try:
        first, second = kernel_args(call)
    except TypeError:
        return "refused"
    assert first.dtype == second.dtype
    return first.dtype


def promoted_by_mindspore(a, b):
    # Mul has no kernel for bfloat16, and Add none for bool.
    for op in "Mul", "Add":
        try:
            return primitive(op)(a, b).result(MINDSPORE).dtype
        except TypeError as error:
            if not lacks_kernel(error):
                assert "implicit conversion" in str(error)
                return "refused"
    pytest.fail("no kernel shows the promoted type")


@pytest.mark.parametrize(("a", "b"), list(product(OPERANDS, OPERANDS)), ids=repr)
def test_promoted_type(a, b, count):
    expected = promoted_by_mindspore(a, b)
    call = primitive("Mul")(a, b)
    assert promoted_by_opgen(call) == expected
    if expected not in ("refused", "bfloat16"):  # NumPy has no bfloat16
        assert call.result(OPGEN) == call.result(MINDSPORE)
    count(f"promotion, {kind(a)} with {kind(b)}: {'refused' if expected == 'refused' else 'same type'}")


@pytest.mark.parametrize(("variable", "value"), list(product(TENSORS, OPERANDS)), ids=repr)
def test_written_arg_is_never_cast(variable, value, count):
    call = primitive("Assign")(variable, value)
    try:
        expected = call.result(MINDSPORE)
    except TypeError as error:
        if lacks_kernel(error):  # which MindSpore finds out after promotion
            assert promoted_by_opgen(call) == variable.dtype
            count("in place: accepted, but MindSpore has no kernel")
        else:
            assert "implicit conversion" in str(error) or "in-place operator" in str(error)
            assert promoted_by_opgen(call) == "refused"
            count("in place: refused")
    else:
        assert call.result(OPGEN) == expected
        count("in place: same value")
