"""Ops of every kind, some of which the compiler was tuned on."""

import math
from itertools import product

from arrays import shifted
from workload import Random, floats, halves, indices, octets, pairing

WORKLOADS = []
paired = pairing("mixed.kspec", WORKLOADS)
FIELD = floats(6000, 6000)


@paired(octets(1080, 1920, 3), tolerance=1e-2)
def white_balance(xp, src):
    total = xp.cast(src, "float32").sum((0, 1))
    return xp.cast(xp.clip(src * (total.mean() / total) + 0.5, 0, 255), "uint8")


@paired(octets(4320, 7680))
def local_pattern(xp, src):
    at, bits = shifted(xp, xp.cast(src, "float32"), (1, 1)), 0
    for j, i in product((-1, 0, 1), repeat=2):
        bits = 2 * bits + (at(j, i) >= src) if j or i else bits
    return xp.cast(bits, "uint8")


@paired(octets(100, 1080, 1920))
def background(xp, frames):
    v = xp.cast(frames, "float32")
    return v.mean(0), xp.sqrt((v * v).mean(0) - v.mean(0) ** 2)


@paired(floats(768, 224, 224))
def variation(xp, v):
    own = v[:, :-1, :-1]
    return xp.hypot(v[:, 1:, :-1] - own, v[:, :-1, 1:] - own).sum((1, 2))


@paired(Random((48_000_000,), "int16", 32767))
def emphasis(xp, v):
    at = shifted(xp, xp.cast(v, "float32"), (1,), "constant")
    s = (at(0) - 0.97 * at(-1)) / 32768
    return xp.sign(s) * xp.log1p(255 * xp.abs(s)) / math.log(256)


@paired(floats(64, 441_000), m=480_000, tolerance=2e-2)
def resample(xp, v):
    place = xp.arange(480_000) * 0.91875
    left = xp.cast(place, "int32")
    a, b = (v[:, xp.clip(left + k, 0, v.shape[1] - 1)] for k in (0, 1))
    return a + (b - a) * (place - left)


@paired(floats(32, 1 << 18), indices(200, 64, 32))
def beamform(xp, v, delay):
    wide = xp.padded(v, (0,), (200,), "constant")
    return wide[xp.arange(32)[:, None], delay[..., None] + xp.arange(v.shape[1])].sum(1)


@paired(floats(480 * 131072))
def envelope(xp, v):
    return xp.amin(v.reshape(-1, 480), 1), xp.amax(v.reshape(-1, 480), 1)


@paired(floats(10_000), tolerance=1e-3)
def moments(xp, v):
    d = v * v - (v * v).mean()
    variance = (d * d).mean()
    return (d * d * d).mean() / variance**1.5, (d**4).mean() / variance**2


@paired(floats(20_000, 1000), floats(20_000, 1000), tolerance=1e-3)
def correlation(xp, a, b):
    p, q = a - a.mean(1)[:, None], b - b.mean(1)[:, None]
    return (p * q).sum(1) * xp.rsqrt((p * p).sum(1) * (q * q).sum(1))


@paired(indices(19, 1 << 24), indices(19, 1 << 24), classes=19)
def confusion(xp, truth, guess):
    return xp.summed_at(19 * 19, truth * 19 + guess, xp.ones_like(truth))


@paired(floats(500_000, 100), floats(500_000), floats(100), tolerance=1e-3)
def logistic_gradient(xp, v, label, weight):
    return (1 / (1 + xp.exp(-(v @ (weight - 0.5)))) - label) @ v


@paired(FIELD, FIELD, FIELD)
def shallow_water(xp, depth, u, v):
    p, q = depth * u, depth * v
    change = p[1:-1, 2:] - p[1:-1, :-2] + (q[2:, 1:-1] - q[:-2, 1:-1])
    return depth - 0.05 * xp.padded(change, (1, 1), mode="constant")


@paired(floats(2_000_000, 3), tolerance=1e-3)
def lorenz(xp, start):
    x, y, z = start[:, 0], start[:, 1], start[:, 2]
    for _ in range(100):
        x, y, z = x + 0.02 * (y - x), y + 0.002 * (x * (28 - z) - y), z + 0.002 * (x * y - 2.5 * z)
    return xp.stack([x, y, z], 1)


@paired(floats(1 << 21, 3), indices(1 << 17, 1 << 21, 6))
def springs(xp, place, neighbour):
    r = place[neighbour] - place[:, None]
    return (r * (1 - 0.1 * xp.rsqrt((r * r).sum(2) + 1e-6))[..., None]).sum(1)


@paired(Random((512, 512, 512), "int8", 2))
def ising_energy(xp, spin):
    return -xp.cast(spin * (xp.roll(spin, -1, 1) + xp.roll(spin, -1, 2)), "int32").sum((1, 2))


@paired(halves(4096, 2, 11008), tolerance=1e-3)
def swiglu(xp, v):
    gate = xp.cast(v[:, 0], "float32")
    return xp.cast(gate / (1 + xp.exp(-gate)) * v[:, 1], "float16")


@paired(floats(32, 32, 40960), tolerance=1e-3)
def group_norm(xp, v):
    mean, square = v.mean(2)[..., None], (v * v).mean(2)[..., None]
    s = (v - mean) * xp.rsqrt(square - mean * mean + 1e-5)
    return s / (1 + xp.exp(-s))


@paired(floats(1_000_000, 64), indices(60_000, 65536, 20))
def bag(xp, table, word):
    return table[word].mean(1)


@paired(floats(6000, 4), floats(8400, 4))
def overlap(xp, a, b):
    def side(k):
        high = xp.minimum((a[:, k] + a[:, k + 2])[:, None], b[:, k] + b[:, k + 2])
        return xp.clip(high - xp.maximum(a[:, k, None], b[:, k]), 0, None)

    both = side(0) * side(1)
    return both / ((a[:, 2] * a[:, 3])[:, None] + b[:, 2] * b[:, 3] - both + 1e-6)
