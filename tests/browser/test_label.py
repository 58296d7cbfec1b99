"""Painting with real pointer events. The pixels that should be stored are worked out from what
is on the screen, and never from the page's own zoom and pan."""

from contextlib import ExitStack

import nbformat
import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import App, jupyterlab, reads, serving
from tests.browser.painter import Painter, label_link
from tests.browser.test_layout import assert_fits_every_window
from tests.ui.photographs import HEIGHT, MARKERS, WIDTH, write_photographs
from workbench.data.dataset import VOID
from workbench.persistence.projects import open_project
from workbench.plots.style import css_colours

BRUSH = 14  # screen pixels across
UNSURE = 0.3  # pixels of the photograph: a screenshot tells an edge no better
TAG = "<img src=x onerror=alert(1)>"


@pytest.fixture
def photos(tmp_path):
    return write_photographs(tmp_path / "photos")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "project"


@pytest.fixture
def paint(visit, photos, folder):
    return lambda **more: Painter(visit(label_link(photos, folder, **more), wait=False))


class Ruler:
    """Finds the first photograph on the screen by its two markers."""

    def __init__(self, painter):
        painter.page.keyboard.down("h")
        screen = painter.screen()
        painter.page.keyboard.up("h")
        (left, top), (right, bottom) = painter.at(0, 0), painter.at(1, 1)
        stage = screen[top:bottom, left:right]
        found = [np.argwhere(abs(stage - colour).max(axis=2) < 70) for colour in MARKERS]
        seen = np.add([each.mean(axis=0)[::-1] + 0.5 for each in found], (left, top))
        known = np.array(list(MARKERS.values()))
        scales = (seen[1] - seen[0]) / (known[1] - known[0])
        assert scales[0] == pytest.approx(scales[1], rel=0.02)  # so it is shown upright
        self.scale = scales.mean()
        self.corner = (seen - self.scale * known).mean(axis=0)

    def screen(self, *places):
        return [tuple(np.rint(self.corner + self.scale * np.array(p)).tolist()) for p in places]

    def beyond_the_brush(self, line):
        """How far each pixel's centre lies outside a stroke along these places on the screen."""
        points = (np.array(line) - self.corner) / self.scale
        steps = np.linspace(0, len(points) - 1, 600)
        along = np.stack([np.interp(steps, range(len(points)), each) for each in points.T], axis=1)
        rows, columns = np.mgrid[:HEIGHT, :WIDTH] + 0.5
        distances = np.hypot(columns[..., None] - along[:, 0], rows[..., None] - along[:, 1])
        return distances.min(axis=2) - BRUSH / 2 / self.scale


def stored(folder, photo=0):
    return open_project(folder).labels(photo)


def paint_at_a_zoom_and_check(painter, folder):
    page = painter.page
    painter.add_classes("sky", TAG)
    fitted = Ruler(painter)
    page.mouse.move(*(pivot := fitted.screen((60, 80))[0]))
    page.mouse.wheel(0, -200)
    painter.frame()
    page.mouse.wheel(0, -100)
    zoomed = Ruler(painter)
    assert zoomed.scale > 1.5 * fitted.scale
    assert zoomed.screen((60, 80))[0] == pytest.approx(pivot, abs=2)
    painter.drag(painter.at(0.5, 0.5), painter.at(0.56, 0.47), button="middle")
    page.keyboard.down(" ")
    painter.drag(painter.at(0.5, 0.5), painter.at(0.53, 0.52))
    page.keyboard.up(" ")
    ruler = Ruler(painter)
    panned = np.add(painter.at(0.56, 0.47), painter.at(0.53, 0.52)) - 2 * np.array(
        painter.at(0.5, 0.5)
    )
    assert ruler.corner - zoomed.corner == pytest.approx(panned, abs=2)

    expected, is_sure = np.full((HEIGHT, WIDTH), VOID), np.ones((HEIGHT, WIDTH), bool)
    for key, label, pointer, places in (
        ("1", 0, "mouse", [(35, 70), (60, 55), (85, 72)]),
        ("2", 1, "pen", [(40, 100), (62, 66), (90, 105)]),
        ("e", VOID, "pen", [(50, 52), (52, 104)]),
        ("1", 0, "mouse", [(30, 58)]),
    ):
        painter.keys(key)
        painter.drag(*(line := ruler.screen(*places)), pointer=pointer)
        beyond = ruler.beyond_the_brush(line)
        expected[beyond <= 0], is_sure = label, is_sure & (abs(beyond) > UNSURE)
    painter.saved()
    labels = stored(folder)
    assert min((expected[is_sure] == label).sum() for label in (0, 1)) > 60
    np.testing.assert_array_equal(labels[is_sure], expected[is_sure])
    return ruler, labels


