"""PyTorch's tensors as args, and its gloo as a transport."""

import gc
import subprocess
import sys
from pathlib import Path

import nn_ops
import pytest
import torch

WAYS_IN = [nn_ops.from_dlpack, lambda x: nn_ops.reshape(x, -1)]


@pytest.mark.parametrize("take", WAYS_IN)
@pytest.mark.parametrize("dtype", [torch.bool, torch.uint16, torch.bfloat16, torch.float64, torch.complex64])
def test_tensors_cross_without_a_copy(take, dtype):
    theirs = torch.ones(5, dtype=dtype)[2:]
    back = torch.from_dlpack(take(theirs))
    assert (back.data_ptr(), back.dtype, back.shape) == (theirs.data_ptr(), dtype, (3,))


@pytest.mark.parametrize("take", WAYS_IN)
@pytest.mark.parametrize(
    ("theirs", "reason"),
    [
        (torch.ones(2, requires_grad=True), "requires grad"),
        (torch.nn.Parameter(torch.ones(2)), "requires grad"),
        (torch.tensor([1j]).conj(), "lazily conjugated"),
        (torch.tensor([1j]).conj().imag, "lazily negated"),
    ],
)
def test_what_is_not_plain_data_is_refused(take, theirs, reason):
    with pytest.raises(BufferError, match=reason):
        take(theirs)


@pytest.mark.parametrize("take", WAYS_IN)
@pytest.mark.parametrize("theirs", [torch.ones(2, device="meta"), torch.ones(2).to_sparse()], ids=["meta", "sparse"])
def test_a_tensor_with_no_dense_memory_is_an_error(take, theirs):
    with pytest.raises((BufferError, RuntimeError)):
        take(theirs)


@pytest.mark.parametrize("take", WAYS_IN)
def test_the_memory_outlives_its_producer(take):
    ours = take(torch.full((1 << 16,), 7.0))
    gc.collect()
    torch.zeros(1 << 16)
    assert ours.sum().item() == 7 << 16


def test_a_write_reaches_a_strided_tensor():
    matrix = torch.zeros(2, 2)
    column = matrix[:, 1]
    assert nn_ops.add_(column, torch.tensor(3.0)) is column
    assert matrix.tolist() == [[0, 3], [0, 3]]


def test_a_write_to_what_torch_has_saved_is_its_error():
    x, saved = torch.ones(2, requires_grad=True), torch.ones(2)
    y = (x * saved).sum()
    nn_ops.add_(saved, 1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.backward()


def test_all_reduce_over_two_processes():
    script = Path(__file__).parent.parent / "distributed.py"
    assert subprocess.check_output([sys.executable, script], text=True, timeout=300).splitlines() == [
        "process 0: [[11.0, 2.0], [33.0, 4.0]]",
        "process 1: [[11.0, 20.0], [33.0, 40.0]]",
    ]
