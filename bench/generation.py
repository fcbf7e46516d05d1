"""Generation from the MindSpore corpus, against MindSpore's own generator."""

import os
import shutil
import string
import subprocess
from pathlib import Path

from measure import Table, run, side_by_side

NEW_OP = "{}_new_op:\n  args: {{x: {{dtype: tensor}}}}\n  returns: {{y: {{dtype: tensor}}}}\n"


def measure(table: Table, opgen: str, corpus: Path, upstream: str | None, scratch: Path) -> None:
    out, cache, extra = scratch / "out", scratch / "cache", scratch / "extra"
    os.environ["OPGEN_CACHE"] = str(cache)
    extra.mkdir()
    generate = [opgen, "generate", "--spec", str(corpus), "--spec", str(extra), "--out", str(out), "--name", "ms_ops"]
    peaks = []

    def from_nothing() -> float:
        for folder in out, cache:
            shutil.rmtree(folder, ignore_errors=True)
        seconds, peak = run(generate)
        peaks.append(peak)
        return seconds

    samples = [from_nothing, lambda: run(generate)[0]]
    if upstream:
        samples.append(lambda: run(["sh", "-c", upstream])[0])
    fresh, unchanged, *peer = side_by_side(samples, rounds=11)
    theirs = peer[0] if peer else None
    table.speedup("generate into an empty folder", fresh, "gen_ops.py", theirs, 10)
    table.speedup("the same, against the goal", fresh, "gen_ops.py", theirs, 15)
    table.speedup("the same, against the next goal", fresh, "gen_ops.py", theirs, 20)
    table.speedup("generate with nothing changed", unchanged, "gen_ops.py", theirs, 25)
    table.at_most("peak memory", max(peaks), 200, "MiB")

    def listed(verb: str, *flags: str) -> list[Path]:
        log = subprocess.run([*generate, "-v", *flags], check=True, capture_output=True, text=True).stderr
        return [Path(line.partition(" ")[2]) for line in log.splitlines() if line.startswith(verb + " ")]

    sizes = {}
    for letter in string.ascii_lowercase:
        (extra / f"{letter}.yaml").write_text(NEW_OP.format(letter))
        sizes[letter] = sum(path.stat().st_size for path in listed("wrote"))
    worst = max(sizes, key=lambda letter: sizes[letter])
    table.at_most("rewritten for a new op, worst of 26 names", sizes[worst] / 1000, 400, "KB")

    with_cpp = ("--kernels", str(extra))
    listed("compiled", *with_cpp)
    (extra / "last.yaml").write_text(NEW_OP.format(worst * 2))
    table.at_most("C++ files recompiled for a new op", len(listed("compiled", *with_cpp)), 1)
