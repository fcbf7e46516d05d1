"""A custom op of PyTorch that opgen has built, against the same kernel bound by hand."""

import importlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

from measure import Table, duration, time_statements

HERE = Path(__file__).resolve().parent


def built(opgen: str, framework: str, python: str, library: Path) -> Path:
    shutil.copytree(HERE.parent / "examples/llm", library, ignore=shutil.ignore_patterns("build"))
    command = [opgen, "build", "--framework", framework, "--python", python]
    subprocess.run(command, cwd=library, stdout=subprocess.DEVNULL, check=True)
    return library


def generated(opgen: str, scratch: Path) -> Any:
    library = built(opgen, "torch", sys.executable, scratch / "llm")
    with patch.object(sys, "path", [str(library / "build"), *sys.path]):  # the build for our runtime has the same name
        return importlib.import_module("llm_ops").swiglu


def peers(torch: Any, scratch: Path) -> list[Any]:
    with patch.dict(os.environ, TORCH_EXTENSIONS_DIR=str(scratch)):
        by_hand = importlib.import_module("by_hand.torch_ops")
        direct = importlib.import_module("torch.utils.cpp_extension").load(
            "direct", [str(HERE / "custom_ops.cc")], extra_cflags=by_hand.FLAGS, extra_ldflags=[by_hand.LIBRARY]
        )
    custom_op = torch.library.custom_op(
        "wrapped::swiglu", direct.swiglu, mutates_args=(), schema="(Tensor gate, Tensor up) -> Tensor"
    )
    return [custom_op, torch.ops.by_hand.swiglu, torch.ops.no_autograd.swiglu]


def measure(table: Table, opgen: str) -> None:
    torch = importlib.import_module("torch")
    with tempfile.TemporaryDirectory() as scratch:
        functions = [generated(opgen, Path(scratch)), *peers(torch, Path(scratch))]

    gate, up = torch.randn(4), torch.randn(4)
    for function in functions:
        torch.testing.assert_close(function(gate, up), torch.nn.functional.silu(gate) * up)
    scopes = [{"f": function, "gate": gate, "up": up} for function in functions]
    ours, custom_op, with_autograd, without = time_statements([("f(gate, up)", scope) for scope in scopes], 20_000)
    table.speedup("swiglu as an op of PyTorch", ours, "custom_op", custom_op, 2)
    for peer, theirs in ("with register_autograd", with_autograd), ("with no autograd", without):
        table.at_most(f"the same, against TORCH_LIBRARY {peer} ({duration(theirs)})", 100 * ours / theirs, 120, "%")


IN_ITS_OWN_VENV = """
import hosts, importlib, llm_ops, numpy, measure
host, by_hand = hosts.host_of(llm_ops), importlib.import_module(hosts.NAME + "_ops")
scopes = [{"f": ops.swiglu, "x": host.tensor(numpy.ones(4, "float32")), "read": host.array} for ops in (llm_ops, by_hand)]
print(*measure.time_statements([("read(f(x, x))", scope) for scope in scopes], 300))
"""


def measure_others(table: Table, opgen: str, scratch: Path) -> None:
    """Their venvs are those of make test-slow. Each call reads its result, since MindSpore only queues it."""
    for framework in "paddle", "mindspore":
        python, case = HERE.parent / f"build/{framework}-venv/bin/python", f"swiglu as an op of {framework}"
        if not python.exists():
            table.row(f"{case}: it is not installed", [""] * 4, None)
            continue
        library = built(opgen, framework, str(python), scratch / f"llm-{framework}")
        path = os.pathsep.join(map(str, [library / "build", library / "tests", HERE, HERE / "by_hand"]))
        env = os.environ | {"HOST": framework, "PYTHONPATH": path, "PADDLE_EXTENSION_DIR": str(library)}
        output = subprocess.run(
            [python, "-c", IN_ITS_OWN_VENV], cwd=library, env=env, check=True, capture_output=True
        ).stdout
        ours, theirs = map(float, output.split()[-2:])
        table.speedup(case, ours, "by hand", theirs, 1)
