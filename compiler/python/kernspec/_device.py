"""Devices. Each is opened once, so that the ops of all specs can share its arrays."""

from __future__ import annotations

import atexit
import contextlib
import threading
import weakref
from typing import Any, NamedTuple, Protocol, TypeAlias

from . import _core
from ._errors import DeviceError


class Queue(Protocol):
    """A pyopencl.CommandQueue."""

    @property
    def int_ptr(self) -> int: ...
    def flush(self) -> None: ...


class DeviceInfo(NamedTuple):
    """What a device is and has. Amounts of memory are in bytes."""

    name: str
    platform: str
    driver: str
    is_gpu: bool
    is_cpu: bool
    is_usable: bool
    has_f64: bool
    has_images: bool
    compute_units: int
    global_memory: int
    largest_buffer: int


class Device:
    """An open device and its queue, as `kernspec.device` gives it. Threads may share one."""

    def __init__(self, context: _core.Context) -> None:
        facts, self._id, self._queue_handle, self._in_order = _core.describe(context)
        self._context = context
        self.info = DeviceInfo(*facts)

    def finish(self) -> None:
        """Waits for all calls on device arrays, and raises if one of them has failed."""
        _core.finish(self._context)

    @property
    def queue(self) -> Any:
        """The queue, as a pyopencl.CommandQueue."""
        import pyopencl

        return pyopencl.CommandQueue.from_int_ptr(self._queue_handle)

    def __repr__(self) -> str:
        return f"<kernspec.Device {self.info.name!r}>"


DeviceLike: TypeAlias = Device | Queue | str | int | None

_lock = threading.RLock()
_by_name: dict[str | None, Device] = {}
_by_queue: weakref.WeakValueDictionary[int, Device] = weakref.WeakValueDictionary()


def devices() -> list[DeviceInfo]:
    """The devices of all platforms, in the order of their indices."""
    return [DeviceInfo(*facts) for facts in _core.devices()]


def _open(name: str | None) -> Device:
    with _lock:
        if name not in _by_name:
            opened = Device(_core.open(name))
            known = next((each for each in _by_name.values() if each._id == opened._id), opened)
            _by_name[name] = _by_queue[known._queue_handle] = known
        return _by_name[name]


def _adopt(handle: int) -> Device:
    with _lock:
        known = _by_queue.get(handle)
        if known is None:
            known = _by_queue[handle] = Device(_core.adopt(handle))
        return known


def is_queue(value: object) -> bool:
    return any(kind.__name__ == "CommandQueue" for kind in type(value).__mro__)


def device(which: DeviceLike = None) -> Device:
    """Opens "gpu", "cpu", an index or part of a name, or adopts a PyOpenCL queue.

    The default is what KSPEC_DEVICE names, or else the best device.
    """
    if isinstance(which, Device):
        return which
    if which is None or isinstance(which, str | int):
        name = None if which is None else str(which)
        return _by_name.get(name) or _open(name)
    if not is_queue(which):
        raise TypeError(
            f"a device is a name, an index or a pyopencl.CommandQueue, not {type(which).__name__}"
        )
    return _adopt(which.int_ptr)


@atexit.register
def _finish_all() -> None:
    """A driver's threads may crash if the process ends under them."""
    for opened in set(_by_name.values()):
        with contextlib.suppress(DeviceError):
            opened.finish()
