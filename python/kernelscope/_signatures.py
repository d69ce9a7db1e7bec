"""What each call takes and gives, by shapes and types alone, so that it serves a compiler too."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import _native
from ._library import Shape

SCORES = ("float32", "float16", "bfloat16")
CLASSES = ("int32", "int64")  # as argmax gives them
MASKS = ("bool", "uint8", *CLASSES, *SCORES)
IDS = ("bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64")
SAMPLES = ("uint8", "uint16", "int8", "int16", "uint32", "int32", "float32", "float64")
VALUES = (*SAMPLES, "int64", "float16", "bfloat16")  # that can be cut or measured

_INPUTS = {
    "gray": SAMPLES,
    "blur": SAMPLES,
    "threshold": VALUES,
    "morph": (*MASKS, "uint16", "int8", "int16", "uint32"),
    "clean": MASKS,
    "distance": MASKS,
    "watershed": MASKS,
    "label": MASKS,
    "component_boxes": MASKS,
    "boxes": IDS,
    "measure": IDS,
    "masks_to_boxes": MASKS,
    "get_connected_components": MASKS,
    "fill_holes_in_mask_scores": SCORES,
}
PICTURES = ("gray", "edges", "color")
TABLES = ("boxes", "component_boxes", "measure")

# The names of a table's whole and real columns, by its operation and its number of inputs.
COLUMNS = {
    (name, inputs): _native.column_names(name == "measure", inputs == 2)
    for name, inputs in (*((name, 1) for name in TABLES), ("measure", 2))
}


class Form(NamedTuple):
    type: str
    shape: Shape


class Results(NamedTuple):
    images: list[Form]
    others: list[Form]


def _could_be_pictures(shape: Shape) -> bool:
    """Not if they would be one row high, or if they could be a batch of tiny squares."""
    return len(shape) > 2 and shape[-1] in (1, 3, 4) and shape[-3] > 1 and shape[-2] != shape[-1]


def image_shape(name: str, shape: Shape, keywords: Mapping[str, Any]) -> Shape:
    """Without a picture's channels."""
    if name in PICTURES:
        axis = -3 if keywords.get("channels_first") else -1
        if len(shape) < 3 or shape[axis] not in (3, 4):
            wanted = "(..., 3 or 4, H, W)" if axis == -3 else "(..., H, W, 3 or 4)"
            raise ValueError(
                f"{name}: the shape is {shape}; "
                f"with channels_first={axis == -3} it must be {wanted}"
            )
        shape = shape[:-1] if axis == -1 else (*shape[:-3], *shape[-2:])
    if len(shape) < 2 or shape[-1] < 1 or shape[-2] < 1:
        raise ValueError(f"{name}: the shape is {shape}; it must be (..., H, W), at least 1 by 1")
    if name not in PICTURES and _could_be_pictures(shape):
        raise ValueError(
            f"{name}: the shape {shape} ends as a picture's channels do; ks.gray turns 3 or 4 of "
            "them gray, and x[..., 0] takes one. For a batch of images that are so narrow, pass "
            "x[..., None, :, :]"
        )
    return shape


def takes_as_ids(name: str, element: str, keywords: Mapping[str, Any]) -> bool:
    """Whether the input's ids are kept apart. What label cuts or inverts has no ids."""
    if name == "clean" and element in IDS[3:]:
        return True
    labels = name in ("label", "component_boxes")
    cuts = keywords.get("invert") or keywords.get("threshold")
    return bool(keywords.get("from_ids") or (labels and element in CLASSES and not cuts))


def _check_type(name: str, role: str, given: str, allowed: Sequence[str], hint: str = "") -> None:
    if given not in allowed:
        raise TypeError(f"{name}: the {role} is {given}; it must be {' or '.join(allowed)}{hint}")


def results_of(name: str, inputs: Sequence[Form], keywords: Mapping[str, Any]) -> Results:
    """Checks the inputs. A table's arrays are those of table_forms()."""
    first = inputs[0]
    allowed = _INPUTS.get(name, ("uint8",))
    if keywords.get("from_ids"):
        allowed = IDS
    elif keywords.get("threshold"):
        finds_level = keywords["threshold"] in ("otsu", "li")
        allowed = ("bool", "uint8", "uint16") if finds_level else ("bool", *VALUES)
    hint = ", or ids with from_ids=True" if name == "label" and first.type in IDS else ""
    if (level := keywords.get("threshold")) in ("otsu", "li"):
        hint = f'; ks.threshold(x, "{level}") makes a mask of any type'
    _check_type(name, "input", first.type, allowed, hint)
    shape = image_shape(name, first.shape, keywords)
    for intensity in inputs[1:]:
        _check_type(name, "intensity", intensity.type, VALUES)
        if intensity.shape != shape:
            raise ValueError(
                f"{name}: the intensity's shape is {intensity.shape}; it must be {shape}"
            )

    if name in TABLES:
        return Results([], [])
    if name == "masks_to_boxes":
        return Results([], [Form("float32", (*shape[:-2], 4))])
    if name == "get_connected_components":
        return Results([Form("int32", shape)] * 2, [])
    if name in ("label", "watershed"):
        figures = 2 if name == "label" else 1
        return Results([Form("int32", shape)], [Form("int32", (*shape[:-2], figures))])
    if name == "clean" and keywords.get("from_ids") and first.type != "bool":
        return Results([Form(first.type, shape)], [])
    if name == "distance":
        return Results([Form("float32", shape)], [])
    keeps_type = name in ("gray", "blur", "fill_holes_in_mask_scores") or (
        name == "morph" and first.type not in MASKS
    )
    return Results([Form(first.type if keeps_type else "uint8", shape)], [])


def table_forms(name: str, inputs: int, rows: int) -> list[Form]:
    """The whole columns, the real columns and the count."""
    whole, real = COLUMNS[name, inputs]
    return [
        Form("int64", (len(whole), rows)),
        Form("float64", (len(real), rows)),
        Form("int64", ()),
    ]


def check_out(name: str, out: Form, wanted: Form) -> None:
    _check_type(name, "out", out.type, (wanted.type,))
    if out.shape != wanted.shape:
        raise ValueError(f"{name}: the shape of out is {out.shape}; it must be {wanted.shape}")
