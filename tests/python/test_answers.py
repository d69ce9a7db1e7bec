"""Every call against OpenCV, SciPy, scikit-image and torchvision."""

import doctest
import inspect

import cv2
import kernelscope as ks
import numpy as np
import pytest
import torch
import torchvision
from conftest import assert_same, each_image, hills
from scipy import ndimage
from skimage import filters, measure, segmentation

EIGHT = np.ones((3, 3))


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("order", ["rgb", "bgr"])
@pytest.mark.parametrize("width", [35, 36])
def test_gray_is_opencvs_in_either_layout(place, channels, order, width):
    planes = hills((2, channels, 21, width))
    pictures = np.moveaxis(planes, 1, -1)
    code = cv2.COLOR_RGB2GRAY if order == "rgb" else cv2.COLOR_BGR2GRAY
    right = np.array([cv2.cvtColor(picture[..., :3].copy(), code) for picture in pictures])
    assert_same(place.get(ks.gray(place.put(pictures), order=order)), right)
    assert_same(place.get(ks.gray(place.put(planes), order=order, channels_first=True)), right)


@pytest.mark.parametrize("shape", [(40, 64), (2, 21, 35)])
@pytest.mark.parametrize("size", [1, 5, 11])
def test_edges_are_opencvs_three_steps(place, shape, size):
    planes = hills((*shape[:-2], 3, *shape[-2:]))
    pictures = np.ascontiguousarray(np.moveaxis(planes, -3, -1))
    grays = cv2.cvtColor(pictures.reshape(-1, shape[-1], 3), cv2.COLOR_BGR2GRAY).reshape(shape)
    right = each_image(lambda x: cv2.Canny(cv2.GaussianBlur(x, (size, size), 0), 10, 40), grays)
    assert right.any()
    for given, first in ((pictures, False), (planes, True)):
        edges = ks.edges(place.put(given), 10, 40, blur=size, order="bgr", channels_first=first)
        assert_same(place.get(edges), right)


@pytest.mark.parametrize("keywords", [{"threshold": 130}, {"threshold": "otsu", "invert": True}])
@pytest.mark.parametrize("capacity", [None, 2, 5000])
def test_component_boxes_are_the_boxes_of_the_labels(place, grays, keywords, capacity):
    right = ks.boxes(ks.label(grays, 4, **keywords)[0], capacity=capacity)
    table = ks.component_boxes(place.put(grays), 4, **keywords, capacity=capacity)
    assert list(table) == list(right)
    if capacity is not None and right["count"] > capacity:
        assert place.get(table.pop("count")) > capacity
    for name, column in table.items():
        assert_same(place.get(column), right[name])


def sobel(image):
    dx, dy = (cv2.Sobel(image, cv2.CV_64F, i, 1 - i) for i in (1, 0))
    return np.uint8(np.rint(np.hypot(dx, dy)).clip(0, 255))


DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
FILTERS = {
    "blur": (ks.blur, lambda x: cv2.GaussianBlur(x, (5, 5), 0)),
    "wide blur": (lambda x: ks.blur(x, 11, 2.5), lambda x: cv2.GaussianBlur(x, (11, 11), 2.5)),
    "sobel": (ks.sobel, sobel),
    "canny": (lambda x: ks.canny(x, low=60, high=200), lambda x: cv2.Canny(x, 60, 200)),
    "canny l2": (lambda x: ks.canny(x, l2=True), lambda x: cv2.Canny(x, 50, 150, L2gradient=True)),
    "level": (
        lambda x: ks.threshold(x, 127, invert=True),
        lambda x: cv2.threshold(x, 127, 255, cv2.THRESH_BINARY_INV)[1],
    ),
    "otsu": (
        lambda x: ks.threshold(x, level="otsu"),
        lambda x: cv2.threshold(x, 0, 255, cv2.THRESH_OTSU)[1],
    ),
    "adaptive": (
        lambda x: ks.threshold(x, adaptive=31, offset=-5),
        lambda x: cv2.adaptiveThreshold(
            x, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 31, -5
        ),
    ),
    "erode": (lambda x: ks.morph(x, "erode"), lambda x: cv2.erode(x, EIGHT)),
    "close": (
        lambda x: ks.morph(x, "close", 7, "disc"),
        lambda x: cv2.morphologyEx(x, cv2.MORPH_CLOSE, DISC),
    ),
}


