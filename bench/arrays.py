"""Arrays of other libraries as args, against apache-tvm-ffi."""

import importlib
import tempfile
from pathlib import Path

from measure import Table, time_statements


def measure(table: Table) -> None:
    source = (Path(__file__).parent / "tvm_ffi_add.cc").read_text()
    with tempfile.TemporaryDirectory() as scratch:
        compiler = importlib.import_module("tvm_ffi.cpp")
        peer = compiler.load_inline("peer", cpp_sources=source, functions=["add", "add_"], build_directory=scratch)

    for library, title in ("numpy", "NumPy arrays"), ("torch", "PyTorch tensors"):
        arrays = importlib.import_module(library)
        operands = {name: arrays.zeros(4, dtype=arrays.float32) for name in "ab"}
        for op in "add", "add_":
            scopes = [operands | {"f": getattr(ops, op)} for ops in (importlib.import_module("nn_ops"), peer)]
            ours, theirs = time_statements([("f(a, b)", scope) for scope in scopes], 50_000)
            table.speedup(f"{op} of {title}", ours, "tvm-ffi", theirs, 1)
