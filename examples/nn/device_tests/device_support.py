import ctypes
import time

import nn_ops
import numpy as np

random = np.random.default_rng(0)


def find_stand_in(name):
    try:
        library = ctypes.CDLL(name)
        library.standin_pending.argtypes = [ctypes.c_int, ctypes.c_void_p]
    except (OSError, AttributeError):
        return None
    return library


STAND_INS = {
    kind: library
    for kind, name in [("gpu", "libcuda.so.1"), ("ascend", "libacl_rt.so")]
    if (library := find_stand_in(name))
}


def normal(*shape):
    return random.normal(size=shape).astype(np.float32)


def on(device, value, **options):
    return nn_ops.tensor(value, device=device, **options) if isinstance(value, np.ndarray) else value


def fetch(tensor):
    return np.from_dlpack(tensor.detach().to("cpu"))


def assert_close(tensor, expected, tolerance=2e-5):
    np.testing.assert_allclose(fetch(tensor), expected, rtol=tolerance, atol=tolerance, strict=True)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.002)
    return condition()
