#!/usr/bin/env python3
"""Remakes app/live/record.json: the opening scene's ladders on this GPU, with their verdicts.

The window shows them where there is no GPU. Build again afterwards, as the file is embedded.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

from machine import ROOT

Row = dict[str, Any]

STEPS = ("gray", "blur", "canny")
# The scene opens at the first without a GPU, and at the second with one.
SIZES = ("1920x1080", "3840x2160")


def rows_of(program: Path, *arguments: str) -> list[Row]:
    command = [str(program), *arguments, "--pattern", "pebbles", "--format", "json"]
    rows: list[Row] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return rows


def verdicts(limits: list[Row], rung: str) -> list[Row]:
    kernels: dict[str, Row] = {}
    for row in (row for row in limits if row["kernel"] == rung):
        verdict = {"stage": row["stage"], "time_us": row["kernel_us"], "verdict": row["note"]}
        kernels.setdefault(row["stage"], verdict)
    return sorted(kernels.values(), key=lambda kernel: -kernel["time_us"])


def ladder(program: Path, step: str, size: str) -> Row:
    rows = [row for row in rows_of(program, "bench", step, "--size", size) if row["block"]]
    if not rows:
        raise SystemExit("record.py needs a GPU")
    limits = rows_of(program, "trace", step, "--size", size, "--rows", "limits")
    about = ("gpu", "driver", "op", "width", "height", "checksum", "values", "floor_us")
    rungs = {
        row["kernel"]: {key: row[key] for key in ("median_us", "spread_us", "samples")}
        | {"kernels": verdicts(limits, row["kernel"])}
        for row in rows
    }
    return {key: rows[0][key] for key in about} | {"rungs": rungs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/kernelscope")
    parser.add_argument("--output", type=Path, default=ROOT / "app/live/record.json")
    options = parser.parse_args()
    ladders = [ladder(options.program, step, size) for size in SIZES for step in STEPS]
    options.output.write_text(json.dumps(ladders, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
