"""Where things are on this machine, and what it is."""

import os
import platform
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("KERNELSCOPE_DATA", ROOT.parent / "shared/data"))


def cores() -> int:
    return len(os.sched_getaffinity(0))


def describe_cpu() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {cores()} cores"
