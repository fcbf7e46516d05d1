"""Each kind of type_cast in the corpus, and values that no cast lets through."""

import pytest
from sides import DTYPES, MATRIX, MINDSPORE, OPGEN, Array, Element, function, kernel_args, mindspore_binds, primitive

ones = function("ones")
expand_dims = primitive("ExpandDims")
upsample = primitive("UpsampleNearest1D")
ROW = Array([[[1, 2]]])
MASK = Array([True, False], "bool")
INTS = ["int8", "int16", "int32", "int64", "uint8"]

TAKEN = {
    "int to tuple[int]": [ones(2), primitive("Softmax", 0)(MATRIX)],
    "list[int] to tuple[int]": [ones([2, 1]), primitive("ReduceSum")(MATRIX, [])],
    "tensor to tuple[int]": [ones(Array(shape, dtype)) for shape in (2, [2, 1]) for dtype in ("int32", "int64")],
    "list[float] to tuple[float]": [upsample(ROW, None, [2.0])],
    "list[tensor] to tuple[tensor]": [primitive("AddN")([MATRIX, MATRIX])],
    "int to float": [primitive("HShrink", 2)(MATRIX)],
    "bool to float": [primitive("HShrink", True)(MATRIX)],
    "tensor to int": [expand_dims(MATRIX, Array(axis, dtype)) for axis in (1, [[1]]) for dtype in INTS],
    "tensor to number": [
        *(primitive("Range")(Array(1, dtype), 4, 1) for dtype in DTYPES if "int" in dtype),
        *(primitive("Range")(Array([0.5], dtype), 4.0, 1.0) for dtype in ("float16", "float32", "float64")),
    ],
    "number to tensor": [primitive("Mul")(MATRIX, 2), primitive("Mul")(Array(1, "int64"), 2**62 + 1)],
    "bool to tensor": [primitive("LogicalAnd")(MASK, True)],
}

REFUSED = [
    *map(ones, [True, 2.0, None, "2", (2, True), (2, 1.0), [2, None], (Array(2, "int64"), 1)]),
    *(ones(Array([2, 1], dtype)) for dtype in DTYPES if dtype not in ("int32", "int64")),
    ones(Array([[2, 1]], "int64")),
    *(expand_dims(MATRIX, axis) for axis in (True, 1.0, (1,), Array([1, 1], "int64"), Array([], "int64"))),
    expand_dims(MATRIX, Array(1, "complex64")),
    *(upsample(ROW, None, scales) for scales in (2.0, (2,), [True])),
    *(primitive("HShrink", lambd)(MATRIX) for lambd in (None, "1", Array(1))),
    *(primitive("Mul")(MATRIX, other) for other in (None, "1", 1j, [1, 2, 3], Element("int8"))),
    *(primitive("AddN")(x) for x in (MATRIX, (MATRIX, 1))),
    primitive("Range")(Array(1, "complex64"), 4.0, 1.0),
    primitive("LogicalAnd")(MASK, 1),
    primitive("Transpose")(MATRIX, [1, 0]),
    primitive("Softmax", [0])(MATRIX),
    primitive("MatMul", 1)(MATRIX, MATRIX),
    primitive("LayerNorm", 1, 1, 1)(MATRIX, Array([1, 1, 1]), Array([0, 0, 0])),
    primitive("ReLU")(1.0),
]


@pytest.mark.parametrize("call", [call for calls in TAKEN.values() for call in calls], ids=repr)
def test_taken(call):
    assert call.result(OPGEN) == call.result(MINDSPORE)


@pytest.mark.parametrize("call", REFUSED, ids=repr)
def test_refused(call):
    assert (call.outcome(OPGEN), call.outcome(MINDSPORE)) == (TypeError, TypeError)


@pytest.mark.parametrize(
    ("call", "received"),
    [
        (primitive("Norm")(MATRIX, Array(0.1, "float64")), 0.1),
        (primitive("RepeatInterleaveTensor")(MATRIX, [1, 2]), Array([1, 2], "int64")),
        (primitive("RepeatInterleaveTensor")(MATRIX, (1, 2)), Array([1, 2], "int64")),
    ],
    ids=repr,
)
def test_taken_by_an_op_with_no_cpu_kernel(call, received):
    assert mindspore_binds(call)
    assert kernel_args(call)[1] == received


@pytest.mark.parametrize("repeats", [(), [], (1.0, 2.0), 1], ids=repr)
def test_refused_by_an_op_with_no_cpu_kernel(repeats):
    call = primitive("RepeatInterleaveTensor")(MATRIX, repeats)
    assert not mindspore_binds(call)
    assert call.outcome(OPGEN) is TypeError