@pytest.mark.parametrize("name", FILTERS)
def test_filters_are_opencvs(place, grays, name):
    ours, theirs = FILTERS[name]
    assert_same(place.get(ours(place.put(grays))), each_image(theirs, grays))


def without_specks(mask):
    labels = ndimage.label(mask, EIGHT)[0]
    return mask & (np.bincount(labels.ravel()) > 6)[labels]


@pytest.mark.parametrize(
    ("keywords", "theirs"),
    [
        ({"holes": "all"}, ndimage.binary_fill_holes),
        ({"specks": 6}, without_specks),
        ({"clear_border": True}, segmentation.clear_border),
    ],
)
def test_clean_is_scipys_and_scikit_images(place, theirs, keywords):
    masks = hills((4, 70, 90)) > 130
    assert_same(
        place.get(ks.clean(place.put(masks), **keywords)), np.uint8(each_image(theirs, masks)) * 255
    )


@pytest.mark.parametrize("shape", [(70, 90), (5, 33, 131), (2, 3, 300, 257)])
@pytest.mark.parametrize("element", [np.bool_, np.int64, np.float32])
def test_distance_is_scipys(place, shape, element):
    masks = hills(shape) > 110
    right = np.float32(each_image(ndimage.distance_transform_edt, masks))
    assert right.max() > 3
    assert_same(place.get(ks.distance(place.put(masks.astype(element)))), right)


@pytest.mark.parametrize("element", [np.uint8, np.uint16])
def test_lis_level_is_scikit_images_for_each_image(place, element):
    scale = 1 if element == np.uint8 else 99
    grays = hills((4, 70, 90)).astype(element) // np.arange(1, 5, dtype=element)[:, None, None]
    grays *= scale
    levels = np.array([filters.threshold_li(each, tolerance=0.5) for each in grays])[:, None, None]
    assert_same(place.get(ks.threshold(place.put(grays), "li")), np.uint8(grays > levels) * 255)
    raised = ks.threshold(place.put(grays), "li", least_level=50 * scale)
    assert_same(place.get(raised), np.uint8(grays > np.maximum(levels, 50 * scale)) * 255)


def test_a_least_level_keeps_an_empty_field_of_floats_empty(place):
    fields = np.random.default_rng(0).normal(-2, 0.1, (2, 40, 50)).astype(np.float32)
    fields[0, 9:19, 9:19] = 3
    masks = place.get(ks.threshold(place.put(fields), "otsu", least_level=0))
    assert_same(masks, np.uint8(fields > 0) * 255)


def test_color_is_opencvs(place):
    pictures = np.random.default_rng(1).integers(0, 256, (3, 40, 53, 3), np.uint8)
    hue, saturation, _ = np.stack([cv2.cvtColor(x, cv2.COLOR_RGB2HSV) for x in pictures]).T
    right = np.uint8(((hue >= 170) | (hue <= 8)) & (saturation >= 90)).T * 255
    assert_same(place.get(ks.color(place.put(pictures), hue=(170, 8), saturation=(90, 255))), right)
    with pytest.raises(ValueError, match="only hue"):
        ks.color(pictures, value=(9, 8))


@pytest.mark.parametrize("element", [np.int8, np.int16, np.int32, np.int64])
def test_clean_keeps_ids_and_their_type(place, element):
    before = [
        [0] * 7,
        [0, 5, 5, 5, 7, 7, 9],
        [0, 5, 0, 5, 7, 7, -1],
        [0, 5, 5, 5, 0, 0, 0],
        [0] * 7,
    ]
    right = np.array([before] * 2, element)
    cleaned = ks.clean(
        place.put(right), holes="all", clear_border=True, from_ids=element == np.int8
    )
    cleaned = place.get(cleaned)
    right[:, 2, 2], right[:, 1, 6] = 5, 0
    assert_same(cleaned, right)


