from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias, overload

version: str

_Maker: TypeAlias = Callable[[], Any]

class _Plan(Protocol):
    def scratch_maker(self, size: int) -> _Maker: ...
    # That of a table also has column_makers(rows).

class Timing:
    median_us: float
    spread_us: float
    samples: int
    includes_host_waits: bool

class Timed:
    timing: Timing
    floor: Timing

class UsersFile:
    warnings: str
    # The input, the further ones and the output: a name, a type, channels, and whether an array.
    buffers: list[tuple[str, str, int, bool]]
    parameters: dict[str, str]  # with what each allows
    rungs: list[str]
    def __init__(self, path: bytes, folders: Sequence[str], /) -> None: ...
    def output_sides(
        self, keywords: dict[str, float | str], version: str, sides: Sequence[Sequence[int]], /
    ) -> tuple[int, int]: ...

class Work:
    @overload
    def __init__(
        self,
        file: UsersFile,
        keywords: dict[str, float | str],
        version: str,
        device: int,
        layouts: Sequence[tuple[str, Sequence[int], Sequence[int]]],
        makers: Sequence[_Maker],
        address: Callable[[Any], int],
        stream: Callable[[], int],
        /,
    ) -> None: ...
    @overload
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
        self, plan: _Plan, inputs: list[Any], out: Any, timed: Timed | None, /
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
