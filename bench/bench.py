"""Measures opgen beside its peers. See docs/performance.md."""

import argparse
import os
import tempfile
from pathlib import Path

import arrays
import calls
import custom_ops
import generation
import gpu_launches
import paddle_step
import rebuild
from measure import Table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opgen", required=True, help="the binary to measure")
    opgen = parser.parse_args().opgen
    corpus = Path(os.environ.get("OPGEN_SHARED", "../shared")) / "corpus"

    table = Table()
    if corpus.is_dir():
        with tempfile.TemporaryDirectory() as scratch:
            generation.measure(table, opgen, corpus / "mindspore", os.environ.get("MINDSPORE_GENERATOR"), Path(scratch))
            paddle_step.measure(table, opgen, corpus / "paddle", os.environ.get("PADDLE_GENERATOR"), Path(scratch))
            rebuild.measure(table, opgen, corpus / "mindspore", Path(scratch))
    else:
        table.row(f"generation: no corpus at {corpus}", [""] * 4, None)
    arrays.measure(table)
    calls.measure(table)
    custom_ops.measure(table, opgen)
    gpu_launches.measure(table)
    print("\nNot met:", "; ".join(table.unmet) or "nothing")


if __name__ == "__main__":
    main()
