"""The served app in Chromium. `python -m benchmarks.app [PART ...]` runs some of the parts.

Times are the browser's own, from a click until the last of the named panes has been painted.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil

from benchmarks.figures import row, run_parts
from tests.browser.driver import App, chromium, serving
from workbench import Study

_FIRST_ANSWER = ("embedding", "points", "prediction")
_RECORDER = """() => {
  if (!window.paints) {
    addEventListener("click", () => { window.clicked = performance.now() }, true)
    addEventListener("workbench-painted", ({detail}) => paints.push([performance.now(), detail]))
  }
  window.paints = []
}"""
_PAINTED = """(wanted) => {
  const times = wanted.map((facts) => paints.find(([, shown]) =>
    Object.entries(facts).every(([key, value]) => String(shown[key]) === String(value)))?.[0])
  return times.every(Boolean) && (Math.max(...times) - clicked) / 1000
}"""
_FRAME = """async (root) => {
  const plot = root.querySelector(".plot"), [low, high] = plot._fullLayout.xaxis.range
  const began = performance.now()
  for (let step = 1; step <= 20; step++) {
    const shift = (high - low) * step / 200
    await Plotly.relayout(plot, {"xaxis.range": [low + shift, high + shift]})
    await new Promise(requestAnimationFrame)
  }
  return (performance.now() - began) / 20000
}"""


@contextmanager
def _served(*arguments: str, **environment: str) -> Iterator[tuple[Callable[..., App], int]]:
    """Yields `visit(query)` and the server's process id. Unless asked, nothing is trained ahead."""
    environment = {"WORKBENCH_TRAIN_AHEAD": "0"} | environment
    command = ("panel", "serve", "workbench/app.py", *arguments)
    with (
        TemporaryDirectory() as scratch,
        chromium() as browser,
        serving(Path(scratch, "log"), command, **environment) as server,
    ):
        yield lambda query="": App(browser, server.address + query), server.pid


def _click(app: App, act: Callable[[], object], *stages: list[dict[str, Any]]) -> list[float]:
    """Seconds from the click in `act` until each stage's facts have all been painted."""
    app.page.evaluate(_RECORDER)
    act()
    seconds = [app.page.wait_for_function(_PAINTED, arg=each, polling=100) for each in stages]
    app.view("status", running=False)
    app.page.wait_for_timeout(600)  # lets the other panes finish before the next click
    return [each.json_value() for each in seconds]


def _flip(app: App, study: Study, on: set[str], name: str) -> list[float]:
    """Toggles a group or a kernel, updates `on`, and times the first answer and the scores."""
    is_group = name in study.catalog.groups
    meant = set(study.settings(kernels=name).kernels)
    on ^= on & meant or meant
    settings = study.settings(kernels=sorted(on))
    labels, model = ",".join(settings.kernels), ",".join(settings.base_kernels)
    views = ("prediction",) if name == "oi" else _FIRST_ANSWER
    first = [{"view": v, "kernels": labels if v == "prediction" else model} for v in views]
    scores = {"view": "scores", "kernels": labels, "stale": False}
    chip = app.page.locator(f"button[title^='{name}:']")
    return _click(app, partial(app.toggle, name) if is_group else chip.click, first, [scores])


def _summary(work: str, figure: str, seconds: list[float], target: str) -> dict:
    note = f"median of {len(seconds)}; from {min(seconds):.2f} to {max(seconds):.2f}"
    return row(work, figure, median(seconds), "s", target, note)


def _first_screen(visit: Callable[..., App], query: str = "") -> tuple[float, App]:
    """When the last pane of the first screen was painted, in seconds since the epoch."""
    app = visit(query)
    app.page.evaluate(_RECORDER)  # the page has loaded, and has yet to hear from the server
    app.page.evaluate("window.clicked = -performance.timeOrigin")
    wanted = [{"view": view} for view in _FIRST_ANSWER] + [{"view": "scores", "stale": False}]
    return app.page.wait_for_function(_PAINTED, arg=wanted, polling=100).json_value(), app


