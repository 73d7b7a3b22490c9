#!/usr/bin/env python3
"""Times specs beside the same work under torch.compile and XLA, and compares the results."""

import argparse
import importlib
import math
import multiprocessing
import os
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial

# Several processes share the device and the cores while they compile.
os.environ.update(
    XLA_PYTHON_CLIENT_PREALLOCATE="false", TORCHINDUCTOR_COMPILE_THREADS="1", OMP_NUM_THREADS="1"
)

import numpy as np
from arrays import peers
from timing import Launch, copy_rate, gap, ops_of, seconds_of


@dataclass
class Row:
    name: str
    seconds: float = math.nan
    floor: float = math.nan
    peers: dict = field(default_factory=dict)
    faults: list = field(default_factory=list)

    @property
    def speed(self):
        return min(self.peers.values(), default=math.nan) / self.seconds


def workloads_of(options):
    every = [w for name in options.sets for w in importlib.import_module(name).WORKLOADS]
    return [w for w in every if not options.only or w.op in options.only.split(",")]


def prepare(workload, options):
    """Compiles and checks each side. Returns the row, our launch and a timer for each peer."""
    row, timers = Row(workload.op), {}
    generator = np.random.default_rng(0)
    inputs = [make(generator, options.shrink) for make in workload.inputs]
    launch = Launch(getattr(ops_of(workload.spec), workload.op), inputs, workload.settings)
    for name, xp in {} if options.alone else peers().items():
        function = partial(workload.peer, xp)
        call = partial(function if options.eager else xp.compiled(function), *map(xp.upload, inputs))
        made = call()
        theirs = [xp.download(a) for a in (made if isinstance(made, tuple) else [made])]
        distance = gap(launch.results, theirs)
        if not distance <= workload.tolerance:
            row.faults.append(f"{name} DIFFERS by {distance:.1e}")
        timers[name] = partial(seconds_of, call, xp.wait)
    return row, launch, timers


def measure(options, compiled, quiet, share):
    """Prepares every `jobs`th workload. Timing starts when all have, and is one at a time."""
    ready, rows = [], []
    for workload in workloads_of(options)[share :: options.jobs]:
        try:
            ready.append(prepare(workload, options))
        except Exception as failure:  # the other processes are waiting for this one
            rows.append(Row(workload.op, faults=[f"FAILED: {failure!r:.300}"]))
    compiled.wait()
    with quiet:
        for row, launch, timers in ready:
            row.seconds, row.floor = launch.seconds(), launch.bytes
            row.peers = {name: timer() for name, timer in timers.items()}
            rows.append(row)
    return rows


def report(rows, rate):
    print("| Op | Kernspec, us | Of floor | torch.compile, us | XLA, us | Speed |")
    print("|---|--:|--:|--:|--:|--:|")
    for row in rows:
        theirs = " | ".join(f"{1e6 * row.peers.get(p, math.nan):,.0f}" for p in ("torch", "XLA"))
        share = row.floor / rate / row.seconds
        print(f"| `{row.name}` | {1e6 * row.seconds:,.0f} | {share:.0%} | {theirs} | {row.speed:.2f} |", *row.faults)
    speeds = [row.speed for row in rows if row.peers]
    if speeds:
        mean = statistics.geometric_mean(speeds)
        print(f"\nGeometric mean {mean:.2f} x the faster peer, worst row {min(speeds):.2f} x.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=["tuned", "fresh"])
    parser.add_argument("--only", metavar="OP,...", help="run only these ops")
    parser.add_argument("--alone", action="store_true", help="run no peer")
    parser.add_argument("--eager", action="store_true", help="do not compile the peers")
    parser.add_argument("--shrink", type=int, default=1, help="divide long axes by this")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count(), 16), help="processes")
    options = parser.parse_args()
    names = [workload.op for workload in workloads_of(options)]
    options.jobs = min(options.jobs, len(names))
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(options.jobs, context) as pool:
        job = partial(measure, options, manager.Barrier(options.jobs), manager.Lock())
        rows = [row for part in pool.map(job, range(options.jobs)) for row in part]
    report(sorted(rows, key=lambda row: names.index(row.name)), copy_rate())
    return any(row.faults for row in rows)


if __name__ == "__main__":
    sys.exit(main())
