"""Timing and reporting for the benchmarks."""

import os
import statistics
import subprocess
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

Sample = Callable[[], float]


def run(command: list[str]) -> tuple[float, float]:
    """Returns the seconds and the peak MiB of a whole process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return seconds, usage.ru_maxrss / 1024


def side_by_side(samples: list[Sample], rounds: int) -> list[float]:
    """Returns the median of each. They take turns, so a busy machine slows all alike."""
    taken = [[sample() for sample in samples] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*taken[1:], strict=True)]


def time_statements(statements: list[tuple[str, dict[str, Any]]], number: int) -> list[float]:
    """Returns the seconds that each statement takes, among its own names."""
    timers = [timeit.Timer(statement, globals=names) for statement, names in statements]
    return [total / number for total in side_by_side([partial(timer.timeit, number) for timer in timers], rounds=15)]


def duration(seconds: float) -> str:
    for unit, scale in ("s", 1.0), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


@dataclass
class Table:
    """Prints rows of Markdown as they come, and remembers what was not met."""

    unmet: list[str] = field(default_factory=list)

    def section(self, title: str) -> None:
        print(f"\n## {title}\n\n| Case | opgen | Peer | Ratio | Target | |\n|---|---|---|---|---|---|")

    def row(self, case: str, cells: list[str], met: bool | None) -> None:
        if not met:
            self.unmet.append(case)
        verdict = {True: "met", False: "MISSED", None: "SKIPPED"}[met]
        print("|", " | ".join([case, *cells, verdict]), "|", flush=True)

    def figure(self, case: str, value: str) -> None:
        print(f"| {case} | {value} | | | | |", flush=True)

    def speedup(self, case: str, ours: float, peer: str, theirs: float | None, target: float) -> None:
        if theirs is None:
            self.row(case, [duration(ours), peer, "", f"{target:g}×"], None)
        else:
            cells = [duration(ours), f"{peer}: {duration(theirs)}", f"{theirs / ours:.1f}×", f"{target:g}×"]
            self.row(case, cells, theirs / ours >= target)

    def at_most(self, case: str, value: float, limit: float, unit: str = "") -> None:
        self.row(case, [f"{value:.0f} {unit}".strip(), "", "", f"≤ {limit:g} {unit}".strip()], value <= limit)
