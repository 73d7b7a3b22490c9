"""Copies for arrays that the runtime cannot take where and as they lie."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._array import DeviceArray, empty, to_device

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import NDArray

    from ._device import Device
    from ._parameters import Array


def _places(left: Any, right: Any) -> tuple[Any, Any] | None:
    """Two arrays as NumPy can compare them, if they may be in the same memory."""
    if isinstance(left, np.ndarray) and isinstance(right, np.ndarray):
        return left, right
    if isinstance(left, DeviceArray) and isinstance(right, DeviceArray):
        if left._handle() == right._handle():
            return left._addresses(), right._addresses()
    return None


def _is_same_view(left: Any, right: Any) -> bool:
    first, second = left.__array_interface__, right.__array_interface__
    alike = all(first[key] == second[key] for key in ("shape", "strides", "typestr"))
    return alike and bool(first["data"][0] == second["data"][0])


def separate(parameters: list[Array], arrays: list[Any]) -> None:
    """As in NumPy, an input that an output overlaps is read as it was before the call."""
    for output, target in zip(parameters, arrays, strict=True):
        if not output.is_written or target is None:
            continue
        for index, other in enumerate(parameters):
            places = None if other is output else _places(target, arrays[index])
            if places is None or not np.may_share_memory(*places):
                continue
            if output.facts["may_alias"] >> other.place & 1 and _is_same_view(*places):
                continue
            try:
                # An exact answer can take very long, and for an input a copy is always right.
                effort: Any = -1 if other.is_written else 10000
                overlaps = np.shares_memory(*places, effort)
            except RuntimeError:
                overlaps = True
            if overlaps and other.is_written:
                raise ValueError(f"{output.subject} overlaps '{other.name}', and both are written")
            if overlaps:
                arrays[index] = arrays[index].copy()


@contextlib.contextmanager
def in_rows(parameters: list[Array], arrays: list[Any]) -> Iterator[list[NDArray[Any]]]:
    """Host arrays with dense rows. What was written is copied back unless the call fails."""
    rows = [
        array
        if parameter.takes_in_place(array)
        else array.copy()
        if parameter.keeps
        else np.empty(array.shape, array.dtype)
        for parameter, array in zip(parameters, arrays, strict=True)
    ]
    yield rows
    for parameter, array, used in zip(parameters, arrays, rows, strict=True):
        if parameter.is_written and used is not array:
            array[...] = used


def _place(parameter: Array, array: Any, device: Device) -> tuple[DeviceArray, _core.Array]:
    view = parameter.view(array) if isinstance(array, DeviceArray) else None
    if view is not None:
        return array, view
    if not parameter.keeps:
        dense = empty(array.shape, array.dtype, device)
    else:
        dense = array.copy() if isinstance(array, DeviceArray) else to_device(array, device)
    view = parameter.view(dense)
    assert view is not None
    return dense, view


@contextlib.contextmanager
def on_device(
    parameters: list[Array], arrays: list[Any], device: Device
) -> Iterator[list[_core.Array]]:
    """The runtime's arrays and images. What was written is copied back unless the call fails."""
    placed = [_place(*pair, device) for pair in zip(parameters, arrays, strict=True)]
    views = [view for _, view in placed]
    for index, parameter in enumerate(parameters):
        if parameter.is_image:
            views[index] = _core.new(device._context, parameter.type, arrays[index].shape[:2])
            if parameter.keeps:
                _core.copy(views[index], placed[index][1])
    yield views
    for parameter, array, view, (used, plain) in zip(
        parameters, arrays, views, placed, strict=True
    ):
        if parameter.is_written and parameter.is_image:
            _core.copy(plain, view)
        if parameter.is_written and used is not array:
            array[...] = used
