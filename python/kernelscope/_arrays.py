"""Finds an array's library. None is imported until one of its arrays comes."""

import sys

from ._library import Library

_by_type: dict[type, Library] = {}


def library_of(array: object) -> Library:
    library = _by_type.get(type(array))
    if library is None:
        library = _by_type[type(array)] = _find_library(array)
    return library


def _find_library(array: object) -> Library:
    def is_a(module: str, kind: str) -> bool:
        return module in sys.modules and isinstance(array, getattr(sys.modules[module], kind))

    if is_a("torch", "Tensor"):
        from ._torch import TORCH

        return TORCH
    if is_a("numpy", "ndarray"):
        from ._numpy import NUMPY

        return NUMPY
    if is_a("cupy", "ndarray"):
        from ._cupy import CUPY

        return CUPY
    if hasattr(array, "__dlpack__"):
        from ._dlpack import library_for

        return library_for(array)
    raise TypeError(
        f"got a {type(array).__name__}; an image must be an array of PyTorch, CuPy or NumPy, "
        "or another that has __dlpack__"
    )
