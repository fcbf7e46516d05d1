"""DLPack between our own tensors and imitations of other libraries. test_with_torch.py has the real thing."""

import sys
from types import SimpleNamespace

import nn_ops
import numpy as np
import pytest
from device_support import assert_close, eventually, fetch, normal, on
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


def test_imported_memory_is_given_back_only_after_its_use(accelerator):
    theirs = nn_ops.from_dlpack(Producer(on(accelerator, normal(16))))
    held = devices.memory_stats(accelerator).allocated
    with devices.Stream(accelerator) as stream:
        nn_ops.exp(theirs)
    done = stream.record()
    del theirs
    assert eventually(lambda: devices.memory_stats(accelerator).allocated < held)
    assert done.has_passed()


@pytest.fixture
def torchs_stream(accelerator, monkeypatch):
    stream = devices.Stream(accelerator)
    current = SimpleNamespace(cuda_stream=stream.handle, npu_stream=stream.handle)
    module = SimpleNamespace(current_stream=lambda _: current)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(cuda=module, npu=module))
    return stream


def test_a_call_runs_on_pytorchs_current_stream(accelerator, stand_in, torchs_stream):
    theirs = OldTorchTensor(on(accelerator, normal(4)))
    with devices.Stream(accelerator) as ours:
        result = nn_ops.add(theirs, theirs)
    assert [stand_in.standin_pending(0, stream.handle) for stream in (torchs_stream, ours)] == [1, 0]
    assert_close(result, 2 * fetch(theirs.tensor))


@pytest.mark.usefixtures("torchs_stream")
def test_exported_memory_is_not_reused_under_the_consumer(accelerator):
    x = normal(16)
    result = nn_ops.exp(OldTorchTensor(on(accelerator, x)))
    for _ in range(4):
        on(accelerator, normal(16))
    assert_close(result, np.exp(x))


@pytest.mark.parametrize("use", ["view", "seed"])
def test_pytorch_may_write_its_tensor_right_after_a_call(accelerator, torchs_stream, use):
    x = on(accelerator, normal(4), requires_grad=True)
    with torchs_stream:
        theirs = OldTorchTensor(on(accelerator, np.ones(4, np.float32)))
    if use == "view":
        result = nn_ops.narrow(theirs, 0, 0, 4) * 3
    else:
        (x * 3).backward(theirs)
        result = x.grad
    with torchs_stream:
        nn_ops.add_(theirs.tensor, 1)
    assert result.tolist() == [3] * 4
