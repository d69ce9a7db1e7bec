"""Headless Chromium on a served window, and a proxy that puts a prefix before it."""

import base64
import io
import os
import shutil
import socket
import threading
from contextlib import suppress

from conftest import until
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)
DROP = """
const files = new DataTransfer();
files.items.add(new File([Uint8Array.from(atob(arguments[1]), c => c.charCodeAt(0))], arguments[0]));
document.dispatchEvent(new DragEvent("drop", {dataTransfer: files, cancelable: true}));
"""


class Browser:
    def __init__(self, window):
        self.window = window
        self.downloads = window.folder / "downloads"
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in (*QUIET.split(), f"--user-data-dir={window.folder / 'profile'}"):
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # Chromium has none for root
        options.add_experimental_option(
            "prefs", {"download.default_directory": str(self.downloads)}
        )
        self.driver = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options
        )
        self.resize(1280, 720)

    def resize(self, width, height, density=1):
        self.density = density
        self.size = (int(width * density), int(height * density))
        metrics = {"width": width, "height": height, "deviceScaleFactor": density, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, address):
        self.driver.get(address)
        self.until_fitted()

    def until_fitted(self):
        until(lambda: self.pixels().size == self.size)
        self.window.rest()

    def pixels(self):
        text = self.driver.execute_script("return document.querySelector('canvas').toDataURL()")
        return Image.open(io.BytesIO(base64.b64decode(text.split(",")[1]))).convert("RGB")

    def note(self):
        return self.driver.find_element("id", "note").text

    def point(self, control, across=0.5):
        left, top, right, bottom = until(lambda: self.window["controls"].get(control))
        x, y = left + (right - left) * across, (top + bottom) / 2
        return int(x / self.density), int(y / self.density)

    def at(self, point):
        actions = ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(*point)
        actions.w3c_actions.key_action.pause()
        return actions

    def click(self, control):
        self.at(self.point(control)).click().perform()

    def press(self, keys, *held):
        actions = ActionChains(self.driver)
        for key in held:
            actions.key_down(key)
        actions.send_keys(keys)
        for key in held:
            actions.key_up(key)
        actions.perform()

    def drop(self, name, content):
        self.driver.execute_script(DROP, name, base64.b64encode(content).decode())


class Proxy:
    """Passes on only what lies under the prefix, without it. A connection has one request."""

    PREFIX = b"/user/ann/proxy/8000"

    def __init__(self, port):
        self.target = port
        self.sockets = []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self.listener.getsockname()[1]}{self.PREFIX.decode()}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(
                    target=self.carry, args=self.listener.accept()[:1], daemon=True
                ).start()

    def carry(self, near):
        with suppress(OSError), near, socket.create_connection(("127.0.0.1", self.target)) as far:
            method, _, rest = near.recv(65536).partition(b" ")
            if rest.startswith(self.PREFIX):
                self.sockets += [near, far]
                far.sendall(method + b" /" + rest.removeprefix(self.PREFIX).removeprefix(b"/"))
                threading.Thread(target=self.pump, args=(near, far), daemon=True).start()
                self.pump(far, near)
                near.shutdown(socket.SHUT_RDWR)

    @staticmethod
    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)

    def cut(self):
        for each in self.sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
