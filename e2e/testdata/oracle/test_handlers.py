"""What a kernel gets from each of the nine handlers, against MindSpore's function of that name."""

import pytest
from mindspore.ops._utils import arg_handler
from sides import DTYPES, IMAGE, MATRIX, MINDSPORE, OPGEN, Element, kernel_args, primitive

# A call that gives a value to an arg with that handler, and the arg's index.
PAIR_HANDLERS = {
    "to_pair": (lambda value: primitive("Im2ColExt")(IMAGE, value), 1),
    "to_2d_paddings": (lambda value: primitive("AdaptiveAvgPool2DExt")(IMAGE, value), 1),
    "to_kernel_size": (lambda value: primitive("AvgPool", kernel_size=value)(IMAGE), 1),
    "to_strides": (lambda value: primitive("AvgPool", strides=value)(IMAGE), 2),
    "to_rates": (lambda value: primitive("ExtractImagePatches", (1, 1), (1, 1), value)(IMAGE), 3),
    "to_output_padding": (lambda value: primitive("MaxPoolWithIndices", 1, pads=value)(IMAGE), 3),
    "to_dilations": (lambda value: primitive("MaxPoolWithIndices", 1, dilation=value)(IMAGE), 4),
}
SIZES = [3, 0, -1, *(kind(range(2, 2 + length)) for kind in (tuple, list) for length in range(6))]


@pytest.mark.parametrize("value", SIZES, ids=repr)
@pytest.mark.parametrize("handler", PAIR_HANDLERS)
def test_sizes(handler, value):
    call, index = PAIR_HANDLERS[handler]
    assert kernel_args(call(value))[index] == tuple(getattr(arg_handler, handler)("op", "arg", value))


@pytest.mark.parametrize("value", [True, (2, True), (2, 2.0), ("2", "2")], ids=repr)
@pytest.mark.parametrize("handler", PAIR_HANDLERS)
def test_sizes_are_ints(handler, value):
    call = PAIR_HANDLERS[handler][0](value)
    assert call.outcome(OPGEN) is call.outcome(MINDSPORE) is TypeError


@pytest.mark.parametrize("value", ["2", None, MATRIX], ids=str)
@pytest.mark.parametrize("handler", PAIR_HANDLERS)
def test_difference_in_the_error_for_a_wrong_type(handler, value):
    with pytest.raises(ValueError, match="is invalid"):
        getattr(arg_handler, handler)("op", "arg", MINDSPORE.own(value))
    assert PAIR_HANDLERS[handler][0](value).outcome(OPGEN) is TypeError


def test_none_skips_the_handler_of_an_optional_arg():
    assert MINDSPORE.ops.MaxPoolWithIndices(1, None).strides is None
    assert kernel_args(primitive("MaxPoolWithIndices", 1, None)(IMAGE))[2] is None


@pytest.mark.parametrize("text", ["same", "SAME", "Valid", "pad"])
def test_str_to_enum_keeps_the_meaning(text):
    received = kernel_args(primitive("AvgPool", pad_mode=text)(IMAGE))[3]
    assert arg_handler.str_to_enum("AvgPool", "pad_mode", received) == MINDSPORE.ops.AvgPool(pad_mode=text).pad_mode


@pytest.mark.parametrize("value", [1, None, ("same",), Element("int8")], ids=repr)
def test_str_to_enum_takes_only_strings(value):
    call = primitive("AvgPool", pad_mode=value)(IMAGE)
    assert call.outcome(OPGEN) is call.outcome(MINDSPORE) is TypeError


@pytest.mark.parametrize("name", DTYPES)
def test_dtype_to_type_id_keeps_the_type(name):
    received = kernel_args(primitive("Eye")(1, 1, Element(name)))[2]
    ids = [arg_handler.dtype_to_type_id("Eye", "dtype", MINDSPORE.own(Element(n))) for n in (name, received.name)]
    assert ids[0] == ids[1]


@pytest.mark.parametrize("value", ["float32", float, None, 43], ids=repr)
def test_dtype_to_type_id_takes_only_types(value):
    call = primitive("Argmax", output_type=value)(MATRIX)
    assert call.outcome(OPGEN) is call.outcome(MINDSPORE) is TypeError