def test_watershed_parts_discs_and_with_a_great_tolerance_is_label(place):
    y, x = np.mgrid[:40, :130]
    discs = [np.hypot(x - 20 - 26 * i, y - 20) < 15 for i in range(4)]
    masks = np.stack([np.any(discs[:count], axis=0) for count in range(1, 5)])
    labels, count = ks.watershed(place.put(masks))
    assert place.get(count).tolist() == [1, 2, 3, 4]
    assert place.get(labels)[3, 20, 20:99:26].tolist() == [1, 2, 3, 4]
    masks = hills((3, 70, 90)) > 130
    labels, _ = ks.watershed(place.put(masks), tolerance=100)
    assert_same(place.get(labels), each_image(lambda x: ndimage.label(x, EIGHT)[0], masks))


@pytest.mark.parametrize("connectivity", [4, 8])
def test_label_is_scipys_with_a_count_for_each_image(place, grays, connectivity):
    masks = grays > 130
    right = each_image(lambda x: ndimage.label(x, EIGHT if connectivity == 8 else None)[0], masks)
    for labels, count in (
        ks.label(place.put(masks), connectivity=connectivity),
        ks.label(place.put(grays), connectivity, threshold=130),
    ):
        assert_same(place.get(labels), right)
        assert_same(place.get(count), np.array(right.max(axis=(-2, -1))))


