"""The stock ops that are whole programs, against NumPy."""

import functools
from pathlib import Path

import kernspec
import numpy as np
import pytest

RANDOM = np.random.default_rng(7)
NEIGHBOURS = [(j, i) for j in (-1, 0, 1) for i in (-1, 0, 1)]


@functools.cache
def stock(name):
    return kernspec.load(Path(__file__).parents[2] / "specs" / f"{name}.kspec")


def near(array, mode="constant", reach=1):
    """Gives a function from an offset to the array that is shifted by it."""
    padded, (height, width) = np.pad(array, reach, mode), array.shape
    return lambda j, i: padded[reach + j :, reach + i :][:height, :width]


def flood(start, allowed):
    reached, front = start.copy(), list(zip(*np.nonzero(start), strict=True))
    while front:
        y, x = front.pop()
        for place in ((y + j, x + i) for j, i in NEIGHBOURS):
            inside = 0 <= place[0] < start.shape[0] and 0 <= place[1] < start.shape[1]
            if inside and allowed[place] and not reached[place]:
                reached[place] = True
                front.append(place)
    return reached


def test_canny_follows_weak_ridges_from_strong_ones():
    y, x = np.mgrid[:60, :90]
    picture = (128 + x * np.sin(y / 4 + np.cos(x / 9)) + RANDOM.random(x.shape) * 9).astype("u1")
    at = near(picture.astype(int), "edge")
    dx = sum((2 - abs(d)) * (at(d, 1) - at(d, -1)) for d in (-1, 0, 1))
    dy = sum((2 - abs(d)) * (at(1, d) - at(-1, d)) for d in (-1, 0, 1))
    size = abs(dx) + abs(dy)
    beside, sector = near(size), np.rint(np.arctan2(dy, dx) / (np.pi / 4)).astype(int) % 4
    ridge = sector.choose(
        [
            (size > beside(0, -1)) & (size >= beside(0, 1)),
            (size > beside(-1, -1)) & (size > beside(1, 1)),
            (size > beside(-1, 0)) & (size >= beside(1, 0)),
            (size > beside(-1, 1)) & (size > beside(1, -1)),
        ]
    )
    edges = flood(ridge & (size > 180), ridge & (size > 30))
    assert (ridge & (size > 180)).sum() < edges.sum() < (ridge & (size > 30)).sum()
    assert np.array_equal(stock("contours").canny(picture, 30, 180), 255 * edges)


def test_components_are_named_by_their_first_pixels():
    mask = (RANDOM.random((40, 70)) < 0.42).astype("u1")
    labels = np.zeros(mask.shape, "u4")
    for place in np.flatnonzero(mask):
        if not labels.flat[place]:
            labels[flood(np.arange(mask.size).reshape(mask.shape) == place, mask)] = place + 1
    assert np.array_equal(stock("regions").components(mask), labels)


@pytest.mark.parametrize("share", [0, 0.002, 0.05, 0.6])
def test_distances_are_exact(share):
    mask = (RANDOM.random((37, 53)) >= share).astype("u1")
    (y, x), (rows, columns) = np.mgrid[:37, :53], np.nonzero(mask == 0)
    gaps = np.hypot(y[..., None] - rows, x[..., None] - columns)
    expected = gaps.min(axis=2, initial=np.inf)
    np.testing.assert_allclose(stock("regions").distance(mask), expected, rtol=3e-7)


@pytest.mark.parametrize("sigma", [2, 6])
def test_the_recursive_blur_spreads_a_point_like_a_gaussian(sigma):
    point = np.ones((91, 101), "f4")
    point[45, 50] = 1001
    y, x = np.mgrid[-45:46, -50:51]
    bell = 1000 * np.exp(-(x * x + y * y) / (2 * sigma**2)) / (2 * np.pi * sigma**2)
    blurred = stock("filter").recursive(point, sigma) - 1
    assert abs(blurred.sum() - 1000) < 2
    assert abs(blurred - bell).max() < 0.1 * bell.max()


