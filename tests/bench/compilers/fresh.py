"""Ops that were written after the compiler was tuned."""

from itertools import product

from arrays import shifted
from workload import Random, floats, octets, pairing

WORKLOADS = []
paired = pairing("fresh.kspec", WORKLOADS)
FIELD, ROWS = floats(4096, 4096), floats(200_000, 128)


@paired(octets(1080, 1920, 3), tolerance=1e-2)
def vignette(xp, src):
    h, w, _ = src.shape
    squares = (xp.arange(w) / w - 0.5) ** 2 + (xp.arange(h)[:, None] / h - 0.5) ** 2
    return xp.cast(src * xp.exp(-2 * squares)[..., None] + 0.5, "uint8")


@paired(octets(3508, 4960))
def adaptive(xp, src):
    at = shifted(xp, xp.cast(src, "float32"), (3, 3))
    return xp.cast(49 * at(0, 0) > sum(at(*p) for p in product(range(-3, 4), repeat=2)), "uint8")


@paired(octets(120, 1080, 1920))
def motion(xp, frames):
    wide = xp.cast(frames, "int32")
    return (xp.abs(wide[1:] - wide[:-1]) > 25).sum((1, 2))


@paired(floats(3, 3000, 4000))
def rotated(xp, src):
    return xp.transposed(xp.flip(src, (1,)), (0, 2, 1))


@paired(floats(16, 2_000_000))
def haar(xp, v):
    even, odd = v[:, ::2], v[:, 1::2]
    return (even + odd) * 0.70710678, (even - odd) * 0.70710678


@paired(floats(25_000_000, 2))
def demodulate(xp, v):
    b = xp.concatenate([v[:1], v[:-1]])
    return xp.arctan2(v[:, 1] * b[:, 0] - v[:, 0] * b[:, 1], (v * b).sum(1))


@paired(floats(2, 28_800_000), tolerance=1e-3)
def compand(xp, v):
    return xp.cast(xp.log(1 + 255 * v) * 45.9 + 0.5, "uint8")


@paired(floats(48, 1_000_000), tolerance=1e-3)
def stack(xp, traces):
    mean = traces.mean(0)
    return mean, xp.sqrt(xp.clip((traces * traces).mean(0) - mean * mean, 0, None))


@paired(floats(1_000_000, 50))
def entropy(xp, counts):
    p = counts / counts.sum(1)[:, None]
    return -(p * xp.log(p + 1e-9)).sum(1)


@paired(floats(30_000))
def ranks(xp, v):
    return (v < v[:, None]).sum(1)


@paired(floats(100_000, 500), floats(500))
def returns(xp, price, weight):
    return (weight * ((price[1:] + 1) / (price[:-1] + 1) - 1)).sum(1)


@paired(floats(10_000), floats(10_000))
def huber(xp, guess, truth):
    error = xp.abs(guess - truth)
    return xp.where(error < 0.25, error * error / 2, 0.25 * (error - 0.125)).sum()


@paired(floats(100_000, 400))
def burgers(xp, u):
    left, right = xp.roll(u, 1, 1), xp.roll(u, -1, 1)
    return u - 0.05 * (right * right - left * left) + 0.2 * (left - 2 * u + right)


@paired(FIELD, FIELD, FIELD)
def project(xp, u, v, pressure):
    at = shifted(xp, pressure, (1, 1))
    return u - (at(0, 1) - at(0, -1)) / 2, v - (at(1, 0) - at(-1, 0)) / 2


@paired(floats(10_000_000, 3), floats(10_000_000), tolerance=1e-3)
def inertia(xp, place, mass):
    return (mass[:, None, None] * place[:, :, None] * place[:, None]).sum(0)


@paired(floats(24, 2), h=1080, w=1920, tolerance=1e-3)
def ripples(xp, source):
    dx = xp.arange(1920)[:, None] / 1920 - source[:, 0]
    dy = xp.arange(1080)[:, None, None] / 1080 - source[:, 1]
    return xp.sin(40 * xp.sqrt(dx * dx + dy * dy)).sum(2)


@paired(floats(256, 672, 196))
def excite(xp, v):
    return v / (1 + xp.exp(-v.mean(2)))[..., None]


@paired(ROWS, ROWS)
def softmax_backward(xp, p, gradient):
    return p * (gradient - (p * gradient).sum(1)[:, None])


@paired(floats(8192, 4, 1000), floats(8192, 1000))
def lstm_cell(xp, gates, cell):
    keep, _, add, show = (1 / (1 + xp.exp(-gates[:, k])) for k in range(4))
    own = cell * keep + xp.tanh(gates[:, 1]) * add
    return own, xp.tanh(own) * show


@paired(Random((28672, 8192), "int8", 127), floats(28672), floats(8192))
def packed_product(xp, weight, scale, v):
    return (weight * v).sum(1) * scale
