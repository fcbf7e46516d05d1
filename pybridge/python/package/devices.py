"""Devices, their memory and their streams. A device is a name such as "gpu", "gpu:1" or "ascend"."""

from typing import NamedTuple

from ._device import Place, device_name, move_to
from ._native import Op
from ._support import ThreadSetting

__all__ = ["Event", "MemoryStats", "Stream", "count", "current_stream", "empty_cache", "memory_stats", "synchronize"]

_count: Op[int] = Op("", "device_count")
_synchronize: Op[None] = Op("", "synchronize")
_empty_cache: Op[None] = Op("", "empty_cache")
_memory_stats: Op[tuple[int, int, int]] = Op("", "memory_stats")
_new_stream: Op[int] = Op("", "new_stream")
_current_stream: Op[int] = Op("", "current_stream")
_synchronize_stream: Op[None] = Op("", "synchronize_stream")
_adopt_stream: Op[int] = Op("", "adopt_stream")
_wait_stream: Op[None] = Op("", "wait_stream")
_record: Op[object] = Op("", "record")
_wait_event: Op[None] = Op("", "wait_event")
_has_passed: Op[bool] = Op("", "has_passed")
_synchronize_event: Op[None] = Op("", "synchronize_event")


def count(kind: str) -> int:
    """Returns how many devices of a kind the machine has. If there is none, using one says why."""
    return _count(kind)


def synchronize(device: str) -> None:
    """Waits until all work on the device is done, and raises any fault of that work."""
    _synchronize(device)


class MemoryStats(NamedTuple):
    """Bytes of a device's memory: those that tensors hold, the most that they ever held, and those with the cache."""

    allocated: int
    peak: int
    reserved: int


def memory_stats(device: str) -> MemoryStats:
    """Returns what this package holds of the device's memory."""
    return MemoryStats(*_memory_stats(device))


def empty_cache(device: str) -> None:
    """Waits for the device, and frees all its memory that no tensor uses."""
    _empty_cache(device)


class Stream(ThreadSetting[Place]):
    """
    A queue of work on a device. In its block or function, this thread's calls on that device run on it.

    Work on different streams may overlap, except where it shares a tensor: that is ordered for you.
    With a handle, it is another library's stream, which must never be destroyed.
    """

    def __init__(self, device: str, *, handle: int | None = None) -> None:
        self.device = device_name(device)
        self.handle = _new_stream(device) if handle is None else _adopt_stream(device, handle)
        super().__init__(move_to, (self.device, self.handle))

    def __repr__(self) -> str:
        return f"Stream({self.device!r}, handle={self.handle:#x})"

    def synchronize(self) -> None:
        """Waits until the stream's work is done."""
        _synchronize_stream(self.device, self.handle)

    def record(self) -> "Event":
        """Returns an event that passes once the stream's work so far is done."""
        return Event(self)

    def wait(self, other: "Event | Stream") -> None:
        """Holds back later work until an event has passed, or a stream's work so far is done. It does not block."""
        if isinstance(other, Event):
            _wait_event(self.device, self.handle, other._handle)
        elif isinstance(other, Stream):
            _wait_stream(self.device, self.handle, other.device, other.handle)
        else:
            raise TypeError(f"a stream waits for an Event or a Stream, not {type(other).__name__}")


def current_stream(device: str) -> Stream:
    """Returns the stream that this thread's calls on the device run on."""
    return Stream(device, handle=_current_stream(device))


class Event:
    """A point in a stream's work."""

    def __init__(self, stream: Stream) -> None:
        self._handle = _record(stream.device, stream.handle)

    def has_passed(self) -> bool:
        """Returns whether the work before it is done."""
        return _has_passed(self._handle)

    def synchronize(self) -> None:
        """Waits until it has passed."""
        _synchronize_event(self._handle)
