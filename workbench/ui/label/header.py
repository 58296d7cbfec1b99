"""The line above a project: its name, where it is kept, and its exports."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from markupsafe import Markup

from workbench.base.output.files import undoing_folders
from workbench.data.names import counted, plain
from workbench.persistence.projects import Project
from workbench.ui.jobs import Ticket
from workbench.ui.label.opening import as_path, live_study
from workbench.ui.markup import button, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.sidebar.status import progress_of
from workbench.ui.state import State
from workbench.ui.view import View

_FOLDER = "Folder to export to"
_PAINTED_HELP = "The labels as they are, with classes.txt."
_WHOLE_HELP = "A full mask for every photograph, from the model that your strokes have trained."


class Header(View):
    """An export goes on while the visitor paints."""

    def __init__(self, state: State, project: Project, close: Callable[[], object]) -> None:
        super().__init__()
        self._state, self._project, self.job = state, project, state.new_job()
        self._is_open, self._typed, self._said = False, "", ("muted", "")
        actions: dict[str, Any] = {"fold": self._fold, "type": self._type, "export": self.export}
        self.pane = HtmlPane(
            actions | {"close": lambda _: close(), "stop": lambda _: self.job.cancel()},
            styles={"flex": "none"},
        )
        self.job.param.watch(lambda *_: self._show(), ["running", "stage", "fraction"])
        self._show()

    def __panel__(self) -> HtmlPane:
        return self.pane

    def export(self, whole: bool) -> None:
        """Write the labels, or with `whole` a prediction for every photograph."""
        project, access, settings = self._project, self._state.access, self._state.settings
        typed = self._typed or self._free_folder()

        def work(ticket: Ticket) -> Path:
            live = live_study(access, project.scenes()) if whole else None
            predict = None if live is None else live.labeller(settings, ticket.progress)
            with undoing_folders(access.place_for(typed)):
                return project.export(access.to_write(typed), predict, progress=ticket.progress)

        def end(folder: Path) -> None:
            self._typed, self._said = "", ("good", f"Written to {plain(str(folder))}")

        def fail(words: str) -> None:
            self._said = "bad", words

        self._said = "muted", ""
        self.job.submit(work, end, on_error=fail, stage="Exporting")

    def _free_folder(self) -> str:
        """Beside the project, under a name that replaces no earlier export."""
        folder = self._project.folder
        names = (f"{folder.name}-export" + f"-{n}" * (n > 1) for n in count(1))
        return str(next(path for path in map(folder.with_name, names) if not path.exists()))

    def _fold(self, is_open: bool) -> None:
        self._is_open = is_open
        self._show()

    def _type(self, typed: str) -> None:
        self._typed = as_path(typed)
        self._show()

    def _show(self) -> None:
        project, pressed = self._project, str(self._is_open).lower()
        kept = f"kept in {plain(str(project.folder))}"
        line = tag(
            "div.line",
            tag("h2.clipped", plain(project.name)),
            tag("span.muted.clipped", kept, title=kept, style="flex:1 1 0"),
            button("Export…", "fold", not self._is_open, aria_expanded=pressed),
            button("Close", "close", title="Back to the choice of photographs"),
        )
        tone, words = self._said
        note = bool(words) and tag(f"p.{tone}", words, role="status")
        notes = project.warnings
        summary = notes and tag("summary", f"{counted(len(notes), 'note')}: {notes[0]}")
        below = (
            bool(notes) and tag("details.notes", summary, [tag("p", each) for each in notes]),
            self._is_open and (self._exports(), note),
        )
        self.pane.show(tag("div.stack", line, below), view="project", tone=tone)

    def _exports(self) -> Markup:
        if self.job.running:
            return progress_of(self.job, "stop")
        project = self._project
        hints = {"placeholder": plain(self._free_folder()), "aria_label": _FOLDER, "title": _FOLDER}
        box = tag(
            "input", type="text", value=self._typed, data_change="type", style="flex:1", **hints
        )
        what = "Export masks and COCO" if project.task == "localize" else "Export the labels"
        whole = button("Label the whole folder", "export", True, "primary", title=_WHOLE_HELP)
        painted = button(what, "export", False, title=_PAINTED_HELP)
        return tag("div.line", box, painted, project.from_scratch and whole)
