from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

version: str

_Maker: TypeAlias = Callable[[], Any]

class _Plan(Protocol):
    def scratch_maker(self, size: int) -> _Maker: ...
    def column_makers(self, rows: int) -> Sequence[_Maker]: ...

class Timing:
    median_us: float
    spread_us: float
    samples: int
    includes_host_waits: bool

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
        makers: Sequence[_Maker],
        address: Callable[[Any], int],
        stream: Callable[[], int] | None,
        /,
    ) -> None: ...
    # Gives the results, and the arrays that it took as scratch memory.
    def run(
        self, plan: _Plan, first: Any, second: Any, out: Any, timed: Timed | None, /
    ) -> tuple[list[Any], list[Any]]: ...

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
