"""Launches on a GPU, against PyTorch's. It is part of make bench, and also runs by itself."""

import importlib
import os
import time
from functools import partial
from typing import Any

from measure import Table, side_by_side


def measure(table: Table) -> None:
    ops, torch = importlib.import_module("nn_ops"), importlib.import_module("torch")
    if not torch.cuda.is_available():
        table.row("launches on a GPU: the machine has none", [""] * 4, None)
        return
    if library := os.environ.get("OPGEN_KERNELS"):
        ops.load_kernels(library)

    def sample(add: Any, a: Any, b: Any, calls: int, until_done: bool) -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            add(a, b)
        if until_done:
            torch.cuda.synchronize()
        return (time.perf_counter() - start) / calls

    def compare(size: int, calls: int, until_done: bool) -> list[float]:
        theirs = [torch.randn(size, device="cuda") for _ in "ab"]
        ours = [ops.from_dlpack(t) for t in theirs]
        torch.testing.assert_close(torch.from_dlpack(ops.add(*ours)), torch.add(*theirs))
        sides = [(ops.add, *ours), (torch.add, *theirs)]
        return side_by_side([partial(sample, add, a, b, calls, until_done) for add, a, b in sides], rounds=31)

    # So few calls do not fill the driver's queue, which would make the host wait.
    ours, theirs = compare(4, 500, until_done=False)
    table.speedup("host time of a small add on the GPU", ours, "torch.add", theirs, 2)

    size = 1 << 27
    ours, theirs = compare(size, 10, until_done=True)
    cells = [
        f"{12 * size / ours / 1e9:.0f} GB/s",
        f"torch.add: {12 * size / theirs / 1e9:.0f} GB/s",
        f"{theirs / ours:.0%}",
        "90%",
    ]
    table.row("bandwidth of a 128M add on the GPU", cells, theirs / ours >= 0.9)


if __name__ == "__main__":
    measure(Table())
