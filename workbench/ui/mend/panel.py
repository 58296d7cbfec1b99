"""Looks for doubted labels in the background, and shows the list."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any

import panel as pn
from markupsafe import Markup

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import ViewSet
from workbench.data.names import counted
from workbench.experiments.doubts import Doubts, doubted_labels
from workbench.experiments.doubts.findings import FLATTERY
from workbench.persistence.projects import Project
from workbench.study import Settings
from workbench.ui import style
from workbench.ui.jobs import Ticket
from workbench.ui.markup import button, tag
from workbench.ui.mend.items import ItemList
from workbench.ui.mend.listing import Details
from workbench.ui.mend.regions import Opener, RegionList
from workbench.ui.panes import HtmlPane
from workbench.ui.sidebar.status import progress_of
from workbench.ui.state import State
from workbench.ui.view import View

_CSS = Path(__file__).with_name("mend.css").read_text("utf-8")
_QUICK_ROWS, _QUICK_CELLS = 2000, 1_000_000
"""A table within both is judged at once. Anything else waits for a click."""
_ADVICE = (
    "Several models are trained, so that each label is judged by one that never saw it. The first "
    "time, that takes a few times as long as a first run."
)
_CAUTION = "Often it is the model that is wrong."


class DoubtsPanel(View):
    """The labels that the visitor's model doubts most, to be accepted, changed or kept.

    The list holds still while it is worked through: a mended label is marked, and keeps its place
    until "Look again". Edits go to the project, and never to the source's files.

    Parameters
    ----------
    state : State
        Its learner and kernels judge the labels.
    project : Project
        One whose source has labels.
    author : str
        Whose edits these are, for undo and redo.
    on_open : callable
        For scenes, called when a region is clicked: with its photograph, its box as x, y, width and
        height, and the out-of-fold label map at working size, in which background is `BACKGROUND`.
    on_edit : callable
        Called with no arguments after each edit.
    **layout
        For the card around it. A list of regions needs about 250 px of width.

    Attributes
    ----------
    pane : HtmlPane
        The list.
    job : Job
        The search for doubts.

    Examples
    --------
    >>> from workbench.persistence.projects import open_project
    >>> from workbench.ui.mend import DoubtsPanel
    >>> from workbench.ui.state import State
    >>> state, project = State("digits", kernels="pixels", n_train=10), open_project("digits", "p")
    >>> panel = DoubtsPanel(state, project, "me", print, lambda: None)
    >>> _ = state.wait()
    >>> first = int(panel.doubts.table().index[0])
    >>> panel.pane.act("accept", first)
    >>> project.edited == (first,)
    True
    """

    def __init__(
        self,
        state: State,
        project: Project,
        author: str,
        on_open: Opener,
        on_edit: Callable[[], object],
        **layout: Any,
    ) -> None:
        super().__init__()
        self._state, self._project, self._on_edit = state, project, on_edit
        self.job, self._drawing = state.new_job(), state.new_job()
        self._list: Any = (
            RegionList(project, author, on_open)
            if project.task == "localize"
            else ItemList(project, author)
        )
        self._lists_made, self._complaint = 0, ""
        self._being_drawn: set[Hashable] = set()
        self._is_waiting = _is_quick(project)
        """To start by itself, once the state has the settings for this data."""
        self._judged: tuple[int, Settings | None] = (0, None)
        """The labels' revision and the visitor's settings, when the list was asked for."""
        actions = {"look": lambda _: self.look(), "cancel": lambda _: self._cancel()}
        for name, action in self._list.actions().items():
            actions[name] = partial(self._act, action, False)
        for name, action in self._list.edits().items():
            actions[name] = partial(self._act, action, True)
        self.pane = HtmlPane(actions, stylesheets=[_CSS], **style.share(1, position="relative"))
        self._card = style.card(self.pane, **style.room(layout, 560))
        self.job.param.watch(lambda *_: self._show(), ["running", "stage", "fraction"])
        state.follow(self._follow_state, "settings", "opening")

    def __panel__(self) -> pn.Column:
        return self._card

    @property
    def doubts(self) -> Doubts | None:
        """What the last search found, or None."""
        return self._list.doubts

    def look(self) -> None:
        """Start to judge the labels as they are now, with the settings as they are now."""
        state, project = self._state, self._project
        self._is_waiting = state.opening is not None
        self._complaint = ""
        if self._is_waiting:
            self._show()
            return
        project.refresh()
        judged = project.labels_revision, self._settings()
        dataset, access, study = project.dataset(), state.access, state.study

        def work(ticket: Ticket) -> Doubts:
            # The visitor's own study shares a run that is still under way.
            is_open = study is not None and study.dataset.fingerprint == dataset.fingerprint
            data = study if is_open else access.open_study(dataset)
            return doubted_labels(data, judged[1], progress=ticket.progress)

        def take(doubts: Doubts) -> None:
            self._judged = judged
            self._take(doubts)

        self.job.submit(work, take, on_error=self._complain, stage="Judging the labels")

    def refresh(self) -> None:
        """Redraw, after edits that were made elsewhere. The list keeps its order."""
        self._show()

    def _settings(self) -> Settings | None:
        return None if self._state.study is None else self._state.untuned

    def _follow_state(self) -> None:
        if self._is_waiting:
            self.look()
        else:
            self._show()

    def _cancel(self) -> None:
        self._is_waiting = False
        self.job.cancel()
        self._show()

    def _take(self, doubts: Doubts | None) -> None:
        self._drawing.cancel()
        self._being_drawn = set()
        self._lists_made += 1
        self._list.take(doubts)

    def _complain(self, words: str) -> None:
        self._complaint = words

    def _act(self, action: Callable[..., object], is_edit: bool, *values: Any) -> None:
        self._complaint = ""
        try:
            self._project.refresh()
            if self._has_other_classes():
                raise WorkbenchError("The classes have changed, so the list has to be made again.")
            action(*values)
        except WorkbenchError as error:
            self._complaint = str(error)
        else:
            if is_edit:
                self._on_edit()
        self._show()

    def _has_other_classes(self) -> bool:
        """A class that is added changes no other's label. Any other change may."""
        judged = () if self.doubts is None else self.doubts.dataset.classes
        return self._project.classes[: len(judged)] != judged

    def _show(self) -> None:
        if self._has_other_classes():
            self._take(None)
        body, details = self._list.draw()
        missing = {key: work for key, work in details.items() if key not in self._list.details}
        alert = bool(self._complaint) and tag("p.bad", self._complaint, role="alert")
        self.pane.show(
            tag(f"div.mend.{self._project.task}", self._heading(), alert, body, self._notes()),
            view="doubts",
            source=self._lists_made,
            running=self.job.running or self._is_waiting,
            judged=self.doubts is not None,
            drawn=not missing,
        )
        if missing.keys() - self._being_drawn:
            self._draw(missing)

    def _draw(self, missing: Details) -> None:
        """Photographs are decoded off the event loop, so that a click never waits for them."""

        def work(ticket: Ticket) -> dict[Hashable, Any]:
            drawn = {}
            for key, make in missing.items():
                ticket.progress("", 0.0)
                drawn[key] = make()
            return drawn

        def keep(drawn: dict[Hashable, Any]) -> None:
            self._being_drawn = set()
            self._list.note(drawn)
            self._show()

        def fail(words: str) -> None:
            self._complaint = words
            self._show()

        self._being_drawn = set(missing)
        self._drawing.submit(work, keep, on_error=fail)

    def _heading(self) -> Any:
        title = tag("h2", "Doubted labels")
        if self.job.running:
            return tag("header", title, progress_of(self.job, "cancel"))
        if self._is_waiting:
            return tag("header", title, tag("span.caption", "Waiting for the data…"))
        if self.doubts is None:
            start = button("Look for wrong labels", "look", kind="primary")
            return tag("header.start", title, tag("span.caption", _ADVICE), start)
        revision, settings = self._judged
        changes = {"labels": revision != self._project.labels_revision}
        changes["settings"] = settings != self._settings()
        changed = " and the ".join(name for name, has in changes.items() if has)
        since = changed and f"The {changed} have changed since this list was made."
        again = button("Look again", "look", kind="chip" if since else "quiet", title=since or None)
        caption = self._project.task == "classify" and tag(
            "span.caption", since or self.doubts.note
        )
        return tag("header", title, caption, tag("div.tools", again))

    def _notes(self) -> Markup | None:
        if self.doubts is None:
            return None
        notes = self.doubts.warnings
        summary = notes and tag("summary", f"{counted(len(notes), 'note')}: {notes[0]}")
        folded = bool(notes) and tag("details.notes", summary, [tag("p", each) for each in notes])
        return tag("footer", folded, tag("p.caption", f"{_CAUTION} {FLATTERY}"))


def _is_quick(project: Project) -> bool:
    source = project.source
    if not isinstance(source, ViewSet):
        return False
    cells = sum(view.values.size for view in source.views.values())
    return len(source) <= _QUICK_ROWS and cells <= _QUICK_CELLS