def test_label_from_ids_is_scikit_images(place, grays):
    ids = np.int16(grays // 50)
    labels, _ = ks.label(place.put(ids), from_ids=True, background=2)
    assert_same(
        place.get(labels), np.int32(each_image(lambda x: measure.label(x, background=2), ids))
    )


def test_measure_is_scikit_images(place):
    grays = hills((3, 60, 80))
    intensity = np.uint16(grays) * 201
    labels = each_image(measure.label, grays > 135)
    table = {
        key: place.get(column)
        for key, column in ks.measure(place.put(labels), place.put(intensity)).items()
    }
    rows = [
        (image, region)
        for image in range(3)
        for region in measure.regionprops(labels[image], intensity[image])
    ]
    theirs = {
        "id": lambda r: r.label,
        "x0": lambda r: r.bbox[1],
        "y0": lambda r: r.bbox[0],
        "x1": lambda r: r.bbox[3] - 1,
        "y1": lambda r: r.bbox[2] - 1,
        "width": lambda r: r.image.shape[1],
        "height": lambda r: r.image.shape[0],
        "area": lambda r: r.area,
        "centroid_x": lambda r: r.centroid[1],
        "centroid_y": lambda r: r.centroid[0],
        "diameter": lambda r: r.equivalent_diameter_area,
        "perimeter": lambda r: r.perimeter_crofton,
        "major_axis": lambda r: r.axis_major_length,
        "minor_axis": lambda r: r.axis_minor_length,
        "angle": None,
        "circularity": lambda r: 4 * np.pi * r.area / r.perimeter_crofton**2,
        "min": lambda r: r.intensity_min,
        "max": lambda r: r.intensity_max,
        "mean": lambda r: r.intensity_mean,
        "sum": lambda r: r.image_intensity[r.image].sum(),
        "std": lambda r: r.image_intensity[r.image].std(),
    }
    assert list(table) == ["image", *theirs]
    assert table["image"].tolist() == [image for image, _ in rows]
    for key, value in theirs.items():
        if value is not None:
            np.testing.assert_allclose(
                table[key], [value(r) for _, r in rows], atol=1e-6, err_msg=key
            )
    turn = table["angle"] + np.degrees([r.orientation for _, r in rows]) - 90
    is_long = (table["major_axis"] > 1.01 * table["minor_axis"]) & (abs(table["angle"]) != 45)
    np.testing.assert_allclose(np.sin(np.radians(turn[is_long])), 0, atol=1e-9)

    on_the_host = ks.measure(labels, intensity)
    for key, column in table.items():
        assert_same(column, on_the_host[key])


def test_boxes_are_scipys_however_many(place):
    ids = np.random.default_rng(2).integers(0, 3000, (90, 110), np.int32)
    table = ks.boxes(place.put(ids))
    assert list(table) == ["id", "x0", "y0", "x1", "y1", "width", "height", "area"]
    right = [
        (i + 1, box[1].start, box[0].start, box[1].stop - 1, box[0].stop - 1)
        for i, box in enumerate(ndimage.find_objects(ids))
        if box
    ]
    assert_same(
        np.column_stack([place.get(table[key]) for key in list(table)[:5]]), np.int64(right)
    )


@pytest.mark.parametrize("call", [ks.boxes, ks.measure])
def test_a_capacity_gives_zeros_past_the_end_and_a_count(place, call):
    ids = place.put(hills((4, 30, 40)) // 32)
    whole = {key: place.get(column) for key, column in call(ids).items()}
    rows = len(whole["id"])
    for capacity in (rows, rows + 50):
        table = call(ids, capacity=capacity)
        assert place.get(table.pop("count")) == rows
        for key, column in table.items():
            assert_same(place.get(column), np.pad(whole[key], (0, capacity - rows)))
    short = call(ids, capacity=rows - 1)
    assert place.get(short["count"]) > rows - 1
    assert not place.get(short["area"]).any()


def test_masks_to_boxes_is_torchvisions_and_zeros_for_an_empty_mask(place):
    masks = hills((7, 41, 67)) > 225
    masks[:, 20, 30] = True
    right = torchvision.ops.masks_to_boxes(torch.from_numpy(masks)).numpy()
    masks[3], right[3] = False, 0
    assert_same(place.get(ks.masks_to_boxes(place.put(masks))), right)


def areas_of(mask):
    labels = ndimage.label(mask, EIGHT)[0]
    return np.int32(np.bincount(labels.ravel())[labels] * mask)


def test_sams_components_have_an_area_at_each_pixel(place, grays):
    masks = grays[..., None, :, :] > 130
    labels, areas = ks.sam.get_connected_components(place.put(masks))
    assert_same(place.get(labels), each_image(lambda x: ndimage.label(x, EIGHT)[0], masks))
    assert_same(place.get(areas), each_image(areas_of, masks))


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_sams_holes_are_filled_with_a_tenth(place, grays, dtype):
    scores = (grays[..., None, :, :] - 120.0).astype(dtype)
    areas = each_image(areas_of, scores <= 0)
    right = np.where((areas > 0) & (areas <= 8), dtype(0.1), scores)
    assert_same(place.get(ks.sam.fill_holes_in_mask_scores(place.put(scores), 8)), right)


def test_every_version_gives_the_same_and_bench_times_each(place):
    masks = hills((3, 20, 30)) > 130
    rows = ks.bench("label", place.put(masks), connectivity=4)
    names = [row["version"] for row in rows]
    assert (names[0], names[-1]) == (("naive", "tuned") if place.on_gpu else ("reference", "cpu"))
    for row in rows:
        assert row["median_us"] > 0
        assert ("floor_us" in row) == place.on_gpu
        if place.on_gpu:
            assert row["times_floor"] == pytest.approx(row["median_us"] / row["floor_us"])
        labels, _ = ks.label(place.put(masks), 4, version=row["version"])
        assert_same(place.get(labels), ks.label(masks, 4)[0])


def test_each_operations_keywords_and_defaults_are_its_descriptions():
    for name, (parameters, _) in ks._native.describe().items():
        own = dict(list(inspect.signature(getattr(ks, name)).parameters.items())[1:])
        for ends in ("hue", "saturation", "value") if name == "color" else ():
            pair = parameters.pop(f"{ends}_low")[0], parameters.pop(f"{ends}_high")[0]
            assert own.pop(ends).default == pair
        for keyword, (number, word) in parameters.items():
            default = own.pop(keyword).default
            assert default in (number, word, inspect.Parameter.empty) or (default, word) == (
                None,
                "none",
            )
        assert set(own) - {"channels_first", "order", "intensity"} in (
            {"version", "out"},
            {"version", "capacity"},
        )


@pytest.mark.parametrize("module", [ks, ks._images, ks._tables, ks._bench, ks.sam])
def test_the_docstrings_examples_hold(module):
    failed, attempted = doctest.testmod(module, extraglobs={"ks": ks, "np": np})
    assert failed == 0 < attempted
