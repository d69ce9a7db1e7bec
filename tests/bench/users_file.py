"""What ks.load's function adds to its kernels: python users_file.py, on a GPU."""

import itertools
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
import kernelscope as ks
import torch

bilateral = ks.load(Path(__file__).parents[2] / "app/user_kernel/examples/bilateral.cu")


def median_us(call: Callable[[], object], waits: bool) -> float:
    times = []
    for _ in range(300):
        torch.cuda.synchronize()
        start = time.perf_counter()
        call()
        if waits:
            torch.cuda.synchronize()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


def report(name: str, array: Any) -> None:
    spaces = itertools.cycle([1, 2])
    same = median_us(lambda: bilateral(array, space=2), False)
    changing = median_us(lambda: bilateral(array, space=next(spaces)), False)
    whole = median_us(lambda: bilateral(array, space=2), True)
    print(
        f"{name} {tuple(array.shape)}: returns in {same:.1f} us, or {changing:.1f} with set-up; done in {whole:.1f}"
    )


for shape in [(8, 32), (2160, 3840), (64, 256, 256)]:
    tensor = torch.randint(0, 256, shape, dtype=torch.uint8, device="cuda")
    report("PyTorch", tensor)
    report("CuPy", cupy.asarray(tensor))
