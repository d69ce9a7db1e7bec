"""Arrays as they come: any strides and types, and wrong ones."""

import kernelscope as ks
import numpy as np
import pytest
import torch
from conftest import assert_same, hills

VIEWS = {
    "crop": lambda x: x[..., 3:-2, 5:-1],
    "steps": lambda x: x[::2, :, ::3, ::2],
    "transposed": lambda x: x.swapaxes(-1, -2),
    "batch axes swapped": lambda x: x.swapaxes(0, 1),
    "batch innermost": lambda x: x.swapaxes(0, 3)[..., None, :, :],
    "some images": lambda x: x[:, 1:3],
    "one column": lambda x: x[..., None, :, 7:8],
    "one row": lambda x: x[1, 2, 7:8],
}
CALLS = {
    "blur": ks.blur,
    "label": lambda x: ks.label(x, threshold=130)[0],
    "area": lambda x: ks.measure(x, x)["mean"],
    "masks_to_boxes": ks.masks_to_boxes,
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("view", VIEWS)
def test_a_view_gives_what_its_copy_does(place, view, call):
    grays = hills((3, 4, 30, 41))
    right = CALLS[call](VIEWS[view](grays).copy())
    assert_same(place.get(CALLS[call](VIEWS[view](place.put(grays)))), right)


def test_numpys_odd_arrays_give_what_their_copies_do():
    ids = np.uint16(hills((3, 20, 30)) // 40)
    read_only = ids.copy()
    read_only.flags.writeable = False
    unaligned = np.frombuffer(b"?" + ids.tobytes(), np.uint16, offset=1).reshape(ids.shape)
    views = (
        ids[::-1, ::-1, ::-1],
        np.broadcast_to(ids[0], ids.shape),
        np.broadcast_to(ids[:, :1], ids.shape),
    )
    for odd in (read_only, unaligned, ids.astype(">u2"), np.asfortranarray(ids), *views):
        right = ks.label(np.array(odd, np.uint16, order="C"), from_ids=True)[0]
        assert_same(ks.label(odd, from_ids=True)[0], right)


@pytest.mark.parametrize(
    "dtype", [torch.bool, torch.uint8, torch.float32, torch.float16, torch.bfloat16]
)
def test_a_mask_of_any_type_is_foreground_above_zero(torch_place, dtype):
    scores = np.float32(hills((3, 20, 30))) - 130
    scores[0, 0, :3] = np.nan, -0.0, np.inf
    mask = np.uint8(scores > 0) * 255
    given = torch_place.put(scores if dtype.is_floating_point else mask).to(dtype)
    calls = (
        lambda x: ks.label(x)[0],
        lambda x: ks.morph(x, "open"),
        lambda x: ks.clean(x, holes=3),
        ks.masks_to_boxes,
        lambda x: ks.sam.get_connected_components(x)[1],
    )
    for call in calls:
        assert_same(torch_place.get(call(given)), call(mask))


def test_scores_may_require_gradients_which_flow_where_they_are_unchanged(torch_place):
    scores = torch_place.put(np.float32([[[[2, -1, 2, -1, -1]]]])).requires_grad_()
    assert ks.label(scores)[0].ravel().tolist() == [1, 0, 2, 0, 0]
    filled = ks.sam.fill_holes_in_mask_scores(scores, 1)
    assert_same(torch_place.get(filled).ravel(), np.float32([2, 0.1, 2, -1, -1]))
    filled.sum().backward()
    assert scores.grad.ravel().tolist() == [1, 0, 1, 1, 1]


def test_bfloat16_holes_get_its_nearest_to_a_tenth(torch_place):
    scores = torch_place.put(np.float32([[2, -1, 2]])).bfloat16()
    assert torch.equal(
        ks.sam.fill_holes_in_mask_scores(scores, 1), torch.where(scores < 0, 0.1, scores)
    )


def test_int64_ids_keep_32_bits_and_negative_ones_are_no_object(place):
    ids = place.put(np.int64([[0, -1, 2**32 - 2, 5, -(2**31)]]))
    assert place.get(ks.boxes(ids)["id"]).tolist() == [5, 2**32 - 2]
    assert place.get(ks.boxes(ids, background=None)["id"]).tolist() == [0, 5, 2**32 - 2]
    assert place.get(ks.boxes(ids, background=5)["id"]).tolist() == [0, 2**32 - 2]
    assert place.get(ks.label(ids, from_ids=True)[0]).tolist() == [[0, 0, 1, 2, 0]]


@pytest.mark.parametrize("wide", [2**32, -(2**31) - 1, 2**62])
def test_an_id_past_32_bits_is_an_error(place, wide):
    ids = place.put(np.int64([[1, wide]]))
    for call in (
        ks.boxes,
        lambda x: ks.measure(x, capacity=4),
        lambda x: ks.label(x, from_ids=True),
    ):
        with pytest.raises(ValueError, match="32 bits"):
            call(ids)


def test_an_empty_batch_gives_empty_results(place):
    none = place.put(np.zeros((0, 2, 8, 9), np.uint8))
    labels, count = ks.label(none)
    assert (place.get(labels).shape, place.get(count).shape) == ((0, 2, 8, 9), (0, 2))
    assert place.get(ks.masks_to_boxes(none)).shape == (0, 2, 4)
    assert place.get(ks.measure(none, none)["mean"]).shape == (0,)
    table = ks.boxes(none, capacity=3)
    assert (place.get(table["count"]), place.get(table["id"]).tolist()) == (0, [0, 0, 0])


@pytest.mark.parametrize("view", VIEWS)
def test_out_is_filled_wherever_it_lies_and_nothing_beside_it(place, view):
    expected = hills((3, 4, 30, 41))
    whole = place.put(expected)
    grays = hills(VIEWS[view](expected).shape, seed=2)
    out = VIEWS[view](whole)
    assert ks.blur(place.put(grays), out=out) is out
    VIEWS[view](expected)[...] = ks.blur(grays)
    assert_same(place.get(whole), expected)


def test_out_may_be_the_input(place):
    grays = hills((3, 40, 50))
    own = place.put(grays)
    ks.blur(own, out=own)
    assert_same(place.get(own), ks.blur(grays))


def zeros(*shape, dtype=np.uint8):
    return np.zeros(shape, dtype)


WRONG = [
    (lambda p: ks.sobel(p(zeros(4, 4, dtype=np.float32))), TypeError, "float32; it must be uint8"),
    (lambda p: ks.label(p(zeros(4, 4, dtype=np.int16))), TypeError, "bool or uint8.*from_ids=True"),
    (
        lambda p: ks.label(p(zeros(4, 4, dtype=np.int64)), threshold="otsu"),
        TypeError,
        "ks.threshold",
    ),
    (lambda p: ks.threshold(p(zeros(4, 4)), 256), ValueError, "from 0 to 255"),
    (lambda p: ks.blur(p(zeros(4, 4, dtype=np.int64))), TypeError, "int64; it must be uint8"),
    (lambda p: ks.blur(p(zeros(48, 64, 3))), ValueError, "ks.gray"),
    (lambda p: ks.label(p(zeros(2, 48, 64, 4))), ValueError, r"x\[..., None, :, :\]"),
    (lambda p: ks.boxes(p(zeros(48, 64, 1))), ValueError, r"x\[..., 0\]"),
    (lambda p: ks.clean(p(zeros(4, 4)), specks=True), ValueError, "specks is True"),
    (lambda p: ks.edges(p(zeros(8, 8, 3)), blur=True), ValueError, "size is True"),
    (
        lambda p: ks.clean(p(zeros(4, 4, dtype=np.float64))),
        TypeError,
        "float32 or float16 or bfloat16",
    ),
    (lambda p: ks.boxes(p(zeros(4, 4, dtype=np.float32))), TypeError, "int64"),
    (lambda p: ks.sam.fill_holes_in_mask_scores(p(zeros(4, 4)), 8), TypeError, "float32"),
    (lambda p: ks.blur([[1, 2]]), TypeError, "list.*PyTorch, CuPy or NumPy"),
    (lambda p: ks.blur(p(zeros(4, 4)), size=[5]), TypeError, "size is a list"),
    (
        lambda p: ks.blur(p(zeros(4, 4)), out=p(zeros(4, 4, dtype=np.int32))),
        TypeError,
        "out is int32",
    ),
    (lambda p: ks.boxes(p(zeros(4, 4)), capacity=2.5), TypeError, "whole number"),
    (lambda p: ks.blur(p(zeros(4))), ValueError, r"\(4,\); it must be \(..., H, W\)"),
    (lambda p: ks.blur(p(zeros(4, 0))), ValueError, "at least 1 by 1"),
    (lambda p: ks.gray(p(zeros(3, 8, 8))), ValueError, "channels_first=False.*3 or 4"),
    (lambda p: ks.gray(p(zeros(8, 8, 3)), order="grb"), ValueError, "'rgb' or 'bgr'"),
    (lambda p: ks.blur(p(zeros(4, 4)), out=p(zeros(4, 5))), ValueError, r"it must be \(4, 4\)"),
    (lambda p: ks.measure(p(zeros(4, 4)), p(zeros(5, 4))), ValueError, r"it must be \(4, 4\)"),
    (lambda p: ks.blur(p(zeros(4, 4)), size=4), ValueError, "odd, from 1 to 31"),
    (lambda p: ks.morph(p(zeros(4, 4)), "shut"), ValueError, "erode, dilate, open, close"),
    (lambda p: ks.label(p(zeros(4, 4)), 6), ValueError, "one of 8, 4"),
    (
        lambda p: ks.threshold(p(zeros(4, 4)), 9, adaptive=5),
        ValueError,
        "level has no effect with adaptive",
    ),
    (lambda p: ks.boxes(p(zeros(4, 4)), capacity=0), ValueError, "from 1 to"),
    (lambda p: ks.sobel(p(zeros(4, 4)), version="best"), ValueError, "reference, cpu, naive"),
    (
        lambda p: ks.sam.fill_holes_in_mask_scores(p(zeros(4, 4, dtype=np.float32)), -1),
        ValueError,
        "max_area",
    ),
    (lambda p: ks.bench("median", p(zeros(4, 4))), ValueError, "gray, blur"),
]


@pytest.mark.parametrize(("call", "error", "says"), WRONG, ids=[says for *_, says in WRONG])
def test_a_wrong_call_names_what_is_allowed(place, call, error, says):
    with pytest.raises(error, match=says):
        call(place.put)


def test_a_version_for_the_other_memory_names_those_for_this_one(place):
    other, here = ("cpu", "naive") if place.on_gpu else ("tuned", "reference, cpu")
    with pytest.raises(ValueError, match=f"there are {here}"):
        ks.sobel(place.put(zeros(4, 4)), version=other)


def test_an_out_that_cannot_be_written_is_refused():
    read_only = zeros(4, 4)
    read_only.flags.writeable = False
    with pytest.raises(ValueError, match="writeable"):
        ks.blur(zeros(4, 4), out=read_only)
    with pytest.raises(ValueError, match="lie apart"):
        ks.blur(
            torch.zeros(4, 4, dtype=torch.uint8), out=torch.zeros(4, dtype=torch.uint8).expand(4, 4)
        )
    with pytest.raises(TypeError, match="NumPy and PyTorch"):
        ks.blur(zeros(4, 4), out=torch.zeros(4, 4, dtype=torch.uint8))


class Other:
    """An array of a library that is known only by DLPack."""

    def __init__(self, array):
        self.array = array
        self.ndim = array.ndim

    def __dlpack__(self, **keywords):
        return self.array.__dlpack__(**keywords)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __array_namespace__(self):
        return np


def test_another_librarys_array_comes_and_goes_by_dlpack():
    masks = (hills((3, 20, 30)) > 130)[:, ::2]
    for got, right in zip(ks.label(Other(masks)), ks.label(masks), strict=True):
        assert_same(got, right)
    assert_same(ks.boxes(Other(masks))["area"], ks.boxes(masks)["area"])


class Narrowing(Other):
    """Its library, like JAX, makes int32 of every int64."""

    __name__ = "narrowing"

    def __array_namespace__(self):
        return self

    def from_dlpack(self, exported):
        array = np.from_dlpack(exported)
        return array.astype(np.int32) if array.dtype == np.int64 else array


def test_an_id_that_another_library_would_narrow_to_a_negative_one_is_refused():
    def areas_of(largest):
        return ks.boxes(Narrowing(np.uint32([[1, largest, largest]])))["area"].tolist()

    assert areas_of(2**31 - 1) == [1, 2]
    with pytest.raises(OverflowError, match="jax_enable_x64"):
        areas_of(2**31)


def test_holes_true_fills_all_of_them_and_one_fills_a_pixel(place):
    mask = np.ones((5, 9), np.uint8)
    mask[2, [1, 4, 5]] = 0
    filled = [
        int((place.get(ks.clean(place.put(mask), holes=holes)) > 0).sum() - mask.sum())
        for holes in (1, True, 1, np.True_, False)
    ]
    assert filled == [1, 3, 1, 3, 0]


def test_every_true_has_the_id_one_whatever_its_byte_holds(place):
    held = place.put(np.uint8([[255, 1, 0, 7]]))
    mask = held.view(torch.bool if torch.is_tensor(held) else bool)
    for table in (ks.boxes(mask), ks.measure(mask)):
        assert (place.get(table["id"]).tolist(), place.get(table["area"]).tolist()) == ([1], [3])
    assert place.get(ks.label(mask, from_ids=True)[0]).tolist() == [[1, 1, 0, 2]]


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_a_mask_from_argmax_serves_as_a_mask_and_label_keeps_its_ids_apart(place, dtype):
    classes = (hills((2, 30, 40)) // 64).astype(dtype) - 1
    given, mask = place.put(classes), classes > 0
    assert_same(place.get(ks.label(given)[0]), ks.label(classes, from_ids=True)[0])
    assert (ks.label(classes)[1] > ks.label(mask)[1]).all()
    areas = ks.boxes(ks.label(classes)[0])["area"]
    assert_same(place.get(ks.component_boxes(given)["area"]), areas)
    for call in (
        lambda x: ks.label(x, invert=True)[0],
        ks.distance,
        lambda x: ks.morph(x, "open"),
        ks.masks_to_boxes,
        lambda x: ks.sam.get_connected_components(x)[1],
    ):
        assert_same(place.get(call(given)), call(mask))
    assert_same(place.get(ks.label(place.put(mask.astype(dtype)))[0]), ks.label(mask)[0])
