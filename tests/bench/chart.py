#!/usr/bin/env python3
"""Turns the benchmark's CSV files into a chart and a table.

    chart.py gpu.csv cpu.csv --svg docs/benchmarks.svg > table.md

Each device gets a panel and a group of columns. Where several files hold the same row for one
device, as after repeated runs, each figure is their median.
"""

import argparse
import csv
import math
import statistics
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import NamedTuple

LABELS, PANEL, GAP, TOP, STEP, BOTTOM = 180, 330, 24, 76, 19, 52
CIRCUMSTANCES = {"flat", "smooth", "uniform", "photo", "odd width", "unaligned slice"}
LEAST, MOST = 1 / 8, 32
FASTER, SLOWER, INK, FAINT = "#2b6cb0", "#c05621", "#1a202c", "#718096"


class Name(NamedTuple):
    suite: str
    operation: str
    detail: str


@dataclass(frozen=True)
class Figures:
    microseconds: float | None
    throughput: float | None
    share_of_floor: float | None
    ratio: float | None
    peer: str
    counted: bool
    failed: bool


Device = dict[Name, Figures]


def combine(runs: list[dict[str, str]]) -> Figures:
    def median(column: str) -> float | None:
        values = [float(run[column]) for run in runs if run[column]]
        return statistics.median(values) if values else None

    return Figures(
        median("microseconds"),
        median("gigabytes_per_second"),
        median("share_of_floor"),
        median("ratio"),
        peer=statistics.mode(run["peer"] for run in runs),
        counted=all(run["counted"] == "1" for run in runs),
        failed=any(run["failed"] == "1" for run in runs),
    )


def read(paths: Iterable[Path]) -> dict[str, Device]:
    runs: dict[str, dict[Name, list[dict[str, str]]]] = {}
    for path in paths:
        with path.open(newline="", encoding="utf-8-sig") as file:
            for row in csv.DictReader(file, restval=""):
                name = Name(row["suite"], row["operation"], row["detail"])
                runs.setdefault(row["device"], {}).setdefault(name, []).append(row)
    return {
        device: {name: combine(repeats) for name, repeats in rows.items()}
        for device, rows in runs.items()
    }


def ratios_by_operation(device: Device) -> dict[str, list[float]]:
    ratios: dict[str, list[float]] = {}
    for name, figures in device.items():
        if figures.counted and figures.ratio:
            ratios.setdefault(name.operation, []).append(figures.ratio)
    return ratios


def summary(device: Device) -> str:
    """Each operation counts once, by the geometric mean of its rows."""
    groups = ratios_by_operation(device).values()
    if not groups:
        return "no library was measured"
    mean = statistics.geometric_mean(map(statistics.geometric_mean, groups))
    return f"geometric mean {mean:.2f}x, worst row {min(map(min, groups)):.2f}x"


def span(values: Iterable[float | None], form: str, unit: str) -> str:
    """The least and the greatest, or one number if they print alike."""
    known = [value for value in values if value]
    if not known:
        return ""
    return " to ".join(dict.fromkeys(format(end(known), form) for end in (min, max))) + unit


def cells(rows: list[Figures]) -> list[str]:
    if not all(row.microseconds for row in rows):
        return ["failed", "", ""]
    slow = any(row.throughput and row.throughput < 100 for row in rows)
    speed = span((row.throughput for row in rows), ",.1f" if slow else ",.0f", " GB/s")
    peers = " or ".join(dict.fromkeys(row.peer for row in rows if row.ratio))
    against = span((row.ratio for row in rows), ".2f", f" x {peers}")
    return [
        speed or span((row.microseconds for row in rows), ",.1f", " us"),
        span((row.share_of_floor and 100 * row.share_of_floor for row in rows), ".0f", "%"),
        "no peer agrees" if any(row.failed for row in rows) else against,
    ]


def kinds(names: Iterable[Name]) -> dict[str, list[Name]]:
    """Rows that differ only in their data or alignment are of one kind."""
    found: dict[str, list[Name]] = {}
    for name in names:
        words = [word for word in name.detail.split(", ") if word and word not in CIRCUMSTANCES]
        found.setdefault(", ".join([name.operation, *words]), []).append(name)
    return found


