"""Calls on tiny tensors, against PyTorch."""

import importlib
import re
import subprocess
from pathlib import Path
from typing import Any

from measure import Table, duration, time_statements

EXAMPLE = Path(__file__).parent.parent / "examples" / "nn"

SETUP = """
a, b = numpy.ones(4, "float32"), numpy.ones(4, "float32")
a, b = ops.from_dlpack(a), ops.from_dlpack(b)
"""

RECORDED = "a.requires_grad_()\n"

CHAIN = """
y = a
for _ in range(100):
    y = {step}
y.backward(b)
"""

OUR_PYTHON_OP = """
class Double(ops.Primitive):
    def compute(self, x):
        return ops.add(x, x)
    def bprop(self, x, out, dout):
        return ops.add(dout, dout)
double = Double()
"""

THEIR_PYTHON_OP = """
class Double(ops.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return ops.add(x, x)
    @staticmethod
    def backward(ctx, dout):
        return ops.add(dout, dout)
double = Double.apply
"""

OUR_KERNEL = """
ops.register_kernel(ops.relu, lambda x: ops.add(x, x))
double = ops.relu
"""

THEIR_KERNEL = """
schema = "(Tensor x) -> Tensor"
double = ops.library.custom_op("bench::double", lambda x: ops.add(x, x), mutates_args=(), schema=schema)
"""


MATRIX = "m = ops.from_dlpack(numpy.ones((2, 2), 'float32'))\n"

# What is called, our statement, and PyTorch's.
CALL_FORMS = [
    ("a method", "a.add(b)", "a.add(b)"),
    ("an operator", "a + b", "a + b"),
    ("a keyword call", "ops.add(a=a, b=b)", "ops.add(input=a, other=b)"),
    ("a scalar operand", "a * 2.0", "a * 2.0"),
    ("a last-listed overload", "a.max(b)", "a.max(b)"),
    ("a view", "a.narrow(0, 1, 2)", "a.narrow(0, 1, 2)"),
    ("another view", "m.transpose()", "m.transpose(0, 1)"),
    ("an in-place op", "a.add_(b)", "a.add_(b)"),
]


def compare(statement: str, number: int, ours: str = "", theirs: str = "", their_statement: str = "") -> list[float]:
    """Returns the seconds that the statement takes with `ops` as nn_ops and as torch, after each one's setup."""

    def scope(module: str, setup: str) -> dict[str, Any]:
        names = {"numpy": importlib.import_module("numpy"), "ops": importlib.import_module(module)}
        exec(SETUP + setup, names)  # noqa: S102
        return names

    pair = [(statement, scope("nn_ops", ours)), (their_statement or statement, scope("torch", theirs))]
    return time_statements(pair, number)


def go_benchmark(name: str) -> dict[str, float]:
    """Returns its figures by their units."""
    command = ["go", "test", "-run", "^$", "-bench", f"^Benchmark{name}$"]
    report = subprocess.run(command, cwd=EXAMPLE, check=True, capture_output=True, text=True).stdout
    return {unit: float(figure) for figure, unit in re.findall(r"([\d.]+) ([\w-]+)/op", report)}


def measure(table: Table) -> None:
    ours, theirs = compare("ops.add(a, b)", 200_000)
    table.speedup("add of 4 elements from Python", ours, "torch.add", theirs, 3)
    table.speedup("the same, against the next goal", ours, "torch.add", theirs, 4)
    ours, theirs = compare("add(a, b)", 200_000, "add = ops.add", "add, a, b = numpy.add, a.numpy(), b.numpy()")
    table.speedup("the same, against NumPy", ours, "numpy.add", theirs, 1)

    for case, statement, their_statement in CALL_FORMS:
        ours, theirs = compare(statement, 50_000, MATRIX, MATRIX, their_statement)
        table.speedup(f"{case}: `{statement}`", ours, "PyTorch", theirs, 3)

    small, large = go_benchmark("Add"), go_benchmark("LargeAdd")
    table.at_most(f"allocations of add from Go ({small['ns']:.0f} ns)", small["allocs"], 2)
    case = f"add of 16M elements, against its bare kernel ({duration(large['bare-ns'] / 1e9)})"
    table.at_most(case, 100 * large["call-ns"] / large["bare-ns"], 103, "%")

    ours, theirs = compare("ops.mul(a, b)", 100_000, RECORDED, RECORDED)
    table.speedup("a recorded mul", ours, "torch.mul", theirs, 3)
    ours, theirs = compare(CHAIN.format(step="ops.mul(y, b)"), 300, RECORDED, RECORDED)
    table.speedup("100 muls, forward and backward", ours, "PyTorch", theirs, 5)
    ours, theirs = compare(CHAIN.format(step="double(y)"), 100, RECORDED + OUR_PYTHON_OP, RECORDED + THEIR_PYTHON_OP)
    table.speedup("100 ops with a bprop in Python", ours, "autograd.Function", theirs, 2)
    # Last, because a kernel in Python makes every later call give up the GIL.
    ours, theirs = compare("double(a)", 20_000, OUR_KERNEL, THEIR_KERNEL)
    table.speedup("an op with a kernel in Python", ours, "custom_op", theirs, 3)
