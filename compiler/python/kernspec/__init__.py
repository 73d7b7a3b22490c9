"""Compiles Kernspec specs, and runs their ops on NumPy arrays or on arrays that stay on a device.

>>> ops = kernspec.load("photo.kspec")
>>> dst, counts = ops.brighten(src, gain=1.5)
"""

from . import _core
from ._array import DeviceArray, empty, to_device, zeros
from ._device import Device, DeviceInfo, device, devices
from ._errors import DeviceError, SpecError, SpecWarning
from ._ops import Ops, compile, load

__version__: str = _core.VERSION
__all__ = [
    "Device",
    "DeviceArray",
    "DeviceError",
    "DeviceInfo",
    "Ops",
    "SpecError",
    "SpecWarning",
    "compile",
    "device",
    "devices",
    "empty",
    "load",
    "to_device",
    "zeros",
]
