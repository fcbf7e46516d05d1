"""The caching allocator. The fixtures also check each test for leaks."""

import nn_ops
import numpy as np
import pytest
from device_support import STAND_INS, eventually, normal, on
from nn_ops import devices

MIB = 1 << 20


def filled(device, mebibytes):
    """Returns float64 tensors by a cast, since a stand-in is slow at more."""
    return nn_ops.expand(nn_ops.tensor(1, device=device), (mebibytes * MIB // 8,)).to(nn_ops.float64)


def test_memory_is_released_at_once_and_reused(accelerator):
    devices.empty_cache(accelerator)
    before = devices.memory_stats(accelerator)
    x = on(accelerator, normal(MIB // 4))
    assert devices.memory_stats(accelerator).allocated == before.allocated + MIB
    for _ in range(3):
        x = nn_ops.relu(x)
    del x
    after = devices.memory_stats(accelerator)
    assert (after.allocated, after.reserved) == (before.allocated, before.reserved + 2 * MIB)
    devices.empty_cache(accelerator)
    assert devices.memory_stats(accelerator).reserved == before.reserved
    if accelerator in STAND_INS:
        assert STAND_INS[accelerator].standin_allocated(0) == before.reserved


def test_out_of_memory_is_an_error_and_no_more(device):
    with pytest.raises(MemoryError, match="cannot allocate" if device == "cpu" else f"{device} is out of memory.*TiB"):
        filled(device, 100 * MIB)
    assert filled(device, 1).shape == (MIB // 8,)


def test_the_cache_is_given_up_before_memory_runs_out(accelerator, stand_in):
    def uploaded(mebibytes):
        return nn_ops.from_dlpack(np.zeros(mebibytes * MIB, np.uint8)).to(accelerator)

    for size in 100, 120, 200:
        uploaded(size)
    held = uploaded(200)
    with pytest.raises(MemoryError, match=r"cannot give 100 MiB more, beside the 208 MiB that tensors hold"):
        uploaded(100)
    assert stand_in.standin_allocated(0) == devices.memory_stats(accelerator).reserved
    del held
    devices.empty_cache(accelerator)


def test_a_long_loop_leaves_nothing_behind(accelerator, stand_in):
    x, stream = on(accelerator, normal(4)), devices.Stream(accelerator)
    for _ in range(700):
        with stream:
            x = nn_ops.tanh(x)
        x = x + 1
    devices.synchronize(accelerator)
    assert eventually(lambda: stand_in.standin_events() < 10)
    if accelerator == "ascend":
        stand_in.standin_check_leaks()
