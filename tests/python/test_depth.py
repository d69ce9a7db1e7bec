"""Images of more than 8 bits, against OpenCV, SciPy and NumPy."""

import cv2
import kernelscope as ks
import numpy as np
import pytest
from conftest import assert_same, each_image, hills
from scipy import ndimage

SQUARE = np.ones((5, 5), np.uint8)
FILTERS = {
    "blur": (ks.blur, lambda image: cv2.GaussianBlur(image, (5, 5), 0)),
    "wide blur": (
        lambda x: ks.blur(x, 13, 2.5),
        lambda image: cv2.GaussianBlur(image, (13, 13), 2.5),
    ),
    "level": (lambda x: ks.threshold(x, 30000.5), lambda image: np.uint8(image > 30000.5) * 255),
    "otsu": (
        lambda x: ks.threshold(x, "otsu"),
        lambda image: np.uint8(cv2.threshold(image, 0, 255, cv2.THRESH_OTSU)[1]),
    ),
    "open": (
        lambda x: ks.morph(x, "open", 5),
        lambda image: cv2.morphologyEx(image, cv2.MORPH_OPEN, SQUARE),
    ),
}


def deep_hills(shape):
    fine = np.random.default_rng(2).integers(0, 256, shape, np.uint16)
    return np.uint16(hills(shape)) * 256 + fine


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("shape", [(3, 37, 53), (2, 320, 417)], ids=str)
def test_16_bits_are_opencvs(place, shape, name):
    ours, theirs = FILTERS[name]
    grays = deep_hills(shape)
    assert_same(place.get(ours(place.put(grays))), each_image(theirs, grays))


def test_gray_of_16_bits_is_opencvs(place):
    pictures = np.moveaxis(deep_hills((2, 3, 37, 53)), 1, -1)
    right = np.array([cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in pictures])
    assert_same(place.get(ks.gray(place.put(pictures))), right)


@pytest.mark.parametrize("dtype", [np.int16, np.int32])
def test_signed_values_lose_nothing_and_no_image_depends_on_another(place, dtype):
    grays = deep_hills((2, 37, 53)) // 4
    grays[:, 0, 0] = 0
    least = np.array([-9000, 700], dtype)[:, None, None]
    signed = grays.astype(dtype) + least
    assert_same(place.get(ks.blur(place.put(signed))), ks.blur(grays).astype(dtype) + least)
    for keywords in ({"level": "otsu"}, {"adaptive": 9, "offset": -40}):
        cut = ks.threshold(place.put(signed), **keywords)
        assert_same(place.get(cut), ks.threshold(grays, **keywords))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_floats_are_blurred_to_within_a_step_of_their_range(place, dtype):
    reals = (deep_hills((2, 37, 53)) / 7000 - 3).astype(dtype)
    got = place.get(ks.blur(place.put(reals)))
    right = each_image(lambda image: cv2.GaussianBlur(image, (5, 5), 0), reals)
    assert got.dtype == dtype
    np.testing.assert_allclose(got, right, rtol=0, atol=1.01 * np.ptp(reals) / 65535)


@pytest.mark.parametrize("dtype", [np.int8, np.int16, np.int64, np.float16, np.float32, np.float64])
@pytest.mark.parametrize("level", [-3.5, 0.1, 20])
def test_a_level_compares_the_stored_values_exactly(place, dtype, level):
    values = (hills((2, 37, 53)) / 2 - 64).astype(dtype)
    if np.issubdtype(dtype, np.floating):
        near = dtype(level)
        values[0, 0, :4] = (
            np.nan,
            near,
            np.nextafter(near, dtype(99)),
            np.nextafter(near, dtype(-99)),
        )
    above, below = np.float64(values) > level, np.float64(values) <= level
    assert_same(place.get(ks.threshold(place.put(values), level)), np.uint8(above) * 255)
    inverted = ks.threshold(place.put(values), level, invert=True)
    assert_same(place.get(inverted), np.uint8(below) * 255)
    labels, _ = ks.label(place.put(values), threshold=level)
    assert_same(place.get(labels), ks.label(above)[0])


@pytest.mark.parametrize("dtype", [np.uint16, np.int16, np.int32, np.float32, np.float64])
def test_intensities_are_the_stored_values_without_nan(place, dtype):
    labels, count = ndimage.label(hills((60, 80)) > 135)
    values = (deep_hills((60, 80)) / 3 - (0 if dtype == np.uint16 else 9000)).astype(dtype)
    if np.issubdtype(dtype, np.floating):
        values[labels == np.bincount(labels.ravel())[1:].argmax() + 1] *= 0.001
        values[1:][(labels[1:] > 0) & (labels[:-1] > 0) & (values[1:] > 5000)] = np.nan
    table = ks.measure(place.put(labels), place.put(values))
    for key in ("min", "max", "mean", "sum", "std"):
        right = [
            getattr(np, "nan" + key)(np.float64(values[labels == k + 1])) for k in range(count)
        ]
        allowed = 1e-6 * np.nanmax(abs(np.float64(values)))
        if key == "sum":
            allowed *= place.get(table["area"]).max()
        np.testing.assert_allclose(place.get(table[key]), right, rtol=0, atol=allowed, err_msg=key)
