#!/usr/bin/env python3
"""Prints the tables of batches in docs/performance.md, from `kernelscope bench --batch`."""

import argparse
import csv
import subprocess
from pathlib import Path

from machine import ROOT
from report import print_table

MASKS = ((1, 256), (64, 256), (64, 288))
AS_MANY_PIXELS = ((1, 2048), (64, 256), (1024, 64))
OTHER_CALLS = (
    "threshold --threshold otsu",
    "threshold --adaptive 25",
    "threshold --adaptive 101",
    "threshold --adaptive 255",
    "label --from ids",
    "boxes --id-bits 32",
)


def bench(program: Path, call: str, count: int, side: int) -> list[dict[str, str]]:
    options = f"--batch {count} --size {side}x{side} --kernel tuned --format csv"
    command = [str(program), "bench", *call.split(), *options.split()]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return list(csv.DictReader(text.splitlines()))


def print_times(
    program: Path, calls: list[str], batches: tuple[tuple[int, int], ...], by_floor: bool
) -> None:
    rows = []
    for call in calls:
        for same in zip(*(bench(program, call, *batch) for batch in batches), strict=True):
            cells = [call if " " in call else same[0]["op"]]
            for row in same:
                time, base = (
                    float(row["median_us"]),
                    float(row["floor_us"] if by_floor else same[0]["median_us"]),
                )
                cells.append(
                    f"{time:.1f}, {time / base:.2f}x"
                    if by_floor or row is not same[0]
                    else f"{time:.1f}"
                )
            rows.append(cells)
    print_table(["work", *(f"{count:,} of {side}x{side}" for count, side in batches)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/kernelscope")
    program = parser.parse_args().program
    print_times(program, ["label", "boxes", "sam"], MASKS, by_floor=True)
    print_times(program, ["all", *OTHER_CALLS], AS_MANY_PIXELS, by_floor=False)


if __name__ == "__main__":
    main()
