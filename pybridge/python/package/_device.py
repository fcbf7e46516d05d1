"""Where a thread's calls run."""

from ._native import Op, swap_place
from ._support import ThreadSetting

device_name: Op[str] = Op("", "device_name")
_place: Op[int] = Op("", "place")
_emulate: Op[None] = Op("", "emulate")

# The number of a place, or a change to the thread's: a device, or a device and a stream's handle.
Place = int | tuple[str] | tuple[str, int]


def move_to(place: Place) -> Place:
    """Returns where the thread was."""
    return swap_place(place if isinstance(place, int) else _place(*place))


class default_device(ThreadSetting[Place]):
    """In this block or function, new tensors and calls with no tensor arg go to the device, on this thread."""

    def __init__(self, device: str) -> None:
        super().__init__(move_to, (device_name(device),))


def emulate_device(device: str) -> None:
    """Lets host memory stand in for "gpu" or "ascend", so that tests can reach their kernels and overloads."""
    _emulate(device)
