"""The ops on which the compiler has been tuned."""

import math
from itertools import product

from arrays import shifted, split
from workload import floats, halves, indices, octets, pairing

WORKLOADS = []
picture, signal, statistic, simulation, learning = (
    pairing(f"{name}.kspec", WORKLOADS)
    for name in ("pictures", "signals", "statistics", "simulation", "learning")
)
SQUARE = floats(4096, 4096)
FIELD = floats(6144, 6144)


def to_bytes(xp, a):
    return xp.cast(xp.clip(a, 0, 255), "uint8")


@picture(octets(1080, 1920), tolerance=1e-3)
def gradient(xp, src):
    at = shifted(xp, xp.cast(src, "float32"), (1, 1))
    across = sum((2 - abs(k)) * (at(k, 1) - at(k, -1)) for k in (-1, 0, 1))
    down = sum((2 - abs(k)) * (at(1, k) - at(-1, k)) for k in (-1, 0, 1))
    return to_bytes(xp, xp.sqrt(across * across + down * down))


@picture(octets(4320, 7680, 4), octets(4320, 7680, 3), tolerance=1e-3)
def composite(xp, top, bottom):
    alpha = top[..., 3:] / 255
    return to_bytes(xp, top[..., :3] * alpha + bottom * (1 - alpha) + 0.5)


@picture(floats(2160, 3840), tall=3240, wide=5760, tolerance=1e-3)
def bicubic(xp, src):
    def taps(length, scaled):
        place = (xp.arange(scaled) + 0.5) * (length / scaled) - 0.5
        for k in range(-1, 3):
            index = xp.floor(place) + k
            t = xp.abs(place - index)
            near, far = (1.5 * t - 2.5) * t * t + 1, ((-0.5 * t + 2.5) * t - 4) * t + 2
            yield xp.clip(xp.cast(index, "int32"), 0, length - 1), xp.where(t < 1, near, far)

    rows = sum(src[index] * weight[:, None] for index, weight in taps(src.shape[0], 3240))
    return sum(rows[:, index] * weight for index, weight in taps(src.shape[1], 5760))


@picture(SQUARE)
def bilateral(xp, src):
    at, total, weights = shifted(xp, src, (2, 2)), 0, 0
    for j, i in product(range(-2, 3), repeat=2):
        weight = xp.exp(-0.125 * (j * j + i * i) - 50 * (at(j, i) - src) ** 2)
        total, weights = total + weight * at(j, i), weights + weight
    return total / weights


@picture(floats(2160, 3840, 3), strength=0.1, tolerance=1e-3)
def undistort(xp, src):
    h, w, _ = src.shape
    v, u = (xp.arange(h)[:, None] - h / 2) / w, (xp.arange(w) - w / 2) / w
    scale = 1 + 0.1 * (u * u + v * v)
    corners = product(split(xp, v * scale * w + h / 2, h), split(xp, u * scale * w + w / 2, w))
    return sum(src[y, x] * (p * q)[..., None] for (y, p), (x, q) in corners)


@picture(SQUARE, SQUARE, tolerance=1e-2)
def similarity(xp, a, b):
    def mean(v):
        return xp.box_sums(v, 7) / 49

    p, q = mean(a), mean(b)
    both, power = p * q, p * p + q * q
    above = (2 * both + 1e-4) * (2 * (mean(a * b) - both) + 9e-4)
    return (above / ((power + 1e-4) * (mean(a * a + b * b) - power + 9e-4))).sum()


@picture(octets(1080, 1920), octets(1080, 1920))
def stereo(xp, left, right):
    left, right = (xp.padded(xp.cast(a, "float32"), (2, 2)) for a in (left, right))
    columns = xp.clip(xp.arange(left.shape[1]) - xp.arange(32)[:, None], 0, None)
    gaps = xp.abs(left - xp.transposed(right[:, columns], (1, 0, 2)))
    return xp.cast(xp.argmin(xp.box_sums(gaps, 5), 0), "uint8")


@picture(octets(2160, 3840, 3), floats(33, 33, 33, 3), tolerance=1e-3)
def grade(xp, src, cube):
    corners = product(*(split(xp, src[..., k] * (32 / 255), 33) for k in range(3)))
    mixed = sum(cube[r, g, b] * (p * q * s)[..., None] for (r, p), (g, q), (b, s) in corners)
    return to_bytes(xp, mixed * 255 + 0.5)


@signal(floats(1 << 24), floats(101))
def filter(xp, v, taps):
    return sum(taps[j] * v[j : len(v) - 100 + j] for j in range(101))


