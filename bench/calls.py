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


def compare(ours: str, theirs: str, number: int, setup: str = "") -> list[float]:
    """Returns the seconds that each statement takes, with `ops` as nn_ops and as torch."""

    def timer(statement: str, module: str) -> timeit.Timer:
        names = {"numpy": importlib.import_module("numpy"), "ops": importlib.import_module(module)}
        return timeit.Timer(statement, SETUP + setup, globals=names)

    first, second = timer(ours, "nn_ops"), timer(theirs, "torch")
    return side_by_side([lambda: first.timeit(number) / number, lambda: second.timeit(number) / number], rounds=15)


def measure(table: Table) -> None:
    ours, theirs = compare("ops.add(a, b)", "ops.add(a, b)", 200_000)
    table.speedup("add of 4 elements from Python", ours, "torch.add", theirs, 3)

    command = ["go", "test", "-run", "^$", "-bench", "Add$"]
    report = subprocess.run(command, cwd=EXAMPLE, check=True, capture_output=True, text=True).stdout
    nanoseconds, allocations = re.findall(r"([\d.]+) (?:ns|allocs)/op", report)
    table.at_most(f"allocations of add from Go ({float(nanoseconds):.0f} ns)", int(allocations), 2)
