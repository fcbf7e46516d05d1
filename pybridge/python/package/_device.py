"""Devices."""

from ._native import Op, swap_device
from ._support import ThreadSetting

_device_number: Op[int] = Op("", "device_number")
_emulate: Op[None] = Op("", "emulate")


class default_device(ThreadSetting[int]):
    """In this block or function, new tensors and calls with no tensor arg go to the device, on this thread."""

    def __init__(self, device: str) -> None:
        super().__init__(swap_device, _device_number(device))


def emulate_device(device: str) -> None:
    """Lets host memory stand in for "gpu" or "ascend", so that tests can reach their kernels and overloads."""
    _emulate(device)
