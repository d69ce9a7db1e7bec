"""PyTorch's tensors. Its allocator keeps scratch memory safe across streams and in graphs."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import torch

from ._library import HOST, Layout, Library, Shape, packed_strides


def type_name(dtype: Any) -> str:
    return str(dtype).removeprefix("torch.")


_is_jit_tracing = torch._C._is_tracing
_dispatch_modes = torch._C._len_torch_dispatch_stack
_includes_key = torch._C._dispatch_tls_is_dispatch_key_included
_PRE_DISPATCH = torch._C.DispatchKey.PreDispatch
_TRACING_MODES = (torch._C._TorchDispatchModeKey.PROXY, torch._C._TorchDispatchModeKey.FAKE)


def _is_traced() -> bool:
    """A tracer would see the results being allocated, and not the kernels that fill them."""
    if _is_jit_tracing() or _includes_key(_PRE_DISPATCH):
        return True
    return _dispatch_modes() > 0 and any(map(torch._C._get_dispatch_mode, _TRACING_MODES))


class _Torch(Library):
    name = "PyTorch"
    address = staticmethod(torch.Tensor.data_ptr)

    def take(self, array: Any) -> tuple[Any, Hashable]:
        if _is_traced():
            raise RuntimeError(
                "torch.jit.trace and make_fx cannot record a kernelscope call; use torch.compile"
            )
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

    def maker(self, shape: Shape, element: str, device: int) -> Callable[[], Any]:
        dtype = getattr(torch, element)
        if device == HOST:
            return partial(torch.empty, shape, dtype=dtype, device="cpu")
        # What compiled code calls: torch.empty() takes as long as a launch. It uses the current GPU.
        make = partial(
            torch._C._dynamo.guards._empty_strided_cuda, shape, packed_strides(shape), dtype
        )
        if torch.cuda.device_count() == 1:
            return make

        def make_there() -> Any:
            if torch._C._cuda_getDevice() == device:
                return make()
            return torch.empty(shape, dtype=dtype, device=device)

        return make_there

    def claim(self, out: Any) -> None:
        if out.requires_grad or out.is_neg():
            raise ValueError("out must be a plain tensor that requires no gradient")
        if not out.is_inference():
            torch.autograd.graph.increment_version(out)

    def stream_finder(self, device: int) -> Callable[[], int]:
        # torch.cuda.current_stream() takes longer than a launch.
        return partial(torch._C._cuda_getCurrentRawStream, device)


TORCH = _Torch()
