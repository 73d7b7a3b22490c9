"""Devices, their arrays, threads and PyOpenCL."""

import copy
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import kernspec
import numpy as np
import pyopencl
import pyopencl.array
import pytest
from numpy.testing import assert_array_equal


@pytest.fixture(scope="module")
def queue():
    """In a context that is not the package's own."""
    return pyopencl.CommandQueue(pyopencl.Context([kernspec.device().queue.device]))


def test_each_device_is_opened_once(spec):
    device = kernspec.device()
    assert kernspec.device(kernspec.devices().index(device.info)) is device
    assert kernspec.device(device.queue) is device
    with pytest.raises(kernspec.DeviceError, match="no such thing"):
        kernspec.load(spec, device="no such thing")
    with pytest.raises(TypeError, match="not Context"):
        kernspec.device(device.queue.context)


def test_only_a_call_needs_a_driver(spec, tmp_path):
    script = (
        f"import kernspec; ops = kernspec.load({str(spec)!r}); print(ops.LEVELS); ops.gaps([1])"
    )
    bare = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path)}
    ran = subprocess.run([sys.executable, "-c", script], env=bare, capture_output=True, text=True)
    assert ran.stdout == "256\n"
    assert "kernspec.DeviceError" in ran.stderr


def test_arrays_pass_between_ops_and_specs(ops, spec, grid):
    array = kernspec.to_device(grid)
    other = kernspec.load(spec)
    for _ in range(3):
        array = other.flip(ops.add(array, 1))
    assert isinstance(array, kernspec.DeviceArray)
    assert_array_equal(array.get(), grid[::-1] + 3)
    assert_array_equal(ops.add(array, 1, c=np.zeros_like(grid)), grid[::-1] + 4)


def test_a_repeated_call_is_checked_again(ops, grid):
    first, second = kernspec.to_device(grid), kernspec.to_device(grid[:2])
    for array in first, second:
        ops.add(array, 1, c=array)
    with pytest.raises(ValueError, match=r"'c' has the shape \(2, 8\), but must have \(6, 8\)"):
        ops.add(first, 1, c=second)
    assert_array_equal(second, grid[:2] + 1)


def test_new_outputs_follow_each_calls_sizes_and_scalars(grid):
    ops = kernspec.compile(
        """op sized(in v: i32[n] border wrap, out w: i32[m]) { each i < m { w[i] = v[i]; } }
        op scaled(in v: i32[n] border wrap, k: i32, out w: i32[n * k]) {
            each i < n * k { w[i] = v[i]; }
        }"""
    )
    row = kernspec.to_device(grid[0])
    for count in 1, 2, 1, 3:
        assert_array_equal(ops.sized(row, m=8 * count), np.tile(grid[0], count))
        assert_array_equal(ops.scaled(row, count), np.tile(grid[0], count))


@pytest.mark.parametrize(
    "index",
    [np.s_[1], np.s_[-1, ..., 2], np.s_[None, ::-1, 1:, ::2], np.s_[0, 1, 2], np.s_[:, 5:], ()],
)
@pytest.mark.parametrize("dtype", [np.uint8, np.float16, np.float64])
def test_views_follow_numpy(index, dtype):
    values = np.arange(24, dtype=dtype).reshape(2, 3, 4)
    array = kernspec.to_device(values)
    assert array[index].shape == values[index].shape
    assert_array_equal(array[index].T.reshape(-1), values[index].T.reshape(-1))
    array[index] = values[index] = 99
    array[1] = array[0, ::-1, :1]
    values[1] = values[0, ::-1, :1]
    assert_array_equal(array, values)


def test_making_arrays():
    assert_array_equal(kernspec.zeros((2, 3), "i2").get(), np.zeros((2, 3)))
    assert kernspec.empty(0, "f4").get().shape == (0,)
    assert float(kernspec.to_device(np.float32(1.5))) == 1.5
    five = np.arange(32, dtype=np.int32).reshape((2,) * 5)
    assert_array_equal(kernspec.to_device(five).T, five.T)
    array = kernspec.zeros(4, "u1")
    for kind, action in (
        (ValueError, lambda: kernspec.empty((2, -1), "u1")),
        (MemoryError, lambda: kernspec.empty(1 << 47, "u1")),
        (TypeError, lambda: kernspec.to_device(np.array(["a"]))),
        (TypeError, lambda: array.set(np.zeros(4))),
        (ValueError, lambda: array.set([1, 2])),
        (IndexError, lambda: array[4]),
        (IndexError, lambda: array[[0, 1]]),
        (TypeError, lambda: copy.deepcopy(array)),
    ):
        with pytest.raises(kind):
            action()