@signal(floats(1 << 26), floats(32))
def decimate(xp, v, taps):
    wide = xp.padded(v, (0,), (32,), "constant")
    return sum(taps[j] * wide[j : len(v) + j : 4] for j in range(32))


@signal(floats(1 << 21), lags=256)
def autocorrelation(xp, v):
    wide = xp.padded(v, (0,), (256,), "constant")
    return (v * wide[xp.arange(256)[:, None] + xp.arange(len(v))]).sum(1)


@signal(floats(512, 65536), tolerance=1e-3)
def moving_mean(xp, v):
    running = xp.cumsum(v, 1)
    return (running[:, 100:] - running[:, :-100]) / 100


@signal(floats(1 << 25))
def frame_energy(xp, v):
    wide, i = xp.padded(v, (0,), (1024,), "constant"), xp.arange(1024)
    frames = wide[256 * xp.arange(len(v) // 256)[:, None] + i]
    return ((frames * (0.5 - 0.5 * xp.cos(2 * math.pi * i / 1024))) ** 2).sum(1)


@signal(floats(1 << 24, 2), floats(1 << 24, 2))
def cross_spectrum(xp, a, b):
    real = a[:, 0] * b[:, 0] + a[:, 1] * b[:, 1]
    imaginary = a[:, 1] * b[:, 0] - a[:, 0] * b[:, 1]
    return 10 * xp.log10(real * real + imaginary * imaginary + 1e-12), xp.arctan2(imaginary, real)


@signal(floats(1 << 23, 6))
def crossings(xp, v):
    return ((v[:-1] < 0.5) != (v[1:] < 0.5)).sum(0)


@signal(floats(65536, 513), floats(80, 513))
def mel(xp, power, bank):
    return xp.log(power @ bank.T + 1e-6)


@statistic(floats(2_000_000, 20), tolerance=1e-3)
def standardize(xp, v):
    gaps = v - v.mean(0)
    return gaps / xp.sqrt((gaps * gaps).mean(0))


@statistic(floats(1 << 21, 16), tolerance=1e-3)
def covariance(xp, v):
    gaps = v - v.mean(0)
    return gaps.T @ gaps


@statistic(floats(1 << 24), floats(1 << 24), floats(1 << 24))
def density(xp, a, b, weight):
    return xp.summed_at(65536, xp.cast(a * 256, "int32") * 256 + xp.cast(b * 256, "int32"), weight)


@statistic(floats(10_000), floats(10_000), tolerance=1e-2)
def regression(xp, u, v):
    n = len(u)
    return (n * (u * v).sum() - u.sum() * v.sum()) / (n * (u * u).sum() - u.sum() ** 2)


@statistic(floats(4096, 48), floats(4096, 48))
def manhattan(xp, a, b):
    return xp.abs(a[:, None] - b).sum(2)


@statistic(indices(100, 1 << 22), floats(1 << 22, 8), groups=100)
def group_means(xp, key, v):
    return xp.summed_at(100, key, v) / xp.summed_at(100, key, xp.ones_like(v[:, 0]))[:, None]


@statistic(floats(100_000), floats(2000))
def kernel_density(xp, samples, places):
    return xp.exp(-0.5 * ((places[:, None] - samples) * 20) ** 2).mean(1)


@statistic(floats(131072, 252))
def drawdown(xp, price):
    return xp.amax(xp.running_max(price, 1) - price, 1)


@simulation(FIELD, FIELD, FIELD)
def wave(xp, now, before, speed):
    at = shifted(xp, now, (2, 2), "constant")
    rings = [at(-k, 0) + at(k, 0) + at(0, -k) + at(0, k) for k in (1, 2)]
    return 2 * now - before + speed * (-5 * now + 4 / 3 * rings[0] - rings[1] / 12)


@simulation(FIELD, FIELD)
def reaction(xp, u, v):
    def laplacian(a):
        return sum(xp.roll(a, step, axis) for step in (-1, 1) for axis in (0, 1)) - 4 * a

    rate = u * v * v
    return u + 0.16 * laplacian(u) - rate + 0.035 * (1 - u), v + 0.08 * laplacian(
        v
    ) + rate - 0.1 * v


@simulation(floats(9, 2048, 2048))
def lattice(xp, f):
    steps = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)]
    arrived = [xp.roll(f[q], step, (0, 1)) for q, step in enumerate(steps)]
    mass = sum(arrived)
    v, u = (sum(step[k] * a for step, a in zip(steps, arrived, strict=True)) / mass for k in (0, 1))
    planes = []
    for (dy, dx), a in zip(steps, arrived, strict=True):
        along, share = 3 * (dx * u + dy * v), 4 / 9 / 4 ** (abs(dx) + abs(dy))
        settled = share * mass * (1 + along + 0.5 * along * along - 1.5 * (u * u + v * v))
        planes.append(a + 1.2 * (settled - a))
    return xp.stack(planes)


