#!/usr/bin/env python3
"""Times the Python package on a batch of masks on the GPU, beside CuPy and torchvision.

A call's time is the median wall time from its start until the GPU has finished. Its kernels' time
is that of a CUDA graph of many such calls, over their number. The cache is warm. It needs the
package, PyTorch, torchvision and CuPy, and checks that the peers' answers are ours.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
import kernelscope as ks
import numpy as np
import torch
import torchvision
from cupyx.scipy import ndimage
from machine import ROOT
from report import print_table

Work = Callable[[], Any]


def wall_us(work: Work, repeats: int) -> float:
    samples = []
    wait = cupy.cuda.runtime.deviceSynchronize
    for _ in range(repeats + 5):
        wait()
        start = time.perf_counter()
        work()
        wait()
        samples.append(time.perf_counter() - start)
    return 1e6 * statistics.median(samples[5:])


def queued_us(work: Work, calls: int = 200) -> float:
    """For each of many calls with one wait at their end."""

    def many() -> None:
        for _ in range(calls):
            work()

    return wall_us(many, 5) / calls


def kernels_us(work: Work, calls: int = 50) -> float:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(calls):
            work()
    return wall_us(graph.replay, 20) / calls


def segments(program: Path, count: int) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mask.npy")
        masks = []
        for seed in range(count):
            call = [
                str(program),
                "generate",
                "segments",
                "--mask",
                "--seed",
                str(seed),
                "-o",
                str(path),
            ]
            subprocess.run(call, check=True, capture_output=True)
            masks.append(np.load(path) != 0)
    return np.stack(masks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/kernelscope")
    parser.add_argument("--batch", type=int, default=64)
    arguments = parser.parse_args()

    masks = torch.from_numpy(segments(arguments.program, arguments.batch)).cuda()
    for_cupy = cupy.asarray(masks)
    planes = masks[:, None].repeat(1, 3, 1, 1).byte()
    scores = masks[:, None].float() - 0.5
    # One call labels the whole batch if its images are not joined, though it numbers straight on.
    within_images = np.zeros((3, 3, 3))
    within_images[1] = 1
    assert ndimage.label(for_cupy, within_images)[1] == int(ks.label(masks)[1].sum())
    assert torch.equal(torchvision.ops.masks_to_boxes(masks), ks.masks_to_boxes(masks))

    jobs: list[tuple[str, Work, str, Work | None]] = [
        (
            "label",
            lambda: ks.label(masks),
            "CuPy, one call",
            lambda: ndimage.label(for_cupy, within_images),
        ),
        (
            "masks_to_boxes",
            lambda: ks.masks_to_boxes(masks),
            "torchvision",
            lambda: torchvision.ops.masks_to_boxes(masks),
        ),
        (
            "get_connected_components",
            lambda: ks.sam.get_connected_components(masks[:, None]),
            "",
            None,
        ),
        (
            "fill_holes_in_mask_scores",
            lambda: ks.sam.fill_holes_in_mask_scores(scores, 8),
            "",
            None,
        ),
        ("gray, channels first", lambda: ks.gray(planes, channels_first=True), "", None),
        ("clean", lambda: ks.clean(masks, holes=8), "", None),
        ("boxes, with a capacity", lambda: ks.boxes(masks, capacity=arguments.batch), "", None),
    ]
    rows = []
    for name, ours, peer, theirs in jobs:
        wall, kernels = wall_us(ours, 300), kernels_us(ours)
        row = [
            name,
            f"{wall:.1f}",
            f"{kernels:.1f}",
            f"{wall - kernels:.1f}",
            f"{queued_us(ours):.1f}",
        ]
        peer_us = wall_us(theirs, 30) if theirs else 0
        rows.append(
            row + ([f"{peer} {peer_us:,.0f}", f"{peer_us / wall:.0f}x"] if theirs else ["", ""])
        )
    print_table(
        ["call", "wall, us", "kernels", "added", "one of many", "peer", "over the peer"], rows
    )
    print(f"label of a CuPy array: {wall_us(lambda: ks.label(for_cupy), 300):.1f} us")
    each = wall_us(lambda: [ndimage.label(mask, np.ones((3, 3))) for mask in for_cupy], 5)
    print(f"CuPy's label, a call for each mask: {each:,.0f} us")
    one = torch.zeros(1, device="cuda")
    print(f"PyTorch's least call, adding 1 to one number: {wall_us(lambda: one + 1, 300):.1f} us")


if __name__ == "__main__":
    main()
