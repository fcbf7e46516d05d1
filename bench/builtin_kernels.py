"""The runtime's own kernels on 16M elements, against NumPy's."""

import importlib

from measure import Table, time_statements

SETUP = """
square = numpy.random.default_rng(0).random((4096, 4096), "float32")
whole, flipped = ops.from_dlpack(square), ops.from_dlpack(square.T)
one, other = ops.tensor(1.0), square.copy()
leaf, row, column = (ops.from_dlpack(a.copy()).requires_grad_() for a in (square, square[0], square[:, :1]))
leaf.backward(whole)
"""

# Each is reached as a program would: the last three only by a backward pass.
KERNELS = [
    ("copy", "ops.tensor(whole)", "square.copy()"),
    ("copy of a transpose", "ops.tensor(flipped)", "square.T.copy()"),
    ("cast to float64", "whole.to(ops.float64)", "square.astype('float64')"),
    ("cast to int32", "whole.to(ops.int32)", "square.astype('int32')"),
    ("cast to float16", "whole.to(ops.float16)", "square.astype('float16')"),
    ("fill", "ops.tensor(one.expand(4096, 4096))", "numpy.full((4096, 4096), 1, 'float32')"),
    ("accumulate, into a new gradient", "leaf.backward(whole)", "other + square"),
    ("sum of rows", "row.expand(4096, 4096).backward(whole)", "square.sum(0)"),
    ("sum of columns", "column.expand(4096, 4096).backward(whole)", "square.sum(1)"),
]


def measure(table: Table) -> None:
    scope = {"numpy": importlib.import_module("numpy"), "ops": importlib.import_module("nn_ops")}
    exec(SETUP, scope)  # noqa: S102
    for case, statement, their_statement in KERNELS:
        ours, theirs = time_statements([(statement, scope), (their_statement, scope)], 1)
        table.speedup(f"built-in {case}", ours, "NumPy", theirs, 1)
