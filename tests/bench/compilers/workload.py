"""How an op is paired with its data and with the same work in array form."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Random(NamedTuple):
    """An input. Floats are from 0 to 1, and integers are below `limit`."""

    shape: tuple[int, ...]
    dtype: str = "float32"
    limit: int = 256

    def __call__(self, generator, shrink):
        shape = [n // shrink if n >= 1024 else n for n in self.shape]
        if "float" in self.dtype:
            return generator.random(shape, np.float32).astype(self.dtype, copy=False)
        return generator.integers(0, self.limit, shape, self.dtype)


def floats(*shape):
    return Random(shape)


def halves(*shape):
    return Random(shape, "float16")


def octets(*shape):
    return Random(shape, "uint8")


def indices(limit, *shape):
    return Random(shape, "int32", limit)


@dataclass
class Workload:
    spec: str
    op: str
    inputs: tuple
    peer: Callable  # takes an array library and the inputs, and returns the outputs
    settings: dict  # scalars and sizes
    tolerance: float


def pairing(spec, workloads):
    """Returns a decorator, which pairs a function with the spec's op of the same name."""

    def paired(*inputs, tolerance=1e-4, **settings):
        def add(peer):
            workloads.append(Workload(spec, peer.__name__, inputs, peer, settings, tolerance))
            return peer

        return add

    return paired
