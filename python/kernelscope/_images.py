"""The operations that give an image. Their keywords are those of the operations' descriptions."""

from typing import Literal, TypeVar

from ._call import call

Array = TypeVar("Array")


def gray(
    picture: Array,
    *,
    channels_first: bool = False,
    order: Literal["rgb", "bgr"] = "rgb",
    weights: Literal["opencv", "fast"] = "opencv",
    version: str | None = None,
    out: Array | None = None,
) -> Array:
    """Turns pictures of (..., H, W, 3 or 4) gray, in their own type, as `cv2.cvtColor` does.

    With `channels_first` they are (..., 3 or 4, H, W). A fourth channel is passed over.

    >>> ks.gray(np.uint8([[[255, 0, 0], [0, 0, 255]]])).tolist()
    [[76, 29]]
    """
    keywords = {"channels_first": channels_first, "order": order, "weights": weights}
    result: Array = call("gray", picture, keywords, version, out)[0]
    return result


def blur(
    gray: Array,
    size: int = 5,
    sigma: float = 0,
    *,
    version: str | None = None,
    out: Array | None = None,
) -> Array:
    """A Gaussian blur of images, in their own type, as `cv2.GaussianBlur`.

    `size` is odd, from 1 to 31, and a `sigma` of 0 follows from it.

    >>> ks.blur(np.uint8([[0, 0, 100, 0, 0]]), size=3).tolist()
    [[0, 25, 50, 25, 0]]
    """
    result: Array = call("blur", gray, {"size": size, "sigma": sigma}, version, out)[0]
    return result


def sobel(gray: Array, *, version: str | None = None, out: Array | None = None) -> Array:
    """The length of the 3x3 Sobel gradient of uint8 images, rounded and capped at 255.

    >>> ks.sobel(np.uint8([[0, 0, 10, 10]])).tolist()
    [[0, 40, 40, 0]]
    """
    result: Array = call("sobel", gray, {}, version, out)[0]
    return result


def canny(
    gray: Array,
    low: float = 50,
    high: float = 150,
    *,
    l2: bool = False,
    version: str | None = None,
    out: Array | None = None,
) -> Array:
    """The edges of uint8 images as 0 or 255, as `cv2.Canny`. It does not blur.

    >>> ks.canny(np.uint8([[0, 0, 90, 90]]), low=50, high=150).tolist()
    [[0, 255, 0, 0]]
    """
    keywords = {"low": low, "high": high, "l2": l2}
    result: Array = call("canny", gray, keywords, version, out)[0]
    return result


def edges(
    picture: Array,
    low: float = 50,
    high: float = 150,
    *,
    blur: int = 5,
    sigma: float = 0,
    l2: bool = False,
    channels_first: bool = False,
    order: Literal["rgb", "bgr"] = "rgb",
    weights: Literal["opencv", "fast"] = "opencv",
    version: str | None = None,
    out: Array | None = None,
) -> Array:
    """`canny(blur(gray(picture)))` as one fused chain, with the same result.

    `blur` is the blur's size, and 1 leaves the picture sharp.

    >>> ks.edges(np.uint8([[[0, 0, 0]] * 2 + [[90, 90, 90]] * 2]), blur=1).tolist()
    [[0, 255, 0, 0]]
    """
    of_gray = {"channels_first": channels_first, "order": order, "weights": weights}
    others = {"size": blur, "sigma": sigma, "low": low, "high": high, "l2": l2}
    result: Array = call("edges", picture, of_gray | others, version, out)[0]
    return result


def threshold(
    gray: Array,
    level: float | Literal["otsu", "li"] = 0,
    *,
    invert: bool = False,
    adaptive: int | None = None,
    offset: float = 0,
    least_level: float | None = None,
    version: str | None = None,
    out: Array | None = None,
) -> Array:
    """255 where an image is above the level, and 0 elsewhere. NaN is never foreground.

    "otsu" and "li" choose a level for each image, which is raised to `least_level` if it is lower.
    With `adaptive`, odd from 3 to 255, a pixel's level is the mean of a window of that size around
    it, less `offset`.

    >>> ks.threshold(np.uint8([[10, 20, 200]]), level="otsu").tolist()
    [[0, 0, 255]]
    """
    keywords = {"level": level, "invert": invert, "adaptive": adaptive, "offset": offset}
    keywords["least_level"] = least_level
    result: Array = call("threshold", gray, keywords, version, out)[0]
    return result


def color(
    picture: Array,
    *,
    hue: tuple[int, int] = (0, 179),
    saturation: tuple[int, int] = (0, 255),
    value: tuple[int, int] = (0, 255),
    channels_first: bool = False,
    order: Literal["rgb", "bgr"] = "rgb",
    version: str | None = None,
    out: Array | None = None,
) -> Array:
    """255 where a uint8 picture's colour lies in all three ranges, as `cv2.inRange` on its HSV.

    Each range includes its ends. Hue runs from 0 to 179, and wraps through 0 if its first end is
    the greater. The pictures are as for `gray`.

    >>> ks.color(np.uint8([[[200, 0, 20], [0, 200, 0]]]), hue=(170, 8)).tolist()
    [[255, 0]]
    """
    keywords: dict[str, object] = {"channels_first": channels_first, "order": order}
    for name, ends in (("hue", hue), ("saturation", saturation), ("value", value)):
        if not isinstance(ends, tuple | list) or len(ends) != 2:
            raise TypeError(f"color: {name} is {ends!r}; it must be a pair, (low, high)")
        if name != "hue" and ends[0] > ends[1]:
            raise ValueError(f"color: {name} is {ends!r}; only hue may start above its end")
        keywords[f"{name}_low"], keywords[f"{name}_high"] = ends
    result: Array = call("color", picture, keywords, version, out)[0]
    return result


