"""Sums a tensor over two local processes, with a kernel that uses PyTorch's gloo."""

import multiprocessing
import tempfile
from collections.abc import Callable

import nn_ops
import torch
import torch.distributed as dist

PROCESSES = 2


def all_reduce(x: nn_ops.Tensor, group: str) -> Callable[[], object]:
    """Starts the work on x's own memory, and returns the function that waits for it."""
    work = dist.all_reduce(torch.from_dlpack(x), group={"world": dist.group.WORLD}[group], async_op=True)
    finish: Callable[[], object] = work.wait
    return finish


def run(rank: int, rendezvous: str) -> list[list[float]]:
    dist.init_process_group("gloo", init_method=rendezvous, rank=rank, world_size=PROCESSES)
    nn_ops.register_kernel(nn_ops.all_reduce, all_reduce)

    matrix = nn_ops.tensor([[1.0, 2.0], [3.0, 4.0]]) * 10**rank
    _, handle = nn_ops.all_reduce(matrix.narrow(1, 0, 1))  # only the first column
    handle.wait()
    dist.destroy_process_group()
    rows: list[list[float]] = matrix.tolist()
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(PROCESSES) as pool:
        results = pool.starmap(run, [(rank, f"file://{folder}/store") for rank in range(PROCESSES)], chunksize=1)
    for rank, rows in enumerate(results):
        print(f"process {rank}: {rows}")


if __name__ == "__main__":
    main()
