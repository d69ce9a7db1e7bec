"""CuPy's arrays."""

from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import Any

import cupy

from ._library import Layout, Library, Shape

# CuPy's pool would hand a graph's scratch memory to others, and nothing says when a graph is gone.
_held_by_graphs: list[Any] = []


class _CuPy(Library):
    address = attrgetter("data.ptr")
    name = "CuPy"

    def take(self, array: Any) -> tuple[Any, Hashable]:
        return array, (array.dtype, array.shape, array.strides, array.data.device_id)

    def layout(self, key: Any) -> Layout:
        dtype, shape, strides, device = key
        return Layout(dtype.name, shape, strides, device)

    def maker(self, shape: Shape, element: str, device: int) -> Callable[[], Any]:
        dtype = cupy.dtype(element)

        def make() -> Any:
            if cupy.cuda.runtime.getDevice() == device:
                return cupy.ndarray(shape, dtype)
            with cupy.cuda.Device(device):
                return cupy.ndarray(shape, dtype)

        return make

    def claim(self, out: Any) -> None:
        pass

    def stream_finder(self, device: int) -> Callable[[], int]:
        return lambda: cupy.cuda.get_current_stream(device).ptr

    def finish(self, results: list[Any], scratch: Sequence[Any], device: int) -> list[Any]:
        stream = cupy.cuda.get_current_stream(device)
        if stream.ptr != 0 and stream.is_capturing():
            _held_by_graphs.extend((*scratch, *results))
        return results


CUPY = _CuPy()
