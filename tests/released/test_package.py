"""The calls of release 0.1's docs/python.md, with the answers that it gave."""

import zlib

import kernelscope as ks
import numpy as np

y, x = np.mgrid[:48, :64]
DISCS = np.uint8((x % 32 - 16) ** 2 + (y - 24) ** 2 < 90 + x)
PICTURES = np.uint8([np.dstack([150 * DISCS + x, 90 * DISCS + y, x + y])] * 2)


def checksum(*results):
    arrays = [each for r in results for each in (r.values() if isinstance(r, dict) else [r])]
    return zlib.crc32(b"".join(np.round(np.float64(each), 6).tobytes() for each in arrays))


def columns(table, names):
    return {name: table[name] for name in names.split()}


BOX = "id x0 y0 x1 y1 width height area"


def test_the_opening_example_and_the_two_chains():
    gray = ks.gray(PICTURES)
    mask = ks.threshold(gray, adaptive=101, offset=-15)
    mask = ks.clean(ks.morph(mask, "close", size=5), holes="all", specks=200)
    labels, count = ks.label(mask)
    assert (mask.dtype, labels.dtype, count.tolist()) == (np.uint8, np.int32, [2, 2])
    shape = "centroid_x centroid_y diameter perimeter major_axis minor_axis angle"
    table = columns(ks.measure(labels, gray), f"image {BOX} {shape} min max mean")
    assert checksum(gray, mask, labels, table) == 1140698306
    edges = ks.edges(PICTURES, low=50, high=150, blur=5)
    assert checksum(edges, columns(ks.component_boxes(gray, threshold=127), BOX)) == 2389791221


def test_the_calls_that_stand_for_other_libraries():
    gray = ks.gray(PICTURES[0], order="bgr")
    assert (ks.gray(np.moveaxis(PICTURES[0, ..., ::-1], -1, 0), channels_first=True) == gray).all()
    ids = np.int32(DISCS * (1 + x // 20))
    scores = np.float32(DISCS[None, None]) - (x % 7 == 0) * (y % 7 == 0).astype(np.float32)
    results = [
        ks.blur(gray, 7, 1.5),
        ks.sobel(gray, version="reference"),
        ks.canny(gray, 20, 60),
        ks.threshold(gray, 70),
        ks.threshold(gray, "otsu", out=np.empty_like(gray)),
        ks.morph(gray, "open", 5, "disc"),
        *ks.label(DISCS, connectivity=4),
        *ks.label(ids, from_ids=True),
        columns(ks.boxes(ids, capacity=8), f"{BOX} count"),
        ks.clean(scores, holes=1, specks=3, connectivity=4, clear_border=True),
        ks.masks_to_boxes(DISCS[None] > 0),
        *ks.sam.get_connected_components(DISCS[None, None]),
        ks.sam.fill_holes_in_mask_scores(scores, 8),
    ]
    assert checksum(*results) == 250656716
    assert {"version", "median_us"} <= ks.bench("canny", gray)[0].keys()
