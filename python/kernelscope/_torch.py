"""PyTorch's tensors. Its allocator keeps scratch memory safe across streams and in graphs."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import torch

from ._library import HOST, Layout, Library, Shape


def type_name(dtype: Any) -> str:
    return str(dtype).removeprefix("torch.")


class _Torch(Library):
    name = "PyTorch"

    def take(self, array: Any) -> tuple[Any, Hashable]:
        if array.layout is not torch.strided:
            raise TypeError(f"got a tensor of layout {array.layout}; it must be dense")
        if array.is_neg():
            array = array.resolve_neg()
        return array, (array.dtype, array.shape, array.stride(), array.device)

    def layout(self, key: Any) -> Layout:
        dtype, shape, strides, device = key
        if device.type not in ("cpu", "cuda") or (device.type == "cuda" and torch.version.hip):
            raise ValueError(f"the tensor is on {device}; it must be on the CPU or an NVIDIA GPU")
        in_bytes = tuple(stride * dtype.itemsize for stride in strides)
        index = device.index if device.type == "cuda" else HOST
        return Layout(type_name(dtype), tuple(shape), in_bytes, index)

    def address(self, array: Any) -> int:
        address: int = array.data_ptr()
        return address

    def maker(self, shape: Shape, element: str, device: int) -> Callable[[], Any]:
        where = torch.device("cpu") if device == HOST else torch.device("cuda", device)
        return partial(torch.empty, shape, dtype=getattr(torch, element), device=where)

    def claim(self, out: Any) -> None:
        if out.requires_grad or out.is_neg():
            raise ValueError("out must be a plain tensor that requires no gradient")
        if not out.is_inference():
            torch.autograd.graph.increment_version(out)

    def stream(self, device: int) -> int:
        # torch.cuda.current_stream() takes longer than a launch.
        stream: int = torch._C._cuda_getCurrentRawStream(device)
        return stream


TORCH = _Torch()
