#!/usr/bin/env python3
"""Prints, for every GPU version, the Nsight Compute counters that docs/ladders.md quotes.

A second table holds `kernelscope trace` against them, as docs/trace.md does.
"""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path

from machine import DATA, ROOT
from report import print_table

WIDTH, HEIGHT = 3840, 2160

COUNTERS = {
    "instructions": "smsp__inst_executed.sum",
    "global loads": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "L2 bytes": "lts__t_bytes.sum",
    "L2 reductions": "lts__t_sectors_op_red.sum",
    "shared atomics": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum",
}


def sums(prefix: str, *operations: str) -> list[str]:
    return [f"{prefix}_op_{operation}.sum" for operation in operations]


# By the space and the column of a trace's rows.
TRACED = {
    ("global", "requests"): sums(
        "l1tex__t_requests_pipe_lsu_mem_global", "ld", "st", "atom", "red"
    ),
    ("global", "cost"): sums("l1tex__t_sectors_pipe_lsu_mem_global", "ld", "st", "atom", "red"),
    ("shared", "cost"): sums("l1tex__data_pipe_lsu_wavefronts_mem_shared", "ld", "st", "atom"),
}
METRICS = {*COUNTERS.values(), *(metric for metrics in TRACED.values() for metric in metrics)}

PHOTO = "photos/aitzgorri_progressive.jpg"
INPUTS = {
    "gray": [PHOTO],
    "blur": [PHOTO],
    "sobel": [PHOTO],
    "canny": [PHOTO, "--blur", "0"],
    "threshold": [PHOTO],
    "morph": [PHOTO, "--morph", "erode", "--morph-size", "5"],
    "label": ["photos/coins.png", "--threshold", "107"],  # Otsu's, without its two kernels
    "clean": ["photos/coins.png", "--threshold", "107", "--specks", "200"],
    "distance": ["photos/coins.png", "--threshold", "107"],
    "color": [PHOTO, "--hue", "20,70", "--saturation", "60,255"],
    "watershed": ["photos/coins.png", "--threshold", "107"],
    "boxes": ["masks/davis_goldfish.png"],
    "measure": ["masks/davis_goldfish.png"],
}


def gpu_versions(program: Path, operation: str) -> list[str]:
    listing = subprocess.run([program, "list"], check=True, capture_output=True, text=True).stdout
    rows = [line.split() for line in listing.splitlines()]
    return [row[1] for row in rows if row[0] == operation and row[1] not in ("reference", "cpu")]


def subject(data: Path, operation: str, version: str) -> list[str]:
    file, *options = INPUTS[operation]
    size = f"{WIDTH}x{HEIGHT}"
    return [operation, str(data / file), *options, "--size", size, "--kernel", version]


def profile(program: Path, operation: str, call: list[str]) -> list[dict[str, str]]:
    """A row for each launch of one call."""
    with tempfile.NamedTemporaryFile("r") as log:
        ncu = ["ncu", "--clock-control", "none", "--nvtx", "--nvtx-include", f"{operation}/"]
        ncu += ["--metrics", ",".join(sorted(METRICS)), "--print-units", "base"]
        ncu += ["--csv", "--page", "raw", "--log-file", log.name]
        bench = [str(program), "bench", *call, "--repeat", "1", "--timeout", "600"]
        subprocess.run([*ncu, *bench], check=True, stdout=subprocess.DEVNULL)
        rows = csv.DictReader(line for line in log if line.startswith('"'))
        return [row for row in rows if row["ID"]]  # the other row holds the units


def total(launches: list[dict[str, str]], *metrics: str) -> float:
    return sum(float(launch[metric].replace(",", "")) for launch in launches for metric in metrics)


def compare_trace(program: Path, call: list[str], launches: list[dict[str, str]]) -> list[str]:
    command = [str(program), "trace", *call, "--format", "csv"]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = list(csv.DictReader(text.splitlines()))
    cells = []
    for (space, column), metrics in TRACED.items():
        traced = sum(int(row[column]) for row in rows if row["space"] == space)
        counted = total(launches, *metrics)
        cells.append(f"{traced:,} ({traced / counted - 1:+.1%})" if counted else f"{traced:,}")
    sass = 32 * total(launches, COUNTERS["instructions"]) / (WIDTH * HEIGHT)
    stride = max(int(row["sampled"]) for row in rows)
    return [*cells, rows[0]["ptx_per_pixel"], f"{sass:.2f}", str(stride)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/kernelscope")
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--operations", nargs="+", choices=INPUTS, default=list(INPUTS))
    parser.add_argument("--versions", nargs="+", help="every GPU version by default")
    arguments = parser.parse_args()

    program, counters, traces = arguments.program, [], []
    for operation in arguments.operations:
        for version in arguments.versions or gpu_versions(program, operation):
            name, call = f"{operation} {version}", subject(arguments.data, operation, version)
            launches = profile(program, operation, call)
            totals = [f"{total(launches, metric):,.0f}" for metric in COUNTERS.values()]
            counters.append([name, str(len(launches)), *totals])
            traces.append([name, *compare_trace(program, call, launches)])
    print_table(["version", "launches", *COUNTERS], counters)
    traced = ["requests", "sectors", "wavefronts", "PTX a pixel", "SASS a pixel", "1 block in"]
    print_table(["traced, and against the counters", *traced], traces)


if __name__ == "__main__":
    main()
