"""One call, from arrays to arrays. It is on every call's path, so it does as little as it can."""

from collections.abc import Hashable
from typing import Any

from . import _native
from ._arrays import library_of
from ._library import Library
from ._plan import Keywords, Plan, plan_for


def take_beside(library: Library, name: str, array: Any) -> tuple[Any, Hashable]:
    other = library_of(array)
    if other is not library:
        raise TypeError(
            f"{name}: the arrays are from {library.name} and {other.name}; they must be from one"
        )
    return library.take(array)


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
    second_key = out_key = None
    if second is not None:
        second, second_key = take_beside(library, name, second)
    if out is not None:
        out_key = take_beside(library, name, out)[1]
        library.claim(out)
    try:
        plan = plan_for(library, name, version, capacity, key, second_key, out_key, **keywords)
    except TypeError:
        plan = None
    if plan is None:
        # The cache refuses a value that has no hash, without saying which.
        plan = Plan(library, name, version, capacity, key, second_key, out_key, **keywords)
    results, scratch = plan.work.run(
        plan, [first] if second is None else [first, second], out, timed
    )
    return library.finish(results, scratch, plan.device)
