"""Measures opgen beside its peers. See docs/performance.md."""

import argparse
import os
import tempfile
from pathlib import Path

import arrays
import builtin_kernels
import calls
import custom_ops
import embedded
import generation
import gpu_launches
import paddle_step
import rebuild
import scale
import wide
from measure import Table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opgen", required=True, help="the binary to measure")
    opgen = os.path.abspath(parser.parse_args().opgen)
    corpus = Path(os.environ.get("OPGEN_SHARED", "../shared")) / "corpus"

    table = Table()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        table.section("Generating and building")
        if corpus.is_dir():  # first, since a child's peak memory starts from that of this process
            generation.measure(table, opgen, corpus / "mindspore", os.environ.get("MINDSPORE_GENERATOR"), scratch)
            paddle_step.measure(table, opgen, corpus / "paddle", os.environ.get("PADDLE_GENERATOR"), scratch)
            scale.measure(table, opgen, corpus / "mindspore", scratch)
            rebuild.measure(table, opgen, corpus / "mindspore", scratch)
        else:
            table.row(f"generation: no corpus at {corpus}", [""] * 4, None)
        table.section("The runtime's own kernels")
        builtin_kernels.measure(table)
        table.section("Operands of every size and kind")
        wide.measure(table, opgen, scratch)
        table.section("Small calls")
        arrays.measure(table)
        calls.measure(table)
        embedded.measure(table, opgen)
        table.section("Custom ops, and the GPU")
        custom_ops.measure(table, opgen)
        custom_ops.measure_others(table, opgen, scratch)
        gpu_launches.measure(table)
    print("\nNot met:", "; ".join(table.unmet) or "nothing")


if __name__ == "__main__":
    main()
