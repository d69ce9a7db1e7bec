#!/usr/bin/env python3
"""Times the operations that count objects at 3840x2160, beside OpenCV, SciPy and scikit-image.

With --deep it times those that take 16 bits.

Ours are timed by `kernelscope bench`, so with a GPU the table has `tuned` and its floor too.
"""

import argparse
import csv
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import inputs
import numpy as np
from cpu_section import measure
from inputs import Pixels
from machine import DATA, ROOT, cores
from scipy import ndimage
from skimage import measure as regions

PROPERTIES = (
    *("label", "bbox", "area", "centroid", "perimeter_crofton"),
    *("axis_major_length", "axis_minor_length", "orientation"),
)


@dataclass
class Work:
    call: str
    name: str
    pixels: Pixels
    peer: str = ""
    peer_call: Callable[[], object] | None = None


def drop_specks(mask: Pixels, most: int) -> Pixels:
    _, labels, facts, _ = cv2.connectedComponentsWithStats(mask)
    kept = np.where(facts[:, cv2.CC_STAT_AREA] > most, 255, 0).astype(np.uint8)
    kept[0] = 0
    return np.asarray(kept[labels])


def in_range(colours: Pixels, least: tuple[int, ...], most: tuple[int, ...]) -> Pixels:
    return np.asarray(cv2.inRange(cv2.cvtColor(colours, cv2.COLOR_RGB2HSV), least, most))


def morph_works(photo: Pixels, name: str) -> Iterator[Work]:
    out = np.zeros_like(photo)
    actions = {"erode": cv2.MORPH_ERODE, "open": cv2.MORPH_OPEN}
    for action, size in [(action, size) for action in actions for size in (3, 5, 31)]:
        morph = partial(cv2.morphologyEx, photo, actions[action], np.ones((size, size)), out)
        yield Work(f"morph --morph {action} --morph-size {size}", name, photo, "OpenCV", morph)


def picture_works(photo: Pixels) -> Iterator[Work]:
    out = np.zeros_like(photo)
    work = partial(Work, name="mountain", pixels=photo, peer="OpenCV")
    cut = partial(cv2.threshold, photo, 127, 255, cv2.THRESH_BINARY, out)
    yield work("threshold --threshold 127", peer_call=cut)
    yield from (work(f"threshold --threshold {level}") for level in ("otsu", "li"))
    for size in (3, 25, 101, 255):
        kinds = cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY
        adapt = partial(cv2.adaptiveThreshold, photo, 255, *kinds, size, 0, out)
        yield work(f"threshold --adaptive {size}", peer_call=adapt)
    yield from morph_works(photo, "mountain")


