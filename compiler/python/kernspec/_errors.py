"""The package's own exceptions and warnings."""


class SpecError(ValueError):
    """The spec has errors. The message is what kspecc would print."""

    __module__ = "kernspec"


class SpecWarning(UserWarning):
    """The spec compiles, but the compiler has doubts about it."""

    __module__ = "kernspec"


class DeviceError(RuntimeError):
    """There is no such device, it cannot run the op, or its driver has failed."""

    __module__ = "kernspec"
