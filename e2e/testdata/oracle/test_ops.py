"""Real ops, with MindSpore's kernels on one side and those of kernels.py on the other."""

import kernels
import numpy as np
import pytest
from sides import IMAGE, MATRIX, MINDSPORE, OPGEN, Array, Element, function, primitive

INTS = Array([[7, -7, 2], [0, 9, -3]], "int32")
ROW = Array([0.5, 2, -4])
ODDS = Array([0.2, 0.5, 0.9])
LABELS = Array([0, 1, 1])
EXTREMES = Array([np.nan, np.inf, -np.inf, 1])
MASK = Array([True, False, True], "bool")

COMPUTED = [
    primitive("Add")(INTS, ROW),
    function("add")(other=1.5, input=INTS),
    primitive("AddExt")(MATRIX, ROW),
    primitive("AddExt")(INTS, INTS, alpha=3),
    primitive("AddN")((MATRIX, MATRIX, MATRIX)),
    primitive("ArgMaxWithValue")(MATRIX),
    primitive("ArgMaxWithValue", 1, keep_dims=True)(MATRIX),
    primitive("Argmax")(MATRIX),
    primitive("Argmax", 0, Element("int64"))(MATRIX),
    primitive("AvgPool")(IMAGE),
    primitive("AvgPool", 2, (1, 1, 2, 1))(IMAGE),
    primitive("AvgPool", (1, 1, 2, 3), 2, "Same")(IMAGE),
    primitive("BiasAdd")(IMAGE, Array([1, -1])),
    primitive("BiasAdd", "nhwc")(MATRIX, ROW),
    primitive("BinaryCrossEntropy")(ODDS, LABELS),
    primitive("BinaryCrossEntropy", "none")(ODDS, LABELS, ROW),
    primitive("BinaryCrossEntropy", reduction="SUM")(ODDS, LABELS, None),
    primitive("ClampScalar")(MATRIX, max=2),
    primitive("ClampTensor")(MATRIX, ROW),
    primitive("Concat")((MATRIX, MATRIX)),
    function("cat")([INTS, INTS], -1),
    primitive("CumSum")(INTS, 1),
    primitive("CumSum", True, True)(MATRIX, 0),
    primitive("Cummax", 1)(MATRIX),
    primitive("DivMod")(MATRIX, ROW),
    primitive("DivMod")(INTS, 2, "floor"),
    primitive("DivMod")(INTS, 2.0, rounding_mode="trunc"),
    primitive("Equal")(INTS, 2.0),
    primitive("Eye")(2, 3, Element("int16")),
    primitive("Gather")(MATRIX, Array([[2, 0]], "int32"), 1),
    primitive("HShrink")(ROW),
    function("hardshrink")(MATRIX, 3),
    primitive("IsClose")(Array([1, 1, np.nan]), Array([1.000001, 1.001, np.nan])),
    primitive("IsClose", atol=1, equal_nan=True)(Array([1, 1, np.nan]), Array([1.5, 3, np.nan])),
    primitive("LayerNorm")(MATRIX, ROW, ODDS),
    primitive("Lerp")(MATRIX, ROW, 0.25),
    primitive("LogicalAnd")(MASK, Array([[True], [False]], "bool")),
    primitive("MatMul", transpose_b=True)(MATRIX, MATRIX),
    primitive("Max")(INTS),
    primitive("MaxDim")(MATRIX, 1),
    primitive("Maximum")(Array([200, 1], "uint8"), Array([-1, 5], "int8")),
    primitive("MeanExt")(MATRIX),
    primitive("MeanExt")(MATRIX, [1], True, Element("float64")),
    primitive("Mul")(Array([1 + 2j], "complex64"), Array([3], "float64")),
    primitive("NanToNum")(EXTREMES),
    function("nan_to_num")(EXTREMES, 1, neginf=-2.5),
    primitive("Pow")(2, ROW),
    primitive("Range")(1, 8, 3),
    function("range")(0.0, 1.0, 0.25),
    primitive("ReLU")(MATRIX),
    primitive("ReduceSum")(MATRIX),
    primitive("ReduceSum", keep_dims=True)(INTS, -1),
    primitive("Select")(MASK, INTS, 0.5),
    primitive("Softmax")(MATRIX),
    primitive("Softmax", (0,))(MATRIX),
    primitive("SumExt")(MATRIX, 0),
    primitive("UpsampleNearest1D")(Array([[[1, 2, 3]]]), [5]),
    function("ones")((2, 3)),
    function("ones")(2, Element("uint8")),
]

IN_PLACE = [
    primitive("Assign")(MATRIX, INTS),
    primitive("AssignAdd")(MATRIX, INTS),
    function("assign_add")(Array([1], "int32"), 2),
    primitive("AssignSub")(MATRIX, MATRIX),
    primitive("InplaceCopy")(MATRIX, ROW),
]

VIEWS = [
    primitive("BroadcastTo", (2, 2, 3))(MATRIX),
    primitive("Chunk")(IMAGE, 2, -1),
    primitive("Chunk")(MATRIX, 2),
    primitive("ExpandDims")(MATRIX, -1),
    primitive("Split", 1, 3)(MATRIX),
    primitive("Split")(MATRIX),
    primitive("Squeeze")(IMAGE),
    primitive("Transpose")(IMAGE, (3, 1, 0, 2)),
    function("reshape")(MATRIX, [3, -1]),
]


def test_every_kernel_is_compared(count):
    assert {call.op for call in COMPUTED + IN_PLACE + VIEWS} >= kernels.NAMES
    assert len(kernels.NAMES) >= 25
    for _ in kernels.NAMES:
        count("ops with results compared")


@pytest.mark.parametrize("call", COMPUTED + IN_PLACE + VIEWS, ids=repr)
def test_results_and_args_afterwards(call):
    def effects(side):
        result, args = call.run(side)
        return side.neutral([result, *(arg for arg in args if isinstance(arg, side.package.Tensor))])

    assert effects(OPGEN) == effects(MINDSPORE)


@pytest.mark.parametrize("call", VIEWS, ids=repr)
def test_a_view_follows_its_base(call):
    def after_a_write(side):
        view, (base, *_) = call.run(side)
        side.ops.InplaceCopy()(base, side.own(Array(call.args[0].values + 100)))
        return side.neutral(view)

    assert after_a_write(OPGEN) == after_a_write(MINDSPORE) != call.result(MINDSPORE)
