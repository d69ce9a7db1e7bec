"""What a call needs from an array library."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

HOST = -1

Shape = tuple[int, ...]


class Layout(NamedTuple):
    type: str  # NumPy's name for it
    shape: Shape
    strides: Shape  # in bytes
    device: int


def packed_strides(shape: Shape, element_size: int = 1) -> Shape:
    return tuple(element_size * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


class Library:
    name: str
    address: Callable[[Any], int]  # of an array's first element

    def take(self, array: Any) -> tuple[Any, Hashable]:
        """The array, or a readable copy, and a key that is quick to make and fixes its layout."""
        raise NotImplementedError

    def layout(self, key: Any) -> Layout:
        raise NotImplementedError

    def maker(self, shape: Shape, element: str, device: int) -> Callable[[], Any]:
        """Makes such arrays, packed and uninitialised, in the order of the current stream."""
        raise NotImplementedError

    def claim(self, out: Any) -> None:
        """Raises unless a call may write to it."""
        raise NotImplementedError

    def stream_finder(self, device: int) -> Callable[[], int]:
        """Gives the handle of that GPU's current stream."""
        return lambda: 0

    def finish(self, results: list[Any], scratch: Sequence[Any], device: int) -> list[Any]:
        """The results as the caller gets them, once the work is queued."""
        return results
