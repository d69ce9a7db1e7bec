"""The steps of batch.py that need OpenCV and SciPy: making the files, and the plain Python way.

usage: batch_work.py make sobel|boxes DATA FOLDER COUNT
       batch_work.py loop|pool sobel|boxes FOLDER OUT
"""

import multiprocessing
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import cv2
import inputs
import numpy as np
from machine import cores

DISTINCT_FILES = 200


def make(job: str, data: Path, folder: Path, count: int) -> None:
    """Pans over real files. Past DISTINCT_FILES they repeat as hard links, to spare the disk."""
    if job == "sobel":
        sources = [cv2.cvtColor(inputs.read(data, "gray", "mountain"), cv2.COLOR_RGB2BGR)]
    else:
        sources = [inputs.read(data, "boxes", name) for name in ("fish8", "nuclei16", "cells16")]
    extension = "ppm" if job == "sobel" else "png"
    folder.mkdir()
    paths = [folder / f"{index:05}.{extension}" for index in range(count)]
    for index, path in enumerate(paths):
        source = sources[index % len(sources)]
        if index >= DISTINCT_FILES:
            path.hardlink_to(paths[index % DISTINCT_FILES])
        elif job == "sobel":
            cv2.imwrite(str(path), source[4 * index :, 5 * index :][:1080, :1920])
        else:
            cv2.imwrite(str(path), np.roll(source, (index, 2 * index), (0, 1)))


def sobel(out: Path, path: Path) -> str:
    gray = cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2GRAY)
    length = cv2.magnitude(cv2.Sobel(gray, cv2.CV_32F, 1, 0), cv2.Sobel(gray, cv2.CV_32F, 0, 1))
    cv2.imwrite(str(out / f"{path.stem}.pgm"), cv2.convertScaleAbs(length))
    return ""


def boxes(path: Path) -> str:
    from scipy.ndimage import find_objects  # so that Sobel does not pay for importing it

    found = enumerate(find_objects(cv2.imread(str(path), cv2.IMREAD_UNCHANGED)), 1)
    return "".join(
        f"{path},{number},{box[1].start},{box[0].start},{box[1].stop - 1},{box[0].stop - 1}\n"
        for number, box in found
        if box
    )


def run(job: str, folder: Path, out: Path, each: Callable[..., Iterable[str]]) -> None:
    paths = sorted(folder.iterdir())
    if job == "sobel":
        out.mkdir()
        list(each(partial(sobel, out), paths))
    else:
        out.write_text("file,id,x0,y0,x1,y1\n" + "".join(each(boxes, paths)))


def main(step: str, job: str, source: str, target: str, count: str = "0") -> None:
    if step == "make":
        make(job, Path(source), Path(target), int(count))
    elif step == "loop":
        run(job, Path(source), Path(target), map)
    else:
        cv2.setNumThreads(1)
        with multiprocessing.get_context("fork").Pool(cores()) as pool:
            run(job, Path(source), Path(target), pool.map)


if __name__ == "__main__":
    main(*sys.argv[1:])
