"""One op, or one instance of a generic op: from a call's arguments to its results."""

from __future__ import annotations

import operator
import struct
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _core, _layout, _pyopencl, _staging
from ._array import DeviceArray, as_host_array, to_device
from ._device import Device, DeviceLike, is_queue
from ._device import device as find_device
from ._layout import Sizes
from ._parameters import Array, Scalar

if TYPE_CHECKING:
    from collections.abc import Sequence

Values: TypeAlias = tuple[Any, ...]
Gap: TypeAlias = tuple[int, Array, Sizes, Sizes]  # a missing output: its place, shape and strides
KNOWN_CASES = 64
RANGE_KEYWORDS = ("global_size", "local_size", "global_offset")


class Instance:
    def __init__(self, program: _core.Program, index: int, op: _core.Op, home: DeviceLike) -> None:
        self.program, self.index, self.op = program, index, op
        self.name = op["generic_name"] or op["name"]
        self.prefers_home = is_queue(home)
        self.home = None if home is None else find_device(home)
        roles = list(enumerate(parameter["role"] for parameter in op["parameters"]))
        self.scalars = [Scalar(op, place) for place, role in roles if role == "scalar"]
        self.arrays = [Array(op, place) for place, role in roles if role not in ("scalar", "local")]
        self.outputs = [index for index, array in enumerate(self.arrays) if array.is_out]
        self.pick_outputs = operator.itemgetter(*self.outputs) if self.outputs else None
        self.pack_quickly = struct.Struct("=" + "".join(each.format for each in self.scalars)).pack
        self.has_vectors = any(scalar.lanes > 1 for scalar in self.scalars)
        self.is_shaped_by_scalars = op["is_shaped_by_scalars"]
        self.has_loops = op["has_loops"]
        self.known_gaps: dict[Values, list[Gap]] = {}
        # For each size, where arrays show it, inputs first: the array, its axis and the excess.
        self.sources: list[list[tuple[int, int, int]]] = [[] for _ in op["sizes"]]
        for number, array in sorted(enumerate(self.arrays), key=lambda pair: pair[1].is_out):
            for axis, size, excess in array.facts["extents"]:
                self.sources[size].append((number, axis, excess))
        self.free_sizes = [
            size
            for size, sources in enumerate(self.sources)
            if all(self.arrays[source[0]].is_out for source in sources)
        ]

    def call(self, scalars: Values, arrays: Values, sizes: Values, work: Values | None) -> Any:
        """`sizes` has the free ones, and `work` an extern op's range. None means left out."""
        try:
            packed = self.pack(scalars) if self.has_vectors else self.pack_quickly(*scalars)
        except (struct.error, OverflowError, TypeError):
            packed = self.pack(scalars)
        extent = self.read_range(work) if work else None
        # A loop may be refused after some turns, which must not then run again.
        results = None if self.has_loops else self.run_again(packed, arrays, sizes, extent)
        if results is None:
            results = self.run(packed, arrays, sizes, extent)
        return self.pick_outputs(results) if self.pick_outputs else None

    def pack(self, scalars: Values) -> bytes:
        return b"".join(map(Scalar.pack, self.scalars, scalars))

    def read_size(self, name: str, value: Any) -> int:
        try:
            size = operator.index(value)
        except TypeError:
            found = type(value).__name__
            raise TypeError(f"{self.name}: '{name}' must be an integer, not {found}") from None
        if not 0 <= size <= _layout.MAX_SIZE:
            raise ValueError(f"{self.name}: '{name}' is {size}, but must be from 0 to 2^48")
        return size

    def read_range(self, work: Values) -> _core.Range:
        parts = []
        for name, value in zip(RANGE_KEYWORDS, work, strict=True):
            axes = () if value is None else value if np.iterable(value) else (value,)
            parts.append(tuple([self.read_size(name, size) for size in axes]))
            if len(parts[-1]) > 3:
                raise ValueError(f"{self.name}: '{name}' has more than 3 axes")
        return parts[0], parts[1], parts[2]

    def find_sizes(self, arrays: Sequence[Any], keywords: Values) -> Sizes:
        sizes: list[int] = []
        for size, sources in enumerate(self.sources):
            if keywords and size in self.free_sizes:
                given = keywords[self.free_sizes.index(size)]
                if given is not None:
                    sizes.append(self.read_size(self.op["sizes"][size], given))
                    continue
            for index, axis, excess in sources:
                if arrays[index] is not None:
                    extent = arrays[index].shape[axis]
                    sizes.append(extent - excess if extent > excess else 0)
                    break
            else:
                name = self.op["sizes"][size]
                raise TypeError(f"{self.name}: no input fixes the size '{name}', so pass {name}=")
        return tuple(sizes)

    def find_shapes(
        self, device: Device, packed: bytes, arrays: Sequence[Any], sizes: Sizes
    ) -> list[Sizes]:
        shapes = _core.shapes(self.program, self.index, device._context, packed, sizes)
        for index, array in enumerate(arrays):
            if array is not None and array.shape != shapes[index]:
                parameter = self.arrays[index]
                raise ValueError(
                    f"{parameter.subject} has the shape {array.shape}, but must have "
                    f"{shapes[index]} as `{parameter.facts['declaration']}`"
                )
        return shapes

    def find_gaps(self, device: Device, packed: bytes, arrays: Values, free: Values) -> list[Gap]:
        shapes = self.find_shapes(device, packed, arrays, self.find_sizes(arrays, free))
        return [
            (index, each, shape, _layout.dense_strides(shape, each.dtype.itemsize))
            for index, (each, shape) in enumerate(zip(self.arrays, shapes, strict=True))
            if arrays[index] is None
        ]

    def run_again(
        self, packed: bytes, arrays: Values, sizes: Values, work: _core.Range | None
    ) -> Sequence[Any] | None:
        """The short way, for device arrays that such parameters have taken before.

        Gives None if the call needs more care, or an error message.
        """
        device = None
        views: list[Any] = []
        case: Values = (packed,) if self.is_shaped_by_scalars else ()  # all that decides shapes
        for parameter, array in zip(self.arrays, arrays):  # noqa: B905 (a keyword costs time)
            if type(array) is DeviceArray:
                view = array._views.get(parameter.view_key)
                if view is None or (device is not None and device is not array.device):
                    return None
                device = array.device
                views.append(view)
                case += (array.shape,)
            elif array is None and parameter.is_out and not parameter.is_image:
                views.append(None)
                case += (None,)
            else:
                return None
        if device is None:
            return None
        results: Sequence[Any] = arrays
        if sizes or None in views:
            if sizes:
                case += self.find_sizes(arrays, sizes)
            gaps = self.known_gaps.get(case)
            if gaps is None:
                if len(self.known_gaps) >= KNOWN_CASES:
                    self.known_gaps.clear()
                gaps = self.known_gaps[case] = self.find_gaps(device, packed, arrays, sizes)
            results = list(arrays)
            for index, parameter, shape, strides in gaps:
                made = results[index] = parameter.make(device, shape, strides)
                views[index] = made._buffer[0]
        try:
            _core.run(
                self.program, self.index, device._context, packed, views, work, device._in_order
            )
        except ValueError:
            return None
        return results

    def choose_device(self, arrays: Values) -> Device:
        for array in arrays:
            if isinstance(array, DeviceArray):
                return array.device
        for array in () if self.prefers_home else arrays:
            if _pyopencl.is_array(array) and array.queue is not None:
                return find_device(array.queue)
        return find_device(self.home)

    def accept(self, parameter: Array, value: Any, device: Device) -> Any:
        """As a NumPy array or a device array of the parameter's type, or None for a new output."""
        if value is None and parameter.is_out:
            return None
        if _pyopencl.is_array(value):
            try:
                value = to_device(value, device)
            except (TypeError, ValueError) as error:
                raise type(error)(f"{parameter.subject}: {error}") from None
        elif isinstance(value, DeviceArray):
            if value.device is not device:
                raise ValueError(
                    f"{parameter.subject} is on another device or queue than the arrays before it"
                )
        elif not parameter.is_written:
            value = as_host_array(value, parameter.dtype, parameter.subject)
        elif isinstance(value, np.ndarray):
            value = np.asarray(value)
        else:
            raise TypeError(
                f"{parameter.subject} is written, so it must be an array, "
                f"not {type(value).__name__}"
            )
        parameter.check(value)
        return value

    def run(
        self, packed: bytes, given: Values, free: Values, work: _core.Range | None
    ) -> list[Any]:
        device = self.choose_device(given)
        pairs = list(zip(self.arrays, given, strict=True))
        arrays = [self.accept(parameter, value, device) for parameter, value in pairs]
        sizes = self.find_sizes(arrays, free)
        shapes = self.find_shapes(device, packed, arrays, sizes)
        _staging.separate(self.arrays, arrays)
        on_host = not any(isinstance(array, DeviceArray) for array in arrays)
        for index in self.outputs:
            parameter = self.arrays[index]
            if arrays[index] is None and on_host:
                make = np.zeros if parameter.keeps else np.empty
                arrays[index] = make(shapes[index], parameter.dtype)
            elif arrays[index] is None:
                strides = _layout.dense_strides(shapes[index], parameter.dtype.itemsize)
                arrays[index] = parameter.make(device, shapes[index], strides)

        start = (self.program, self.index, device._context, packed)
        if on_host and not work:
            with _staging.in_rows(self.arrays, arrays) as rows:
                _core.run_on_host(*start, rows, sizes)
        else:
            with _staging.on_device(self.arrays, arrays, device) as views:
                _core.run(*start, views, work, device._in_order)

        foreign = [parameter for parameter, value in pairs if _pyopencl.is_array(value)]
        if any(parameter.is_written for parameter in foreign):
            written = [value for each, value in pairs if each.is_written and each in foreign]
            _pyopencl.record_writes(device, written)
        results = list(given)
        for index in self.outputs:
            if results[index] is None:
                made = arrays[index]
                if foreign:
                    made = made.to_pyopencl()
                results[index] = made[()] if on_host and not made.shape else made
        return results
