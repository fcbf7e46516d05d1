"""DLPack between our own tensors and imitations of other libraries. test_with_torch.py has the real thing."""

import sys
import weakref
from types import SimpleNamespace

import nn_ops
import numpy as np
import pytest
from device_support import assert_close, eventually, normal, on
from nn_ops import devices


class Producer:
    def __init__(self, tensor):
        self.tensor, self.asked = tensor, []

    def __dlpack_device__(self):
        return self.tensor.__dlpack_device__()

    def __dlpack__(self, stream=None):
        self.asked.append(stream)
        return self.tensor.__dlpack__(stream=stream)


class OldTorchTensor(Producer):
    def is_neg(self):
        return False

    def __dlpack__(self, stream=None):
        return super().__dlpack__(stream or -1)


def test_an_import_comes_after_the_producers_work(accelerator):
    x = normal(5)
    with devices.Stream(accelerator):
        producer = Producer(nn_ops.exp(on(accelerator, x)))
    imported = nn_ops.from_dlpack(producer)
    assert imported.device == accelerator
    assert producer.asked == [1 if accelerator == "gpu" else None]
    assert_close(imported + 1, np.exp(x) + 1)


def test_an_export_comes_before_the_consumers_work(accelerator):
    x, consumer = on(accelerator, normal(5)), devices.Stream(accelerator)
    with devices.Stream(accelerator) as producer:
        y = nn_ops.exp(x)
    done = producer.record()
    y.__dlpack__(stream=consumer.handle)
    consumer.synchronize()
    assert done.has_passed()
    with pytest.raises(ValueError, match="no stream 0"):
        y.__dlpack__(stream=0)


def test_exported_memory_is_not_reused_under_the_consumer(accelerator):
    x = normal(16)
    with devices.Stream(accelerator):
        theirs = nn_ops.from_dlpack(Producer(on(accelerator, x)))
        result = nn_ops.exp(theirs)
    del theirs
    for _ in range(4):
        on(accelerator, normal(16))
    assert_close(result, np.exp(x))
    assert eventually(lambda: devices.memory_stats(accelerator).allocated == 512)


def test_a_call_runs_on_pytorchs_current_stream(accelerator, stand_in, monkeypatch):
    stream = devices.Stream(accelerator)
    current = SimpleNamespace(cuda_stream=stream.handle, npu_stream=stream.handle)
    module = SimpleNamespace(current_stream=lambda _: current)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(cuda=module, npu=module))
    x = normal(4)
    with stream:
        theirs = OldTorchTensor(nn_ops.exp(on(accelerator, x)))
    stream.synchronize()
    with devices.Stream(accelerator) as ours:
        result = nn_ops.add(theirs, theirs)
    assert (stand_in.standin_pending(0, stream.handle), stand_in.standin_pending(0, ours.handle)) == (1, 0)
    assert_close(result, 2 * np.exp(x))
    gone = weakref.ref(theirs)
    del theirs
    assert gone() is None
