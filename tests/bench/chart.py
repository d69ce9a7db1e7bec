"""The ladders as bars, with the peers below them and the floor marked."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from results import INPUTS, PEERS, SIZE, Results, Row

RUNG_COLOUR, TUNED_COLOUR, PEER_COLOUR, FLOOR_COLOUR = "#8fb4d9", "#1f6fb5", "#b9b9b9", "#c2452d"


def colour(row: Row) -> str:
    if row.who in PEERS:
        return PEER_COLOUR
    return TUNED_COLOUR if row.who == "tuned" else RUNG_COLOUR


def draw_ladder(axes: Axes, results: Results, operation: str) -> None:
    name = INPUTS[operation][0]
    axes.set_title(operation, loc="left", fontweight="bold")
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    wanted = (operation, name, SIZE, 0)
    rows = [r for r in results.rows if (r.operation, r.input, r.case, r.threads) == wanted]
    floor = results.find(operation, "floor", name)
    rows = [row for row in rows if row is not floor]
    if not rows or not floor:
        axes.set_axis_off()
        return
    rows.sort(key=lambda row: (row.who in PEERS, row.who == "tuned"))

    times = [row.median_us for row in rows]
    bars = axes.barh([row.who for row in rows], times, color=[colour(row) for row in rows])
    axes.bar_label(bars, [f"{t:,.1f}" if t < 100 else f"{t:,.0f}" for t in times], padding=3)
    axes.axvline(floor.median_us, color=FLOOR_COLOUR, linestyle="--", linewidth=1)
    axes.set_xscale("log")
    axes.set_xlim(floor.median_us / 2, max(times) * (2 * max(times) / floor.median_us) ** 0.25)
    axes.set_xticks([floor.median_us], [f"floor {floor.median_us:.1f}"], color=FLOOR_COLOUR)
    axes.minorticks_off()
    axes.tick_params(length=0)
    axes.invert_yaxis()


def draw_chart(results: Results, path: Path) -> None:
    figure = Figure(figsize=(12, 6.4), layout="constrained")
    for index, operation in enumerate(INPUTS):
        draw_ladder(figure.add_subplot(2, 3, index + 1), results, operation)
    gpu = results.machine.get("GPU", "no GPU")
    figure.suptitle(f"Microseconds at {SIZE} with a cold cache, on log scales ({gpu})")
    figure.savefig(path, dpi=130)
