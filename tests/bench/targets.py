"""The project's targets, judged on one run's results. What was not measured is left out."""

from collections.abc import Iterator
from dataclasses import dataclass

from results import (
    HEIGHT,
    INPUTS,
    LARGE,
    ODD,
    ODD_PACKED,
    PATTERNS,
    PHOTOS,
    SMALL,
    WIDTH,
    Results,
    Row,
    cliff_inputs,
)

FLOOR_MULTIPLES = {"gray": 1.1, "blur": 1.5, "sobel": 1.7}
SPEEDUPS_OVER_NPP = {"canny": 3.0, "label": 10.0}


@dataclass
class Verdict:
    subject: str
    target: str
    figures: str
    value: float
    met: bool


def within(
    subject: str, ours: Row | None, limit: float, other: Row | None, of: str
) -> list[Verdict]:
    if not ours or not other:
        return []
    ratio = ours.median_us / other.median_us
    met = ratio <= limit and not ours.wrong
    return [Verdict(subject, f"within {limit:g}x of {of}", figures(ours, other), ratio, met)]


def faster(subject: str, ours: Row | None, least: float, other: Row | None) -> list[Verdict]:
    if not ours or not other:
        return []
    ratio = other.median_us / ours.median_us
    target = f"at least {least:g}x as fast as {other.who}"
    return [
        Verdict(subject, target, figures(ours, other), ratio, ratio >= least and not ours.wrong)
    ]


def figures(ours: Row, other: Row) -> str:
    return f"{ours.median_us:,.1f} and {other.median_us:,.1f} us" + (
        ", WRONG" if ours.wrong else ""
    )


def gpu_targets(results: Results) -> Iterator[Verdict]:
    for operation, names in INPUTS.items():
        for name in names:
            subject, ours = f"{operation}, {name}", results.find(operation, "tuned", name)
            if least := SPEEDUPS_OVER_NPP.get(operation):
                yield from faster(subject, ours, least, results.find(operation, "NPP", name))
            else:
                limit = FLOOR_MULTIPLES.get(operation, 2 if name == "fish8" else 3)
                floor = results.find(operation, "floor", name)
                yield from within(subject, ours, limit, floor, "the floor")
    for name in PHOTOS:
        chain, canny = results.find("chain", "tuned", name), results.find("canny", "NPP", name)
        yield from faster(f"RGB to edges, {name}, against Canny alone", chain, 2.5, canny)
    for operation in ("canny", "label"):
        row = results.find(operation, "tuned", INPUTS[operation][0])
        if row and row.workspace_bytes is not None:
            each, total = row.workspace_bytes / (WIDTH * HEIGHT), f"{row.workspace_bytes:,} bytes"
            yield Verdict(
                f"{operation}, workspace", "5 bytes a pixel at most", total, each, each <= 5
            )


def cliff_targets(results: Results) -> Iterator[Verdict]:
    limits = {ODD: 1.3, ODD_PACKED: 1.3} | dict.fromkeys(PATTERNS, 10.0)
    for operation in INPUTS:
        for name in cliff_inputs(operation):
            usual = results.find(operation, "tuned", name)
            subject = f"{operation}, {name}" if operation == "boxes" else operation
            for case, limit in limits.items():
                hard = results.find(operation, "tuned", name, case)
                yield from within(f"{subject}, {case}", hard, limit, usual, name)
            small, large = (results.find(operation, "tuned", name, case) for case in (SMALL, LARGE))
            yield from within(f"{subject}, {LARGE}", large, 16, small, SMALL)


def cpu_targets(results: Results) -> Iterator[Verdict]:
    for ours in (row for row in results.rows if row.who == "cpu"):
        threads = "1 thread" if ours.threads == 1 else f"{ours.threads} threads"
        subject = f"cpu {ours.operation}, {ours.input}, {threads}"
        opencv = results.find(ours.operation, "OpenCV", ours.input, threads=ours.threads)
        if ours.operation == "boxes":
            yield from faster(
                subject, ours, 10, results.find("boxes", "SciPy", ours.input, threads=1)
            )
        elif ours.operation in ("gray", "blur"):
            yield from within(subject, ours, 1.5, opencv, "OpenCV")
        else:
            yield from faster(subject, ours, 1, opencv)


def judge(results: Results) -> list[Verdict]:
    return [*gpu_targets(results), *cliff_targets(results), *cpu_targets(results)]
