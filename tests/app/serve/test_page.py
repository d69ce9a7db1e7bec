"""The page in a real browser, used as a person would."""

import io

import pytest
from browser import Browser, Proxy
from conftest import until
from PIL import Image, ImageChops
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.keys import Keys


@pytest.fixture
def browser(window):
    opened = Browser(window)
    yield opened
    opened.driver.quit()


def photo():
    file = io.BytesIO()
    Image.effect_mandelbrot((400, 300), (-2, -1, 1, 1), 60).convert("RGB").save(file, "PNG")
    return file.getvalue()


def expect_exact_screenshot(browser, name):
    """The downloaded picture is the page's, pixel for pixel, but for the timings."""
    browser.at((2, 2)).perform()
    browser.press(Keys.ESCAPE)
    browser.window.rest()
    browser.press("s")
    until((browser.downloads / name).exists)
    assert (browser.downloads / name).read_bytes() == (browser.window.folder / name).read_bytes()
    saved = Image.open(browser.downloads / name).convert("RGB")
    assert saved.size == browser.size
    browser.press(Keys.ESCAPE)
    for panel in ("Canvas panel", "Left panel"):
        box = tuple(map(int, browser.window["controls"][panel]))
        assert len(saved.crop(box).getcolors(2**24)) > 20
        until(
            lambda box=box: not ImageChops.difference(browser.pixels(), saved).crop(box).getbbox()
        )


def test_open_toggle_drag_and_download_under_a_proxys_prefix(window, browser):
    proxy = Proxy(window.port)
    browser.open(f"{proxy.address}?token={window.token}")
    name = "<img src=x onerror=alert(1)> µ.png"
    browser.drop(name, photo())
    until(lambda: browser.driver.title == f"{name} – Kernelscope")

    browser.click("reference")
    until(lambda: window["version"] == "reference")
    browser.press("2")
    until(lambda: window["version"] == "cpu")

    high = window["values"]["high"]
    browser.at(browser.point("Canny High", 0.6)).click_and_hold().perform()
    browser.at(browser.point("Canny High", 0.8)).release().perform()
    window.rest()
    dragged = window["values"]["high"]
    assert dragged > high
    expect_exact_screenshot(browser, "kernelscope.png")

    proxy.cut()
    until(lambda: "connection is lost" in browser.note())
    until(lambda: not browser.note())
    browser.driver.refresh()
    browser.until_fitted()
    assert (window["version"], window["values"]["high"]) == ("cpu", dragged)
    assert browser.driver.title == f"{name} – Kernelscope"


def test_keys_typing_the_wheel_the_clipboard_and_a_dense_screen(window, browser):
    browser.open(window.address)
    browser.at(browser.point("Canny Low")).key_down(Keys.CONTROL).click().key_up(
        Keys.CONTROL
    ).perform()
    window.rest()
    browser.press("37" + Keys.ENTER)
    until(lambda: window["values"]["low"] == 37)

    window.rest()
    permissions = {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    browser.driver.execute_cdp_cmd("Browser.grantPermissions", permissions)
    browser.press("c", Keys.CONTROL)
    read = "navigator.clipboard.readText().then(arguments[0])"
    until(lambda: "--low 37" in browser.driver.execute_async_script(read))

    browser.driver.execute_async_script("navigator.clipboard.writeText('41').then(arguments[0])")
    browser.at(browser.point("Canny Low")).key_down(Keys.CONTROL).click().key_up(
        Keys.CONTROL
    ).perform()
    window.rest()
    browser.press("v", Keys.CONTROL)
    browser.press(Keys.ENTER)
    until(lambda: window["values"]["low"] == 41)

    window.rest()
    browser.press("z")
    until(lambda: window["zoom"] == 1)
    origin = ScrollOrigin.from_viewport(*browser.point("Canvas panel"))
    ActionChains(browser.driver).scroll_from_origin(origin, 0, -200).perform()
    until(lambda: window["zoom"] > 1)

    width = window["controls"]["Left panel"][2]
    browser.resize(1300, 730, 1.5)
    browser.until_fitted()
    assert window["controls"]["Left panel"][2] == pytest.approx(1.5 * width, abs=1)
    browser.click("reference")
    until(lambda: window["version"] == "reference")
    expect_exact_screenshot(browser, "kernelscope.png")

    browser.press("c", Keys.SHIFT)
    until(lambda: window.says("MEASURE LADDER"))
    browser.press(Keys.F1)
    until(lambda: window.says("Shift+U"))
    assert not {"Ctrl+N", "Ctrl+Shift+N", "Ctrl+Q", "Ctrl+1", "Ctrl+PageUp"} & set(window["texts"])


def test_a_second_page_takes_over_and_a_saved_kernel_compiles(window, browser):
    browser.open(window.address)
    first = browser.driver.current_window_handle
    browser.driver.switch_to.new_window("tab")
    browser.resize(1280, 720)
    browser.open(window.address)
    browser.driver.switch_to.window(first)
    until(lambda: "Another page has taken over" in browser.note())
    browser.driver.find_element("css selector", "#note button").click()
    until(lambda: not browser.note())

    browser.press("u", Keys.SHIFT)
    (source,) = until(lambda: list(window.folder.glob("*.cu")))
    window.rest()
    source.write_text("#error saved_on_the_server\n" + source.read_text())
    until(lambda: window.says("saved_on_the_server"))

    browser.press("x", Keys.CONTROL, Keys.ALT)
    until(lambda: browser.note() == "The window has closed.")
    assert window.process.wait(60) == 0
