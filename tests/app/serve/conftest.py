"""Served windows of the tests' own, each in a new folder."""

import json
import os
import subprocess
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

BUILD = Path(os.environ["KERNELSCOPE_BUILD"])


def until(holds, seconds=90):
    deadline = time.monotonic() + seconds
    while not (answer := holds()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)
    return answer


class Served:
    def __init__(self, folder, *command):
        self.folder = folder
        (folder / "tmp").mkdir(exist_ok=True)
        places = {"XDG_CONFIG_HOME": str(folder / "config"), "TMPDIR": str(folder / "tmp")}
        self.process = subprocess.Popen(
            command, cwd=folder, env=os.environ | places, stdout=subprocess.PIPE, text=True
        )
        self.printed = [self.process.stdout.readline().strip() for _ in range(4)]
        self.address = self.printed[0]
        self.port = urlsplit(self.address).port
        self.token = parse_qs(urlsplit(self.address).query)["token"][0]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()

    def __getitem__(self, key):
        until((self.folder / "transcript.json").exists)
        return json.loads((self.folder / "transcript.json").read_text())[key]

    def says(self, words):
        return any(words in text for text in self["texts"])

    def rest(self):
        def is_still():
            frames = self["frames"]
            time.sleep(0.7)
            return self["at_rest"] and self["frames"] == frames

        until(is_still)


@pytest.fixture
def program(tmp_path):
    """The real command, on a small scene."""
    with Served(tmp_path, BUILD / "kernelscope", "view", "--size", "64x48", "--serve") as served:
        yield served


@pytest.fixture
def window(tmp_path):
    """The same window with a transcript, on a small picture."""
    picture = tmp_path / "first.png"
    generate = [BUILD / "kernelscope", "generate", "pebbles", "--size", "480x320", "-o", picture]
    subprocess.run(generate, check=True)
    with Served(
        tmp_path, BUILD / "tests/app/viewer/served_window", "transcript.json", picture
    ) as served:
        yield served
