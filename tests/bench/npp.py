"""NPP's nearest call to each operation, with the signatures of its headers in CUDA 12 and 13."""

import ctypes as c
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from bridge import DeviceImage, Gpu, Size

MASK_3X3, MASK_5X5 = 200, 201
NORM_INF, NORM_L1, NORM_L2 = 0, 1, 2
BORDER_REPLICATE = 2
FILTER_SOBEL = 0
ORIGIN = Size(0, 0)  # an NppiPoint has the same layout

# The cudaDeviceAttr of each field of the context from the multiprocessors to the minor version.
CONTEXT_ATTRIBUTES = (16, 39, 1, 8, 75, 76)
STREAM_NON_BLOCKING = 1


class StreamContext(c.Structure):
    _fields_ = [
        ("stream", c.c_void_p),
        ("device", c.c_int),
        ("multiprocessors", c.c_int),
        ("threads_per_multiprocessor", c.c_int),
        ("threads_per_block", c.c_int),
        ("shared_bytes_per_block", c.c_size_t),
        ("major", c.c_int),
        ("minor", c.c_int),
        ("stream_flags", c.c_uint),
        ("reserved", c.c_int),
    ]


def load(name: str) -> c.CDLL:
    toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    found = sorted(toolkit.glob(f"lib*/lib{name}.so*"))
    return c.CDLL(str(found[0]) if found else f"lib{name}.so", c.RTLD_GLOBAL)


def checked(function: Any, *arguments: Any) -> None:
    if (status := function(*arguments)) < 0:
        raise RuntimeError(f"{function.__name__} returned {status}")


class Npp:
    """Each method prepares a call from `source` to `target`, and returns what queues it."""

    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        core = load("nppc")
        self.colors = load("nppicc")
        self.filters = load("nppif")
        core.nppGetLibVersion.restype = c.POINTER(c.c_int * 3)
        self.version = ".".join(map(str, core.nppGetLibVersion().contents))
        facts = map(gpu.attribute, CONTEXT_ATTRIBUTES)
        self.context = StreamContext(gpu.stream, 0, *facts, STREAM_NON_BLOCKING)

    def scratch(self, get_size: Any, size: Size | int) -> DeviceImage:
        size_bytes = c.c_size_t()  # most calls write only an int, which is its low half
        checked(get_size, size, c.byref(size_bytes))
        return DeviceImage(self.gpu, np.zeros((1, size_bytes.value), np.uint8))

    def gray(self, source: DeviceImage, target: DeviceImage) -> Callable[[], None]:
        images = source.data, source.pitch, target.data, target.pitch, target.size
        return lambda: checked(self.colors.nppiRGBToGray_8u_C3C1R_Ctx, *images, self.context)

    def blur(self, source: DeviceImage, target: DeviceImage) -> Callable[[], None]:
        return lambda: checked(
            self.filters.nppiFilterGaussBorder_8u_C1R_Ctx,
            *(source.data, source.pitch, source.size, ORIGIN),
            *(target.data, target.pitch, target.size),
            *(MASK_5X5, BORDER_REPLICATE, self.context),
        )

    def sobel(self, source: DeviceImage, target: DeviceImage) -> Callable[[], None]:
        """NPP has no 8-bit magnitude, so this writes 16 bits, and not to `target`."""
        magnitude = DeviceImage(self.gpu, target.like.astype(np.int16))
        unwanted = None, 0
        return lambda: checked(
            self.filters.nppiGradientVectorSobelBorder_8u16s_C1R_Ctx,
            *(source.data, source.pitch, source.size, ORIGIN),
            *(*unwanted, *unwanted, magnitude.data, magnitude.pitch, *unwanted, target.size),
            *(MASK_3X3, NORM_L2, BORDER_REPLICATE, self.context),
        )

    def canny(self, source: DeviceImage, target: DeviceImage) -> Callable[[], None]:
        scratch = self.scratch(self.filters.nppiFilterCannyBorderGetBufferSize, source.size)
        return lambda: checked(
            self.filters.nppiFilterCannyBorder_8u_C1R_Ctx,
            *(source.data, source.pitch, source.size, ORIGIN),
            *(target.data, target.pitch, target.size),
            *(FILTER_SOBEL, MASK_3X3, c.c_int16(50), c.c_int16(150), NORM_L1, BORDER_REPLICATE),
            *(scratch.data, self.context),
        )

    def label(self, source: DeviceImage, target: DeviceImage) -> Callable[[], None]:
        """8-connected, with gaps in the numbers. `target` must have no padding."""
        scratch = self.scratch(self.filters.nppiLabelMarkersUFGetBufferSize_32u_C1R, source.size)
        return lambda: checked(
            self.filters.nppiLabelMarkersUF_8u32u_C1R_Ctx,
            *(source.data, source.pitch, target.data, target.pitch, target.size),
            *(NORM_INF, scratch.data, self.context),
        )

    def distance(self, source: DeviceImage, target: DeviceImage) -> Callable[[], None]:
        scratch = self.scratch(self.filters.nppiDistanceTransformPBAGetBufferSize, source.size)
        background, unwanted = (c.c_uint8(0), c.c_uint8(0)), (None, 0)
        return lambda: checked(
            self.filters.nppiDistanceTransformPBA_8u32f_C1R_Ctx,
            *(source.data, source.pitch, *background, *unwanted, *unwanted, *unwanted),
            *(target.data, target.pitch, target.size, scratch.data, self.context),
        )

    def label_and_number(self, source: DeviceImage, target: DeviceImage) -> Callable[[], None]:
        label = self.label(source, target)
        pixels = target.like.size
        scratch = self.scratch(self.filters.nppiCompressMarkerLabelsGetBufferSize_32u_C1R, pixels)
        count = c.c_int()

        def enqueue() -> None:
            label()
            checked(
                self.filters.nppiCompressMarkerLabelsUF_32u_C1IR_Ctx,
                *(target.data, target.pitch, target.size, pixels, c.byref(count)),
                *(scratch.data, self.context),
            )

        return enqueue
