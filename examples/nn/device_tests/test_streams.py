"""Streams, events and threads. A stand-in aborts if work that shares memory is not in order."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import nn_ops
import numpy as np
import pytest
from device_support import assert_close, eventually, normal, on
from nn_ops import devices


def test_a_call_does_not_wait(accelerator, stand_in):
    x = on(accelerator, normal(4), requires_grad=True)
    with devices.Stream(accelerator) as stream:
        assert devices.current_stream(accelerator).handle == stream.handle
        y = nn_ops.exp(x * 2)
        event = stream.record()
    assert devices.current_stream(accelerator).handle != stream.handle
    assert stand_in.standin_pending(0, stream.handle) >= 3 and not event.has_passed()
    event.synchronize()
    assert stand_in.standin_pending(0, stream.handle) == 0 and event.has_passed()

    nn_ops.sum(y).backward()
    assert stand_in.standin_pending(0, devices.current_stream(accelerator).handle) > 0


def test_each_device_has_its_own_current_stream(accelerator, stand_in):
    x = on(accelerator, normal(4))
    with devices.Stream(accelerator) as first, devices.Stream(f"{accelerator}:1") as second:
        assert devices.current_stream(second.device).handle == second.handle
        x.to(nn_ops.float64)
    assert stand_in.standin_pending(0, first.handle) > 0


def test_dropped_events_stay_few(accelerator, stand_in):
    stream = devices.Stream(accelerator)
    for _ in range(20_000):
        stream.record()
    assert eventually(lambda: stand_in.standin_events() <= 4096)
    devices.empty_cache(accelerator)


def test_a_stream_can_wait_for_another(accelerator):
    first, second = devices.Stream(accelerator), devices.Stream(accelerator)
    x = on(accelerator, normal(4))
    with first:
        nn_ops.exp(x)
    event = first.record()
    second.wait(first)
    second.synchronize()
    assert event.has_passed()


def test_shared_tensors_are_ordered_across_streams(accelerator):
    random = np.random.default_rng(1)
    streams = [nullcontext(), *(devices.Stream(accelerator) for _ in range(3))]
    arrays = [normal(8) for _ in range(4)]
    tensors = [on(accelerator, array) for array in arrays]
    for _ in range(400):
        a, b, out = random.integers(4, size=3)
        with streams[random.integers(4)]:
            if random.random() < 0.5:
                tensors[out], arrays[out] = nn_ops.tanh(tensors[a] + tensors[b]), np.tanh(arrays[a] + arrays[b])
            else:
                nn_ops.sgd_step(tensors[a], tensors[b], 0.125)
                arrays[a] = arrays[a] - 0.125 * arrays[b]
    for tensor, array in zip(tensors, arrays, strict=True):
        assert_close(tensor, array, 1e-3)


@pytest.mark.parametrize("own_streams", [False, True])
def test_threads(device, own_streams):
    weight = normal(6, 6)
    shared = on(device, weight)

    def work(x):
        with devices.Stream(device) if own_streams and device != "cpu" else nullcontext():
            for _ in range(20):
                leaf = on(device, x, requires_grad=True)
                nn_ops.sum(leaf @ shared * leaf).backward()
                assert_close(leaf.grad, x @ (weight + weight.T), 1e-4)
        return leaf.grad.device

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, [normal(2, 6) for _ in range(8)])) == {device}


def test_the_cpu_has_no_streams():
    devices.synchronize("cpu")
    with pytest.raises(ValueError, match="cpu has no streams"):
        devices.Stream("cpu")
