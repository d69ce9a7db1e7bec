"""Kernelscope and its stopwatch from Python, through the functions of bridge.cpp."""

import ctypes as c
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from inputs import Pixels

MOST_ROWS = 1 << 17


class Size(c.Structure):
    _fields_ = [("width", c.c_int), ("height", c.c_int)]


class RawView(c.Structure):
    _fields_ = [("data", c.c_void_p), ("size", Size), ("pitch", c.c_size_t)]


class Timing(c.Structure):
    _fields_ = [("median_us", c.c_double), ("spread_us", c.c_double), ("samples", c.c_int)]


def view_of(pixels: Pixels) -> RawView:
    return RawView(pixels.ctypes.data, Size(pixels.shape[1], pixels.shape[0]), pixels.strides[0])


def last_operation(steps: str) -> str:
    return steps.split(",")[-1].split()[0]


def gives_table(steps: str) -> bool:
    return last_operation(steps) in ("boxes", "measure")


def output_for(steps: str, pixels: Pixels) -> Pixels:
    return np.zeros(pixels.shape[:2], np.uint32 if last_operation(steps) == "label" else np.uint8)


class Bridge:
    def __init__(self, path: Path) -> None:
        self.library = c.CDLL(str(path))

    def call(self, name: str, *arguments: Any) -> None:
        function = getattr(self.library, name)
        function.restype = c.c_char_p
        if message := function(*arguments):
            raise RuntimeError(message.decode())

    def gpu_versions(self, operation: str) -> dict[str, bool]:
        """Whether each synchronises, in ladder order."""
        lines = c.c_char_p()
        self.call("list_gpu_versions", operation.encode(), c.byref(lines))
        pairs = (line.split() for line in (lines.value or b"").decode().splitlines())
        return {name: synchronises == "1" for name, synchronises in pairs}

    def set_threads(self, threads: int) -> None:
        self.library.omp_set_num_threads(threads)


class Operator:
    """One version of an operation, or of a fused chain such as "label threshold=127, boxes".

    It takes images like `pixels`, and a table has the capacity that so many `rows` call for.
    """

    def __init__(
        self, bridge: Bridge, steps: str, version: str, pixels: Pixels, rows: int = MOST_ROWS
    ) -> None:
        self.bridge = bridge
        self.input_bytes = pixels.strides[1]
        self.capacity = 1 << (max(rows, 1024) - 1).bit_length()
        self.handle = c.c_void_p()
        workspace = c.c_size_t()
        size = c.byref(view_of(pixels).size)
        made = c.byref(self.handle), c.byref(workspace)
        bridge.call("make_work", steps.encode(), version.encode(), size, self.capacity, *made)
        weakref.finalize(self, bridge.call, "destroy_work", self.handle)
        self.workspace_bytes = workspace.value

    def __call__(self, source: RawView, target: RawView, stream: c.c_void_p | None = None) -> None:
        views = c.byref(source), self.input_bytes, c.byref(target)
        self.bridge.call("run_work", self.handle, *views, stream)

    def download(self, stream: c.c_void_p | None, to: c.c_void_p | None = None) -> int:
        count = c.c_size_t()
        self.bridge.call("download_boxes", self.handle, stream, to, c.byref(count))
        return count.value

    def boxes(self, stream: c.c_void_p | None = None) -> Pixels:
        """Rows of id, x0, y0, x1, y1 and area."""
        rows = np.empty((self.capacity, 6), np.uint32)
        return rows[: self.download(stream, c.c_void_p(rows.ctypes.data))]


def exact_answer(bridge: Bridge, steps: str, pixels: Pixels) -> Pixels:
    """The `cpu` version's image, or its boxes."""
    output = output_for(steps, pixels)
    operator = Operator(bridge, steps, "cpu", pixels)
    operator(view_of(pixels), view_of(output))
    return operator.boxes() if gives_table(steps) else output


class Gpu:
    def __init__(self, bridge: Bridge) -> None:
        self.bridge = bridge
        self.handle = c.c_void_p()
        self.stream = c.c_void_p()
        name = c.c_char_p()
        bridge.call("open_gpu", c.byref(self.handle), c.byref(self.stream), c.byref(name))
        self.name = (name.value or b"").decode()

    def attribute(self, code: int) -> int:
        value = c.c_int()
        self.bridge.call("device_attribute", code, c.byref(value))
        return value.value

    def measure(self, enqueue: Callable[[], object], synchronises: bool = False) -> Timing:
        """Times work on `self.stream`, behind the gate and with a cold cache."""
        errors: list[Exception] = []

        def callback() -> None:
            try:
                enqueue()
            except Exception as error:  # noqa: BLE001 - ctypes would print it and carry on
                errors.append(error)

        timing = Timing()
        function = c.CFUNCTYPE(None)(callback)
        self.bridge.call("measure", self.handle, function, int(synchronises), c.byref(timing))
        if errors:
            raise errors[0]
        return timing

    def floor(self, operation: str, pixels: Pixels) -> Timing:
        timing = Timing()
        work = operation.encode(), pixels.strides[1], c.byref(view_of(pixels).size)
        self.bridge.call("measure_floor", self.handle, *work, c.byref(timing))
        return timing


class DeviceImage:
    """A copy of `pixels` on the GPU. Rows start at multiples of `alignment` bytes."""

    def __init__(self, gpu: Gpu, pixels: Pixels, alignment: int = 128) -> None:
        self.gpu = gpu
        self.like = pixels
        self.pitch = -(-pixels.strides[0] // alignment) * alignment
        self.data = c.c_void_p()
        gpu.bridge.call("allocate", c.c_size_t(self.pitch * len(pixels)), c.byref(self.data))
        weakref.finalize(self, gpu.bridge.call, "release", self.data)
        self.size = Size(pixels.shape[1], pixels.shape[0])
        self.view = RawView(self.data, self.size, self.pitch)
        self.copy(view_of(pixels), self.view)

    def copy(self, source: RawView, target: RawView) -> None:
        row_bytes = c.c_size_t(self.like.strides[0])
        views = c.byref(source), c.byref(target)
        self.gpu.bridge.call("copy_view", self.gpu.handle, *views, row_bytes)

    def download(self) -> Pixels:
        pixels = np.empty_like(self.like)
        self.copy(self.view, view_of(pixels))
        return pixels
