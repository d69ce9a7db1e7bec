"""Timing an operation's ladder on the caller's own array."""

import warnings
from typing import Any

from . import _native
from ._arrays import library_of
from ._library import HOST
from ._run import run


def bench(
    operation: str,
    image: Any,
    intensity: Any = None,
    *,
    version: str | None = None,
    **keywords: Any,
) -> list[dict[str, Any]]:
    """Times each version that runs where the array lies, or only `version`, and gives a row each.

    The keywords are the operation's own. A row has the `version`, and its `median_us`, `spread_us`
    and `samples`. On a GPU it also has the `floor_us` and `times_floor`, and the cache is cold. The
    time is that of the operation's kernels: not of Python, of any copy, or of sorting a table.

    >>> [row["version"] for row in ks.bench("blur", np.zeros((8, 8), np.uint8), size=3)]
    ['reference', 'cpu']
    """
    described = _native.describe()
    if operation not in described:
        raise ValueError(f"there is no operation {operation!r}; they are {', '.join(described)}")
    if intensity is not None and operation != "measure":
        raise TypeError(f"{operation} takes one array; only measure takes an intensity")
    library = library_of(image)
    layout = library.layout(library.take(image)[1])
    if 0 in layout.shape:
        raise ValueError(f"the shape is {layout.shape}; there must be a pixel to time")
    on_gpu = layout.device != HOST
    ladder = [name for name, is_gpus in described[operation][1].items() if is_gpus == on_gpu]

    rows = []
    for name in ladder if version is None else [version]:
        timed = _native.Timed()
        run(operation, image, keywords, name, second=intensity, timed=timed)
        timing, floor_us = timed.timing, timed.floor.median_us
        row = {
            "version": name,
            "median_us": timing.median_us,
            "spread_us": timing.spread_us,
            "samples": timing.samples,
        }
        if on_gpu:
            row |= {"floor_us": floor_us, "times_floor": timing.median_us / floor_us}
        if timing.includes_host_waits:
            warnings.warn(
                f"{name}: the host took over 1 ms to queue it, so its time includes waits for the host",
                stacklevel=2,
            )
        rows.append(row)
    return rows
