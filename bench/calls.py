"""Calls on tiny tensors, against PyTorch."""

import importlib
import re
import subprocess
import timeit
from pathlib import Path

from measure import Table, side_by_side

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


def compare(statement: str, number: int, ours: str = "", theirs: str = "") -> list[float]:
    """Returns the seconds that the statement takes with `ops` as nn_ops and as torch, after each one's setup."""

    def timer(module: str, setup: str) -> timeit.Timer:
        names = {"numpy": importlib.import_module("numpy"), "ops": importlib.import_module(module)}
        exec(SETUP + setup, names)  # noqa: S102
        return timeit.Timer(statement, globals=names)

    first, second = timer("nn_ops", ours), timer("torch", theirs)
    return side_by_side([lambda: first.timeit(number) / number, lambda: second.timeit(number) / number], rounds=15)


def measure(table: Table) -> None:
    ours, theirs = compare("ops.add(a, b)", 200_000)
    table.speedup("add of 4 elements from Python", ours, "torch.add", theirs, 3)

    command = ["go", "test", "-run", "^$", "-bench", "Add$"]
    report = subprocess.run(command, cwd=EXAMPLE, check=True, capture_output=True, text=True).stdout
    nanoseconds, allocations = re.findall(r"([\d.]+) (?:ns|allocs)/op", report)
    table.at_most(f"allocations of add from Go ({float(nanoseconds):.0f} ns)", int(allocations), 2)

    ours, theirs = compare("ops.mul(a, b)", 100_000, RECORDED, RECORDED)
    table.speedup("a recorded mul", ours, "torch.mul", theirs, 3)
    ours, theirs = compare(CHAIN.format(step="ops.mul(y, b)"), 300, RECORDED, RECORDED)
    table.speedup("100 muls, forward and backward", ours, "PyTorch", theirs, 5)
    ours, theirs = compare(CHAIN.format(step="double(y)"), 100, RECORDED + OUR_PYTHON_OP, RECORDED + THEIR_PYTHON_OP)
    table.speedup("100 ops with a bprop in Python", ours, "autograd.Function", theirs, 2)
    # Last, because a kernel in Python makes every later call give up the GIL.
    ours, theirs = compare("double(a)", 20_000, OUR_KERNEL, THEIR_KERNEL)
    table.speedup("an op with a kernel in Python", ours, "custom_op", theirs, 3)
