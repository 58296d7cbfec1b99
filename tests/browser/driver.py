"""Starts servers and works the app in Chromium, for the tests and the benchmarks."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
"""The shell is the same engine without the browser's own windows, which cost time to draw."""
PATIENCE_MS = 240_000  # a cold cache on a busy machine
CLASS_HOST = "lab.example.org"
"""The manual's name for a class's server. A browser is told to find it on loopback."""
_OWN_HOSTS = ("localhost", "127.0.0.1", CLASS_HOST)
expect.set_options(timeout=60_000)

_PLACE_OF_DATA = """(root, [x, y]) => {
  const {xaxis, yaxis} = root.querySelector(".plot")._fullLayout, box = root.getBoundingClientRect()
  const along = (axis, value) => (axis._offset + axis.l2p(value)) * box.width / root.offsetWidth
  return [box.left + along(xaxis, x), box.top + along(yaxis, y)]
}"""
_NOTIFICATIONS = "@jupyterlab/apputils-extension/notification.jupyterlab-settings"
_ONE_FILE = """([name, bytes]) => {
  const transfer = new DataTransfer()
  transfer.items.add(new File([new Uint8Array(bytes)], name))
  return transfer
}"""


def reads(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE_MS)


def box_of(locator):
    """Its place on the screen. A hidden page keeps its elements, so being there is not enough."""
    locator.wait_for(state="visible")
    return locator.bounding_box()


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--enable-unsafe-swiftshader", *flags]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


@contextmanager
def serving(
    log, command=("panel", "serve", "workbench/app.py"), path="app", port=None, **variables
):
    """Runs `python -m command --port N` until the block ends. Yields its `address` and `pid`."""
    port = port or free_port()
    arguments = [sys.executable, "-m", *command, "--port", str(port)]
    with listening(arguments, port, log, ROOT, variables) as process:
        yield SimpleNamespace(address=f"http://localhost:{port}/{path}", pid=process.pid, port=port)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def listening(arguments, port, log, folder, variables):
    """Runs a program that serves on a port, and ends it with its children after the block."""
    with (
        log.open("w") as output,
        subprocess.Popen(
            arguments, cwd=folder, env=os.environ | variables, stdout=output, stderr=output
        ) as process,
    ):
        try:
            while not _is_listening(port):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in psutil.Process(process.pid).children(recursive=True):
                    each.terminate()
            process.terminate()


