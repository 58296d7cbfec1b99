"""The commands and the example of docs/projects.md, as they are written."""

import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import panel as pn
from PIL import Image

from workbench import load_run
from workbench.data import load_dataset
from workbench.persistence.projects import open_project
from workbench.ui import served

PAGE = (Path(__file__).parents[3] / "docs" / "projects.md").read_text("utf-8")
LABEL, *OTHERS = map(shlex.split, re.findall(r"^ +workbench (.*)", PAGE, re.MULTILINE))


def test_the_example(photos):
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert load_dataset("painted-masks").classes == ("kite",)


def test_the_label_command_leads_to_the_project(photos, run_command, monkeypatch):
    photos.rename("my-photos")
    pages, visitor = {}, SimpleNamespace(session_args={})
    monkeypatch.setattr(pn, "serve", lambda given, **_: pages.update(given))
    monkeypatch.setattr(served, "visitors_page", lambda _: visitor.session_args)
    monkeypatch.setattr(pn, "state", visitor)
    status, printed, _ = run_command(*LABEL)
    folder = str(Path("my-project").absolute())
    assert (status, folder in printed) == (0, True)
    assert pages["/"]() == {"label": [b"my-photos"], "project": [folder.encode()]}
    visitor.session_args = {"data": [b"digits"]}
    assert pages["/"]() == {"data": [b"digits"]}


def test_strokes_are_trained_on_and_exported(run_command):
    Path("my-photos").mkdir()
    for scene in load_dataset("scenes").photos[:4]:
        Image.fromarray(scene.read()).resize((96, 72)).save(f"my-photos/{scene.name}.png")
    project = open_project("my-photos", "my-project")
    for name, y in (("sky", 6), ("ground", 66)):
        label = project.add_class(name)
        for photo in range(3):
            project.paint(photo, label, [(5, y), (90, y)], 4)
    for words in OTHERS:
        status, _, errors = run_command(*words, *["--out", "run"] * (words[0] == "localize"))
        assert status == 0, errors
    assert load_run("run").reopen().caveats == ["on the strokes only"]
    assert len(load_dataset("my-masks")) == 3
    unpainted = load_dataset("all-masks").photos[3].truth().labels
    assert (np.median(unpainted[:10]), np.median(unpainted[-10:]), unpainted.min()) == (0, 1, 0)
