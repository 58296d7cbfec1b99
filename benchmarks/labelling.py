"""The Label page in Chromium: from lifting the pointer until each answer has been drawn.

Ten photographs of Penn-Fudan are painted with three dabs a class, and the strokes that are timed
go on an eleventh. Times are the browser's own.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.figures import row, show
from tests.browser.driver import App, chromium, serving
from tests.browser.painter import Painter, label_link
from workbench import load_dataset
from workbench.data import data_folder
from workbench.persistence.projects import open_project

_PHOTOS, _PAINTED, _STROKES = 20, 10, 10
_RECORDER = """() => {
  addEventListener("pointerup", () => {
    window.lifted = performance.now()
    window.paints = []
  }, true)
  addEventListener("workbench-painted", ({detail}) =>
    window.paints?.push([performance.now(), detail]))
}"""
_SECONDS = """(revision) => {
  const first = (view, key, value) =>
    paints.find(([, facts]) => facts.view === view && facts[key] === value)
  const overlay = first("overlay", "revision", revision), source = overlay?.[1].source
  const found = [first("canvas", "revision", revision), overlay,
    overlay && first("embedding", "source", source), overlay && first("shares", "source", source)]
  return found.every(Boolean) && found.map(([time]) => (time - lifted) / 1000)
}"""


def _painted_project(folder: Path) -> tuple[Path, Path]:
    photos, truths = folder / "photos", {p.name: p.truth for p in load_dataset("pennfudan").photos}
    photos.mkdir()
    for file in sorted((data_folder() / "pennfudan" / "images").iterdir())[:_PHOTOS]:
        shutil.copy(file, photos)
    project, rng = open_project(photos, folder / "project"), np.random.default_rng(0)
    for name in ("street", "person"):
        project.add_class(name)
    for photo, scene in enumerate(project.scenes().photos[:_PAINTED]):
        is_person = truths[scene.name]().labels >= 0
        for label in (0, 1):
            for y, x in rng.choice(np.argwhere(is_person == label), 3):
                project.paint(photo, label, [(x, y)], 6)
    return photos, project.folder


def _strokes(app: App) -> Iterator[list[float]]:
    painter = Painter(app)
    app.view("overlay")
    app.view("held-out", scored=True, running=False)
    app.page.evaluate(_RECORDER)
    for number in range(_STROKES):
        revision, down = painter.revision() + 1, 0.1 + 0.08 * number
        painter.drag(painter.at(0.36, down), painter.at(0.4, down), painter.at(0.44, down))
        yield app.page.wait_for_function(_SECONDS, arg=revision, polling=100).json_value()
        app.page.wait_for_timeout(300 * number)  # so that some strokes meet the scoring


def measure() -> Iterator[dict]:
    with TemporaryDirectory() as scratch, chromium() as browser:
        photos, project = _painted_project(Path(scratch))
        photo = sorted(photos.iterdir())[_PAINTED].stem
        with serving(Path(scratch, "log")) as server:
            app = App(browser, server.address + label_link(photos, project, photo=photo))
            stored, predicted, *figures = np.array(list(_strokes(app))).T
    for figure, seconds, target in (
        ("stored and redrawn", stored, ""),
        ("prediction drawn", predicted, "≤ 1"),
        ("embedding and weights drawn", np.max(figures, axis=0), ""),
    ):
        note = f"median of {len(seconds)}; from {min(seconds):.2f} to {max(seconds):.2f}"
        yield row("Penn-Fudan, a stroke", figure, median(seconds), "s", target, note)


if __name__ == "__main__":
    show(measure())
