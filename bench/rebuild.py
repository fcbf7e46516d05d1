"""Generate plus build after a one-line edit, against a clean build, in a library of MindSpore's ops."""

import os
import shutil
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from unittest.mock import patch

from measure import Table, duration, run, side_by_side

KERNELS = 16
SPEC = "{}:\n  args: {{x: {{dtype: tensor}}, by: {{dtype: float, default: {}.5}}}}\n  returns: {{y: {{dtype: tensor, shape: x}}}}\n"
KERNEL = """#include "ms_ops/ops/{0}.h"
#include "opgen/kernel.h"

template <class T>
static void Run(opgen::Cpu&, opgen::Tensor x, double by, opgen::MutableTensor y) {{
  for (std::int64_t i = 0; i < y.size(); ++i) y.data<T>()[i] = x.data<T>()[i] * by + {2};
}}
OPGEN_KERNEL(ms_ops::{1}Own, opgen::Cpu, Run, float, double);
"""


def measure(table: Table, opgen: str, corpus: Path, scratch: Path) -> None:
    library, serial = scratch / "rebuilt", count()
    letters = [chr(ord("a") + i) for i in range(KERNELS)]
    for name in "specs", "kernels":
        (library / name).mkdir(parents=True)

    def edit_spec(letter: str) -> None:
        (library / f"specs/{letter}.yaml").write_text(SPEC.format(f"{letter}_own", next(serial)))

    def edit_kernel(letter: str) -> None:
        (library / f"kernels/{letter}.cc").write_text(KERNEL.format(letter, letter.upper(), next(serial)))

    for letter in letters:
        edit_spec(letter)
        edit_kernel(letter)
    inputs = ["--spec", str(corpus), "--spec", str(library / "specs"), "--kernels", str(library / "kernels")]
    outputs = ["--out", str(library / "out"), "--name", "ms_ops", "--dest", str(library / "build")]
    command = [opgen, "build", *inputs, *outputs, "--python", sys.executable]

    def after(change: Callable[[], object]) -> Callable[[], float]:
        def sample() -> float:
            change()
            return run(command)[0]

        return sample

    def remove_all() -> None:
        for name in "out", "build", "cache", "go-cache":
            shutil.rmtree(library / name, ignore_errors=True)

    caches = {"OPGEN_CACHE": str(library / "cache"), "GOCACHE": str(library / "go-cache")}
    with patch.dict(os.environ, caches):
        samples = [after(remove_all), after(lambda: edit_spec("a")), after(lambda: edit_kernel("a"))]
        clean, *edited = side_by_side(samples, rounds=1)
    for what, seconds in zip(("a spec", "a C++ kernel"), edited, strict=True):
        case = f"build after an edit to {what} ({duration(seconds)}), against a clean one ({duration(clean)})"
        table.at_most(case, 100 * seconds / clean, 25, "%")
