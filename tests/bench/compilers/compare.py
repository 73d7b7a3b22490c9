#!/usr/bin/env python3
"""Times specs beside the same work under torch.compile and XLA, and compares the results."""

import argparse
import importlib
import math
import multiprocessing
import os
import statistics
import sys
import time
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Thread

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
    bytes: float = math.nan
    launch: Launch | None = None
    timers: dict = field(default_factory=dict)
    peers: dict = field(default_factory=dict)
    faults: list = field(default_factory=list)

    @property
    def speed(self):
        return min(self.peers.values(), default=math.nan) / self.seconds


def workloads_of(options):
    every = [w for name in options.sets for w in importlib.import_module(name).WORKLOADS]
    return [w for w in every if not options.only or w.op in options.only.split(",")]


def add_peer(row, name, workload, inputs, options):
    xp = peers()[name]
    function = partial(workload.peer, xp)
    call = partial(function if options.eager else xp.compiled(function), *map(xp.upload, inputs))
    made = call()
    theirs = [xp.download(a) for a in (made if isinstance(made, tuple) else [made])]
    distance = gap(row.launch.results, theirs)
    if not distance <= workload.tolerance:
        row.faults.append(f"{name} DIFFERS by {distance:.1e}")
    row.timers[name] = partial(seconds_of, call, xp.wait)


def prepare(row, workload, options):
    """Compiles and checks each side. A peer can take many minutes, so each has a thread."""
    generator = np.random.default_rng(0)
    inputs = [make(generator, options.shrink) for make in workload.inputs]
    row.launch = Launch(getattr(ops_of(workload.spec), workload.op), inputs, workload.settings)
    names = [] if options.alone else peers()
    threads = [Thread(target=add_peer, args=(row, n, workload, inputs, options)) for n in names]
    deadline = time.monotonic() + options.patience
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(deadline - time.monotonic())
    return not any(thread.is_alive() for thread in threads)


def measure(options, workloads, compiled, quiet, results):
    """Prepares workloads until none is left. Timing starts when all are ready, one at a time."""
    rows = []
    for index in iter(workloads.get, None):
        workload = workloads_of(options)[index]
        rows.append(Row(workload.op))
        try:
            if not prepare(rows[-1], workload, options):
                break  # that compiler is still busy
        except Exception as failure:  # the other processes are waiting for this one
            rows[-1].faults.append(f"FAILED: {failure!r:.300}")
        print("Prepared", workload.op, file=sys.stderr)
    compiled.wait()
    with quiet:
        for row in rows:
            if row.launch:
                row.seconds, row.bytes = row.launch.seconds(), row.launch.bytes
            row.peers = {name: timer() for name, timer in list(row.timers.items())}
        results.put([replace(row, launch=None, timers={}) for row in rows])
    os._exit(0)  # without waiting for a busy compiler


def report(rows, rate):
    print("| Op | Kernspec, us | Of floor | torch.compile, us | XLA, us | Speed |")
    print("|---|--:|--:|--:|--:|--:|")
    for row in rows:
        theirs = " | ".join(f"{1e6 * row.peers.get(p, math.nan):,.0f}" for p in ("torch", "XLA"))
        share = row.bytes / rate / row.seconds
        ours = f"{1e6 * row.seconds:,.0f} | {share:.0%}"
        print(f"| `{row.name}` | {ours} | {theirs} | {row.speed:.2f} |", *row.faults)
    speeds = [row.speed for row in rows if row.peers]
    if speeds:
        mean = statistics.geometric_mean(speeds)
        print(f"\nGeometric mean {mean:.2f} x the faster peer, worst row {min(speeds):.2f} x.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=["tuned", "mixed", "varied", "fresh", "csr"])
    parser.add_argument("--only", metavar="OP,...", help="run only these ops")
    parser.add_argument("--alone", action="store_true", help="run no peer")
    parser.add_argument("--eager", action="store_true", help="do not compile the peers")
    parser.add_argument("--shrink", type=int, default=1, help="divide long axes by this")
    parser.add_argument("--patience", type=int, default=60, help="seconds for a peer to compile")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count(), 16), help="processes")
    options = parser.parse_args()
    names = [workload.op for workload in workloads_of(options)]
    jobs, context = min(options.jobs, len(names)), multiprocessing.get_context("spawn")
    workloads, results = context.SimpleQueue(), context.SimpleQueue()
    shared = (options, workloads, context.Barrier(jobs), context.Lock(), results)
    for index in [*range(len(names)), *[None] * jobs]:
        workloads.put(index)
    for _ in range(jobs):
        context.Process(target=measure, args=shared).start()
    rows = [row for _ in range(jobs) for row in results.get()]
    report(sorted(rows, key=lambda row: names.index(row.name)), copy_rate())
    return any(row.faults for row in rows)


if __name__ == "__main__":
    sys.exit(main())
