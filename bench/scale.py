"""Each command on 1 op, on MindSpore's, and on ten times those; and importing their package."""

import re
import shutil
import sys
from functools import partial
from pathlib import Path

from measure import Table, duration, run, side_by_side

TOP_KEY = re.compile(r"^([A-Za-z_]\w*)(?= *:)", re.MULTILINE)
NAME = re.compile(r"^(\s+name *: *\w+)", re.MULTILINE)


def copies_of(corpus: Path, count: int, dest: Path) -> Path:
    """Copies the ops and their docs under new names."""
    for path in (corpus / "op_def/yaml").rglob("*.yaml"):
        for copy in range(count):
            target = dest / str(copy) / path.relative_to(corpus)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(NAME.sub(rf"\1V{copy}", TOP_KEY.sub(rf"\1_v{copy}", path.read_text())))
    return dest


def measure(table: Table, opgen: str, corpus: Path, scratch: Path) -> None:
    one, out = scratch / "one.yaml", scratch / "scaled"
    one.write_text("op: {args: {x: {dtype: tensor}}, returns: {y: {dtype: tensor}}}")
    sizes = [one, copies_of(corpus, 1, scratch / "once"), copies_of(corpus, 10, scratch / "tenfold")]
    peaks = {}

    def sample(words: list[str], specs: Path) -> float:
        shutil.rmtree(out, ignore_errors=True)
        seconds, peaks[specs] = run([opgen, *(word.format(specs) for word in words)])
        return seconds

    for words in (
        ["generate", "--spec", "{}", "--out", str(out), "--name", "ops"],
        ["ir", "--spec", "{}"],
        ["diff", "{}", "{}"],
        ["docs", "--specs-only", "--spec", "{}", "--dest", str(out)],
    ):
        least, once, tenfold = side_by_side([partial(sample, words, specs) for specs in sizes], rounds=3)
        case = f"`{words[0]}` of 1, 829 and 8,290 ops ({', '.join(map(duration, (least, once, tenfold)))}), and what the last step costs"
        table.figure(case, f"{tenfold / once:.1f}× the time; {peaks[sizes[2]]:.0f} MiB")

    built = scratch / "imported"
    run(
        [
            opgen,
            "build",
            "--spec",
            str(corpus),
            "--out",
            str(out / "all"),
            "--name",
            "ms_ops",
            "--dest",
            str(built),
            "--python",
            sys.executable,
        ]
    )

    def importing(module: str) -> float:
        return run([sys.executable, "-c", f"import sys; sys.path.append({str(built)!r}); import {module}"])[0]

    nothing, ours, theirs = side_by_side(
        [partial(importing, module) for module in ("sys", "ms_ops", "torch")], rounds=7
    )
    table.speedup("import of the corpus's package", ours - nothing, "import torch", theirs - nothing, 10)