@simulation(floats(10_000_000, 3), floats(10_000_000, 3), tolerance=1e-3)
def bounce(xp, place, velocity):
    v = velocity - 0.098 * (xp.arange(3) == 1)
    p = place + 0.01 * v
    return xp.clip(p, 0, 1), xp.where((p < 0) | (p > 1), -0.9 * v, v)


@simulation(floats(16384, 3), tolerance=1e-3)
def pair_energy(xp, place):
    near = 1e-3 / (sum((place[:, None, k] - place[:, k]) ** 2 for k in range(3)) + 1e-3)
    cube, index = near * near * near, xp.arange(len(place))
    return xp.where(index > index[:, None], 4 * (cube * cube - cube), 0).sum()


@simulation(floats(300, 300, 300), floats(300, 300, 300))
def poisson(xp, u, source):
    at = shifted(xp, u, (1, 1, 1), "constant")
    after = (sum(at(k, 0, 0) + at(0, k, 0) + at(0, 0, k) for k in (-1, 1)) - source) / 6
    return after, xp.abs(after - u).max()


@simulation(floats(1 << 23, 2))
def deposit(xp, place):
    corners = product(split(xp, place[:, 1] * 510, 512), split(xp, place[:, 0] * 510, 512))
    return sum(xp.summed_at(512 * 512, y * 512 + x, p * q) for (y, p), (x, q) in corners)


@simulation(SQUARE, floats(4096, 4096, 2), tolerance=1e-3)
def advect(xp, dye, flow):
    h, w = dye.shape
    rows = split(xp, xp.arange(h)[:, None] - 3 * flow[..., 1], h)
    columns = split(xp, xp.arange(w) - 3 * flow[..., 0], w)
    return sum(dye[y, x] * p * q for (y, p), (x, q) in product(rows, columns))


@learning(halves(32768, 768), halves(32768, 768), floats(768), tolerance=1e-3)
def residual_norm(xp, v, residual, gain):
    s = xp.cast(v, "float32") + residual
    return xp.cast(s * xp.rsqrt((s * s).mean(1)[:, None] + 1e-6) * gain, "float16")


@learning(floats(128, 512, 28, 28), floats(512), floats(512))
def batch_norm(xp, v, gain, bias):
    mean, square = (a.mean((0, 2, 3))[:, None, None] for a in (v, v * v))
    scaled = (v - mean) * xp.rsqrt(square - mean * mean + 1e-5)
    return xp.clip(scaled * gain[:, None, None] + bias[:, None, None], 0, None)


@learning(*[floats(20_000_000)] * 4, step=10)
def adam(xp, weight, gradient, first, second):
    m, v = 0.9 * first + 0.1 * gradient, 0.999 * second + 0.001 * gradient * gradient
    return weight - 1e-3 * (m / (1 - 0.9**10)) / (xp.sqrt(v / (1 - 0.999**10)) + 1e-8), m, v


@learning(floats(4, 2048, 32, 64, 2), tolerance=1e-3)
def rotary(xp, q):
    angle = xp.arange(q.shape[1])[:, None, None] * 10000.0 ** (-xp.arange(64) / 64)
    a, b, cos, sin = q[..., 0], q[..., 1], xp.cos(angle), xp.sin(angle)
    return xp.stack([a * cos - b * sin, a * sin + b * cos], -1)


@learning(floats(64, 144, 56, 56), floats(144, 3, 3))
def depthwise(xp, v, taps):
    at = shifted(xp, v, (1, 1), "constant")
    near = product(range(3), repeat=2)
    return xp.clip(sum(taps[:, j, i, None, None] * at(j - 1, i - 1) for j, i in near), 0, 6)


@learning(floats(8192, 5120), tolerance=1e-3)
def quantize(xp, v):
    scale = xp.amax(xp.abs(v) / 127, 1)
    return xp.cast(xp.round(v / scale[:, None]), "int8"), scale


@learning(floats(48, 1024, 1024))
def causal_softmax(xp, score):
    index = xp.arange(score.shape[1])
    return xp.softmax(xp.where(index <= index[:, None], score, -math.inf), 2)


@learning(floats(8, 21, 512, 512))
def segment(xp, score):
    return xp.argmax(score, 1)
