"""Results as Markdown, ready for the docs."""

from collections.abc import Iterable, Sequence

from results import INPUTS, SIZE, Results
from targets import judge


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    if body := list(rows):
        for cells in (header, ["---"] * len(header), *body):
            print("| " + " | ".join(cells) + " |")
        print()


def print_report(results: Results) -> None:
    print("; ".join(f"{part}: {name}" for part, name in results.machine.items()), end="\n\n")
    on_gpu = [row for row in results.rows if row.threads == 0 and row.case == SIZE]
    times = {
        (operation, name): [
            f"{row.who} {row.median_us:,.1f}"
            for row in on_gpu
            if (row.operation, row.input) == (operation, name)
        ]
        for operation, names in INPUTS.items()
        for name in names
    }
    print_table(
        ["operation", "input", f"us at {SIZE}"],
        ([*subject, "; ".join(each)] for subject, each in times.items() if each),
    )
    verdicts = judge(results)
    print_table(
        ["what", "target", "ours and theirs", "measured", ""],
        (
            [v.subject, v.target, v.figures, f"{v.value:.2f}", "met" if v.met else "MISSED"]
            for v in verdicts
        ),
    )
    print(f"{sum(v.met for v in verdicts)} of the {len(verdicts)} targets measured were met.")
    for row in results.rows:
        if row.wrong:
            edges = f", which has {row.exact_edges:,} edge pixels" if row.exact_edges else ""
            print(
                f"{row.who}'s {row.operation} of {row.input} ({row.case}) differs in "
                f"{row.wrong:,} values from the exact answer{edges}."
            )
    for failure in results.failures:
        print(f"FAILED {failure}")
