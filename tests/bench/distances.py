#!/usr/bin/env python3
"""Times distance at 3840x2160 on easy and hard masks, beside OpenCV's precise mode and CuPy.

Ours are timed by `kernelscope bench`. CuPy's is the wall time of a call, with a warm cache.
"""

import argparse
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cupy
import cv2
import inputs
import numpy as np
from counting import Work, bench, milliseconds
from cpu_section import measure
from cupyx.scipy import ndimage
from inputs import Pixels
from machine import DATA, ROOT, cores
from report import print_table
from results import HEIGHT, WIDTH


def masks(data: Path) -> Iterator[tuple[str, Pixels]]:
    for name in ("nuclei", "coins"):
        mask = inputs.tiled(inputs.read(data, "label", name), WIDTH, HEIGHT)
        yield name, mask
    for name in ("noise", "checkerboard"):
        yield name, inputs.pattern("label", name, mask)
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    for name, foreground in (
        ("one disc", np.hypot(x - WIDTH // 2, y - HEIGHT // 2) < HEIGHT // 2),
        ("one background pixel", x + y > 0),
        ("one diagonal of background", x != y),
    ):
        yield name, foreground.astype(np.uint8) * np.uint8(255)


def by_cupy(mask: object) -> None:
    ndimage.distance_transform_edt(mask, float64_distances=False)
    cupy.cuda.runtime.deviceSynchronize()


def row_of(program: str, work: Work, file: Path) -> list[str]:
    np.save(file, work.pixels)
    tuned = bench(program, work, file, "tuned", 1)
    out = np.zeros(work.pixels.shape, np.float32)
    by_opencv = partial(cv2.distanceTransform, work.pixels, cv2.DIST_L2, cv2.DIST_MASK_PRECISE, out)
    ours, theirs = [], []
    for threads in (1, cores()):
        ours.append(float(bench(program, work, file, "cpu", threads)["median_us"]))
        cv2.setNumThreads(threads)
        theirs.append(measure(by_opencv, least_samples=1)[0])
    return [
        work.name,
        f"{float(tuned['median_us']):.1f}",
        tuned["times_floor"],
        f"{measure(partial(by_cupy, cupy.asarray(work.pixels)))[0]:,.0f}",
        *(" / ".join(map(milliseconds, each)) for each in (ours, theirs)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(ROOT / "build/kernelscope"))
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of real files")
    arguments = parser.parse_args()
    on_cpu = f"`cpu`, ms on 1 / {cores()} threads"
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            ["mask", "`tuned`, µs", "x floor", "CuPy, µs", on_cpu, "OpenCV, ms"],
            (
                row_of(arguments.program, Work("distance", *mask), Path(folder, "mask.npy"))
                for mask in masks(arguments.data)
            ),
        )


if __name__ == "__main__":
    main()
