"""All that can be worked out before a call, which is kept for the next one like it."""

import operator
import sys
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any

from . import _native
from ._library import HOST, Layout, Library
from ._signatures import Form, check_out, results_of

Keywords = tuple[tuple[str, Any], ...]

_NativeLayout = tuple[str, Sequence[int], Sequence[int]]


def _is_numpy_flag(value: object) -> bool:
    return "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].bool_)


def plain_value(name: str, keyword: str, value: Any) -> float | str:
    if value is None:
        return "none"
    if isinstance(value, str):
        return value
    # An array might be on a GPU, and may change between calls.
    if isinstance(value, Real) or _is_numpy_flag(value):
        return float(value)
    raise TypeError(f"{name}: {keyword} is a {type(value).__name__}; it must be a number or a word")


def _with_channels(name: str, layout: Layout, channels_first: bool) -> _NativeLayout:
    """As (..., H, W, channels)."""
    if name != "gray":
        return layout.type, (*layout.shape, 1), (*layout.strides, 0)
    shape, strides = list(layout.shape), list(layout.strides)
    if channels_first:
        shape.append(shape.pop(-3))
        strides.append(strides.pop(-3))
    return layout.type, shape, strides


def _packed(form: Form) -> Layout:
    strides = [int(form.type.lstrip("abcdefghijklmnopqrstuvwxyz")) // 8]
    for length in form.shape[:0:-1]:
        strides.insert(0, strides[0] * length)
    return Layout(form.type, form.shape, tuple(strides), HOST)


def _check_apart(name: str, out: Layout) -> None:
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
    if not hasattr(capacity, "__index__"):
        raise TypeError(f"{name}: capacity is {capacity!r}; it must be a whole number or None")
    if not 1 <= capacity <= 1 << 30:
        raise ValueError(f"{name}: capacity is {capacity}; it must be from 1 to {1 << 30}")
    return operator.index(capacity)


class Plan:
    def __init__(
        self,
        library: Library,
        name: str,
        keywords: Keywords,
        version: str | None,
        capacity: int | None,
        out_key: Hashable,
        *input_keys: Hashable,
    ) -> None:
        inputs = [library.layout(key) for key in input_keys]
        out = [] if out_key is None else [library.layout(out_key)]
        self.device = inputs[0].device
        if any(other.device != self.device for other in inputs + out):
            raise ValueError(f"{name}: the arrays are on different devices; they must be on one")
        if not isinstance(version, str | None):
            raise TypeError(f"{name}: version is {version!r}; it must be a name or None")

        values = {keyword: plain_value(name, keyword, value) for keyword, value in keywords}
        if values.get("order", "rgb") not in ("rgb", "bgr"):
            raise ValueError(f"{name}: order is {values['order']!r}; it must be 'rgb' or 'bgr'")
        images, others = results_of(name, [Form(each.type, each.shape) for each in inputs], values)
        for given in out:
            check_out(name, Form(given.type, given.shape), images.pop(0))
            _check_apart(name, given)

        channels_first = bool(values.pop("channels_first", False))
        layouts = [_with_channels(name, each, channels_first) for each in inputs]
        layouts += [_with_channels("", each, False) for each in out + [*map(_packed, images)]]
        self.work = _native.Work(
            name, values, version or "", self.device, layouts, _checked_capacity(name, capacity)
        )
        self.makers = [
            library.maker(form.shape, form.type, self.device) for form in images + others
        ]
        # Its size, and what makes it. The first call finds out how much it takes.
        self.scratch: tuple[int, Callable[[], Any] | None] = (0, None)


plan_for = lru_cache(maxsize=1024)(Plan)
