"""The calls as one PyTorch operator. That costs microseconds, so only torch.compile takes this way."""

from typing import Any

import torch

from ._plan import Keywords
from ._run import run
from ._signatures import TABLES, Form, check_out, results_of, table_forms
from ._torch import type_name

_library = torch.library.Library("kernelscope", "DEF")
_library.define(
    "call(str name, Tensor[] inputs, str[] keywords, str[] words, Scalar[] numbers, "
    "str version, int capacity) -> Tensor[]"
)


def _joined(keywords: list[str], words: list[str], numbers: list[float]) -> Keywords:
    given = zip(keywords, words, numbers, strict=True)
    return {keyword: word or number for keyword, word, number in given}


def _run_operator(
    name: str,
    inputs: list[Any],
    keywords: list[str],
    words: list[str],
    numbers: list[float],
    version: str,
    capacity: int,
) -> list[Any]:
    second = inputs[1] if len(inputs) > 1 else None
    values = _joined(keywords, words, numbers)
    return run(
        name, inputs[0], values, version or None, None, second, capacity if name in TABLES else None
    )


def _shapes(
    name: str,
    inputs: list[Any],
    keywords: list[str],
    words: list[str],
    numbers: list[float],
    version: str,
    capacity: int,
) -> list[Any]:
    given = [Form(type_name(each.dtype), tuple(each.shape)) for each in inputs]
    images, others = results_of(name, given, _joined(keywords, words, numbers))
    forms = table_forms(name, len(inputs), capacity) if name in TABLES else images + others
    return [inputs[0].new_empty(form.shape, dtype=getattr(torch, form.type)) for form in forms]


_library.impl("call", _run_operator, "CompositeExplicitAutograd")
torch.library.register_fake("kernelscope::call", _shapes, lib=_library)


def _call(function: Any, *arguments: Any) -> Any:
    return function(*arguments)


outside_the_graph = torch.compiler.disable(_call)


def call(
    name: str,
    first: Any,
    keywords: Keywords,
    version: str | None,
    out: Any,
    second: Any,
    capacity: int | None,
) -> list[Any]:
    results: list[Any]
    if not isinstance(first, torch.Tensor) or (name in TABLES and capacity is None):
        results = outside_the_graph(run, name, first, keywords, version, out, second, capacity)
        return results
    values = ["none" if value is None else value for value in keywords.values()]
    results = torch.ops.kernelscope.call(
        name,
        [each.detach() for each in (first, second) if each is not None],
        list(keywords),
        [value if isinstance(value, str) else "" for value in values],
        [0 if isinstance(value, str) else value for value in values],
        version or "",
        capacity or 0,
    )
    if out is None:
        return results
    made = results[0]
    check_out(
        name,
        Form(type_name(out.dtype), tuple(out.shape)),
        Form(type_name(made.dtype), tuple(made.shape)),
    )
    return [out.copy_(made), *results[1:]]
