"""All that can be worked out before a call, which is kept for the next one like it."""

import operator
import string
import sys
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any

from . import _native
from ._library import HOST, Layout, Library, packed_strides
from ._signatures import PICTURES, Form, check_out, results_of, table_forms, takes_as_ids

Keywords = Mapping[str, Any]

_NativeLayout = tuple[str, Sequence[int], Sequence[int]]


def _is_numpy_flag(value: object) -> bool:
    return "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].bool_)


def plain_value(name: str, keyword: str, value: Any) -> float | str:
    if value is None:
        return "none"
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or _is_numpy_flag(value):
        return bool(value)
    # An array might be on a GPU, and may change between calls.
    if isinstance(value, Real):
        return float(value)
    raise TypeError(f"{name}: {keyword} is a {type(value).__name__}; it must be a number or a word")


def _with_channels(name: str, layout: Layout, channels_first: bool) -> _NativeLayout:
    """As (..., H, W, channels)."""
    if name not in PICTURES:
        return layout.type, (*layout.shape, 1), (*layout.strides, 0)
    shape, strides = list(layout.shape), list(layout.strides)
    if channels_first:
        shape.append(shape.pop(-3))
        strides.append(strides.pop(-3))
    return layout.type, shape, strides


def packed(form: Form) -> Layout:
    size = int(form.type.lstrip(string.ascii_lowercase)) // 8
    return Layout(form.type, form.shape, packed_strides(form.shape, size), HOST)


def check_apart(name: str, out: Layout) -> None:
    if 0 in out.shape:
        return
    reach = 0
    for stride, length in sorted(zip(map(abs, out.strides), out.shape, strict=True)):
        if length > 1 and stride <= reach:
            raise ValueError(f"{name}: the elements of out may share memory; they must lie apart")
        reach += stride * (length - 1)


def _checked_capacity(name: str, capacity: Any) -> int | None:
    if capacity is None:
        return None
    if capacity is True or not hasattr(capacity, "__index__"):
        raise TypeError(f"{name}: capacity is {capacity!r}; it must be a whole number or None")
    if not 1 <= capacity <= 1 << 30:
        raise ValueError(f"{name}: capacity is {capacity}; it must be from 1 to {1 << 30}")
    return operator.index(capacity)


class Plan:
    def __init__(
        self,
        library: Library,
        name: str,
        version: str | None,
        capacity: int | None,
        first_key: Hashable,
        second_key: Hashable,
        out_key: Hashable,
        /,
        **keywords: Any,
    ) -> None:
        inputs = [library.layout(key) for key in (first_key, second_key) if key is not None]
        out = [] if out_key is None else [library.layout(out_key)]
        self.device = inputs[0].device
        if any(other.device != self.device for other in inputs + out):
            raise ValueError(f"{name}: the arrays are on different devices; they must be on one")
        if not isinstance(version, str | None):
            raise TypeError(f"{name}: version is {version!r}; it must be a name or None")

        values = {key: plain_value(name, key, value) for key, value in keywords.items()}
        if takes_as_ids(name, inputs[0].type, values):
            values["from_ids"] = 1
        if values.get("order", "rgb") not in ("rgb", "bgr"):
            raise ValueError(f"{name}: order is {values['order']!r}; it must be 'rgb' or 'bgr'")
        images, others = results_of(name, [Form(each.type, each.shape) for each in inputs], values)
        for given in out:
            check_out(name, Form(given.type, given.shape), images.pop(0))
            check_apart(name, given)

        channels_first = bool(values.pop("channels_first", False))
        layouts = [_with_channels(name, each, channels_first) for each in inputs]
        layouts += [_with_channels("", each, False) for each in out + [*map(packed, images)]]
        self.library, self.name, self.inputs = library, name, len(inputs)
        self._columns: tuple[int, list[Callable[[], Any]]] = (-1, [])  # the last table's
        self.work = _native.Work(
            name,
            values,
            version or "",
            self.device,
            layouts,
            _checked_capacity(name, capacity),
            self._makers(images + others),
            library.address,
            None if self.device == HOST else library.stream_finder(self.device),
        )

    def _makers(self, forms: Sequence[Form]) -> list[Callable[[], Any]]:
        return [self.library.maker(form.shape, form.type, self.device) for form in forms]

    # The native side calls these two when it finds out what it needs.

    def scratch_maker(self, size: int) -> Callable[[], Any]:
        return self.library.maker((size,), "uint8", self.device)

    def column_makers(self, rows: int) -> list[Callable[[], Any]]:
        columns = self._columns
        if columns[0] != rows:
            columns = self._columns = rows, self._makers(table_forms(self.name, self.inputs, rows))
        return columns[1]


# Typed, as True equals 1 and means something else.
plan_for = lru_cache(maxsize=1024, typed=True)(Plan)
