"""Arrays in a device's memory."""

from __future__ import annotations

import functools
import math
import struct
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from . import _core, _layout, _pyopencl
from ._device import Device, DeviceLike
from ._device import device as find_device

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import ArrayLike, DTypeLike, NDArray

    from ._layout import ShapeLike, Sizes

BYTES = (1, 1, 1, 0)  # the runtime's type for u8[n]


class DeviceArray:
    """An array that stays on a device. `to_device`, `empty`, `zeros` and ops make them.

    As in NumPy, the lanes of a vector are a last axis, and indexing gives views.
    """

    __slots__ = (
        "__weakref__",
        "_buffer",
        "_offset",
        "_views",
        "device",
        "dtype",
        "shape",
        "strides",
    )

    def __init__(
        self,
        device: Device,
        dtype: np.dtype[Any],
        shape: Sizes,
        strides: Sizes,
        buffer: tuple[_core.Array, object],
        offset: int = 0,
    ) -> None:
        self.device = device
        self.dtype = dtype
        self.shape = shape
        self.strides = strides
        self._buffer = buffer  # an array of the runtime's in it, and whatever else owns it
        self._offset = offset
        self._views: dict[str, _core.Array] = {}  # as each kind of parameter has taken it

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def get(self) -> NDArray[Any]:
        """Waits for the device, and returns the values in a new NumPy array."""
        values = np.empty(self.shape, self.dtype)
        _core.transfer((self if self._is_dense() else self.copy())._bytes(), values, False)
        return values

    def set(self, values: ArrayLike | DeviceArray) -> None:
        """Replaces the values by others, which are broadcast to this shape."""
        if not isinstance(values, DeviceArray) and not _pyopencl.is_array(values):
            values = as_host_array(values, self.dtype, "the source")
            if values.shape == self.shape and self._is_dense():
                _core.transfer(self._bytes(), np.asarray(values, order="C"), True)
                return
        source = to_device(values, self.device)
        if source.dtype != self.dtype:
            raise TypeError(f"the source must be an array of {self.dtype}, not {source.dtype}")
        if np.broadcast_shapes(source.shape, self.shape) != self.shape:
            raise ValueError(f"cannot copy the shape {source.shape} into {self.shape}")
        if _layout.repeats(self.shape, self.strides):
            raise ValueError("the elements of the target overlap each other")
        self._copy_from(source.copy() if source._handle() == self._handle() else source)

    def copy(self) -> DeviceArray:
        """A dense copy on the same device."""
        made = empty(self.shape, self.dtype, self.device)
        made._copy_from(self)
        return made

    def reshape(self, *shape: Any) -> DeviceArray:
        """The same values in another shape: a view if the array is dense, and otherwise a copy."""
        wanted = np.broadcast_to(False, self.size).reshape(*shape).shape
        dense = self if self._is_dense() else self.copy()
        return dense._view(wanted, _layout.dense_strides(wanted, self.dtype.itemsize))

    def transpose(self, *axes: int) -> DeviceArray:
        """A view with the axes in the given order, or else reversed."""
        order = axes or range(self.ndim)[::-1]
        if sorted(range(self.ndim)[axis] for axis in order) != list(range(self.ndim)):
            raise ValueError(f"{axes} does not name each of {self.ndim} axes once")
        shape = tuple(self.shape[axis] for axis in order)
        return self._view(shape, tuple(self.strides[axis] for axis in order))

    @property
    def T(self) -> DeviceArray:
        return self.transpose()

    def to_pyopencl(self) -> Any:
        """A pyopencl.array.Array over the same memory, on this device's queue."""
        return _pyopencl.export(self)

    def __getitem__(self, index: Any) -> DeviceArray:
        return self._view(*_layout.select(self.shape, self.strides, index))

    def __setitem__(self, index: Any, values: ArrayLike | DeviceArray) -> None:
        self[index].set(values)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[DeviceArray]:
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a device array reaches the host only as a copy")
        return np.asarray(self.get(), dtype)

    def __eq__(self, other: object) -> Any:
        return self.get() == other

    def __ne__(self, other: object) -> Any:
        return self.get() != other

    def __bool__(self) -> bool:
        return bool(self.get())

    def __int__(self) -> int:
        return int(self.get())

    def __index__(self) -> int:
        return self.get().__index__()

    def __float__(self) -> float:
        return float(self.get())

    def __reduce__(self) -> NoReturn:
        raise TypeError("a device array cannot be pickled; use get() or copy()")

    def __repr__(self) -> str:
        return f"<kernspec.DeviceArray {self.dtype} {self.shape} on {self.device.info.name!r}>"

    def _view(self, shape: Sizes, strides: Sizes, further: int = 0) -> DeviceArray:
        check_layout(shape, self.dtype)
        offset = 0 if 0 in shape else self._offset + further
        return DeviceArray(self.device, self.dtype, shape, strides, self._buffer, offset)

    def _is_dense(self) -> bool:
        return _layout.is_dense(self.shape, self.strides, self.dtype.itemsize)

    def _handle(self) -> int:
        return _core.handle(self._buffer[0])

    def _wrap(self, kind: _core.Type, offset: int, shape: Sizes, strides: Sizes) -> _core.Array:
        return _core.wrap(self.device._context, kind, self._handle(), offset, shape, strides)

    def _bytes(self) -> _core.Array:
        """Those of a dense array."""
        return self._wrap(BYTES, self._offset, (self.nbytes,), (1,))

    def _addresses(self) -> Any:
        """Lets NumPy compare the places of two views of one buffer. It holds no values."""
        interface = {
            "data": (4096 + self._offset, True),
            "shape": self.shape,
            "strides": self.strides,
            "typestr": self.dtype.str,
            "version": 3,
        }
        return SimpleNamespace(__array_interface__=interface)

    def _copy_from(self, source: DeviceArray) -> None:
        """From another buffer, broadcasting."""
        if not self.size:
            return
        if source.shape == self.shape and self._is_dense() and source._is_dense():
            _core.copy(self._bytes(), source._bytes())
            return
        numbers = [self.dtype.itemsize, self.size, *((1,) * 4 + self.shape)[-4:]]
        buffers = []
        for side in (self, source):
            pairs = zip(side.shape, side.strides, strict=True)
            strides = [0] * _layout.MAX_AXES + [stride * (extent > 1) for extent, stride in pairs]
            numbers += [side._offset, *strides[-_layout.MAX_AXES :]]
            end = side._offset + _layout.reach(side.shape, side.strides, side.dtype.itemsize)[1]
            buffers.append(side._wrap(BYTES, 0, (end,), (1,)))
        work = ((min(-(-self.size // 256) * 256, 1 << 24),), (), ())
        scalars = struct.pack(f"={len(numbers)}q", *numbers)
        device = self.device
        _core.run(_strided(), 0, device._context, scalars, buffers, work, device._in_order)


@functools.cache
def _strided() -> _core.Program:
    path = Path(__file__).with_name("strided.kspec")
    return _core.compile(bytes(path), path.read_bytes(), [])[0]


def check_layout(shape: Sizes, dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "uifb" or not dtype.isnative:
        raise TypeError(f"a device array holds plain numbers, not {dtype}")
    if len(shape) > _layout.MAX_AXES:
        raise ValueError(f"a device array has at most {_layout.MAX_AXES} axes, not {len(shape)}")
    if not all(0 <= size <= _layout.MAX_SIZE for size in (*shape, math.prod(shape))):
        raise ValueError(f"no array can have the shape {shape}")


def as_host_array(value: Any, dtype: np.dtype[Any], subject: str) -> NDArray[Any]:
    """An array must have the dtype. Python's own numbers and lists take it if they fit."""
    if type(value) is not np.ndarray:
        if isinstance(value, list | tuple | range) or type(value) in (int, float, bool):
            return _convert_numbers(value, dtype, subject)
        if isinstance(value, np.ndarray) and np.ma.is_masked(value):
            raise ValueError(f"{subject} has masked elements; fill them first")
    array = np.asarray(value)
    if array.dtype == dtype:
        return array
    if array.dtype.newbyteorder() == dtype:
        return array.astype(dtype)
    found = type(value).__name__ if array.dtype.kind in "OU" else array.dtype
    raise TypeError(f"{subject} must be an array of {dtype}, not {found}")


def _convert_numbers(value: Any, dtype: np.dtype[Any], subject: str) -> NDArray[Any]:
    numbers = np.array(value, dtype=object)
    kinds = (int, np.integer, np.bool_) + ((float, np.floating) if dtype.kind == "f" else ())
    for number in numbers.flat:
        if not isinstance(number, kinds):
            raise TypeError(f"{subject} must hold {dtype}, not {type(number).__name__}")
    outside = ValueError(f"{subject} has a value that does not fit {dtype}")
    try:
        with np.errstate(over="raise"):
            if dtype.kind in "ui" and numbers.size:
                limits = np.iinfo(dtype)
                if int(numbers.min()) < limits.min or int(numbers.max()) > limits.max:
                    raise outside
            return (numbers.astype(np.float64) if dtype.kind == "f" else numbers).astype(dtype)
    except ArithmeticError:
        raise outside from None


def empty(shape: ShapeLike, dtype: DTypeLike, device: DeviceLike = None) -> DeviceArray:
    """A new device array whose elements are not set."""
    extents, kind, place = _layout.as_sizes(shape), np.dtype(dtype), find_device(device)
    check_layout(extents, kind)
    buffer = _core.new(place._context, BYTES, (math.prod(extents) * kind.itemsize,))
    strides = _layout.dense_strides(extents, kind.itemsize)
    return DeviceArray(place, kind, extents, strides, (buffer, None))


def zeros(shape: ShapeLike, dtype: DTypeLike, device: DeviceLike = None) -> DeviceArray:
    """A new device array of zeros."""
    made = empty(shape, dtype, device)
    _core.clear(made._buffer[0])
    return made


def to_device(values: Any, device: DeviceLike = None) -> DeviceArray:
    """Uploads a NumPy array, or views a PyOpenCL array without copying it."""
    if isinstance(values, DeviceArray):
        if device is None or values.device is find_device(device):
            return values
    elif _pyopencl.is_array(values):
        return _view_pyopencl(values, find_device(values.queue if device is None else device))
    values = np.asanyarray(values)
    made = empty(values.shape, values.dtype.newbyteorder("="), device)
    made.set(values)
    return made


def _view_pyopencl(array: Any, device: Device) -> DeviceArray:
    shape, strides = _layout.as_sizes(array.shape), _layout.as_sizes(array.strides)
    check_layout(shape, array.dtype)
    offset = first = end = 0
    if 0 not in shape:
        offset = int(array.offset)
        first, end = _layout.reach(shape, strides, array.dtype.itemsize)
    if offset + first < 0:
        raise ValueError("the array starts before its buffer")
    buffer = _core.wrap(device._context, BYTES, _pyopencl.handle(array), 0, (offset + end,), (1,))
    _pyopencl.await_events(device, array)
    # A pool would lend the memory to another array as soon as its owner is dropped.
    return DeviceArray(device, array.dtype, shape, strides, (buffer, array.base_data), offset)
