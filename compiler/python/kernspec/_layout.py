"""The arithmetic of shapes and strides. Strides are in bytes, as in NumPy."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

Sizes: TypeAlias = tuple[int, ...]
ShapeLike: TypeAlias = SupportsIndex | Iterable[SupportsIndex]

MAX_AXES = 5  # an op's four, and lanes
MAX_SIZE = 1 << 48


def as_sizes(value: ShapeLike) -> Sizes:
    """From one integer or several."""
    items = value if isinstance(value, Iterable) else (value,)
    return tuple(map(operator.index, items))


def dense_strides(shape: Sizes, itemsize: int) -> Sizes:
    strides: Sizes = ()
    for extent in reversed(shape):
        strides = (itemsize, *strides)
        itemsize *= extent or 1
    return strides


def is_dense(shape: Sizes, strides: Sizes, itemsize: int) -> bool:
    for extent, stride in zip(reversed(shape), reversed(strides), strict=True):
        if extent > 1 and stride != itemsize:
            return 0 in shape
        itemsize *= extent
    return True


def reach(shape: Sizes, strides: Sizes, itemsize: int) -> tuple[int, int]:
    """The first byte and the end of an array that is not empty, counted from its first element."""
    steps = [(extent - 1) * stride for extent, stride in zip(shape, strides, strict=True)]
    return sum(min(step, 0) for step in steps), sum(max(step, 0) for step in steps) + itemsize


def repeats(shape: Sizes, strides: Sizes) -> bool:
    """Whether an axis stands still, as in a broadcast array."""
    pairs = zip(shape, strides, strict=True)
    return 0 not in shape and any(extent > 1 and not stride for extent, stride in pairs)


def select(shape: Sizes, strides: Sizes, index: Any) -> tuple[Sizes, Sizes, int]:
    """NumPy's basic indexing: the shape, strides and further offset of a view."""
    parts = index if isinstance(index, tuple) else (index,)
    named = sum(part is not None and part is not Ellipsis for part in parts)
    ellipses = sum(part is Ellipsis for part in parts)
    if named > len(shape) or ellipses > 1:
        raise IndexError(f"too many indices for an array of shape {shape}")
    rest = list(zip(shape, strides, strict=True))
    axes: list[tuple[int, int]] = []
    offset = 0
    for part in parts:
        if part is None:
            axes.append((1, 0))
        elif part is Ellipsis:
            axes += [rest.pop(0) for _ in range(len(shape) - named)]
        elif isinstance(part, slice):
            extent, stride = rest.pop(0)
            taken = range(extent)[part]
            axes.append((len(taken), stride * taken.step if len(taken) > 1 else stride))
            offset += taken[0] * stride if taken else 0
        elif isinstance(part, SupportsIndex) and not isinstance(part, bool | Iterable):
            extent, stride = rest.pop(0)
            if not -extent <= operator.index(part) < extent:
                raise IndexError(f"the index {part} is outside an axis of extent {extent}")
            offset += operator.index(part) % extent * stride
        else:
            raise IndexError("a device array takes only integers, slices, None and ... as indices")
    axes += rest
    return tuple(axis[0] for axis in axes), tuple(axis[1] for axis in axes), offset