def toggles() -> Iterator[dict]:
    study = Study("msrc")
    everything = study.run().settings  # fills the cache on disk
    singles = ["app", "pi", "ri", *(k for k in everything.base_kernels if k != "boundary")]
    with _served() as (visit, _):
        began = time.time()
        seconds = _first_screen(visit, "?data=msrc")[0] - began
        yield row("MSRC, full cache", "by address, from a server just started", seconds, "s")
    with _served() as (visit, _):
        _, app = _first_screen(visit)
        painted = [{"view": view, "data": "msrc"} for view in (*_FIRST_ANSWER, "scores")]
        (seconds,) = _click(app, partial(_choose_data, app, "MSRC-21 (version 2)"), painted)
        yield row("MSRC, full cache", "opening it from the list", seconds, "s", "≤ 5")
        flip = partial(_flip, app, study, set(everything.kernels))
        for model in ("MKLMNN", "SKM"):
            if model == "SKM":
                _click(app, partial(app.press, model), [{"view": "scores", "model": "skm"}])
            new, seen = zip(*((flip(name), flip(name)) for name in singles), strict=True)
            work = f"MSRC, {model}"
            yield _summary(work, "a new subset: first answer", [a for a, _ in new], "≤ 0.4")
            yield _summary(work, "a new subset: scores", [b for _, b in new], "≤ 1")
            yield _summary(work, "a subset seen before", list(map(max, seen)), "≤ 0.2")
            switched = []
            for name in singles:
                flip(name)
                switched.append(max(flip("oi")))
                flip("oi")
                flip(name)
            yield _summary(work, "OI off, for the first time", switched, "≤ 0.4")
        yield _summary("MSRC", "cancel", [_cancel(app, seed) for seed in range(5)], "≤ 0.3")


def ahead() -> Iterator[dict]:
    """The clicks of `toggles`, after the server has trained their subsets, and while it trains."""
    study = Study("msrc")
    everything = study.run().settings
    singles = ["app", "pi", "ri", *(k for k in everything.base_kernels if k != "boundary")]
    with _served(WORKBENCH_TRAIN_AHEAD="1") as (visit, pid):
        _, app = _first_screen(visit, "?data=msrc")
        flip = partial(_flip, app, study, set(everything.kernels))
        for model in ("MKLMNN", "SKM"):
            if model == "SKM":
                _click(app, partial(app.press, model), [{"view": "scores", "model": "skm"}])
            work = f"MSRC, {model}"
            yield row(work, "training ahead, until the server is idle", _until_idle(pid), "s")
            ready, _ = zip(*((flip(name), flip(name)) for name in singles), strict=True)
            busy = []
            for name in ("sift", "ssim", "color", "phog", "gist"):
                flip(name)
                app.page.wait_for_timeout(600)  # "surround" is the last neighbour to be trained
                busy.append(flip("surround"))
                flip("surround")
                flip(name)
            for when, times in (("trained ahead", ready), ("while another is trained", busy)):
                yield _summary(work, f"{when}: first answer", [a for a, _ in times], "≤ 0.4")
                yield _summary(work, f"{when}: scores", [b for _, b in times], "≤ 1")


def _until_idle(pid: int) -> float:
    server, began = psutil.Process(pid), time.perf_counter()
    while server.cpu_percent(interval=1) > 10:
        pass
    return time.perf_counter() - began - 1


def fine() -> Iterator[dict]:
    """Toggles on CamVid, whose test photographs have 350,000 regions."""
    study = Study("camvid")
    everything = study.run().settings
    with _served() as (visit, _):
        _, app = _first_screen(visit, "?data=camvid")
        flip = partial(_flip, app, study, set(everything.kernels))
        for model in ("MKLMNN", "SKM"):
            if model == "SKM":
                _click(app, partial(app.press, model), [{"view": "scores", "model": "skm"}])
            names = "app", "pi", "ri", "fine-sift", "fine-grid"
            new, _ = zip(*((flip(name), flip(name)) for name in names), strict=True)
            work = f"CamVid, {model}"
            yield _summary(work, "a new subset: first answer", [a for a, _ in new], "≤ 1")
            yield _summary(work, "a new subset: scores", [b for _, b in new], "≤ 8")


def _choose_data(app: App, title: str) -> None:
    app.page.evaluate("window.clicked = performance.now()")
    app.page.get_by_label("Data", exact=True).select_option(label=title)


