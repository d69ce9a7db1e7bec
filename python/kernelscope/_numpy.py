"""NumPy's arrays."""

from collections.abc import Callable, Hashable
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from ._library import HOST, Layout, Library, Shape


class _NumPy(Library):
    address = attrgetter("ctypes.data")
    name = "NumPy"

    def take(self, array: Any) -> tuple[Any, Hashable]:
        if not (array.dtype.isnative and array.flags.aligned):
            array = array.astype(array.dtype.newbyteorder("="))
        return array, (array.dtype, array.shape, array.strides)

    def layout(self, key: Any) -> Layout:
        dtype, shape, strides = key
        return Layout(dtype.name, shape, strides, HOST)

    def maker(self, shape: Shape, element: str, device: int) -> Callable[[], Any]:
        return partial(np.empty, shape, element)

    def claim(self, out: Any) -> None:
        if not (out.flags.writeable and out.flags.aligned and out.dtype.isnative):
            raise ValueError("out must be writeable, aligned and in this machine's byte order")


NUMPY = _NumPy()
