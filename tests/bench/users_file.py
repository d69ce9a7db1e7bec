"""What ks.load's function adds to its kernels: python users_file.py, on a GPU."""

import statistics
import time
from pathlib import Path

import cupy
import kernelscope as ks
import torch

bilateral = ks.load(Path(__file__).parents[2] / "app/user_kernel/examples/bilateral.cu")


def median_us(call, waits):
    times = []
    for _ in range(300):
        torch.cuda.synchronize()
        start = time.perf_counter()
        call()
        if waits:
            torch.cuda.synchronize()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


def report(shape):
    tensor = torch.randint(0, 256, shape, dtype=torch.uint8, device="cuda")
    spaces = iter(1 + i % 2 for i in range(10**6))
    for name, array in [("PyTorch", tensor), ("CuPy", cupy.asarray(tensor))]:
        same = median_us(lambda array=array: bilateral(array, space=2), False)
        changing = median_us(lambda array=array: bilateral(array, space=next(spaces)), False)
        whole = median_us(lambda array=array: bilateral(array, space=2), True)
        print(
            f"{shape} {name}: returns in {same:.1f} us, or {changing:.1f} with set-up; done in {whole:.1f}"
        )


for each in [(8, 32), (2160, 3840), (64, 256, 256)]:
    report(each)
