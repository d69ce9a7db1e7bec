#!/usr/bin/env python3
"""Holds the verdict on every built-in kernel, and on those of limits.cu, against Nsight Compute.

Where the counters show a unit over 70% busy, the verdict must name that unit, or one within 10
points of it. A rung of limits.cu must get the limit that it is named after.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from counters import HEIGHT, INPUTS, WIDTH, sums, total
from machine import DATA, ROOT
from report import print_table

Row = dict[str, str]

BUSY = 70
NEAR = 10
PERCENT = ".avg.pct_of_peak_sustained_elapsed"
DURATION = "gpu__time_duration.sum"
INSTRUCTIONS = "smsp__inst_executed.sum"

# By a part of their counters' names. The first that fits is taken.
UNITS = {
    "special": ("pipe_xu",),
    "double": ("pipe_fp64",),
    "constant": ("idc__",),
    "issue": ("issue_active", "sm__inst_executed.", "pipe_alu", "pipe_fma", "pipe_fp16"),
    "L1": ("l1tex__", "pipe_lsu"),
    "L2": ("lts__",),
    "DRAM": ("dram__",),
}
SECTORS = "l1tex__t_sectors_pipe_lsu_mem"
WAVEFRONTS = "l1tex__data_pipe_lsu_wavefronts_mem_shared"
# A unit of memory stands for the limits that make its traffic.
SOURCES = {
    "global": sums(f"{SECTORS}_global", "ld", "st"),
    "local": sums(f"{SECTORS}_local", "ld", "st"),
    "atomics": sums(f"{SECTORS}_global", "atom", "red"),
}
SHARED = f"{WAVEFRONTS}.sum"
SHARED_ATOMICS = f"{WAVEFRONTS}_op_atom.sum"
METRICS = [INSTRUCTIONS, SHARED, SHARED_ATOMICS, *(m for each in SOURCES.values() for m in each)]


def verdicts(program: Path, call: list[str]) -> list[Row]:
    """The first row of each kernel."""
    command = [str(program), "trace", *call, "--rows", "limits", "--format", "csv"]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [row for row in csv.DictReader(text.splitlines()) if row["note"]]


def profile(program: Path, call: list[str], symbols: set[str], report: Path) -> list[Row]:
    """A row for each of those kernels' first nine launches."""
    ncu = ["ncu", "--clock-control", "none", "--section", "SpeedOfLight", "-f", "-o", str(report)]
    ncu += ["--metrics", ",".join(METRICS), "--kernel-name-base", "mangled"]
    ncu += ["--kernel-id", f"::regex:^({'|'.join(sorted(symbols))})$:^[1-9]$"]
    bench = [str(program), "bench", *call, "--only", "gpu", "--repeat", "1", "--timeout", "600"]
    subprocess.run([*ncu, *bench], check=True, stdout=subprocess.DEVNULL)
    show = ["ncu", "--import", str(report), "--csv", "--page", "raw", "--print-units", "base"]
    show += ["--print-kernel-base", "mangled"]
    text = subprocess.run(show, check=True, capture_output=True, text=True).stdout
    return [row for row in csv.DictReader(text.splitlines()) if row["ID"]]


def launches_of(row: Row, rows: list[Row], launches: list[Row]) -> list[Row]:
    """Versions that share a kernel ran in turn. If they ran it unequally often, each gets all."""
    sharing = [other for other in rows if other["symbol"] == row["symbol"]]
    own = [launch for launch in launches if launch["Kernel Name"] == row["symbol"]]
    each, rest = divmod(len(own), len(sharing))
    return own if rest or each > 2 else own[sharing.index(row) * each :][:each]


def busy_units(launches: list[Row]) -> dict[str, float]:
    """How busy each unit's busiest counter is, in percent of the time."""
    busy: dict[str, float] = defaultdict(float)
    for metric in launches[0]:
        unit = next((u for u, parts in UNITS.items() if any(p in metric for p in parts)), None)
        if unit and metric.endswith(PERCENT):
            weighted = sum(total([each], metric) * total([each], DURATION) for each in launches)
            busy[unit] = max(busy[unit], weighted / total(launches, DURATION))
    return busy


def limits_behind(unit: str, launches: list[Row]) -> set[str]:
    """Those with at least half as much of the unit's traffic as the one with most."""
    if unit not in ("L1", "L2", "DRAM"):
        return {unit}
    traffic = {limit: total(launches, *metrics) for limit, metrics in SOURCES.items()}
    if unit == "L1":
        # A wavefront holds up to four sectors.
        traffic = {limit: sectors / 4 for limit, sectors in traffic.items()}
        traffic["atomics"] += total(launches, SHARED_ATOMICS)
        traffic["shared"] = total(launches, SHARED) - total(launches, SHARED_ATOMICS)
    most = {limit for limit, amount in traffic.items() if 2 * amount >= max(traffic.values())}
    return {"local" if limit == "local" else "dram" for limit in most} if unit == "DRAM" else most


def agreement(row: Row, launches: list[Row]) -> tuple[str, str]:
    """The busiest units, and "yes", "no", or nothing where no unit is busy."""
    busy = sorted(busy_units(launches).items(), key=lambda each: -each[1])
    near = [unit for unit, percent in busy if percent >= busy[0][1] - NEAR]
    text = ", ".join(f"{unit} {percent:.0f}%" for unit, percent in busy[:2])
    if busy[0][1] <= BUSY:
        return text, ""
    return text, "yes" if any(row["limit"] in limits_behind(u, launches) for u in near) else "no"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/kernelscope")
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("subjects", nargs="*", help="operations or .cu files; all by default")
    arguments = parser.parse_args()
    built_for_limits = str(Path(__file__).with_name("limits.cu"))

    table, misnamed = [], []
    for subject in arguments.subjects or [*INPUTS, built_for_limits]:
        file, *options = INPUTS.get(subject, INPUTS["sobel"])
        call = [subject, str(arguments.data / file), *options, "--size", f"{WIDTH}x{HEIGHT}"]
        rows = verdicts(arguments.program, call)
        with tempfile.TemporaryDirectory() as folder:
            symbols = {row["symbol"] for row in rows}
            launches = profile(arguments.program, call, symbols, Path(folder, "report.ncu-rep"))
        for row in rows:
            name = f"{Path(subject).name} {row['kernel']}"
            verdict = f"{row['limit']} {float(row['share']):.0%}"
            counted = agreement(row, launches_of(row, rows, launches))
            table.append([name, row["stage"], row["kernel_us"], verdict, *counted])
            if subject == built_for_limits and row["kernel"].split("_")[0] != row["limit"]:
                misnamed.append(row["kernel"])
    print_table(["version", "kernel", "µs", "verdict", "busiest units", "agrees"], table)
    answers = [row[-1] for row in table if row[-1]]
    print(f"{answers.count('yes')} of the {len(answers)} kernels with a busy unit agree.")
    print(f"Rungs of limits.cu with another limit than their own: {', '.join(misnamed) or 'none'}.")
    sys.exit(1 if misnamed or 20 * answers.count("yes") < 19 * len(answers) else 0)


if __name__ == "__main__":
    main()
