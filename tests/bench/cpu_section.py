"""The section that times the `cpu` versions beside OpenCV and SciPy, on one thread and on all."""

import time
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
import scipy
from bridge import Operator, output_for, view_of
from inputs import Pixels
from results import SIZE, Row
from scipy import ndimage
from section import Section


def measure(work: Callable[[], object], least_samples: int = 5) -> tuple[float, float]:
    """The median and the interquartile range, in microseconds."""
    time.sleep(0.02)  # the last library's threads spin for a while before they sleep
    work()
    samples: list[float] = []
    while len(samples) < least_samples or (len(samples) < 41 and sum(samples) < 150_000):
        start = time.perf_counter()
        work()
        samples.append(1e6 * (time.perf_counter() - start))
    low, median, high = np.percentile(samples, [25, 50, 75])
    return float(median), float(high - low)


def opencv_call(operation: str, pixels: Pixels) -> Callable[[], Pixels]:
    """Every output is allocated beforehand, as ours is."""
    out = np.zeros(pixels.shape[:2], np.int32 if operation == "label" else np.uint8)
    if operation == "gray":
        return lambda: cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY, out)
    if operation == "blur":
        return lambda: cv2.GaussianBlur(pixels, (5, 5), 0, out)
    if operation == "canny":
        return lambda: cv2.Canny(pixels, 50, 150, out)
    if operation == "label":
        # Its default algorithm is its fastest, though it numbers in another order.
        return lambda: cv2.connectedComponents(pixels, out, 8)[1]
    dx, dy = np.zeros((2, *pixels.shape), np.float32)

    def sobel() -> Pixels:
        cv2.Sobel(pixels, cv2.CV_32F, 1, 0, dx)
        cv2.Sobel(pixels, cv2.CV_32F, 0, 1, dy)
        return cv2.convertScaleAbs(cv2.magnitude(dx, dy, dx), out)

    return sobel


def time_one(section: Section, operation: str, name: str, pixels: Pixels, threads: int) -> None:
    def timed(who: str, work: Callable[[], object]) -> Row:
        return Row(operation, who, name, SIZE, *measure(work), threads)

    output = output_for(operation, pixels)
    ours = Operator(section.bridge, operation, "cpu", pixels)
    section.add(timed("cpu", partial(ours, view_of(pixels), view_of(output))))
    if operation == "boxes":
        # SciPy has one thread, and lists every id up to the largest: no contest on sparse ids.
        if threads == 1 and (largest := int(pixels.max())) <= 65535:
            section.add(timed("SciPy", partial(ndimage.find_objects, pixels, largest)))
        return
    work = opencv_call(operation, pixels)
    row = timed("OpenCV", work)
    if operation != "label":
        row.wrong = int(np.count_nonzero(work() != output))
    section.add(row)


def cpu(section: Section) -> None:
    section.note("OpenCV", cv2.__version__ + (" with IPP" if cv2.ipp.useIPP() else ""))
    section.note("SciPy", scipy.__version__)
    for operation, name, pixels in section.real_inputs():
        for threads in sorted({1, section.threads}):
            section.bridge.set_threads(threads)
            cv2.setNumThreads(threads)
            with section.trying(operation, "on the CPU", name):
                time_one(section, operation, name, pixels, threads)
