"""Exact, fast image operations on PyTorch, CuPy and NumPy arrays.

Leading axes are a batch. A result is an array of the input's library, on the input's device, and
on a GPU it is queued on that library's current stream. Every call takes `version=`, a rung of its
ladder, and those that give an image take `out=`.

>>> import numpy as np, kernelscope as ks
>>> masks = np.eye(3, dtype=bool)[None].repeat(2, axis=0)
>>> labels, count = ks.label(masks, connectivity=4)
>>> count.tolist()
[3, 3]
"""

from . import sam
from ._bench import bench
from ._images import (
    blur,
    canny,
    clean,
    color,
    distance,
    edges,
    gray,
    label,
    morph,
    sobel,
    threshold,
    watershed,
)
from ._native import version as __version__
from ._tables import boxes, component_boxes, masks_to_boxes, measure
from ._users import load

__all__ = [
    "__version__",
    "bench",
    "blur",
    "boxes",
    "canny",
    "clean",
    "color",
    "component_boxes",
    "distance",
    "edges",
    "gray",
    "label",
    "load",
    "masks_to_boxes",
    "measure",
    "morph",
    "sam",
    "sobel",
    "threshold",
    "watershed",
]
