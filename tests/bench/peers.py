#!/usr/bin/env python3
"""Times Kernelscope beside NPP, CuPy, OpenCV and SciPy on the same pixels.

It needs NumPy, OpenCV, SciPy and matplotlib, and for their own sections NPP and CuPy.
The exit status is 1 if something failed to run or one of our versions gave a wrong answer.
"""

import argparse
import json
import multiprocessing
import os
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from machine import DATA, ROOT, cores, describe_cpu
from report import print_report
from results import INPUTS, PEERS, Results, Row

SECTIONS = ("tuned", "npp", "chains", "sizes", "ladders", "cliffs", "cpu", "cupy")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    add("--operations", nargs="+", choices=INPUTS, default=list(INPUTS))
    add("--bridge", type=Path, default=ROOT / "build/tests/bench/libbench_bridge.so")
    add("--data", type=Path, default=DATA, help="the folder of real photos and masks")
    add("--threads", type=int, default=cores(), help="for the cpu section, beside 1")
    add("--limit", type=float, default=60, help="the seconds that one section may take")
    add("--json", type=Path, help="write every measurement here")
    add("--chart", type=Path, help="draw the ladders here, as .svg or .png")
    add("--load", type=Path, help="measure nothing, and report on this earlier --json")
    return parser.parse_args()


def run_section(name: str, arguments: argparse.Namespace, log: Path) -> None:
    import cpu_section
    import gpu_sections
    from section import Section

    bridge = arguments.bridge.resolve()
    section = Section(bridge, arguments.data, arguments.operations, arguments.threads, log)
    with section.trying("section", name):
        getattr(cpu_section if name == "cpu" else gpu_sections, name)(section)
    os._exit(0)  # the order in which several CUDA runtimes shut down is nobody's promise


def measure(name: str, arguments: argparse.Namespace, results: Results) -> None:
    """In a new process, so that a crash or a spoiled CUDA context costs only this section."""
    start = time.monotonic()
    with tempfile.NamedTemporaryFile("r") as log:
        work = name, arguments, Path(log.name)
        child = multiprocessing.get_context("spawn").Process(target=run_section, args=work)
        child.start()
        child.join(arguments.limit)
        if child.exitcode != 0:
            why = "ran out of time" if child.is_alive() else f"ended with status {child.exitcode}"
            results.failures.append(f"section {name}: {why}")
            child.kill()
            child.join()
        for entry in map(json.loads, log):
            results.machine |= entry.get("machine", {})
            if "row" in entry:
                results.rows.append(Row(**entry["row"]))
            if "failure" in entry:
                results.failures.append(entry["failure"])
    print(f"{name}: {time.monotonic() - start:.1f} s", file=sys.stderr)


def save(results: Results, path: Path) -> None:
    path.write_text(json.dumps(asdict(results), indent=1))


def load(path: Path) -> Results:
    saved = json.loads(path.read_text())
    return Results(saved["machine"], [Row(**row) for row in saved["rows"]], saved["failures"])


def main() -> int:
    arguments = parse_arguments()
    if arguments.load:
        results = load(arguments.load)
    else:
        if not arguments.bridge.is_file():
            sys.exit(f"there is no {arguments.bridge}; build it, or name it with --bridge")
        results = Results({"CPU": describe_cpu()})
        for name in arguments.sections:
            measure(name, arguments, results)
            if arguments.json:
                save(results, arguments.json)
    print_report(results)
    if arguments.chart:
        from chart import draw_chart

        draw_chart(results, arguments.chart)
    wrong = any(row.wrong for row in results.rows if row.who not in PEERS)
    return int(wrong or bool(results.failures))


if __name__ == "__main__":
    sys.exit(main())
