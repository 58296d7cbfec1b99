"""The choice of data: a named set, one still to be downloaded, or a path."""

from typing import Any

from markupsafe import Markup
from panel.viewable import Viewer

from workbench.base.errors import WorkbenchError
from workbench.data import available_datasets, fetch_dataset, manifest_entry
from workbench.data.typed_options import TYPED_OPTIONS, given_read_options
from workbench.ui.markup import button, select, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.sidebar.fields import field
from workbench.ui.sidebar.status import progress_of
from workbench.ui.state import State

_OWN, _OPEN = 0, 1  # entries of the list that no set's name can equal
_PATH_HINT = "Path of a folder or an .npz file"


class DataPicker(Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self.fetching = state, state.new_job()
        self._sets = {each.name: each for each in available_datasets()}
        self._asking: str | int | None = None
        """The set whose terms are on show, or `_OWN` for the path box."""
        self._path, self._typed = "", dict[str, Any]()
        actions: dict[str, Any] = {"choose": self._choose, "fetch": self._fetch}
        actions |= {"path": self._type_path, "enter": self._open, "option": self._type_option}
        actions |= {"open": lambda _: self._open(self._path), "stop": self._stop}
        self.pane = HtmlPane(actions)
        self.fetching.param.watch(lambda *_: self._show(), ["running", "fraction", "error"])
        state.follow(self._show, "study", "result", "message")

    def __panel__(self) -> HtmlPane:
        return self.pane

    def _choose(self, name: str | int) -> None:
        is_there = isinstance(name, str) and name in self._sets and self._sets[name].present
        self._asking = None if is_there or name == _OPEN else name
        if is_there:
            self._state.open(str(name))
        self._show(str(name) if is_there else None)

    def _type_path(self, path: str) -> None:
        self._path = path

    def _type_option(self, name: str, value: Any) -> None:
        self._typed[name] = value or None

    def _open(self, path: str) -> None:
        self._path = path
        try:
            self._state.open(path, options=given_read_options(self._typed))
        except WorkbenchError as error:
            self._state.message = str(error)

    def _fetch(self, name: str) -> None:
        def open_it(_: object) -> None:
            self._sets = {each.name: each for each in available_datasets()}
            self._choose(name)

        if not self._state.access.confined:
            self.fetching.submit(
                lambda ticket: fetch_dataset(name, ticket.progress), open_it, stage="Downloading"
            )

    def _stop(self, _: None) -> None:
        self.fetching.cancel()
        self._choose(_OPEN)

    def _show(self, opening: str | None = None) -> None:
        study = self._state.study
        choices: dict[Any, str] = {
            name: each.title + ("" if each.present else " (download)")
            for name, each in self._sets.items()
        }
        chosen = opening or (study and study.origin)
        if chosen not in choices:
            choices, chosen = {_OPEN: study.dataset.name if study else "…"} | choices, _OPEN
        choices[_OWN] = "Your own data…"
        asking = self._asking
        self.pane.show(
            tag(
                "div.stack",
                tag("h3", "Data"),
                select("choose", choices, chosen if asking is None else asking, aria_label="Data"),
                self._path_box() if asking == _OWN else asking and self._terms(str(asking)),
                self._summary(),
            ),
            view="data",
        )

    def _path_box(self) -> Markup:
        hints = {"placeholder": _PATH_HINT, "aria_label": _PATH_HINT, "style": "flex:1"}
        box = tag(
            "input", type="text", value=self._path, data_change="path", data_enter="enter", **hints
        )
        options = [
            field("option", name, name, help, self._typed.get(name) or (None, False)[kind is bool])
            for name, (kind, help) in TYPED_OPTIONS.items()
            if kind is not int
        ]
        fold = tag("details", tag("summary", "Reading options"), tag("div.stack", options))
        return tag("div.stack", tag("div.line", box, button("Open", "open")), fold)

    def _terms(self, name: str) -> Markup:
        entry, job = manifest_entry(name), self.fetching
        if self._state.access.confined:
            offer = tag("p", f"Ask the host to run: workbench fetch {name}")
        elif job.running:
            offer = progress_of(job, "stop")
        else:
            offer = button("Accept and download", "fetch", name, "primary")
        return tag(
            "div.stack.box",
            tag("p", tag("b", "Terms: "), entry.terms),
            tag("p.muted", f"Cite: {entry.citation}"),
            bool(job.error) and tag("p.bad", job.error, role="alert"),
            offer,
        )

    def _summary(self) -> Any:
        result = self._state.result
        if result is None or result.dataset is not self._state.study.dataset:
            return None
        split, notes = result.source.split, result.warnings
        scored = result.settings.evaluate_on
        sizes = f"{len(split.train):,} train, {len(split.test):,} {scored}"
        sizes += ", by a seeded split" * (result.dataset.given_split is None)
        count = tag("summary", f"{len(notes)} note{'s' * (len(notes) != 1)}: {notes and notes[0]}")
        return (
            tag("p.muted", f"{len(result.dataset.classes)} classes · {sizes}", title=split.note),
            bool(notes) and tag("details.notes", count, [tag("p", note) for note in notes]),
        )
