#!/usr/bin/env python3
"""Times distance and watershed at 3840x2160 on easy and hard masks, beside other libraries.

Ours are timed by `kernelscope bench`, and NPP by the same stopwatch. CuPy's is the wall time of a
call, with a warm cache.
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
from bridge import Bridge, DeviceImage, Gpu
from counting import Work, bench, milliseconds
from cpu_section import measure
from cupyx.scipy import ndimage
from inputs import Pixels
from machine import DATA, ROOT, cores
from npp import Npp
from report import print_table
from results import HEIGHT, WIDTH
from scipy.ndimage import distance_transform_edt
from skimage import measure as regions
from skimage import morphology, segmentation

REAL_MASKS = ("nuclei", "coins")


def masks(data: Path) -> Iterator[tuple[str, Pixels]]:
    for name in REAL_MASKS:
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


def by_npp(npp: Npp, mask: Pixels) -> float:
    images = DeviceImage(npp.gpu, mask), DeviceImage(npp.gpu, mask.astype(np.float32))
    return float(npp.gpu.measure(npp.distance(*images)).median_us)


def by_scikit_image(mask: Pixels) -> None:
    """Its documented recipe, from every peak. Merging the shallow ones would take it longer."""
    distances = distance_transform_edt(mask)
    peaks = regions.label(morphology.local_maxima(distances))
    segmentation.watershed(-distances, peaks, mask=mask, connectivity=2)


def our_cells(program: str, work: Work, file: Path) -> list[str]:
    np.save(file, work.pixels)
    tuned = bench(program, work, file, "tuned", 1)
    on_cpu = (bench(program, work, file, "cpu", threads)["median_us"] for threads in (1, cores()))
    return [
        work.name,
        f"{float(tuned['median_us']):,.1f}",
        tuned["times_floor"],
        " / ".join(milliseconds(float(time)) for time in on_cpu),
    ]


def distance_peers(npp: Npp, mask: Pixels) -> list[str]:
    out = np.zeros(mask.shape, np.float32)
    by_opencv = partial(cv2.distanceTransform, mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE, out)
    on_cpu = []
    for threads in (1, cores()):
        cv2.setNumThreads(threads)
        on_cpu.append(milliseconds(measure(by_opencv, least_samples=1)[0]))
    on_gpu = by_npp(npp, mask), measure(partial(by_cupy, cupy.asarray(mask)))[0]
    return [" / ".join(on_cpu), *(f"{time:,.0f}" for time in on_gpu)]


def watershed_peer(name: str, mask: Pixels) -> str:
    if name not in REAL_MASKS:
        return ""
    return milliseconds(measure(partial(by_scikit_image, mask), least_samples=1)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--program", default=str(ROOT / "build/kernelscope"))
    add("--bridge", type=Path, default=ROOT / "build/tests/bench/libbench_bridge.so")
    add("--data", type=Path, default=DATA, help="the folder of real files")
    arguments = parser.parse_args()
    npp = Npp(Gpu(Bridge(arguments.bridge.resolve())))
    columns = ["mask", "`tuned`, µs", "x floor", f"`cpu`, ms on 1 / {cores()} threads"]
    with tempfile.TemporaryDirectory() as folder:
        ours = partial(our_cells, arguments.program, file=Path(folder, "mask.npy"))
        print_table(
            [*columns, "OpenCV, ms", "NPP, µs", "CuPy, µs"],
            (
                [*ours(Work("distance", name, mask)), *distance_peers(npp, mask)]
                for name, mask in masks(arguments.data)
            ),
        )
        print_table(
            [*columns, "scikit-image, ms"],
            (
                [*ours(Work("watershed", name, mask)), watershed_peer(name, mask)]
                for name, mask in masks(arguments.data)
            ),
        )


if __name__ == "__main__":
    main()
