"""Works the Label page's canvas with real pointer events, for the tests and the benchmarks."""

from io import BytesIO
from urllib.parse import urlencode

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import box_of

BUTTONS = {"left": 1, "right": 2, "middle": 4}


def label_link(source, project, **more):
    return "?" + urlencode({"label": source, "project": project} | more)


class Painter:
    """Places are on the screen, in CSS pixels."""

    def __init__(self, app):
        self.app, self.page = app, app.page
        self.stage = self.page.locator(".stage")
        self._devtools = app.context.new_cdp_session(self.page)
        app.view("canvas")

    def add_classes(self, *names):
        for name in names:
            self.app.enter("+ New class", name)
            expect(self.chosen).to_contain_text(name)

    @property
    def chosen(self):
        return self.page.locator(".class.chosen")

    def keys(self, *keys):
        self.stage.wait_for(state="visible")  # a hidden canvas takes no keys
        for key in keys:
            self.page.keyboard.press(key)

    def at(self, across, down):
        """The place at these shares of the stage's width and height."""
        box = box_of(self.stage)
        return round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"])

    def drag(self, *places, pointer="mouse", button="left", lift=True):
        """Through the browser's own input, which Playwright's mouse has no pen for."""
        held = {"button": button, "buttons": BUTTONS[button]}
        events = [("mouseMoved", places[0], {}), ("mousePressed", places[0], held)]
        events += [("mouseMoved", place, held) for place in places[1:]]
        for kind, place, more in events:
            self._send(kind, place, pointer, more)
        if lift:
            self.lift(places[-1], pointer, button)

    def lift(self, place, pointer="mouse", button="left"):
        self._send("mouseReleased", place, pointer, {"button": button})

    def _send(self, kind, place, pointer, more):
        event = {"type": kind, "x": place[0], "y": place[1], "pointerType": pointer}
        self._devtools.send("Input.dispatchMouseEvent", event | {"clickCount": 1} | more)

    def saved(self):
        """Waits until every edit is on the disk."""
        expect(self.page.locator(".saved")).to_have_attribute("data-status", "saved")

    def revision(self):
        self.saved()
        self.frame()
        return int(self.stage.get_attribute("data-revision"))

    def frame(self):
        self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20)))"
        )

    def screen(self):
        """The window's pixels, with the pointer out of the way."""
        self.page.mouse.move(2, 2)
        self.frame()
        shot = self.page.screenshot(scale="css")
        return np.asarray(Image.open(BytesIO(shot)).convert("RGB")).astype(int)
