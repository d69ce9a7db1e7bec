"""Sends a call straight to its work, or under torch.compile through a PyTorch operator."""

import sys
from typing import Any

from ._plan import Keywords
from ._run import run


def call(
    name: str,
    first: Any,
    keywords: Keywords,
    version: str | None,
    out: Any = None,
    second: Any = None,
    capacity: int | None = None,
) -> list[Any]:
    """The results, in the order of _signatures."""
    torch = sys.modules.get("torch")
    if torch is not None and torch.compiler.is_compiling():
        from . import _compiled

        return _compiled.call(name, first, keywords, version, out, second, capacity)
    return run(name, first, keywords, version, out, second, capacity)
