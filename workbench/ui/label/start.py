"""The Label page while no project is open: what can be painted, mended or reopened."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import panel as pn
from markupsafe import Markup

from workbench.base.errors import WorkbenchError
from workbench.data.names import plain
from workbench.data.project_folders import is_project
from workbench.ui import style
from workbench.ui.choices import Labelling
from workbench.ui.jobs import Job
from workbench.ui.label.folders import folder_list
from workbench.ui.label.opening import NO_PLACE, Opened, as_path, open_for, usual_folder
from workbench.ui.label.practice import practice_folder
from workbench.ui.label.recent import recent_projects
from workbench.ui.markup import button, heading, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.sidebar.status import progress_of
from workbench.ui.state import State
from workbench.ui.view import View

_SOURCE = "Path of a folder of photographs"
_NEW_FOLDER = "A new folder, unless you name one"
_PAINT = "Name some classes, paint a few strokes, and the model follows."
_KEPT = "Your photographs are never changed. Each stroke is saved in this folder at once."
_MEND = "See the labels that the model doubts most, and correct them. The files stay as they are."


class Start(View):
    """`job` is the page's, which opens the projects."""

    def __init__(self, state: State, job: Job) -> None:
        super().__init__()
        self._state, self._access, self._job = state, state.access, job
        self._listed: Path | None = next(iter(state.access.places()), None)
        self._typed = {"source": "", "project": ""}
        self._complaint, self._usual, self._placing = "", _NEW_FOLDER, state.new_job()
        self._found: Opened | None = None
        """A folder to paint that has turned out to have labels."""
        self.paint = HtmlPane(
            {
                "type": self._type,
                "enter": self._enter,
                "path": self._start_at,
                "start": lambda _: self._start(),
                "answer": self._answer,
                "stop": lambda _: self._stop(),
            }
        )
        self.others = HtmlPane({"mend": self._mend, "try": self._try, "reopen": state.annotate})
        cards = style.card(self.paint, styles={"flex": "3 1 0"}), style.card(self.others, width=300)
        self._page = style.long_page(style.row(*cards))
        job.param.watch(lambda *_: self._show(), "running")
        state.follow(self.refresh, "study")

    def __panel__(self) -> pn.Column:
        return self._page

    def complain(self, message: str) -> None:
        """Say why a project could not be opened."""
        self._complaint = message
        self._show()

    def refresh(self) -> None:
        """List the projects again."""
        self._show()
        study, may_edit = self._state.study, self._access.can_write
        parts: list[Any] = []
        if projects := recent_projects(self._access):
            parts += [heading("Go on with a project"), [_project(each) for each in projects]]
        if study is not None and study.origin:
            is_own = study.dataset.path is not None and is_project(study.dataset.path)
            title = f"{'Go on labelling' if is_own else 'Mend the labels of'} {study.dataset.name}"
            mend = button(title, "mend", kind="clipped", disabled=not may_edit)
            parts += [heading("Mend the open data set"), tag("p.muted", _MEND), mend]
        practise = button("Paint the practice scenes", "try", disabled=not may_edit)
        parts += [heading("No photographs at hand?"), practise]
        self.others.show(tag("div.stack.start", parts), view="projects")

    def _type(self, name: str, text: str) -> None:
        if self._typed[name] != text:
            self._typed[name], self._complaint, self._found = text, "", None
        if name == "source":
            self._look_at(as_path(text))
        self._show()

    def _look_at(self, source: str) -> None:
        def show(usual: Path) -> None:
            self._usual = plain(str(usual))
            self._show()

        self._usual = _NEW_FOLDER
        self._placing.cancel()
        with suppress(WorkbenchError, OSError):
            if (folder := self._access.to_read(source)).is_dir():
                self._listed = folder
        if self._access.can_write and self._access.holds_photographs(source):
            self._placing.submit(lambda _: usual_folder(self._access, source), show)

    def _enter(self, folder: str) -> None:
        self._type("source", folder)

    def _start_at(self, source: str) -> None:
        self._type("source", source)
        self._start()

    def _start(self) -> None:
        source = self._typed["source"].strip() or str(self._listed or "")
        asked = Labelling(source, self._typed["project"].strip() or None)

        def decide(opened: Opened) -> None:
            self._found = opened
            if opened.project.from_scratch or is_project(opened.project.folder):
                self._answer(False)

        self._complaint, self._found = "", None
        self._job.submit(
            lambda _: open_for(self._access, asked), decide, on_error=self.complain, stage="Reading"
        )

    def _answer(self, unlabelled: bool) -> None:
        found, self._found = self._found, None
        if found is not None:
            folder = self._typed["project"].strip() or None
            self._state.annotate(found.asked.source, folder, unlabelled=unlabelled)

    def _stop(self) -> None:
        self._job.cancel()
        self._state.labelling = None

    def _mend(self, _: None) -> None:
        study = self._state.study
        if study is not None and study.origin:
            self._complaint = ""
            self._state.annotate(study.origin, options=study.options)

    def _try(self, _: None) -> None:
        self._complaint = ""
        self._job.submit(
            lambda _: practice_folder(self._access),
            self._state.annotate,
            on_error=self.complain,
            stage="Drawing the scenes",
        )

    def _show(self) -> None:
        may_edit = self._access.can_write
        complaint = self._complaint if may_edit else NO_PLACE
        go = button("Start painting", "start", kind="primary", disabled=not may_edit)
        parts = (
            heading("Paint a folder of photographs", _PAINT),
            self._field("source", "Photographs", _SOURCE, data_enter="path"),
            folder_list(self._access, self._listed),
            self._field("project", "Keep the labels in", self._usual),
            tag("p.caption", _KEPT),
            bool(complaint) and tag("div.alert", tag("p", complaint), role="alert"),
            progress_of(self._job, "stop")
            if self._job.running
            else self._question() or tag("div", go),
        )
        self.paint.show(tag("div.stack.start", parts), view="start", running=self._job.running)

    def _field(self, name: str, title: str, hint: str, **more: str) -> Markup:
        typed = {"value": self._typed[name], "placeholder": hint, "data_change": "type"}
        return tag(
            "label.field", tag("span", title), tag("input", type="text", name=name, **typed, **more)
        )

    def _question(self) -> Markup | None:
        if self._found is None:
            return None
        classes = self._found.project.classes
        names = ", ".join(classes[:5]) + ", …" * (len(classes) > 5)
        answers = (
            button("Ignore them, and paint from nothing", "answer", True, "primary"),
            button("Mend these labels", "answer", False),
        )
        words = tag("p", f"This folder seems to have labels already: {names}.")
        return tag("div.stack.box", words, tag("div.line", answers), role="status")


def _project(folder: Path) -> Markup:
    words = tag("b.clipped", plain(folder.name)), tag("small.clipped", plain(str(folder.parent)))
    return button(words, "reopen", str(folder), "project", title=plain(str(folder)))
