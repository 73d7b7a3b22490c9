"""Calls against NumPy. A test that takes `place` runs on the host's arrays and on the device's."""

import re

import kernspec
import numpy as np
import pytest
from numpy.testing import assert_array_equal


def test_outputs_are_made_and_returned_in_order(ops, place):
    src = np.random.default_rng(1).integers(0, 256, (37, 50), np.uint8)
    expected = np.minimum(src * np.float32(1.5), 255).astype(np.uint8)
    placed = place(src)
    for dst, counts in ops.brighten(placed, 1.5), ops.brighten(gain=1.5, src=placed):
        assert type(dst) is type(counts) is type(placed)
        assert (dst.dtype, counts.dtype) == (np.uint8, np.uint32)
        assert_array_equal(dst, expected)
        assert_array_equal(counts, np.bincount(expected.ravel(), minlength=256))


def test_inputs_may_have_any_strides(ops, grid, place, cut):
    assert_array_equal(ops.add(cut(place(grid)), 100), cut(grid) + 100)


def test_outputs_may_have_any_strides(ops, grid, place, cut):
    whole = place(-grid)
    part = cut(whole)
    assert ops.add(cut(grid), 100, c=part) is part
    expected = -grid
    cut(expected)[...] = cut(grid) + 100
    assert_array_equal(whole, expected)


def test_large_regions_are_worked_on_in_place(ops):
    src = np.arange(700 * 512, dtype=np.int32).reshape(700, 512)
    dst = np.zeros_like(src)
    ops.add(src[1:, 3:], 5, c=dst[:-1, :-3])
    assert_array_equal(dst, np.pad(src[1:, 3:] + 5, ((0, 1), (0, 3))))


def test_odd_host_arrays(ops, grid):
    unaligned = np.frombuffer(b"." + grid.tobytes(), np.int32, offset=1).reshape(grid.shape)
    windows = np.lib.stride_tricks.sliding_window_view(grid.ravel(), 8)
    broadcast = np.broadcast_to(grid[2], (4, 8))
    for array in unaligned, windows, broadcast, grid.astype(">i4"), grid.tolist(), memoryview(grid):
        assert_array_equal(ops.add_i32(array, 1), np.asarray(array) + 1)


def test_an_inout_is_updated_in_place(ops, place):
    pixels = np.arange(2 * 4 * 5 * 4, dtype=np.uint8).reshape(2, 4, 5, 4)
    for index in np.s_[..., :3], np.s_[:, 1:, ::2, :0:-1]:
        updated, expected = place(pixels), pixels.copy()
        assert ops.tint(updated[index], (10, 90, 255)) is None
        expected[index] = np.minimum(pixels[index], (10, 90, 255))
        assert_array_equal(updated, expected)
    region = pixels[..., :3].copy()
    updated = place(region)
    ops.tint(updated[:, 1:3, 1:4], by=50)
    region[:, 1:3, 1:4] = np.minimum(region[:, 1:3, 1:4], 50)
    assert_array_equal(updated, region)


def test_an_output_may_overlap_an_input(ops, grid, place):
    array = place(grid)
    for _ in range(3):
        ops.flip(array, b=array)
    assert_array_equal(array, grid[::-1])
    ops.add(array, 1, c=array)
    ops.add(array[:-1], 0, c=array[1:])
    assert_array_equal(array, grid[[5, 5, 4, 3, 2, 1]] + 1)


def test_written_arrays_may_not_overlap(place):
    both = kernspec.compile(
        "op both(out a: i32[n], out b: i32[n]) { each i < n { a[i] = 1; b[i] = 2; } }"
    ).both
    array = place(np.zeros(6, np.int32))
    with pytest.raises(ValueError, match="'a' overlaps 'b'"):
        both(a=array[0:4:2], b=array[2::2])
    assert_array_equal(array, 0)
    both(a=array[::2], b=array[1::2])
    assert_array_equal(array, [1, 2] * 3)


def test_the_dtype_picks_the_instance(ops, grid, place):
    floats = ops.add(place(grid.astype(np.float32)), 0.5)
    assert floats.dtype == np.float32
    assert_array_equal(floats, grid + 0.5)
    assert ops.count_up(np.float32(1), n=1).dtype == np.float32
    assert_array_equal(ops.count_up(4, v=place(np.zeros(3, np.int32))), [4, 5, 6])
    with pytest.raises(TypeError, match="call one of count_up_i32, count_up_f32"):
        ops.count_up(1, n=2)


def test_a_size_that_no_input_fixes_is_a_keyword(ops, place):
    assert_array_equal(ops.count_up_i32(-1, n=4), [-1, 0, 1, 2])
    assert ops.count_up_i32(0, n=0).shape == (0,)
    assert_array_equal(ops.gaps(place(np.int32([0, 3, 4]))), [3, 1])
    output = ops.count_up_i32(0, v=place(np.zeros(3, np.int32)))
    with pytest.raises(ValueError, match=re.escape("'v' has the shape (3,), but must have (4,)")):
        ops.count_up_i32(0, n=4, v=output)


