"""Drives the playground as a user does, and reads only what a user can see."""

import base64
import io
import re
import tomllib
import zlib
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

PATIENCE_MS = 30_000
#: WebGL runs in software here, so the picture is small.
DESKTOP = {"viewport": {"width": 960, "height": 480}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}

#: White dots that stay where they are.
STILL = """\
# Dots at rest.
world = { dimensions = 2, size = [24, 20], boundary = "wrap" }
look.glow = 0

[[species]]
name = "dot"
count = 600
drag = 8
radius = 0.15
color = "#ffffff"
spawn.speed = 0
"""

PULLED = f"""{STILL}
[[behavior]]
type = "spring"
stiffness = 0   # a comment to keep
"""


def link_to(text, name="test"):
    """The format of links, written out apart from the page's own code."""
    data = text if isinstance(text, bytes) else text.encode()
    return f"#{name}:{base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip('=')}"


def text_in(link):
    return zlib.decompress(base64.urlsafe_b64decode(link.rsplit(":", 1)[1] + "==")).decode()


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=float)


class Playground:
    def __init__(self, browser, address, device=DESKTOP, script=None):
        self.problems = []
        self.context = browser.new_context(
            **device, permissions=["clipboard-read", "clipboard-write"]
        )
        self.context.set_default_timeout(PATIENCE_MS)
        if script:
            self.context.add_init_script(script)

        def on_request(request):
            if not request.url.startswith((address, "data:", "blob:")):
                self.problems.append(f"requested {request.url}")

        def on_message(message):
            # Reading pixels back, as a screenshot does, draws this warning from the driver.
            is_expected = "GPU stall" in message.text
            # Only a page that is plain text, and so names no icon, asks for this one.
            is_expected |= message.location["url"].endswith("/favicon.ico")
            if message.type in ("error", "warning") and not is_expected:
                self.problems.append(message.text)

        self.context.on("request", on_request)
        self.page = self.context.new_page()
        self.page.on("console", on_message)
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.status = self.page.locator("#status")
        self.error = self.page.locator(".notice.error span")
        self.editor = self.page.get_by_label("Scene text", exact=True).and_(
            self.page.locator("textarea")
        )

    def close(self):
        self.context.close()

    def running(self):
        expect(self.status).to_contain_text("agent")
        expect(self.page.locator("#loading")).to_be_hidden()
        return self

    def go(self, fragment):
        self.page.evaluate("fragment => { location.hash = fragment }", fragment)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def agents(self):
        return int(self.status.text_content().split()[0].replace(",", ""))

    def pause(self):
        """Returns the step and the state hash."""
        self.press("Pause")
        return self.moment()

    def moment(self):
        expect(self.status).to_contain_text("hash")
        step, state = re.search(r"step (\S+) · hash (\w+)", self.status.text_content()).groups()
        return int(step.replace(",", "")), state

    def scene(self):
        return tomllib.loads(self.editor.input_value())

    def until(self, condition):
        for _ in range(PATIENCE_MS // 200):
            if condition():
                return
            self.page.wait_for_timeout(100)
        raise AssertionError("the page did not change as expected")

    def download(self, item):
        self.press("Download")
        with self.page.expect_download() as waiting:
            self.page.locator("#downloads").get_by_role("button", name=item).click()
        return saved(waiting.value)

    def picture(self):
        """The canvas alone, taken in the animation frame in which the page draws it."""
        url = self.page.evaluate("""() => new Promise((resolve) => {
          const canvas = document.querySelector("canvas");
          canvas.dispatchEvent(new WheelEvent("wheel"));
          requestAnimationFrame(() => resolve(canvas.toDataURL()));
        })""")
        return pixels_of(base64.b64decode(url.split(",")[1]))

    def center(self):
        box = self.page.locator("canvas").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def white_near_center(self, radius):
        """The fraction of a disc of so many pixels that dots cover."""
        picture = self.picture()
        height, width, _ = picture.shape
        y, x = np.ogrid[:height, :width]
        return (picture[np.hypot(x - width / 2, y - height / 2) < radius].min(axis=1) > 128).mean()


def saved(download):
    download.save_as(download.suggested_filename)
    return Path(download.suggested_filename).resolve()
