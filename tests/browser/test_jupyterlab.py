"""The app in a real JupyterLab, with no network."""

import re
from contextlib import ExitStack
from pathlib import Path

import nbformat
import panel
import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE_MS, ROOT, App, box_of, jupyterlab, reads
from tests.browser.tour import use_every_page

APP = "sift,ssim,color,phog"


@pytest.fixture
def open_lab(browser, tmp_path):
    """Opens notebooks/app.ipynb; given other data, its first two code cells on that."""

    def opened(data=None, **environment):
        notebook = nbformat.read(ROOT / "notebooks" / "app.ipynb", 4)
        if data is not None:
            notebook.cells = notebook.cells[1:3]
            notebook.cells[0].source = notebook.cells[0].source.replace('"scenes"', repr(str(data)))
        nbformat.write(notebook, tmp_path / "app.ipynb")
        served = stack.enter_context(jupyterlab(tmp_path, "app.ipynb", **environment))
        app = App(browser, served.address, width=1440, height=1300 if data else 2400)
        stack.callback(app.close)
        app.page.on("websocket", lambda socket: socket.on("framesent", note_echo))
        apps.append(app)
        return app

    def note_echo(frame):
        """An update that the page sends back to Python can undo a newer one."""
        echoes.extend(re.findall(r'"attr":"(content|children|visible)"', str(frame)))

    apps, echoes = [], []
    with ExitStack() as stack:
        yield opened
    assert not [each for app in apps for each in app.errors + app.outside_requests]
    assert not echoes


def test_every_page_works_before_and_after_a_reload(open_lab, tables, sweep, tmp_path):
    lab = open_lab(tables)
    lab.jupyter("notebook:run-all-cells")
    use_every_page(lab, tables, sweep, tmp_path / "before")
    lab.jupyter("docmanager:save")
    lab.toggle("noise")
    scores = lab.settled(kernels="left,right")
    lab.page.reload()
    assert lab.settled(kernels="left,right") == scores
    lab.toggle("noise")
    use_every_page(lab, tables, sweep, tmp_path / "after")

    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => 0)")
    lab.toggle("noise")
    reads(lab.page.locator(".connection"), "The kernel is not answering")


def test_after_a_reload_without_saving_it_is_enough_to_show_the_app_again(open_lab, tables):
    lab = open_lab(tables)
    lab.jupyter("notebook:run-all-cells")
    lab.toggle("noise")
    scores = lab.settled(kernels="left,right")
    lab.page.on("dialog", lambda dialog: dialog.accept())
    lab.page.reload()
    lab.jupyter("notebook:move-cursor-down")
    lab.jupyter("notebook:run-cell")
    assert lab.settled(kernels="left,right") == scores
    expect(lab.view("embedding")).to_be_visible()


def test_every_page_works_as_an_ipywidget(open_lab, tables, sweep, tmp_path):
    """That is how Panel shows it to a kernel that VS Code has started."""

    def from_the_package(route):
        fetched.append(route.request.url)
        name = route.request.url.partition("/dist/")[2].partition("?")[0]
        route.fulfill(path=Path(panel.__file__).parent / "dist" / name)

    lab, fetched = open_lab(tables, VSCODE_PID="1"), []
    lab.page.route("https://cdn.holoviz.org/**", from_the_package)
    lab.jupyter("notebook:run-cell-and-select-next")
    lab.page.wait_for_function("window.Bokeh && window.Plotly")
    lab.jupyter("notebook:run-cell")
    use_every_page(lab, tables, sweep, tmp_path / "work")
    lab.answered()
    assert fetched  # only that route asks for them


def test_the_app_the_ipywidgets_and_python_share_one_state(open_lab):
    lab = open_lab()
    lab.jupyter("notebook:run-all-cells")
    without = lab.settled(kernels=f"{APP},boundary")  # as the notebook's own request left it
    alone = lab.page.locator("[data-view=totals]").nth(1)
    expect(alone).to_contain_text("boundary", timeout=PATIENCE_MS)
    assert box_of(alone)["height"] > 200

    pi, ri = (lab.page.locator(".widget-toggle-button", has_text=name) for name in ("PI", "RI"))
    expect(ri).not_to_contain_class("mod-active")
    lab.toggle("ri")
    scores = lab.settled(kernels=f"{APP},boundary,surround,gist,position")
    assert scores["Class mean"] > without["Class mean"]
    expect(ri).to_contain_class("mod-active", timeout=PATIENCE_MS)
    pi.click()
    lab.settled(kernels=f"{APP},surround,gist,position")

    lab.press("SKM")
    lab.view("embedding", model="skm", preview=False)
    x, y = lab.traces("embedding", "x", "y")[-1]
    lab.click("embedding", x[0], y[0])
    item = lab.view("why-items").get_attribute("data-item")
    lab.view("truth", item=item)
