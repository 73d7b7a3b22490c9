"""Every op of docs/recipes.md, against NumPy."""

import functools
import re
from pathlib import Path

import kernspec
import numpy as np
import pytest
from numpy.testing import assert_array_equal as assert_same

PAGE = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text()
COUNT = 70001
RANDOM = np.random.default_rng(19)
WORDS = RANDOM.integers(0, 1 << 32, COUNT, np.uint32)
SMALL = RANDOM.integers(-20, 20, COUNT, np.int32)
FLOATS = RANDOM.integers(-500, 500, COUNT).astype(np.float32)
KEYS = np.cumsum(RANDOM.random(COUNT) < 0.01, dtype=np.int32) % 3
STARTS = np.sort(np.r_[0, RANDOM.integers(0, 9000, 300), COUNT]).astype(np.int32)


@functools.cache
def page():
    return kernspec.compile("".join(re.findall(r"```kspec\n(.*?)```", PAGE, re.DOTALL)))


def check_transform(op):
    assert_same(op(2, FLOATS, FLOATS[::-1]), 2 * FLOATS + FLOATS[::-1])


def check_difference(op):
    assert_same(op(SMALL), np.diff(SMALL, prepend=0))


def check_copy_ranges(op):
    sources, targets, lengths = RANDOM.integers(0, 3000, (3, 40), np.int32)
    got, wanted = np.ones((2, 7000), np.uint32)
    op(WORDS, sources, targets, lengths, got)
    for source, target, length in zip(sources, targets, lengths, strict=True):
        wanted[target : target + length] = WORDS[source : source + length]
    assert_same(got, wanted)


def check_put(op):
    wanted = np.zeros(30, np.float32)
    for place, value in zip(SMALL, FLOATS, strict=True):
        if place >= 0:
            wanted[place] = value
    assert_same(op(SMALL, FLOATS, m=30), wanted)


def check_repeat(op):
    values, count = op(FLOATS, SMALL, room=20 * COUNT)
    assert_same(values[:count], np.repeat(FLOATS, np.maximum(SMALL, 0)))


def check_reduce(op):
    assert op(FLOATS) == (FLOATS.sum(), FLOATS.argmax())


def check_row_argmin(op):
    rows = FLOATS[1:].reshape(70, 1000)
    assert_same(op(rows), rows.argmin(axis=1))


def check_segment_sums(op):
    assert_same(op(FLOATS, STARTS), [part.sum() for part in np.split(FLOATS, STARTS[1:-1])])


def check_histogram(op):
    values = FLOATS / 256
    assert_same(op(values, bins=8), np.histogram(values, 8, (0, 1))[0])


def check_bincount(op):
    assert_same(op(SMALL + 20, FLOATS, bins=40), np.bincount(SMALL + 20, FLOATS))


def check_scan(op):
    values = SMALL + np.arange(COUNT, dtype=np.int32) // 100
    assert_same(op(values), [np.cumsum(values), np.minimum.accumulate(values[::-1])[::-1]])


def split_at_changes(values):
    return np.split(values, np.flatnonzero(np.diff(KEYS)) + 1)


def check_scan_by_key(op):
    assert_same(op(KEYS, SMALL), np.concatenate([*map(np.cumsum, split_at_changes(SMALL))]))


def check_fill_forward(op):
    values = np.where(KEYS == 1, FLOATS, np.float32("nan"))
    assert_same(op(values), values[np.maximum.accumulate(np.arange(COUNT) * (KEYS == 1))])


def check_select(op):
    kept, places, count = op(FLOATS)
    assert_same([kept[:count], places[:count]], [FLOATS[FLOATS > 0], np.flatnonzero(FLOATS > 0)])


def check_runs(op):
    values, lengths, count = op(KEYS)
    wanted = [(run[0], len(run)) for run in split_at_changes(KEYS)]
    assert_same(np.c_[values, lengths][:count], wanted)


def check_partition(op):
    parted, below = op(FLOATS, 7)
    assert_same(parted[:below], FLOATS[FLOATS < 7])
    assert_same(parted[below:], FLOATS[FLOATS >= 7])


def check_sort_pairs(op):
    keys = WORDS & 0xF0F0F0F0
    assert_same(op(keys), np.c_[np.sort(keys), np.argsort(keys, kind="stable")])


def check_sort_points(op):
    points = WORDS.view(np.uint16).reshape(-1, 2)
    assert_same(op(points), points[np.lexsort((points[:, 1], points[:, 0]))])


def check_sort_rows(op):
    for length in (7, 100, 35000):
        rows = FLOATS[1:].reshape(-1, length)
        assert_same(op(rows), np.sort(rows, axis=1))


def check_sort_segments(op):
    wanted = np.concatenate([*map(np.sort, np.split(WORDS, STARTS))])
    assert_same(op(WORDS, STARTS.astype(np.int64)), wanted)


def check_top_places(op):
    assert_same(op(FLOATS, k=100), np.argsort(-FLOATS, kind="stable")[:100])


def check_merge(op):
    first, second = np.sort(WORDS[:5000] % 999), np.sort(WORDS[5000:] % 999)
    assert_same(op(first, second), np.sort(WORDS % 999))


def check_search_sorted(op):
    ordered = np.sort(FLOATS[:300])
    assert_same(op(ordered, FLOATS), np.searchsorted(ordered, FLOATS, side="right"))


@pytest.mark.parametrize("name", re.findall(r"^op (\w+)", PAGE, re.MULTILINE))
def test_recipe(name):
    globals()[f"check_{name}"](getattr(page(), name))
