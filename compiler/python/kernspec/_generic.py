"""Picks the instance of a generic op that a call's dtypes mean."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ._call import Instance, Values
    from ._parameters import Parameter

# A dtype and a number of lanes -> the instances that take them, as the bits of an integer.
Choices = dict[tuple[np.dtype[Any], int], int]


def _choices(parameters: Sequence[Parameter]) -> Choices:
    choices: Choices = {}
    for number, parameter in enumerate(parameters):
        key = (parameter.dtype, parameter.lanes)
        choices[key] = choices.get(key, 0) | 1 << number
    return choices


def _words(dtype: np.dtype[Any], lanes: int) -> str:
    return f"{dtype} with a last axis of {lanes}" if lanes > 1 else str(dtype)


class Generic:
    def __init__(self, instances: list[Instance]) -> None:
        self.instances = instances
        first = instances[0]
        arrays = [
            (index, parameter.rank, _choices([each.arrays[index] for each in instances]))
            for index, parameter in enumerate(first.arrays)
        ]
        scalars = [
            (index, _choices([each.scalars[index] for each in instances]))
            for index in range(len(first.scalars))
        ]
        self.telling_arrays = [entry for entry in arrays if len(entry[2]) > 1]
        self.telling_scalars = [entry for entry in scalars if len(entry[1]) > 1]
        # Mostly the first of those arrays settles it by its dtype alone.
        self.first = self.telling_arrays[0][0] if self.telling_arrays else 0
        self.by_dtype: dict[object, Instance] = {
            each.arrays[self.first].dtype: each for each in instances
        }
        if len(self.by_dtype) < len(instances):
            self.by_dtype = {}

    def call(self, scalars: Values, arrays: Values, sizes: Values, work: Values | None) -> Any:
        instance = self.by_dtype.get(getattr(arrays[self.first], "dtype", None))
        return (instance or self.choose(scalars, arrays)).call(scalars, arrays, sizes, work)

    def choose(self, scalars: Values, arrays: Values) -> Instance:
        """Arrays decide, in their order, and then NumPy's scalars. Python's own values never do."""
        left = (1 << len(self.instances)) - 1
        for index, rank, choices in self.telling_arrays:
            array = arrays[index]
            if (
                array is None
                or isinstance(array, (list, tuple, range, int))
                or type(array) is float
            ):
                continue
            if not isinstance(getattr(array, "dtype", None), np.dtype):
                array = np.asarray(array)
            dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
            lanes = array.shape[-1] if len(array.shape) > rank else 1
            fitting = left & choices.get((dtype, lanes), 0)
            if not fitting:
                return self.explain(index, left, choices, dtype)
            left = fitting
            if not left & (left - 1):
                break
        else:
            for index, choices in self.telling_scalars:
                value = scalars[index]
                if isinstance(value, np.generic | np.ndarray):
                    left = left & choices.get((value.dtype, value.size), 0) or left
        if left & (left - 1):
            names = (each.op["name"] for at, each in enumerate(self.instances) if left >> at & 1)
            raise TypeError(
                f"{self.instances[0].name}: no argument's dtype picks the type, "
                f"so call one of {', '.join(names)}"
            )
        return self.instances[left.bit_length() - 1]

    def explain(self, index: int, left: int, choices: Choices, dtype: np.dtype[Any]) -> Instance:
        """Refuses the dtype, or else gives an instance that will refuse the shape."""
        offered = {key: bits & left for key, bits in choices.items() if bits & left}
        for (other, _), bits in offered.items():
            if other == dtype:
                return self.instances[bits.bit_length() - 1]
        subject = self.instances[0].arrays[index].subject
        wanted = " or ".join(_words(*key) for key in offered)
        raise TypeError(f"{subject} must be an array of {wanted}, not {dtype}")