def test_lists_and_single_values(ops, place):
    values = place(np.int32([5, 1, 7, 2]))
    kept, count = ops.above(values, 2)
    assert count.shape == ()
    assert count == 2
    assert_array_equal(kept, [5, 7, 0, 0])
    assert_array_equal(kept[:count], [5, 7])
    room = place(np.full(8, -1, np.int32))
    ops.above(values, place(np.array(5, np.int32)), kept=room[::2])
    assert_array_equal(room, [7] + [-1] * 7)


def test_images(ops, grid, place):
    if not kernspec.device().info.has_images:
        pytest.skip("the device has no images")
    src = place(grid.astype(np.float32))
    assert_array_equal(ops.halve(src[1:, 2:]), grid[1:, 2:] / 2)
    ops.halve(src[:, :4], dst=src[:, 4:])
    assert_array_equal(src[:, 4:], grid[:, :4] / 2)


def test_an_extern_op_takes_its_range(ops, place):
    values = place(np.arange(7, dtype=np.int32))
    assert_array_equal(ops.reverse(values[1:], 3, global_size=6, local_size=3), [3, 2, 1, 6, 5, 4])
    shifted = ops.reverse(from_=values, group=2, global_size=[2], local_size=2, global_offset=4)
    assert_array_equal(shifted, [0, 0, 0, 0, 5, 4, 0])


def zeros(*shape, dtype=np.uint8):
    return np.zeros(shape, dtype)


# fmt: off
MISTAKES = [
    (lambda o, p: o.brighten(p(zeros(2, 2, dtype="f8")), 1), TypeError,
     "brighten: 'src' must be an array of uint8, not float64"),
    (lambda o, p: o.brighten(p(zeros(2, 2, 3)), 1), ValueError,
     "'src' has the shape (2, 2, 3), but needs 2 axes as `in src: u8[h, w]`"),
    (lambda o, p: o.brighten(p(zeros(2, 2)), 1, dst=p(zeros(2, 3))), ValueError,
     "'dst' has the shape (2, 3), but must have (2, 2)"),
    (lambda o, p: o.brighten(p(zeros(2, 2)), 1, counts=p(zeros(256, dtype="i4"))), TypeError,
     "'counts' must be an array of uint32, not int32"),
    (lambda o, p: o.brighten(p(zeros(2, 2)), "1"), TypeError, "'gain' must be a number, not str"),
    (lambda o, p: o.brighten(p(zeros(2, 2)), 1e39), ValueError, "'gain' is 1e+39, which does not"),
    (lambda o, p: o.brighten(p(zeros(2, 2)), -1), ValueError, "gain >= 0"),
    (lambda o, p: o.brighten(p(zeros(2, 2))), TypeError, "brighten() missing 1 required"),
    (lambda o, p: o.brighten(p(zeros(2, 2)), 1, h=2), TypeError, "keyword argument 'h'"),
    (lambda o, p: o.brighten(None, 1), TypeError, "'src' must be an array of uint8, not NoneType"),
    (lambda o, p: o.brighten([[256]], 1), ValueError, "'src' has a value that does not fit uint8"),
    (lambda o, p: o.brighten([[1.5]], 1), TypeError, "'src' must hold uint8, not float"),
    (lambda o, p: o.brighten([[1]], 1, dst=[[0]]), TypeError, "'dst' is written, so it must be"),
    (lambda o, p: o.brighten(np.ma.masked_equal(zeros(1, 1), 0), 1), ValueError, "'src' has mask"),
    (lambda o, p: o.tint(np.broadcast_to(zeros(3), (1, 1, 1, 3)), 1), ValueError, "read-only"),
    (lambda o, p: o.tint(p(zeros(1, 1, 1, 4)), 1), ValueError, "4 axes, the last of extent 3"),
    (lambda o, p: o.tint(p(zeros(1, 1, 1, 3)), (1, 2)), ValueError, "'by' needs 3 numbers, not 2"),
    (lambda o, p: o.tint(p(zeros(1, 1, 1, 3)), (1, 2, 256)), ValueError, "does not fit u8"),
    (lambda o, p: o.add(p(zeros(1, 1)), 1), TypeError,
     "add: 'a' must be an array of int32 or float32, not uint8"),
    (lambda o, p: o.add(p(zeros(1, 1, 2, dtype="i4")), 1), ValueError, "'a' has the shape"),
    (lambda o, p: o.add(p(zeros(1, 1, dtype="i4")), 0.5), TypeError, "'b' must be an integer"),
    (lambda o, p: o.gaps(p(zeros(0, dtype="i4"))), ValueError, "'starts' has the shape (0,)"),
    (lambda o, p: o.count_up_i32(0), TypeError, "no input fixes the size 'n'"),
    (lambda o, p: o.count_up_i32(0, n=-1), ValueError, "'n' is -1"),
    (lambda o, p: o.count_up_i32(0, n=2.0), TypeError, "'n' must be an integer, not float"),
    (lambda o, p: o.reverse([1], 1), TypeError, "'global_size'"),
    (lambda o, p: o.reverse([1], 1, global_size=(1,) * 4), ValueError, "more than 3 axes"),
]
# fmt: on


@pytest.mark.parametrize(("call", "kind", "words"), MISTAKES, ids=[row[2] for row in MISTAKES])
def test_a_mistake_names_its_parameter(ops, place, call, kind, words):
    with pytest.raises(kind, match=re.escape(words)):
        call(ops, place)