@contextmanager
def jupyterlab(folder, notebook, **environment):
    """Serves a folder with JupyterLab, whose `address` opens the notebook in it."""
    command = (
        *("jupyterlab", "--no-browser", "--allow-root", "--expose-app-in-browser"),
        *("--IdentityProvider.token=test", f"--ServerApp.root_dir={folder}"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    )
    settings = {
        "CONFIG/labconfig/page_config.json": {"buildCheck": False},
        f"CONFIG/lab/user-settings/{_NOTIFICATIONS}": {"fetchNews": "false"},
    }
    for name, content in settings.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(json.dumps(content))
    environment |= {f"JUPYTER_{each}_DIR": str(folder / each) for each in ("CONFIG", "RUNTIME")}
    path = f"doc/tree/{notebook}?token=test"
    with serving(folder / "log", command, path, **environment) as served:
        yield served


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class App:
    """One visitor. Every request that would leave the machine is refused, and noted."""

    def __init__(self, browser, address, width=1440, height=900):
        self.context = browser.new_context(viewport={"width": width, "height": height})
        self.context.set_default_timeout(PATIENCE_MS)
        self.errors, self.outside_requests = [], []
        self.context.route(_is_outside, self._refuse)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(address)

    def close(self):
        self.context.close()

    def view(self, name, /, **facts):
        """The pane that has painted this view with these facts, once it has."""
        wanted = "".join(
            f"[data-{key}={json.dumps(each if isinstance(each, str) else json.dumps(each))}]"
            for key, each in {"view": name, **facts}.items()
        )
        pane = self.page.locator(wanted).first
        pane.wait_for(state="attached")
        return pane

    def settled(self, **facts):
        """Waits for scores that belong to the controls, and gives them by title."""
        tiles = self.view("scores", stale=False, **facts).locator(".score")
        return {
            tile.locator("h3").text_content(): float(tile.locator("b").text_content().rstrip("%"))
            for tile in tiles.all()
        }

    def answered(self):
        """Waits until Python has answered every action."""
        expect(self.page.locator(".pane[aria-busy]")).to_have_count(0)

    def jupyter(self, command):
        """Runs one of JupyterLab's commands, such as "notebook:run-all-cells"."""
        self.page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        self.page.evaluate("(name) => jupyterapp.commands.execute(name).then(() => 0)", command)

    def layout_faults(self):
        return self.page.evaluate(Path(__file__).with_name("layout.js").read_text("utf-8"))

    def toggle(self, group):
        self.page.locator(f"input.switch[name='{group}']").click()

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).locator("visible=true").click()

    def turn_to(self, page):
        self.page.locator("nav").get_by_role("button", name=page, exact=True).click()

    def set(self, name, text):
        box = self.page.locator(f"input[name='{name}']")
        box.fill(text)
        box.press("Enter")

    def look_at(self, path):
        """Has the Data page read a path, and gives the pane that says what was understood."""
        self.choose_data("Your own data…")
        self.enter("Path of a folder or a file", path)
        self.answered()
        return self.view("understood", running=False)

    def open_path(self, path):
        self.look_at(path)
        self.press("Train on it")

    def choose_data(self, title):
        self.page.get_by_label("Data", exact=True).select_option(label=title)

    def enter(self, label, text):
        box = self.page.get_by_placeholder(label)
        box.fill(str(text))
        box.press("Enter")

    def drop(self, prompt, name, content):
        transfer = self.page.evaluate_handle(_ONE_FILE, [name, list(content)])
        zone = self.page.locator("label.drop", has_text=prompt)
        zone.dispatch_event("drop", {"dataTransfer": transfer})

    def downloaded(self, label, path):
        with self.page.expect_download() as download:
            self.page.get_by_text(label).locator("visible=true").click()
        download.value.save_as(path)
        return path

    def enlarge(self, view):
        """Enlarges the card that holds a view, and gives the card."""
        card = self.page.locator(".card", has=self.page.locator(f"[data-view={view}]")).last
        card.get_by_role("button", name="Enlarge", exact=True).click()
        self.page.wait_for_timeout(400)  # figures follow their cards
        return card

    def figure_file(self, view, kind, folder):
        self.view(view).get_by_label("Download this figure").click()
        with self.page.expect_download() as download:
            self.view(view).get_by_role("button", name=kind).click()
        download.value.save_as(folder / download.value.suggested_filename)
        return folder / download.value.suggested_filename

    def traces(self, view, *keys):
        """Some arrays of each of a figure's traces, as the browser holds them."""
        script = """(root, keys) => root.querySelector(".plot")._fullData.map((trace) =>
          keys.map((key) => Array.from(trace[key] ?? [], (v) => v?.map ? Array.from(v) : v)))"""
        return self.view(view).evaluate(script, list(keys))

    def place(self, view, x, y):
        """Where a figure's data point is on the screen."""
        self.view(view).wait_for(state="visible")
        return self.view(view).evaluate(_PLACE_OF_DATA, [x, y])

    def hover(self, view, x, y):
        self.view(view).scroll_into_view_if_needed()
        self.page.mouse.move(*self.place(view, x, y), steps=3)

    def click(self, view, x, y):
        self.hover(view, x, y)
        self.page.wait_for_timeout(120)  # Plotly clicks on what it has had time to hover over
        self.page.mouse.down()
        self.page.mouse.up()

    def lasso(self, view, corners):
        self.page.mouse.move(*self.place(view, *corners[0]))
        self.page.mouse.down()
        for corner in corners[1:]:
            self.page.mouse.move(*self.place(view, *corner), steps=4)
        self.page.mouse.up()

    def _refuse(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()


def _is_outside(url):
    parts = urlsplit(url)
    return parts.scheme in ("http", "https") and parts.hostname not in _OWN_HOSTS
