#!/usr/bin/env python3
"""Times each computation of respellings.kspec in all its spellings, and compares their results."""

import argparse
import sys

import numpy as np
from timing import Launch, gap, ops_of
from workload import floats, indices, octets

SQUARE = floats(8192, 8192)
GROUPS = {
    "row_sums": [SQUARE],
    "column_peaks": [SQUARE],
    "count": [octets(1 << 24)],
    "product": [floats(2048, 2048)] * 2,
    "tint": [octets(8192, 8192, 3), floats(3)],
    "dilate": [SQUARE, lambda *_: 2],
    "roughness": [SQUARE],
    "pool": [SQUARE],
    "levels": [octets(16384, 16384)],
    "running": [indices(100, 8192, 8192)],
    "scale": [SQUARE],
}
TOLERANCE = 1e-4


def compare(group, makers, shrink):
    """Prints a row, and tells whether all the spellings agree."""
    ops, generator = ops_of("respellings.kspec"), np.random.default_rng(0)
    inputs = [make(generator, shrink) for make in makers]
    times, results = {}, []
    for name in dir(ops):
        if name.rpartition("_")[0] == group:
            launch = Launch(getattr(ops, name), inputs, {})
            times[name.rpartition("_")[2]] = launch.seconds()
            results.append(launch.results)
    least = min(times.values())
    agree = all(gap(other, results[0]) <= TOLERANCE for other in results)
    ratios = ", ".join(f"{name} {times[name] / least:.2f}" for name in sorted(times, key=times.get))
    print(f"| `{group}` | {1e6 * least:,.0f} | {ratios} |", "" if agree else "DIFFER", flush=True)
    return agree


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=GROUPS, help=", ".join(GROUPS))
    parser.add_argument("--shrink", type=int, default=1, help="divide long axes by this")
    options = parser.parse_args()
    print("| Computation | Fastest, us | Each spelling's time over that |\n|---|--:|---|")
    agreements = [compare(group, GROUPS[group], options.shrink) for group in options.groups]
    return not all(agreements)


if __name__ == "__main__":
    sys.exit(main())
