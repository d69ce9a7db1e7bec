"""Any other library's arrays, such as JAX's. Its streams are unknown, so each call waits."""

import sys
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

from . import _native
from ._library import HOST, Layout, Library, Shape

# By DLPack's codes.
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BOOL = (6, 8)
_CPU, _CUDA, _PINNED = 1, 2, 3


class _Made(NamedTuple):
    exported: Any
    address: int
    element: str


class _Other(Library):
    address = attrgetter("address")

    def __init__(self, namespace: Any) -> None:
        self.namespace = namespace
        self.name = namespace.__name__

    def take(self, array: Any) -> tuple[Any, Hashable]:
        imported = _native.Imported(array)
        kind, index = imported.device
        if kind not in (_CPU, _CUDA, _PINNED):
            raise ValueError("the array must be on the CPU or an NVIDIA GPU")
        if kind == _CUDA:
            _native.synchronise(index)
        code, bits = imported.type
        element = "bool" if imported.type == _BOOL else f"{_KINDS.get(code, 'other')}{bits}"
        strides = tuple(stride * bits // 8 for stride in imported.strides)
        device = index if kind == _CUDA else HOST
        return imported, Layout(element, tuple(imported.shape), strides, device)

    def layout(self, key: Any) -> Layout:
        layout: Layout = key
        return layout

    def maker(self, shape: Shape, element: str, device: int) -> Callable[[], Any]:
        kind = element.rstrip("0123456789")
        code = next(code for code, name in _KINDS.items() if name == kind)
        return lambda: _Made(
            *_native.allocate(shape, code, int(element[len(kind) :]), device), element
        )

    def claim(self, out: Any) -> None:
        raise TypeError(f"out is from {self.name}; it must be from PyTorch, CuPy or NumPy")

    def finish(self, results: list[Any], scratch: Sequence[Any], device: int) -> list[Any]:
        if device != HOST:
            _native.synchronise(device)
        return [self._adopt(result) for result in results]

    def _adopt(self, made: _Made) -> Any:
        array = self.namespace.from_dlpack(made.exported)
        # JAX narrows int64 unless told not to. No such result is negative, or wider than 32 bits.
        if made.element == "int64" and "int64" not in str(array.dtype) and (array < 0).any():
            raise OverflowError(
                f"{self.name} would narrow an id of 2**31 or more to a negative int32; in JAX, set "
                "jax_enable_x64"
            )
        return array


_of_namespace = cache(_Other)


def library_for(array: Any) -> Library:
    if hasattr(array, "__array_namespace__"):
        namespace = array.__array_namespace__()
    else:
        namespace = sys.modules[type(array).__module__.partition(".")[0]]
    if not hasattr(namespace, "from_dlpack"):
        raise TypeError(
            f"{namespace.__name__} has no from_dlpack to take a result; "
            "pass an array of PyTorch, CuPy or NumPy"
        )
    return _of_namespace(namespace)
