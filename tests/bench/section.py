"""What every section of the benchmark works with. Each runs in a process of its own."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import inputs
from bridge import Bridge, Gpu
from inputs import Pixels
from results import HEIGHT, INPUTS, WIDTH, Row


class Section:
    def __init__(
        self, bridge: Path, data: Path, operations: list[str], threads: int, log: Path
    ) -> None:
        self.bridge = Bridge(bridge)
        self.data = data
        self.operations = operations
        self.threads = threads
        self.log = log

    @cached_property
    def gpu(self) -> Gpu:
        gpu = Gpu(self.bridge)
        self.note("GPU", gpu.name)
        return gpu

    def pixels(self, operation: str, name: str, width: int = WIDTH, height: int = HEIGHT) -> Pixels:
        return inputs.tiled(inputs.read(self.data, operation, name), width, height)

    def real_inputs(self, *among: str) -> Iterator[tuple[str, str, Pixels]]:
        """The chosen operations, each with the name and the pixels of each of its inputs."""
        for operation in self.operations:
            if not among or operation in among:
                for name in INPUTS[operation]:
                    yield operation, name, self.pixels(operation, name)

    def add(self, row: Row) -> None:
        self.write({"row": asdict(row)})

    def note(self, part: str, description: str) -> None:
        self.write({"machine": {part: description}})

    @contextmanager
    def trying(self, *what: str) -> Iterator[None]:
        """A failure inside is recorded, and the section goes on."""
        try:
            yield
        except Exception as error:  # noqa: BLE001 - a peer may raise anything
            self.write({"failure": f"{' '.join(what)}: {type(error).__name__}: {error}"})

    def write(self, entry: dict[str, object]) -> None:
        # A line at a time, so that a crash loses nothing that came before it.
        with self.log.open("a") as log:
            print(json.dumps(entry), file=log)
