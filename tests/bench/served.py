#!/usr/bin/env python3
"""Drags a slider in a served window of 1920x1080, as a page would, and times what comes back.

The pointer moves 60 times a second. Twice a second it jumps between low and high thresholds, and
the latency is the time until a decoded frame shows the edges of the other side. Needs aiohttp and
OpenCV.
"""

import argparse
import asyncio
import json
import os
import statistics
import struct
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import aiohttp
import cv2
import numpy as np
from machine import ROOT
from report import print_table

SECONDS = 10
MOVES_A_JUMP = 30


@dataclass
class Page:
    socket: aiohttp.ClientWebSocketResponse
    arrivals: list[tuple[float, int]] = field(default_factory=list)  # when, and how many bytes
    canvases: list[tuple[float, float]] = field(default_factory=list)  # when, and how green
    pixels: Any = field(default_factory=lambda: np.zeros((0, 0, 3), np.uint8))

    async def send(self, *message: object) -> None:
        await self.socket.send_str(json.dumps(message))

    async def draw_frames(self) -> None:
        async for message in self.socket:
            if message.type != aiohttp.WSMsgType.BINARY:
                continue
            data, at, moves = message.data, 8, False
            width, height = struct.unpack_from("<2I", data)
            if self.pixels.shape[:2] != (height, width):
                self.pixels = np.zeros((height, width, 3), np.uint8)
            while at < len(data):
                x, y, width, height, length = struct.unpack_from("<5I", data, at)
                file = np.frombuffer(data, np.uint8, length, at + 20)
                patch = cv2.imdecode(file, cv2.IMREAD_UNCHANGED)
                place = self.pixels[y : y + height, x : x + width]
                if patch.shape[2] == 4:
                    cv2.copyTo(cv2.cvtColor(patch, cv2.COLOR_BGRA2BGR), patch[..., 3], place)
                else:
                    cv2.resize(patch, (width, height), place)
                moves |= bool(file[0] == 0xFF)  # a JPEG, which is the canvas in motion
                at += 20 + length
            await self.send("drawn")
            now = time.monotonic()
            self.arrivals.append((now, len(data)))
            if moves:
                # Edges are green.
                sample = self.pixels[150:-50:4, 320:-400:4].astype(np.int16)
                self.canvases.append((now, float((sample[..., 1] - sample[..., 2]).mean())))


async def at_rest(transcript: Path) -> Any:
    while True:
        await asyncio.sleep(1)
        if transcript.exists() and (state := json.loads(transcript.read_text()))["at_rest"]:
            return state


def headline(state: Any) -> str:
    return str(state["texts"][state["texts"].index("CANNY LADDER") + 1])


async def drag(page: Page, slider: list[float]) -> dict[str, str]:
    left, top, right, bottom = slider
    y = (top + bottom) / 2
    await page.send("pointer", left + (right - left) * 0.1, y)
    await page.send("button", 0, True)
    await asyncio.sleep(1)
    start, jumps = time.monotonic(), []
    for move in range(60 * SECONDS):
        side, step = divmod(move, MOVES_A_JUMP)
        await asyncio.sleep(start + move / 60 - time.monotonic())
        if step == 0:
            jumps.append(time.monotonic())
        await page.send("pointer", left + (right - left) * (0.1 + side % 2 * 0.4) + step % 12, y)
    end = time.monotonic()
    await page.send("button", 0, False)

    shown = [(when, green) for when, green in page.canvases if start <= when <= end]
    latencies = []
    for jump, after in pairwise(jumps[1:]):
        old = [green for when, green in shown if when < jump][-1]
        later = [(when, green) for when, green in shown if jump <= when < after]
        new = later[-1][1]
        first = next(when for when, green in later if abs(green - new) <= abs(green - old))
        latencies.append(1e3 * (first - jump))
    bits = 8 * sum(size for when, size in page.arrivals if start <= when <= end)
    return {
        "new canvases a second": f"{len(shown) / (end - start):.1f}",
        "latency, median and worst": f"{statistics.median(latencies):.0f} and {max(latencies):.0f} ms",
        "Mbit/s": f"{bits / (end - start) / 1e6:.1f}",
    }


async def measure(address: str, transcript: Path) -> dict[str, str]:
    figures = {"Canny, with no page": headline(await at_rest(transcript))}
    async with aiohttp.ClientSession() as session:
        page = Page(await session.ws_connect(address.replace("/?", "/window?"), max_msg_size=0))
        drawing = asyncio.create_task(page.draw_frames())
        await page.send("resize", 1920, 1080, 1)
        await page.send("key", "R", True)
        await page.send("key", "R", False)
        state = await at_rest(transcript)
        figures["Canny, timed again with a page"] = headline(state)
        figures |= await drag(page, state["controls"]["Canny High"])
        drawing.cancel()
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", nargs="*", type=Path, help="an image [the opening scene]")
    parser.add_argument(
        "--window", type=Path, default=ROOT / "build/tests/app/viewer/served_window"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        transcript = Path(folder) / "transcript.json"
        with subprocess.Popen(
            [options.window, transcript, *options.input],
            env=os.environ | {"XDG_CONFIG_HOME": folder},
            stdout=subprocess.PIPE,
            text=True,
        ) as window:
            assert window.stdout is not None
            try:
                figures = asyncio.run(measure(window.stdout.readline().strip(), transcript))
            finally:
                window.terminate()
    print_table(["figure", "value"], [list(pair) for pair in figures.items()])


if __name__ == "__main__":
    main()