def test_strokes_are_stored_where_they_were_made_and_drawn_as_stored(paint, folder):
    painter = paint()
    ruler, labels = paint_at_a_zoom_and_check(painter, folder)
    painter.app.press("None")
    screen, colours = painter.screen(), css_colours(["sky", TAG])
    places = np.argwhere(labels >= 0)
    for (row, column), (x, y) in zip(places, ruler.screen(*places[:, ::-1] + 0.5), strict=True):
        colour = list(bytes.fromhex(colours[labels[row, column]][1:]))
        assert abs(screen[int(y), int(x)] - colour).max() < 28

    painter.drag(*ruler.screen((70, 90), (80, 90)))
    painter.keys("Control+z", "Control+z")
    painter.saved()
    assert (stored(folder)[58, 30], stored(folder)[90, 70]) == (VOID, VOID)
    painter.keys("Control+Shift+z")
    painter.saved()
    np.testing.assert_array_equal(stored(folder), labels)

    # No browser can be told to press a pen's other end, so this one event is changed on its way.
    painter.page.evaluate("""addEventListener("pointerdown", (event) => Object.defineProperties(
      event, {button: {value: 5}, buttons: {value: 32}}), {capture: true, once: true})""")
    painter.drag(*ruler.screen((28, 58), (32, 58)), pointer="pen")
    painter.saved()
    assert (labels[58, 30], stored(folder)[58, 30]) == (0, VOID)


def test_the_model_follows_and_explains_and_the_other_pages_get_the_project(paint, folder):
    painter = paint(kernels="fine-color,pi")
    app = painter.app
    reads(painter.stage, "Name your first class")
    painter.add_classes("above", "below")
    app.press("Explore")
    reads(app.view("message"), "Too little is painted")
    app.press("Label")
    for photo in range(3):
        app.view("canvas", photo=f"p{photo}")
        for key, down in (("1", 0.2), ("2", 0.8)):
            painter.keys(key)
            painter.drag(painter.at(0.4, down), painter.at(0.6, down))
        painter.keys("ArrowRight")
    app.view("overlay", photo="p3", revision=painter.revision())
    screen = painter.screen()
    painter.page.keyboard.down("h")
    bare = painter.screen()
    painter.page.keyboard.up("h")
    for down, colour in zip((0.3, 0.7), css_colours(["above", "below"]), strict=True):
        x, y = painter.at(0.5, down)
        mixed = 0.55 * bare[y, x] + 0.45 * np.array(list(bytes.fromhex(colour[1:])))
        assert abs(screen[y, x] - mixed).max() < 4
    reads(app.view("held-out", scored=True, stale=False), "strokes")

    app.toggle("pi")
    kernels = "fine-color"
    app.view("overlay", kernels=kernels)
    app.view("embedding", kernels=kernels)
    app.view("shares", kernels=kernels)
    assert_fits_every_window(app)
    painter.keys("w")
    painter.drag(painter.at(0.5, 0.25))
    reads(app.view("why"), "above")
    assert_fits_every_window(app)
    painter.keys("f", "2")
    painter.drag(painter.at(0.5, 0.8))
    source = app.view("overlay", revision=painter.revision()).get_attribute("data-source")
    reads(app.view("why", source=source), "above")
    rows = np.nonzero(stored(folder, 3) == 1)[0]
    assert len(rows) > 10
    assert rows.min() >= HEIGHT // 2 - 2

    app.press("Explore")
    assert app.settled(kernels=kernels, data="photos")
    app.page.go_back()
    app.view("canvas", photo="p3")
    expect(painter.stage).to_be_visible()
    expect(app.view("scores").locator(".score")).to_have_count(0)


