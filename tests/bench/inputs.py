"""The pixels that everyone is timed on: real files, tiled to size, and hard patterns."""

from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[Any]

FILES = {
    "mountain": "photos/aitzgorri_progressive.jpg",
    "foliage": "photos/aitzgorri_progressive.jpg",
    "cat": "photos/chelsea.png",
    "coins": "photos/coins.png",
    "field": "objects/bbbc039_a02.png",
    "nuclei": "masks/stardist_binary_gray1.png",
    "fish8": "masks/davis_goldfish.png",
    "nuclei16": "masks/stardist_nuclei_u16.tif",
    "cells16": "masks/ncolor_cells_u16.png",
    "panoptic32": "masks/coco_panoptic_142238.png",
}


def read(data: Path, operation: str, name: str) -> Pixels:
    """A real file as the operation's input: RGB, gray, 0 and 255, or ids."""
    if name == "foliage32":
        mask = tiled(read(data, "label", "foliage"), 3840, 2160)
        return np.asarray(cv2.connectedComponents(mask)[1], np.uint32)
    path = data / FILES[name]
    as_stored = operation == "boxes" or name == "field"
    flags = cv2.IMREAD_UNCHANGED if as_stored else cv2.IMREAD_COLOR
    pixels: Pixels | None = cv2.imread(str(path), flags)
    if pixels is None:
        raise FileNotFoundError(f"cannot read {path}; --data names the folder of real files")
    if as_stored:
        return pixels if pixels.ndim == 2 else ids_of_colours(pixels, dense=name == "fish8")
    if name == "foliage":
        pixels = pixels[800:1200, 2400:3000]
    if operation == "gray":
        return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))
    gray = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    if operation == "label":
        gray = cv2.threshold(
            gray, 127, 255, cv2.THRESH_BINARY if name == "foliage" else cv2.THRESH_OTSU
        )[1]
    return np.asarray(gray)


def ids_of_colours(bgr: Pixels, dense: bool) -> Pixels:
    """OpenCV applies a palette, and numbering its colours densely undoes that."""
    ids: Pixels = (bgr[..., :3] @ np.array([65536, 256, 1])).astype(np.uint32)
    return np.searchsorted(np.unique(ids), ids).astype(np.uint8) if dense else ids


def tiled(pixels: Pixels, width: int, height: int) -> Pixels:
    across, down = -(-width // pixels.shape[1]), -(-height // pixels.shape[0])
    repeats = (down, across, 1)[: pixels.ndim]
    return np.ascontiguousarray(np.tile(pixels, repeats)[:height, :width])


def spiral(width: int, height: int, stroke: int, line: int, end: int) -> Pixels:
    """One line that winds inwards over the whole frame, and ends in `end`."""
    cells = np.zeros((height // stroke, width // stroke), np.uint8)
    left, top, right, bottom = 0, 0, cells.shape[1] - 1, cells.shape[0] - 1
    while bottom - top >= 4 and right - left >= 4:
        cells[top, max(left - 2, 0) : right + 1] = line
        cells[top : bottom + 1, right] = line
        cells[bottom, left : right + 1] = line
        cells[top + 2 : bottom + 1, left] = line
        left, top, right, bottom = left + 2, top + 2, right - 2, bottom - 2
    cells[top, left - 2] = end
    return cells.repeat(stroke, 0).repeat(stroke, 1)


def pattern(operation: str, name: str, like: Pixels) -> Pixels:
    """Noise, a checkerboard or a spiral, with the shape and the type of `like`."""
    height, width = like.shape[:2]
    if name == "noise":
        # Wide ids take 65,536 values, spread over their whole range.
        values = min(256**like.itemsize, 65536)
        noise = np.random.default_rng(1).integers(0, values, like.shape, like.dtype)
        if operation == "label":
            return (noise > 127).astype(np.uint8) * np.uint8(255)
        return noise * np.uint32(65537) if like.itemsize == 4 else noise
    if name == "checkerboard":
        # Squares of one pixel have no gradient, so they would leave Canny nothing to do.
        square = 2 if operation == "canny" else 1
        cell = np.array([[255, 0], [0, 255]], np.uint8).repeat(square, 0).repeat(square, 1)
        plane = tiled(cell, width, height)
    elif operation == "canny":
        plane = spiral(width, height, 4, 20, 60)  # all weak, but for its end
    else:
        plane = spiral(width, height, 1, 255, 255)
    return np.dstack([plane] * 3) if like.ndim == 3 else plane.astype(like.dtype)