def table(devices: dict[str, Device]) -> Iterator[str]:
    def line(texts: list[str]) -> str:
        return "| " + " | ".join(text.replace("|", "\\|") for text in texts) + " |"

    for title, device in devices.items():
        yield f"- {title}: {summary(device)}."
    names = list(dict.fromkeys(name for device in devices.values() for name in device))
    for suite in dict.fromkeys(name.suite for name in names):
        yield f"\n### {suite.capitalize()}\n"
        yield line(
            ["Work", *(text for title in devices for text in (title, "Of floor", "Against"))]
        )
        yield "|---" + "|--:|--:|---" * len(devices) + "|"
        for work, alike in kinds(name for name in names if name.suite == suite).items():
            groups = ([rows[name] for name in alike if name in rows] for rows in devices.values())
            yield line([work, *(text for group in groups for text in cells(group))])


def text(x: float, y: float, words: str, anchor: str, colour: str = INK, size: int = 12) -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}" font-size="{size}">'
        f"{escape(words)}</text>"
    )


def stroke(x: float, y: float, to_x: float, to_y: float, colour: str, width: float) -> str:
    line = f"M{x:.1f} {y:.1f}L{to_x:.1f} {to_y:.1f}"
    return f'<path d="{line}" stroke="{colour}" stroke-width="{width}"/>'


def panel(left: float, title: str, device: Device, operations: list[str]) -> Iterator[str]:
    def across(ratio: float) -> float:
        return left + PANEL * math.log(min(max(ratio, LEAST), MOST) / LEAST, MOST / LEAST)

    bottom = TOP + STEP * len(operations)
    yield text(left + PANEL / 2, TOP - 28, title, "middle", size=14)
    yield text(left + PANEL / 2, TOP - 11, summary(device), "middle", FAINT)
    for tick in (0.25, 0.5, 1, 2, 4, 8, 16):
        yield stroke(across(tick), TOP, across(tick), bottom, INK if tick == 1 else "#e2e8f0", 1)
        yield text(across(tick), bottom + 15, f"{tick}x", "middle", FAINT)
    groups = ratios_by_operation(device)
    for place, operation in enumerate(operations):
        if operation not in groups:
            continue
        y, ratios = TOP + STEP * (place + 0.5), groups[operation]
        mean = statistics.geometric_mean(ratios)
        yield stroke(across(1), y, across(mean), y, FASTER if mean >= 1 else SLOWER, 12)
        if len(ratios) > 1:
            yield stroke(across(min(ratios)), y, across(max(ratios)), y, INK, 1.5)
        yield text(across(max(1, *ratios)) + 5, y + 4, f"{mean:.2f}", "start", size=11)


def chart(devices: dict[str, Device]) -> Iterator[str]:
    operations = list(
        dict.fromkeys(name for device in devices.values() for name in ratios_by_operation(device))
    )
    width, height = (
        LABELS + (PANEL + GAP) * len(devices) + GAP,
        TOP + STEP * len(operations) + BOTTOM,
    )
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Helvetica, Arial, sans-serif">'
    )
    yield f'<rect width="{width}" height="{height}" fill="white"/>'
    yield text(width / 2, 22, "Speed against the best library", "middle", size=16)
    for place, operation in enumerate(operations):
        yield text(LABELS - 6, TOP + STEP * (place + 0.5) + 4, operation, "end")
    for place, (title, device) in enumerate(devices.items()):
        yield from panel(LABELS + (PANEL + GAP) * place, title, device, operations)
    note = "A bar is the geometric mean of an operation's rows, and a line is their range."
    yield text(width / 2, height - 12, note, "middle", FAINT)
    yield "</svg>\n"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", nargs="+", type=Path, help="files from `bench --csv`")
    parser.add_argument("--svg", type=Path, help="where to write the chart")
    parser.add_argument("--names", nargs="+", help="a name for each device, in order")
    arguments = parser.parse_args()
    try:
        devices = read(arguments.results)
        if not devices:
            parser.error("the files hold no rows")
        if arguments.names:
            if len(set(arguments.names)) != len(devices):
                parser.error(f"--names needs one for each of: {', '.join(devices)}")
            devices = dict(zip(arguments.names, devices.values(), strict=True))
        if arguments.svg:
            arguments.svg.write_text("\n".join(chart(devices)), encoding="utf-8")
    except KeyError as column:
        sys.exit(f"chart.py: a file has no column {column}; make it with `bench --csv`")
    except (OSError, ValueError) as failure:
        sys.exit(f"chart.py: {failure}")
    print("\n".join(table(devices)))


if __name__ == "__main__":
    main()
