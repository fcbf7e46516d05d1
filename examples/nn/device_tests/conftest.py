"""
One suite for every device that the machine has, real or a stand-in.

OPGEN_DEVICES lists those that must be there, and OPGEN_KERNELS may name a shared library with further kernels.
"""

import gc
import os

import nn_ops
import pytest
from device_support import STAND_INS, eventually
from nn_ops import devices

if library := os.environ.get("OPGEN_KERNELS"):
    nn_ops.load_kernels(library)


def use(kind):
    if devices.count(kind) == 0 and kind not in os.environ.get("OPGEN_DEVICES", "").split(","):
        pytest.skip(f"the machine has no {kind}")
    if kind == "cpu":
        yield kind
        return
    before = allocated(kind)
    yield kind
    assert eventually(lambda: allocated(kind) == before), "device memory has leaked"
    if kind == "gpu" and kind in STAND_INS:
        assert STAND_INS[kind].standin_context_depth() == 0


def allocated(kind):
    gc.collect()
    devices.synchronize(kind)
    return devices.memory_stats(kind).allocated


@pytest.fixture(params=["cpu", "gpu", "ascend"])
def device(request):
    yield from use(request.param)


@pytest.fixture(params=["gpu", "ascend"])
def accelerator(request):
    yield from use(request.param)


@pytest.fixture
def gpu():
    yield from use("gpu")


@pytest.fixture
def stand_in(accelerator):
    if accelerator not in STAND_INS:
        pytest.skip("only a stand-in shows its queues")
    return STAND_INS[accelerator]


def pytest_collection_finish():
    gc.freeze()  # so that the collections above are quick
