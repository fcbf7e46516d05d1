"""Each generated aclnn call passes its args in order, as their C types, and then its outputs."""

import ctypes

import ms_ops
import pytest
from aclnn import CALLED

recorders = ctypes.CDLL("recorders/op_api/lib/libcust_opapi.so")
recorders.last_call.restype = ctypes.c_char_p


def tensor(n):
    return ms_ops.tensor([0.0] * n, device="ascend"), f"Tensor(0)[{n};]"


def sample(arg, flip):
    """Returns a value that no other arg has, and how a recorder spells it."""
    n = arg.place + 2
    return {
        "tensor": lambda: tensor(n),
        "tuple[tensor]": lambda: ((tensor(n)[0], tensor(40)[0]), f"TensorList(-1)[{tensor(n)[1]};{tensor(40)[1]};]"),
        "number": lambda: (n, f"Scalar(9)[{n};]") if flip else (n + 0.5, f"Scalar(11)[{n}.5;]"),
        "tuple[int]": lambda: ((n, -n), f"IntArray(-1)[{n};{-n};]"),
        "int": lambda: (-(n << 40), str(-(n << 40))),
        "str": lambda: ("Chosen", str(arg.place + 50)),
        "bool": lambda: (n % 2 == flip, str(int(n % 2 == flip))),
        "float": lambda: (n + 0.25, f"{n}.250000"),
        "type": lambda: (ms_ops.bfloat16, "27"),
    }[arg.type]()


@pytest.mark.parametrize("op", CALLED, ids=lambda op: op.name)
def test_call(op):
    outputs = [f"Tensor(0)[{100 + i};]" for i in range(len(op.returns))]
    for flip in False, True:
        samples = [
            (None, "null") if flip and arg.default is None and arg.type not in ("int", "type") else sample(arg, flip)
            for arg in op.args
        ]
        with ms_ops.default_device("ascend"):
            results = ms_ops.call_op(op.name, [value for value, _ in samples])
        assert recorders.last_call().decode().split() == [op.aclnn, *(text for _, text in samples), *outputs, "ran"]
        assert len(op.returns) > 1 or results.shape == (100,)
    ms_ops.devices.synchronize("ascend")
    recorders.standin_check_leaks()
