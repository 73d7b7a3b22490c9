"""What the package knows of PyOpenCL, which it imports only for a program that uses it."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ._array import DeviceArray
    from ._device import Device


def is_array(value: object) -> bool:
    arrays = sys.modules.get("pyopencl.array")
    return arrays is not None and isinstance(value, arrays.Array)


def handle(array: Any) -> int:
    """The array's cl_mem, or 0 if it has none."""
    import pyopencl

    if array.base_data is None:
        return 0
    if not isinstance(array.base_data, pyopencl.MemoryObjectHolder):
        raise TypeError("a PyOpenCL array must be in a buffer, not in shared virtual memory")
    return int(array.base_data.int_ptr)


def await_events(device: Device, array: Any) -> None:
    """Later work on the device follows the array's pending writes, on whichever queue."""
    import pyopencl

    if array.events:
        if array.queue is not None and array.queue.int_ptr != device._queue_handle:
            array.queue.flush()
        pyopencl.enqueue_barrier(device.queue, wait_for=array.events)


def record_writes(device: Device, arrays: Iterable[Any]) -> None:
    """PyOpenCL's later work on the arrays follows all that the device has been given."""
    import pyopencl

    queue = device.queue
    event = pyopencl.enqueue_marker(queue)
    queue.flush()
    for array in arrays:
        array.add_event(event)


def export(array: DeviceArray) -> Any:
    import pyopencl
    import pyopencl.array

    memory, owner = array._handle(), array._buffer[1]
    exported = pyopencl.array.Array(
        array.device.queue,
        array.shape,
        array.dtype,
        data=(owner or pyopencl.Buffer.from_int_ptr(memory)) if memory else None,
        offset=array._offset,
        strides=array.strides,
    )
    record_writes(array.device, [exported])
    return exported