def _cancel(app: App, number: int) -> float:
    app.set("C", str(20 + number))
    app.view("status", running=True)
    return _click(app, partial(app.press, "Cancel"), [{"view": "status", "running": False}])[0]


def starts() -> Iterator[dict]:
    """From the command until the first screen, with nothing computed or compiled, and again."""
    with TemporaryDirectory() as cache:
        empty = {"WORKBENCH_CACHE": cache, "NUMBA_CACHE_DIR": str(Path(cache, "numba"))}
        empty |= {"WORKBENCH_TRAIN_AHEAD": "1"}
        for figure, target in (("first start", "≤ 20"), ("later start", "≤ 5")):
            began = time.time()
            with _served(**empty) as (visit, _):
                yield row("scenes", figure, _first_screen(visit)[0] - began, "s", target)


def points() -> Iterator[dict]:
    rng = np.random.default_rng(0)
    labels = rng.integers(10, size=10_000)
    views = {name: rng.normal(size=(10, 8))[labels] + rng.normal(size=(10_000, 8)) for name in "ab"}
    with TemporaryDirectory() as folder, _served() as (visit, _):
        np.savez(Path(folder, "points.npz"), y=labels, **views)
        app = visit(f"?data={folder}/points.npz&model=mklmnn&compress=true")
        app.view("embedding", preview=False)
        app.view("status", running=False)
        app.page.wait_for_timeout(2000)
        drawn = sum(len(x) for (x,) in app.traces("embedding", "x"))
        seconds = app.view("embedding").evaluate(_FRAME)
        yield row(f"{drawn:,} points", "a frame while panning", seconds, "s", note="with no GPU")


def _resident_mb(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1e6


def visitors(count: int = 30) -> Iterator[dict]:
    study = Study("scenes")
    study.run()
    subsets = ["app", "app,pi", "app,ri", "app,pi,ri", "app,oi", "pi,ri,oi"]
    quick = ("--unused-session-lifetime", "30000", "--check-unused-sessions", "2000")
    with _served(*quick, WORKBENCH_TRAIN_AHEAD="1") as (visit, pid):
        for kernels in subsets:
            _first_screen(visit, f"?kernels={kernels}")[1].close()
        yield row("scenes", "server's memory before the visitors", _resident_mb(pid), "MB")
        for wave in ("first", "second"):
            asked = [subsets[number % len(subsets)] for number in range(count)]
            apps = [visit(f"?kernels={kernels}") for kernels in asked]
            right = sum(
                app.settled()["Class mean"]
                == round(100 * study.run(kernels=kernels).metrics["class_pixel_accuracy"], 1)
                for app, kernels in zip(apps, asked, strict=True)
            )
            note = f"{right} of {count} got their own result"
            yield row("scenes", f"with the {wave} {count}", _resident_mb(pid), "MB", note=note)
            for app in apps:
                app.close()
            time.sleep(40)
            yield row("scenes", "after they have left", _resident_mb(pid), "MB")


def endurance(count: int = 500) -> Iterator[dict]:
    """Random toggles, with a bound on the memory cache that the first hundred reach."""
    study, rng = Study("scenes"), np.random.default_rng(0)
    on = set(study.run().settings.kernels)
    optional = sorted(on - {"sift", "gist"})  # those two keep their groups' chips on show
    with _served(WORKBENCH_MEMORY_MB="128", WORKBENCH_TRAIN_AHEAD="1") as (visit, pid):
        _, app = _first_screen(visit)
        for number in range(1, count + 1):
            name = optional[rng.integers(len(optional))]
            on ^= {name}
            if name in ("boundary", "oi"):
                app.toggle("pi" if name == "boundary" else name)
            else:
                app.page.locator(f"button[title^='{name}:']").click()
            kernels = ",".join(study.settings(kernels=sorted(on)).kernels)
            app.view("scores", stale=False, kernels=kernels)
            if number % 100 == 0:
                yield row("scenes", f"memory after {number} toggles", _resident_mb(pid), "MB")


PARTS = {
    part.__name__: part for part in (toggles, ahead, fine, starts, points, visitors, endurance)
}


def measure() -> Iterator[dict]:
    for part in PARTS.values():
        yield from part()


if __name__ == "__main__":
    run_parts(PARTS)