def shrunk(level):
    at, taps = near(level, "reflect", 2), np.array([1, 4, 6, 4, 1]) / 16
    return sum(taps[j] * taps[i] * at(j - 2, i - 2) for j in range(5) for i in range(5))[::2, ::2]


def grown(level, shape):
    for axis, size in enumerate(shape):
        low, high = np.arange(size) // 2, np.arange(1, size + 1) // 2
        level = (level.take(low, axis) + level.take(high, axis, mode="clip")) / 2
    return level


def blended(a, b, share, levels):
    if not levels:
        return share * a + (1 - share) * b
    bands = [each - grown(shrunk(each), a.shape) for each in (a, b)]
    rest = blended(shrunk(a), shrunk(b), shrunk(share), levels - 1)
    return blended(*bands, share, 0) + grown(rest, a.shape)


def test_blending_joins_two_laplacian_pyramids():
    a, b, share = RANDOM.random((3, 45, 70), "f4")
    np.testing.assert_allclose(
        stock("pyramid").blend(a, b, share), blended(a, b, share, 4), atol=1e-5
    )


def test_nv12_follows_bt_601():
    rgb = RANDOM.integers(0, 256, (9, 35, 3), "u1")
    luma, chroma = stock("colour").to_nv12(rgb)
    weights = np.array([0.299, 0.587, 0.114])
    means = np.pad(rgb, [(0, 1), (0, 1), (0, 0)], "edge").reshape(5, 2, 18, 2, 3).mean((1, 3))
    differences = (means[..., [2, 0]] - (means @ weights)[..., None]) / [1.772, 1.402]
    np.testing.assert_allclose(luma, 16 + rgb @ weights * 219 / 255, atol=0.52)
    np.testing.assert_allclose(chroma, 128 + differences * 224 / 255, atol=0.52)


def test_a_letterbox_keeps_the_frames_shape():
    frames = RANDOM.integers(0, 256, (2, 12, 40, 3), "u1")
    planes = stock("resize").letterbox(frames, 0.5, tall=10, wide=20)
    expected = np.full((2, 3, 10, 20), 0.5)
    expected[:, :, 2:8] = frames.reshape(2, 6, 2, 20, 2, 3).mean((2, 4)).transpose(0, 3, 1, 2) / 255
    assert planes.dtype == np.float16
    np.testing.assert_allclose(planes, expected, rtol=5e-4)


HALVES = {
    "f16": (lambda v: v.astype("f2"), lambda v: v.astype("f8"), 2**-10),
    "bf16": (
        lambda v: (v.view("u4") >> 16).astype("u2"),
        lambda v: (v.astype("u4") << 16).view("f4").astype("f8"),
        2**-7,
    ),
}


@pytest.mark.parametrize("name", HALVES)
def test_layer_norm_takes_halves(name):
    narrow, widen, step = HALVES[name]
    given = [narrow(RANDOM.standard_normal(shape, "f4")) for shape in ((9, 300), 300, 300)]
    m, gain, bias = map(widen, given)
    expected = (m - m.mean(1)[:, None]) / np.sqrt(m.var(1)[:, None] + 1e-5) * gain + bias
    normed = stock("matrix").layer_norm(*given, 1e-5)
    np.testing.assert_allclose(widen(normed), expected, rtol=step, atol=1e-5)


def heat_step(u):
    at = near(u, "edge")
    return u + np.float32(0.25) * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * u)


def test_heat_settles_at_the_same_step():
    start = RANDOM.random((40, 70), "f4")
    states = [start, heat_step(start)]
    while abs(states[-1] - states[-2]).max() >= 0.05:
        states.append(heat_step(states[-1]))
    settled, diffused = start.copy(), start.copy()
    assert stock("heat").settle(settled, 0.25, 0.05, 100000) == len(states) - 1 > 20
    stock("heat").diffuse(diffused, 0.25, len(states) - 1)
    assert np.array_equal(settled, states[-1])
    assert np.array_equal(diffused, states[-1])