def morph(
    image: Array,
    action: Literal["erode", "dilate", "open", "close"],
    size: int = 3,
    shape: Literal["square", "disc"] = "square",
    *,
    version: str | None = None,
    out: Array | None = None,
) -> Array:
    """Erodes, dilates, opens or closes images or masks, as `cv2.morphologyEx`.

    `size` is odd, from 1 to 31. An image of 8 or 16 bits, or of uint32, keeps its type. Any other
    type is a mask, as for `distance`, and comes back as uint8, 0 or 255.

    >>> ks.morph(np.bool_([[0, 0, 1, 0]]), "dilate").tolist()
    [[0, 255, 255, 255]]
    """
    keywords = {"action": action, "size": size, "shape": shape}
    result: Array = call("morph", image, keywords, version, out)[0]
    return result


def clean(
    mask: Array,
    *,
    holes: int | Literal["all"] = 0,
    specks: int = 0,
    clear_border: bool = False,
    keep_largest: bool = False,
    connectivity: Literal[4, 8] = 8,
    from_ids: bool = False,
    background: int = 0,
    version: str | None = None,
    out: Array | None = None,
) -> Array:
    """Fills a mask's holes, and then removes objects, in the keywords' order. It gives 0 or 255.

    `holes` and `specks` are the most pixels of one that is filled or removed, and `holes=True` is
    "all". A mask is bool, uint8, or float32, float16 or bfloat16 scores, and is foreground above 0.

    Wider integers are ids, as is uint8 with `from_ids`. They keep their values and their type, so
    objects that touch stay apart, and what is removed becomes `background`.

    >>> ks.clean(np.bool_([[1, 0, 1, 1]]), specks=1).tolist()
    [[0, 0, 255, 255]]
    """
    keywords = {
        "holes": holes,
        "specks": specks,
        "clear_border": clear_border,
        "keep_largest": keep_largest,
        "connectivity": connectivity,
        "from_ids": from_ids,
        "background": background,
    }
    result: Array = call("clean", mask, keywords, version, out)[0]
    return result


def distance(mask: Array, *, version: str | None = None, out: Array | None = None) -> Array:
    """Each foreground pixel's exact Euclidean distance to the nearest background pixel, as float32.

    The mask is bool, uint8, int32, int64 or scores, is foreground above 0, and has sides of at most
    32,768. With no background it gives infinity.

    >>> ks.distance(np.bool_([[0, 1, 1, 1, 0, 1]])).tolist()
    [[0.0, 1.0, 2.0, 1.0, 0.0, 1.0]]
    """
    result: Array = call("distance", mask, {}, version, out)[0]
    return result


def label(
    mask: Array,
    connectivity: Literal[4, 8] = 8,
    *,
    threshold: float | Literal["otsu", "li"] = 0,
    invert: bool = False,
    from_ids: bool = False,
    background: int | None = 0,
    version: str | None = None,
    out: Array | None = None,
) -> tuple[Array, Array]:
    """Numbers each image's connected components from 1, in raster order.

    It gives int32 labels, and an int32 count for each image. The input is a mask, as for `clean`,
    or an image with a `threshold`. Otherwise an int32 or int64 mask holds ids, as do any integers
    with `from_ids`: only pixels of one id are joined, and `background` and negative ids get none.

    >>> labels, count = ks.label(np.bool_([[1, 0, 1, 1]]))
    >>> labels.tolist(), int(count)
    ([[1, 0, 2, 2]], 2)
    """
    keywords = {
        "connectivity": connectivity,
        "threshold": threshold,
        "invert": invert,
        "from_ids": from_ids,
        "background": background,
    }
    labels, figures = call("label", mask, keywords, version, out)
    return labels, figures[..., 0]


def watershed(
    mask: Array, tolerance: float = 1, *, version: str | None = None, out: Array | None = None
) -> tuple[Array, Array]:
    """Numbers each image's objects as `label` does, and parts those that touch at their necks.

    Two stay apart if both are more than `tolerance` pixels deeper than their neck. The mask is as
    for `distance`.

    >>> mask = np.pad(np.ones((7, 15), bool), 1)
    >>> mask[:4, 8] = mask[5:, 8] = False
    >>> labels, count = ks.watershed(mask)
    >>> int(labels[4, 4]), int(labels[4, 12]), int(count)
    (1, 2, 2)
    """
    labels, figures = call("watershed", mask, {"tolerance": tolerance}, version, out)
    return labels, figures[..., 0]
