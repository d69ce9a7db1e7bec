from collections.abc import Sequence
from typing import Any, Protocol

version: str

class _Lender(Protocol):
    def borrow(self, size: int) -> int: ...
    def make_columns(self, rows: int) -> Sequence[int]: ...

class Timing:
    median_us: float
    spread_us: float
    samples: int

class Timed:
    timing: Timing
    floor: Timing

class Work:
    def __init__(
        self,
        name: str,
        keywords: dict[str, float | str],
        version: str,
        device: int,
        layouts: Sequence[tuple[str, Sequence[int], Sequence[int]]],
        capacity: int | None,
        /,
    ) -> None: ...
    def run(
        self,
        addresses: Sequence[int],
        stream: int,
        scratch: int,
        scratch_bytes: int,
        lender: _Lender,
        timed: Timed | None,
        /,
    ) -> int: ...

class Imported:
    address: int
    shape: list[int]
    strides: list[int]
    type: tuple[int, int]
    device: tuple[int, int]
    def __init__(self, array: object, /) -> None: ...

def allocate(shape: Sequence[int], code: int, bits: int, device: int, /) -> tuple[Any, int]: ...
def synchronise(device: int, /) -> None: ...
def column_names(has_sums: bool, has_intensity: bool, /) -> tuple[list[str], list[str]]: ...

# For each operation: each parameter's initial number and word, and whether each version is a GPU's.
def describe() -> dict[str, tuple[dict[str, tuple[float, str]], dict[str, bool]]]: ...
