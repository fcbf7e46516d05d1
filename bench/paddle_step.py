"""Paddle's operator generation step, against its own scripts."""

import shutil
from pathlib import Path

from measure import Table, run, side_by_side


def measure(table: Table, opgen: str, corpus: Path, upstream: str | None, scratch: Path) -> None:
    out = scratch / "paddle"
    peaks = []

    def step(*flags: str) -> float:
        shutil.rmtree(out, ignore_errors=True)
        seconds, peak = run([opgen, "paddle", "--yaml-dir", str(corpus), "--out", str(out), *flags])
        peaks.append(peak)
        return seconds

    samples = [step, lambda: step("--parsed-dir", str(out / "parsed"))]
    if upstream:
        samples.append(lambda: run(["sh", "-c", upstream])[0])
    plain, parsed, *peer = side_by_side(samples, rounds=5)
    theirs = peer[0] if peer else None
    table.speedup("Paddle's whole step", plain, "its scripts", theirs, 50)
    table.speedup("the same, with the parsed files", parsed, "its scripts", theirs, 30)
    table.at_most("peak memory of those", max(peaks), 150, "MiB")
