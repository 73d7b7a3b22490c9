"""An op's parameters, and what each makes of a Python value."""

from __future__ import annotations

import math
import struct
from collections.abc import Sized
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _layout
from ._array import DeviceArray

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._device import Device
    from ._layout import Sizes


def dtype_of(element: str) -> np.dtype[Any]:
    """NumPy has no bf16, so those are 16-bit words, as in C."""
    return np.dtype("u2" if element == "bf16" else f"{element[0]}{int(element[1:]) // 8}")


class Parameter:
    def __init__(self, op: _core.Op, place: int) -> None:
        self.facts = facts = op["parameters"][place]
        self.place = place
        self.name = facts["name"]
        self.subject = f"{op['generic_name'] or op['name']}: '{self.name}'"
        self.dtype = dtype_of(facts["element"])
        self.lanes = facts["type"][1]


class Scalar(Parameter):
    def __init__(self, op: _core.Op, place: int) -> None:
        super().__init__(op, place)
        letter = {"u": "BHIQ", "i": "bhiq", "f": " efd"}[self.dtype.kind][
            self.dtype.itemsize.bit_length() - 1
        ]
        self.format = f"{self.lanes}{letter}{-self.dtype.itemsize * self.lanes % 8}x"

    def pack(self, value: Any) -> bytes:
        """One number fills every lane."""
        has_lanes = self.lanes > 1 and isinstance(value, Sized) and getattr(value, "ndim", 1) != 0
        numbers = list(value) if has_lanes else [value] * self.lanes
        if len(numbers) != self.lanes:
            raise ValueError(f"{self.subject} needs {self.lanes} numbers, not {len(numbers)}")
        try:
            return struct.pack("=" + self.format, *numbers)
        except (struct.error, OverflowError, TypeError):
            is_float = self.dtype.kind == "f"
            kinds = (int, np.integer) + ((float, np.floating) if is_float else ())
            for number in numbers:
                if not isinstance(number, kinds):
                    wanted = "a number" if is_float else "an integer"
                    found = type(number).__name__
                    raise TypeError(f"{self.subject} must be {wanted}, not {found}") from None
            element = self.facts["element"]
            raise ValueError(f"{self.subject} is {value}, which does not fit {element}") from None


class Array(Parameter):
    def __init__(self, op: _core.Op, place: int) -> None:
        super().__init__(op, place)
        facts = self.facts
        self.type = facts["type"]
        self.rank, self.is_image = self.type[2], bool(self.type[3])
        self.plain_type = (*self.type[:3], 0)
        self.ndim = self.rank + (self.lanes > 1)
        self.is_out = facts["role"] == "out"
        self.is_written = facts["role"] != "in"
        self.is_extern = op["is_extern"]
        # Whether what it holds before the call can show afterwards.
        self.keeps = not self.is_out or facts["keeps"] or self.is_extern
        self.view_key = f"{self.type}{self.is_extern}"

    def check(self, array: NDArray[Any] | DeviceArray) -> None:
        """All that needs no other argument."""
        shape = array.shape
        if array.dtype != self.dtype:
            raise TypeError(f"{self.subject} must be an array of {self.dtype}, not {array.dtype}")
        if len(shape) != self.ndim or (self.lanes > 1 and shape[-1] != self.lanes):
            lanes = f", the last of extent {self.lanes}," if self.lanes > 1 else ""
            raise ValueError(
                f"{self.subject} has the shape {shape}, but needs {self.ndim} "
                f"{'axis' if self.ndim == 1 else 'axes'}{lanes} as `{self.facts['declaration']}`"
            )
        if self.is_written and isinstance(array, np.ndarray) and not array.flags.writeable:
            raise ValueError(f"{self.subject} is written, but the array is read-only")
        if self.is_written and 0 in array.strides and _layout.repeats(shape, array.strides):
            raise ValueError(f"{self.subject} is written, but its elements overlap each other")

    def has_dense_rows(self, shape: Sizes, strides: Sizes) -> bool:
        first = max(self.rank - 1, 0)
        return _layout.is_dense(shape[first:], strides[first:], self.dtype.itemsize)

    def takes_in_place(self, array: NDArray[Any]) -> bool:
        """Whether the runtime can use host memory as it lies: in rows, with or without gaps."""
        if not array.flags.aligned:
            return False
        if array.flags.c_contiguous:
            return True
        shape, strides = array.shape, array.strides
        spanned = math.prod(shape[max(self.rank - 1, 0) :]) * self.dtype.itemsize
        for axis in reversed(range(self.rank - 1)):
            if shape[axis] > 1:
                if strides[axis] < spanned:
                    return False
                spanned = strides[axis] * shape[axis]
        return self.has_dense_rows(shape, strides)

    def view(self, array: DeviceArray) -> _core.Array | None:
        """The runtime's array over the same memory, or None if it takes no such strides."""
        view = array._views.get(self.view_key)
        if view is not None:
            return view
        shape, itemsize = array.shape, self.dtype.itemsize
        strides = _layout.dense_strides(shape, itemsize)
        if array._offset % itemsize:
            return None
        if self.is_extern:
            if array._offset or not array._is_dense():
                return None
        elif not array._is_dense():
            if not self.has_dense_rows(shape, array.strides):
                return None
            axes = zip(shape, array.strides, strides, strict=True)
            strides = tuple(own if extent > 1 else dense for extent, own, dense in axes)
            if any(stride < 0 or stride % itemsize for stride in strides):
                return None
        view = array._wrap(self.plain_type, array._offset, shape[: self.rank], strides[: self.rank])
        if not self.is_image:
            array._views[self.view_key] = view
        return view

    def make(self, device: Device, shape: Sizes, strides: Sizes) -> DeviceArray:
        """A new output, with dense strides."""
        view = _core.new(device._context, self.plain_type, shape[: self.rank])
        if self.keeps:
            _core.clear(view)
        made = DeviceArray(device, self.dtype, shape, strides, (view, None))
        if not self.is_image:
            made._views[self.view_key] = view
        return made