def deep_works(data: Path) -> Iterator[Work]:
    """On a photo with noise in its low byte, which fills the histogram, and one with gaps."""
    colour = inputs.tiled(inputs.read(data, "gray", "mountain"), 3840, 2160).astype(np.uint16)
    colour = colour * 256 + np.random.default_rng(1).integers(0, 256, colour.shape, np.uint16)
    photo = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    out = np.zeros_like(photo)
    work = partial(Work, name="mountain16", pixels=photo, peer="OpenCV")
    to_gray = partial(cv2.cvtColor, colour, cv2.COLOR_RGB2GRAY, out)
    yield work("gray", pixels=colour, peer_call=to_gray)
    for size in (5, 15):
        blur = partial(cv2.GaussianBlur, photo, (size, size), 0, out)
        yield work(f"blur --blur {size}", peer_call=blur)
    cut = partial(cv2.threshold, photo, 32767, 255, cv2.THRESH_BINARY, out)
    yield work("threshold --threshold 32767", peer_call=cut)
    for name, pixels in (("mountain16", photo), ("mountain x 257", photo // 256 * 257)):
        otsu = partial(cv2.threshold, pixels, 0, 255, cv2.THRESH_OTSU, out)
        yield work("threshold --threshold otsu", name=name, pixels=pixels, peer_call=otsu)
        yield work("threshold --threshold li", name=name, pixels=pixels)
    for size in (3, 25, 101, 255):
        yield work(f"threshold --adaptive {size}")
    yield from morph_works(photo, "mountain16")


def works(data: Path) -> Iterator[Work]:
    def read(operation: str, name: str) -> Pixels:
        return inputs.tiled(inputs.read(data, operation, name), 3840, 2160)

    yield from picture_works(read("blur", "mountain"))
    colours = read("gray", "mountain")
    select = partial(in_range, colours, (20, 60, 0), (70, 255, 255))
    yield Work("color --hue 20,70 --saturation 60,255", "mountain", colours, "OpenCV", select)
    for name in ("coins", "nuclei", "foliage"):
        mask = read("label", name)
        yield Work("label", name, mask)
        fill = partial(ndimage.binary_fill_holes, mask)
        yield Work("clean --holes all", name, mask, "SciPy", fill)
        yield Work("clean --holes 200", name, mask)
        yield Work("clean --specks 200", name, mask, "OpenCV", partial(drop_specks, mask, 200))
    small = inputs.tiled(inputs.read(data, "label", "foliage"), 640, 480)
    for call in ("label", "clean --holes all", "clean --specks 200"):
        yield Work(call, "foliage at 640x480", small)
    yield Work("measure --threshold 127", "foliage, with its photo", read("blur", "foliage"))
    for name in ("fish8", "nuclei16", "cells16", "panoptic32"):
        ids = read("boxes", name)
        yield Work("label --from ids", name, ids, "scikit-image", partial(regions.label, ids))
        yield Work("clean --from ids --holes all", name, ids)
        yield Work("clean --from ids --clear-border", name, ids)
        yield Work("boxes", name, ids)
        yield Work("measure", name, ids)
    # A tiled mask repeats its ids, and scikit-image is slow on objects that span the image.
    labels = regions.label(read("boxes", "nuclei16")).astype(np.uint32)
    name = f"{labels.max():,} nuclei"
    yield Work("boxes", name, labels)
    table = partial(regions.regionprops_table, labels, properties=PROPERTIES)
    yield Work("measure", name, labels, "scikit-image", table)


def bench(program: str, work: Work, file: Path, kernel: str, threads: int) -> dict[str, str]:
    """Empty if that version cannot run here."""
    operation, *options = work.call.split()
    call = [program, "bench", operation, str(file), *options, "--kernel", kernel, "--format", "csv"]
    variables = {**os.environ, "OMP_NUM_THREADS": str(threads)}
    ran = subprocess.run(call, env=variables, capture_output=True, text=True, check=kernel == "cpu")
    return next(csv.DictReader(ran.stdout.splitlines()), {})


def milliseconds(microseconds: float) -> str:
    return f"{microseconds / 1e3:,.{2 if microseconds < 1e4 else 1 if microseconds < 1e5 else 0}f}"


def row_of(program: str, work: Work, file: Path, threads: int) -> list[str]:
    np.save(file, work.pixels)
    cells = [f"`{work.call}`", work.name, "", ""]
    if tuned := bench(program, work, file, "tuned", threads):
        cells[2:] = [f"{float(tuned['median_us']):.1f}", tuned["times_floor"]]
    if work.peer_call is None:
        return [*cells, "", "", ""]
    ours, theirs = [], []
    for count in sorted({1, threads}):
        ours.append(float(bench(program, work, file, "cpu", count)["median_us"]))
        cv2.setNumThreads(count)
        if count == 1 or work.peer == "OpenCV":
            theirs.append(measure(work.peer_call, least_samples=1)[0])
    times = [" / ".join(map(milliseconds, each)) for each in (ours, theirs)]
    return [*cells, times[0], work.peer, times[1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(ROOT / "build/kernelscope"))
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of real files")
    parser.add_argument("--threads", type=int, default=cores(), help="for `cpu`, beside 1")
    parser.add_argument("--deep", action="store_true", help="time pictures of 16 bits instead")
    arguments = parser.parse_args()
    threads = f"1 / {arguments.threads} threads"
    print(f"| work | input | `tuned`, µs | x floor | `cpu`, ms on {threads} | peer | its ms |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for work in (deep_works if arguments.deep else works)(arguments.data):
            cells = row_of(arguments.program, work, Path(folder, "input.npy"), arguments.threads)
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
