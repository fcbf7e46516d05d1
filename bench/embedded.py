"""Calls from Go into the Python that it embeds."""

import re
import subprocess
import sys
from pathlib import Path

from measure import Table, duration

EXAMPLE = Path(__file__).resolve().parent.parent / "examples/embed"


def measure(table: Table, opgen: str) -> None:
    script = """eval "$("$0" env --python "$1")" && go test -run '^$' -bench ."""
    command = ["sh", "-c", script, opgen, sys.executable]
    report = subprocess.run(command, cwd=EXAMPLE, check=True, capture_output=True, text=True).stdout
    for name, nanoseconds in re.findall(r"^BenchmarkCall/(\w+)\S*\s+\d+\s+([\d.]+) ns/op", report, re.MULTILINE):
        table.figure(
            f"a call from Go into embedded Python, with {name.replace('_', ' ')}", duration(float(nanoseconds) / 1e9)
        )
