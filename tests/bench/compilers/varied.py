"""More ops of every kind, one of which the compiler was tuned on."""

import math
from functools import reduce
from itertools import product

from arrays import shifted
from workload import Random, floats, halves, octets, pairing

WORKLOADS = []
paired = pairing("varied.kspec", WORKLOADS)
FRAME, QUOTES = octets(1080, 1920, 3), floats(20_000_000)


@paired(FRAME, FRAME, tolerance=1e-2)
def chroma_key(xp, front, back):
    p = xp.cast(front, "float32")
    keyed = xp.clip((p[..., 1] - xp.maximum(p[..., 0], p[..., 2]) - 20) / 60, 0, 1)
    return xp.cast(p + (back - p) * keyed[..., None] + 0.5, "uint8")


@paired(octets(4320, 7680))
def outline(xp, src):
    at = shifted(xp, xp.cast(src, "float32"), (1, 1))
    near = [at(j, i) for j, i in product((-1, 0, 1), repeat=2)]
    return xp.cast(reduce(xp.maximum, near) - reduce(xp.minimum, near), "uint8")


@paired(octets(6144, 8192, 3))
def thumbnail(xp, src):
    blocks = xp.cast(src, "int32").reshape(len(src) // 4, 4, -1, 4, 3)
    return xp.cast((blocks.sum((1, 3)) + 8) // 16, "uint8")


@paired(octets(60, 1080, 1920), octets(60, 1080, 1920))
def psnr(xp, a, b):
    d = xp.cast(a, "float32") - b
    return 10 * xp.log10(65025 / (d * d).mean((1, 2)))


@paired(Random((24, 4_800_000), "int16", 32767), floats(24))
def mixdown(xp, tracks, gain):
    return xp.tanh((gain[:, None] * tracks).sum(0) / 262144)


@paired(floats(16_000_000))
def framed(xp, v):
    k, wide = xp.arange(400), xp.padded(v, (0,), (400,), "constant")
    window = 0.5 - 0.5 * xp.cos(2 * math.pi * k / 400)
    return wide[160 * xp.arange(len(v) // 160)[:, None] + k] * window


@paired(floats(100_000, 205), floats(8), tolerance=1e-3)
def tones(xp, frames, pitch):
    angle = xp.arange(frames.shape[1])[:, None] * pitch
    return (frames @ xp.cos(angle)) ** 2 + (frames @ xp.sin(angle)) ** 2


@paired(floats(64, 1_000_000))
def peaks(xp, v):
    own = v[:, 1:-1]
    return ((own > xp.maximum(v[:, :-2], v[:, 2:])) & (own > 0.9)).sum(1)


@paired(floats(2_000_000, 30))
def rescale(xp, v):
    low = xp.amin(v, 0)
    return (v - low) / (xp.amax(v, 0) - low)


@paired(floats(3_000_000, 10), floats(3_000_000, 10))
def divergence(xp, p, q):
    return (p * xp.log((p + 1e-6) / (q + 1e-6))).sum(1)


@paired(floats(8000, 2520), tolerance=1e-3)
def volatility(xp, price):
    at = shifted(xp, price, (19,))
    total, squares = sum(at(-k) for k in range(20)), sum(at(-k) ** 2 for k in range(20))
    return xp.sqrt(xp.clip(squares / 20 - total * total / 400, 0, None))


@paired(floats(10_000), Random((10_000,), "uint8", 2))
def brier(xp, chance, outcome):
    return ((chance - outcome) ** 2).mean()


@paired(QUOTES, QUOTES, QUOTES)
def options(xp, spot, strike, term):
    s, k = spot + 0.5, (strike + 0.5) * xp.exp(-0.02 * (term + 0.1))
    spread = 0.3 * xp.sqrt(term + 0.1)
    d = xp.log(s / k) / spread + spread / 2
    above, below = (0.5 + 0.5 * xp.erf(x * 0.70710678) for x in (d, d - spread))
    value = s * above - k * below
    return value, value - s + k


@paired(floats(320, 320, 320), floats(320, 320, 320))
def curl(xp, u, v):
    own = (xp.roll(v, -1, 2) - xp.roll(v, 1, 2) - xp.roll(u, -1, 1) + xp.roll(u, 1, 1)) / 2
    return own, (own * own).sum()


@paired(floats(1024, 1024))
def shortcuts(xp, distance):
    return xp.amin(distance[:, :, None] + distance, 1)


@paired(floats(200, 3), h=1080, w=1920)
def potential(xp, charge):
    dx = xp.arange(1920)[:, None] / 1920 - charge[:, 0]
    dy = xp.arange(1080)[:, None, None] / 1080 - charge[:, 1]
    return (charge[:, 2] * xp.rsqrt(dx * dx + dy * dy + 1e-4)).sum(2)


@paired(halves(100_000, 768), tolerance=1e-3)
def unit_rows(xp, v):
    wide = xp.cast(v, "float32")
    return xp.cast(wide * xp.rsqrt((wide * wide).sum(1) + 1e-6)[:, None], "float16")


@paired(floats(8192, 3072), floats(8192, 3072))
def relu_backward(xp, v, gradient):
    passed = xp.where(v > 0.5, gradient, 0.0)
    return passed, passed.sum(0)


@paired(floats(8, 256, 100, 168), floats(8, 256, 50, 84))
def lateral(xp, fine, coarse):
    n, c, h, w = coarse.shape
    return (fine.reshape(n, c, h, 2, w, 2) + coarse[:, :, :, None, :, None]).reshape(fine.shape)


@paired(floats(512, 128, 768), Random((512, 128), "uint8", 2))
def masked_mean(xp, tokens, mask):
    weight = xp.cast(mask, "float32")[..., None]
    return (tokens * weight).sum(1) / xp.clip(weight.sum(1), 1, None)
