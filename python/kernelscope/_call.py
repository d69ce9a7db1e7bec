"""One call, from arrays to arrays. It is on every call's path, so it does as little as it can."""

import sys
from collections.abc import Hashable
from typing import Any

from . import _native
from ._library import HOST, Library, library_of
from ._plan import Keywords, Plan, plan_for
from ._signatures import table_forms


class _Lender:
    """Allocates what the native side finds that it needs on the way."""

    __slots__ = ("device", "inputs", "library", "name", "results", "scratch")

    def __init__(
        self, library: Library, device: int, name: str, inputs: int, results: list[Any]
    ) -> None:
        self.library, self.device, self.name, self.inputs = library, device, name, inputs
        self.results = results
        self.scratch: list[Any] = []

    def borrow(self, size: int) -> int:
        self.scratch.append(self.library.maker((size,), "uint8", self.device)())
        return self.library.address(self.scratch[-1])

    def make_columns(self, rows: int) -> list[int]:
        for form in table_forms(self.name, self.inputs, rows):
            self.results.append(self.library.maker(form.shape, form.type, self.device)())
        return [self.library.address(result) for result in self.results]


def _take_beside(library: Library, name: str, array: Any) -> tuple[Any, Hashable]:
    other = library_of(array)
    if other is not library:
        raise TypeError(
            f"{name}: the arrays are from {library.name} and {other.name}; they must be from one"
        )
    return library.take(array)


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


def run(
    name: str,
    first: Any,
    keywords: Keywords,
    version: str | None,
    out: Any = None,
    second: Any = None,
    capacity: int | None = None,
    timed: _native.Timed | None = None,
) -> list[Any]:
    library = library_of(first)
    first, key = library.take(first)
    arrays, keys, out_key = [first], [key], None
    if second is not None:
        second, key = _take_beside(library, name, second)
        arrays.append(second)
        keys.append(key)
    if out is not None:
        out_key = _take_beside(library, name, out)[1]
        library.claim(out)
    try:
        plan = plan_for(library, name, keywords, version, capacity, out_key, *keys)
    except TypeError:
        # The cache refuses a value that has no hash, without saying which.
        plan = None
    if plan is None:
        plan = Plan(library, name, keywords, version, capacity, out_key, *keys)

    results = [make() for make in plan.makers]
    if out is not None:
        results.insert(0, out)
    device, address = plan.device, library.address
    lender = _Lender(library, device, name, len(arrays), results)
    size, make_scratch = plan.scratch
    scratch = 0
    if make_scratch is not None:
        lender.scratch.append(make_scratch())
        scratch = address(lender.scratch[0])
    stream = 0 if device == HOST else library.stream(device)
    used = plan.work.run([*map(address, arrays + results)], stream, scratch, size, lender, timed)
    if used != size:
        plan.scratch = (used, library.maker((used,), "uint8", device) if used else None)
    return library.finish(results, lender.scratch, device)
