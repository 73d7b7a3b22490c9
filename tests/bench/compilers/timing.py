"""Makes calls of ops on device arrays, and times any call."""

import inspect
import statistics
import time
from functools import cache
from pathlib import Path

import kernspec
import numpy as np

BATCHES, BATCH_SECONDS = 5, 0.01
EARNING_CALLS = 16  # after which an op has its specialized kernels


def seconds_of(call, wait):
    """The time of one call: the median over batches of back-to-back calls."""

    def mean(count):
        start = time.perf_counter()
        for _ in range(count - 1):
            call()
        wait(call())
        return (time.perf_counter() - start) / count

    mean(1)
    count = min(max(round(BATCH_SECONDS / mean(2)), 1), 200)
    return statistics.median(mean(count) for _ in range(BATCHES))


@cache
def ops_of(spec):
    return kernspec.load(Path(__file__).parent / spec)


class Launch:
    """An op on device arrays. Its first call makes the outputs, and later ones fill them again."""

    def __init__(self, op, inputs, settings):
        self.op, self.inputs = op, [kernspec.to_device(a) if np.ndim(a) else a for a in inputs]
        made = op(*self.inputs, **settings)
        self.outputs = made if isinstance(made, tuple) else (made,)
        self.results = [np.asarray(output) for output in self.outputs]
        names = list(inspect.signature(op).parameters)[-len(self.outputs) :]
        self.keywords = settings | dict(zip(names, self.outputs, strict=True))
        self.bytes = sum(np.asarray(a).nbytes for a in [*inputs, *self.results])
        for _ in range(EARNING_CALLS):
            self.call()

    def call(self):
        self.op(*self.inputs, **self.keywords)

    def seconds(self):
        return seconds_of(self.call, lambda _: self.inputs[0].device.finish())


def copy_rate():
    """The bytes that the device reads and writes in a second, when it copies."""
    text = "op copy(in a: f32[n], out b: f32[n]) { each i < n { b[i] = a[i]; } }"
    launch = Launch(kernspec.compile(text).copy, [np.ones(1 << 26, np.float32)], {})
    return launch.bytes / launch.seconds()


def gap(ours, theirs):
    """The greatest relative distance between two lists of arrays."""
    pairs = [
        (np.ravel(a).astype(np.float32), np.ravel(b).astype(np.float32))
        for a, b in zip(ours, theirs, strict=True)
    ]
    return np.max([np.linalg.norm(a - b) / np.linalg.norm(b) for a, b in pairs])
