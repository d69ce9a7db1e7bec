"""The operations that give a row for each object."""

from typing import Any, Literal

from ._call import call
from ._images import Array
from ._plan import Keywords
from ._signatures import COLUMNS


def _table(
    name: str,
    ids: Any,
    intensity: Any,
    keywords: Keywords,
    capacity: int | None,
    version: str | None,
) -> dict[str, Any]:
    whole, real, count = call(name, ids, keywords, version, None, intensity, capacity)
    whole_names, real_names = COLUMNS[name, 1 if intensity is None else 2]
    table = dict(zip(whole_names, whole, strict=True))
    # The least and the greatest of whole numbers are whole, and follow the shape's columns.
    extremes = {} if intensity is None else {key: table.pop(key) for key in ("min", "max")}
    if real_names:
        table.update(zip(real_names, real, strict=True))
    if intensity is not None and "float" not in str(intensity.dtype):
        table.update(extremes)
    if ids.ndim == 2:
        del table["image"]
    if capacity is not None:
        table["count"] = count
    return table


def boxes(
    ids: Array,
    *,
    background: int | None = 0,
    capacity: int | None = None,
    version: str | None = None,
) -> dict[str, Array]:
    """A row for each id of masks of integers, sorted, as int64 columns.

    They are `id`, the inclusive corners `x0`, `y0`, `x1` and `y1`, `width`, `height` and `area`. A
    batch also has `image`, which counts through its leading axes. `background` and negative ids get
    no row.

    The call waits for the table's length. With a `capacity` it does not: the columns have that many
    rows, zero past the end, and `count` says how many there are. Above the capacity, all are zero.

    >>> table = ks.boxes(np.int32([[0, 7, 7], [3, 0, 7]]))
    >>> table["id"].tolist(), table["x0"].tolist(), table["area"].tolist()
    ([3, 7], [0, 1], [1, 3])
    """
    return _table("boxes", ids, None, {"background": background}, capacity, version)


def component_boxes(
    mask: Array,
    connectivity: Literal[4, 8] = 8,
    *,
    threshold: float | Literal["otsu", "li"] = 0,
    invert: bool = False,
    capacity: int | None = None,
    version: str | None = None,
) -> dict[str, Array]:
    """`boxes(label(mask)[0])` as one fused chain, with the same result. It writes no labels.

    The input is a mask, or an image with a `threshold`, as for `label`.

    >>> table = ks.component_boxes(np.uint8([[200, 9, 150, 160]]), threshold=127)
    >>> table["x0"].tolist(), table["area"].tolist()
    ([0, 2], [1, 2])
    """
    keywords = {"connectivity": connectivity, "threshold": threshold, "invert": invert}
    return _table("component_boxes", mask, None, keywords, capacity, version)


def measure(
    ids: Array,
    intensity: Array | None = None,
    *,
    background: int | None = 0,
    capacity: int | None = None,
    version: str | None = None,
) -> dict[str, Array]:
    """The table of `boxes`, with float64 measures of each object.

    They are `centroid_x`, `centroid_y`, `diameter`, `perimeter`, `major_axis`, `minor_axis`,
    `angle` and `circularity`. An `intensity` of the ids' shape, of integers or floats, adds `min`,
    `max`, `mean`, `sum` and `std`, which leave NaN out.

    >>> table = ks.measure(np.int32([[1, 1, 0]]), np.uint8([[10, 20, 90]]))
    >>> table["centroid_x"].tolist(), table["mean"].tolist()
    ([0.5], [15.0])
    """
    return _table("measure", ids, intensity, {"background": background}, capacity, version)


def masks_to_boxes(masks: Array, *, version: str | None = None) -> Array:
    """One float32 box for each mask, as torchvision's: (..., H, W) to (..., 4).

    A box is x0, y0, x1 and y1, inclusive, or zeros for an empty mask. Masks are as for `clean`.

    >>> ks.masks_to_boxes(np.bool_([[[0, 1, 1], [0, 0, 1]]])).tolist()
    [[1.0, 0.0, 2.0, 1.0]]
    """
    result: Array = call("masks_to_boxes", masks, {}, version)[0]
    return result
