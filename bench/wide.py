"""Calls on inputs of every size and kind, where no target applies but to keep up with PyTorch."""

import importlib
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from calls import compare
from measure import Table, duration, side_by_side, time_statements

SPECS = Path(__file__).resolve().parent / "wide_ops"
ARRAY = "\ndef array(*shape, dtype='float32'): return ops.from_dlpack(numpy.ones(shape, dtype))\n"

# What is added, how it is made, and how many calls to time.
OPERANDS = [
    ("rank 0", "a = b = array()", 20_000),
    ("rank 8", "a = b = array(*[1] * 7, 2)", 20_000),
    ("1,000 elements", "a = b = array(1000)", 10_000),
    ("100,000 elements", "a = b = array(100_000)", 200),
    ("16M elements", "a = b = array(1 << 24)", 1),
    ("small strided operands", "a = b = ops.from_dlpack(numpy.ones(8, 'float32')[::2])", 20_000),
    (
        "a transposed 1,000 × 1,000",
        "a, b = array(1000, 1000), ops.from_dlpack(numpy.ones((1000, 1000), 'float32').T)",
        5,
    ),
    ("small operands of two types", "a, b = array(4), array(4, dtype='float64')", 20_000),
    ("1M elements of two types", "a, b = array(1 << 20), array(1 << 20, dtype='float64')", 5),
    ("a small broadcast", "a, b = array(2, 4), array(4)", 20_000),
    ("a row broadcast over 1,000 × 1,000", "a, b = array(1000, 1000), array(1000)", 5),
]


def timed(work: Callable[[], object]) -> Callable[[], float]:
    def sample() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return sample


def deep_graph(ops: Any) -> None:
    x = y = ops.tensor(1.0).requires_grad_()
    for _ in range(1_000_000):
        y = ops.add(y, x)
    y.backward()
    assert x.grad.item() == 1_000_001


def on_two_threads(ops: Any, size: int, calls: int) -> None:
    a = ops.from_dlpack(importlib.import_module("numpy").ones(size, "float32"))

    def work(_: int) -> None:
        for _ in range(calls):
            ops.add(a, a)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, range(2)))


def measure_signatures(table: Table, opgen: str, scratch: Path) -> None:
    inputs = ["--spec", str(SPECS), "--kernels", str(SPECS), "--name", "wide_ops", "--out", str(scratch / "wide")]
    subprocess.run([opgen, "build", *inputs, "--python", sys.executable, "--dest", str(scratch / "built")], check=True)
    sys.path.append(str(scratch / "built"))

    def scope(module: str) -> dict[str, Any]:
        ops = importlib.import_module(module)
        return {
            "ops": ops,
            "x": ops.tensor([1.0] * 4),
            "row": ops.tensor([1.0] * 1000),
            "xs": (ops.tensor([1.0]),) * 1000,
        }

    ours, theirs = scope("wide_ops"), scope("torch")
    for case, statement, their_statement, number in [
        ("1 arg, with a kernel in C++", "ops.negate(x)", "ops.neg(x)", 20_000),
        ("37 args", f"ops.negate_with_37_args(x{', 1' * 36})", "ops.neg(x)", 20_000),
        ("a list of 1,000 tensors", "ops.join(xs)", "ops.cat(xs)", 100),
        ("1,000 views as results", "ops.pieces(row)", "row.split(1)", 20),
    ]:
        seconds, peer = time_statements([(statement, ours), (their_statement, theirs)], number)
        table.speedup(case, seconds, f"`{their_statement.replace('ops', 'torch')}`", peer, 1)
    (thousand,) = time_statements([("ops.negate_often(x, 1000)", ours)], 20)
    table.figure("a call from C++ to a kernel in C++", duration(thousand / 1000))


def measure(table: Table, opgen: str, scratch: Path) -> None:
    libraries = [importlib.import_module(name) for name in ("nn_ops", "torch")]
    threads = libraries[1].get_num_threads()
    libraries[1].set_num_threads(1)  # as the example's kernels have
    for case, setup, number in OPERANDS:
        ours, theirs = compare("ops.add(a, b)", number, ARRAY + setup, ARRAY + setup)
        table.speedup(f"add of {case}", ours, "PyTorch", theirs, 1)
    measure_signatures(table, opgen, scratch)

    def on_both(case: str, work: Callable[[Any], None], rounds: int) -> None:
        ours, theirs = side_by_side([timed(partial(work, ops)) for ops in libraries], rounds)
        table.speedup(case, ours, "PyTorch", theirs, 1)

    on_both("a graph a million ops deep, forward and backward", deep_graph, 1)
    on_both("two threads, each 50,000 small adds", lambda ops: on_two_threads(ops, 4, 50_000), 5)
    on_both("two threads, each 100 adds of 1M elements", lambda ops: on_two_threads(ops, 1 << 20, 100), 5)
    libraries[1].set_num_threads(threads)