def test_threads_share_an_op(ops, grid, place):
    array = place(grid)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda amount: np.asarray(ops.add(array, amount)), range(100)))
    assert_array_equal(results, grid + np.arange(100)[:, None, None])


def test_a_waiting_call_lets_other_threads_run(ops, grid):
    """The call cannot end until this thread opens the gate, which takes the GIL."""
    queue = kernspec.device().queue
    gate = pyopencl.UserEvent(queue.context)
    pyopencl.enqueue_barrier(queue, wait_for=[gate])
    results = []
    caller = threading.Thread(target=lambda: results.append(ops.add(grid, 1)))
    caller.start()
    caller.join(0.3)
    assert not results
    gate.set_status(pyopencl.command_execution_status.COMPLETE)
    caller.join()
    assert_array_equal(results, [grid + 1])


def test_pyopencl_arrays_are_not_copied(ops, grid, queue):
    theirs = pyopencl.array.to_device(queue, grid)
    part = theirs[2:5, 1:4]
    assert ops.add(part, 100, c=part) is part
    grid[2:5, 1:4] += 100
    made = ops.add(theirs[::-2].T, 1)
    assert isinstance(made, pyopencl.array.Array)
    assert made.queue == queue
    assert_array_equal(made.get(), grid[::-2].T + 1)

    ours = kernspec.to_device(theirs)
    assert ours.to_pyopencl().base_data.int_ptr == theirs.base_data.int_ptr
    ours[0] = grid[0] = 7
    assert_array_equal(theirs.get(), grid)
    assert ops.add(pyopencl.array.empty(queue, (0, 2), np.int32), 1).shape == (0, 2)


def test_pyopencl_events_order_two_queues(spec, grid):
    first = kernspec.device().queue
    order = pyopencl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    second = pyopencl.CommandQueue(first.context, properties=first.device.queue_properties & order)
    ops = kernspec.load(spec, device=second)
    source, target = (pyopencl.array.to_device(first, values) for values in (-grid, 0 * grid))
    gate = pyopencl.UserEvent(first.context)
    late = pyopencl.enqueue_copy(first, source.data, grid, wait_for=[gate], is_blocking=False)
    source.add_event(late)
    ops.add(source, 1, c=target)
    done = target.events[-1]
    assert done.command_queue == second
    assert done.command_execution_status != pyopencl.command_execution_status.COMPLETE
    gate.set_status(pyopencl.command_execution_status.COMPLETE)
    assert_array_equal(target.get(), grid + 1)

    array = kernspec.to_device(grid, second)
    for _ in range(50):
        ops.add(array, 1, c=array)
    assert_array_equal(array, grid + 50)


def test_arrays_of_two_contexts_do_not_mix(ops, grid, queue):
    ours = kernspec.to_device(grid)
    with pytest.raises(ValueError, match=r"'c': .* another OpenCL context"):
        ops.add(ours, 1, c=pyopencl.array.to_device(queue, grid))
    with pytest.raises(ValueError, match="'c' is on another device or queue"):
        ops.add(ours, 1, c=kernspec.to_device(ours, queue))


def test_a_loop_that_is_refused_midway_runs_once():
    ops = kernspec.compile(
        """op count(inout v: i32[n], limit: i32) {
            for turn in 0..limit {
                temp top: max i32;
                require turn < 3;
                each i < n { v[i] += 1; top <- v[i]; }
                if top >= 5 { break; }
            }
        }"""
    )
    v = kernspec.zeros(1, "i4")
    for _ in range(2):
        v.set([0])
        with pytest.raises(ValueError, match="requires turn < 3"):
            ops.count(v, 10)
        assert_array_equal(v, [3])