def test_two_tabs_share_a_project_and_a_reload_returns_to_it(paint, folder):
    first = paint()
    first.add_classes("one")
    second = paint(photo="p1")
    second.page.get_by_placeholder("+ New class").press_sequentially("bed 2\n")  # all are keys too
    reads(second.chosen, "bed 2")
    second.drag(second.at(0.5, 0.3))
    # The stroke in hand stays on its photograph, and in its class.
    first.drag(first.at(0.5, 0.6), lift=False)
    first.keys("ArrowRight")
    reads(first.page.locator(".classes"), "bed 2in 1")
    first.keys("2")
    first.lift(first.at(0.5, 0.65))
    first.app.view("canvas", photo="p1")
    first.keys("1")
    first.drag(first.at(0.5, 0.8))
    first.saved()
    assert [set(stored(folder, n).flat) for n in (0, 1)] == [{VOID, 0}, {VOID, 0, 1}]

    second.app.view("canvas", revision=first.revision())
    second.app.press("Rename")
    second.page.keyboard.type("two\n")
    reads(first.page.locator(".classes"), "two")
    first.page.reload()
    first.app.view("canvas", photo="p1")
    second.keys("Control+z")
    second.saved()
    assert set(stored(folder, 1).flat) == {VOID, 0}
    first.app.press("Undo")
    second.app.view("canvas", revision=first.revision())
    assert [set(stored(folder, n).flat) for n in (0, 1)] == [{VOID, 0}, {VOID}]


def test_a_stroke_that_cannot_reach_the_server_is_called_unsaved(browser, photos, folder, tmp_path):
    with ExitStack() as stack:
        served = stack.enter_context(serving(tmp_path / "log"))
        app = App(browser, served.address + label_link(photos, folder))
        stack.callback(app.close)
        painter, server = Painter(app), psutil.Process(served.pid)
        painter.add_classes("one")
        painter.drag(painter.at(0.5, 0.3))
        painter.saved()
        before = painter.screen()
        server.suspend()
        try:
            painter.drag(painter.at(0.5, 0.7))
            x, y = painter.at(0.5, 0.7)
            assert abs(painter.screen()[y, x] - before[y, x]).max() > 40
        finally:
            server.kill()
        reads(app.page.locator(".saved"), "1 edit not saved")
    rows = np.nonzero(stored(folder) == 0)[0]
    assert 0 < rows.min() < rows.max() < HEIGHT // 2


def test_in_jupyterlab_the_keys_are_the_canvases_alone(browser, photos, folder, tmp_path):
    call = f"Workbench(label={str(photos)!r}, project={str(folder)!r})"
    code = f"from workbench import Workbench\n{call}"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "label.ipynb")
    with ExitStack() as stack:
        served = stack.enter_context(jupyterlab(tmp_path, "label.ipynb"))
        app = App(browser, served.address, width=1440, height=1200)
        stack.callback(app.close)
        app.jupyter("notebook:run-cell")
        painter = Painter(app)
        _, labels = paint_at_a_zoom_and_check(painter, folder)
        app.view("overlay", revision=painter.revision())
        painter.keys("b", "Control+z", "d", "d", "a")  # JupyterLab would add and delete cells
        app.view("canvas", photo="p1")
        assert (labels[58, 30], stored(folder)[58, 30]) == (0, VOID)
        expect(app.page.locator(".jp-Cell")).to_have_count(1)
        expect(app.page.locator(".jp-CodeCell")).to_have_count(1)
        assert not app.errors + app.outside_requests
