"""The choice of data: a named set, the host's, one still to be downloaded, or one's own."""

from typing import Any

from markupsafe import Markup

from workbench.data import AvailableDataset, available_datasets, fetch_dataset, manifest_entry
from workbench.data.loading import known_datasets
from workbench.data.names import counted
from workbench.data.typed_options import typed_read_options
from workbench.ui.markup import button, select, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.sidebar.status import progress_of
from workbench.ui.state import State
from workbench.ui.view import View

_OWN, _OPEN, _LABEL = 0, 1, 2  # entries of the list that no set's name can equal


class DataPicker(View):
    """The choice of data: a named set, one of the host's, one to be downloaded, or one's own.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    pane : HtmlPane
        The controls, with the sizes of the split and any warnings.
    fetching : Job
        The download, which starts only when its terms have been accepted.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.sidebar import DataPicker
    >>> state = State()
    >>> DataPicker(state).pane.act("choose", "digits")  # as a choice in the list does
    >>> state.wait().dataset.name
    'digits'
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self.fetching = state, state.new_job()
        self._sets = known_datasets()
        self._hosts = {str(path): title for path, title in state.access.datasets().items()}
        self._asking: str | None = None
        """The set whose terms are on show."""
        self.pane = HtmlPane({"choose": self._choose, "fetch": self._fetch, "stop": self._stop})
        self.fetching.param.watch(lambda *_: self._show(), ["running", "fraction", "error"])
        state.follow(self._follow_reading, "opening")
        state.follow(self._show, "study", "result")
        # The data folder's other sets take a while to recognise, so the page doesn't wait for them.
        state.new_job().submit(lambda _: available_datasets(), self._list)

    def __panel__(self) -> HtmlPane:
        return self.pane

    def _list(self, sets: list[AvailableDataset]) -> None:
        self._sets = {each.name: each for each in sets}
        self._show()

    def _follow_reading(self) -> None:
        """However it was asked for: here, by an address or on the Data page."""
        if self._state.opening is not None:
            self._asking = None
        self._show()

    def _choose(self, name: str | int) -> None:
        is_there = name in self._hosts or (name in self._sets and self._sets[str(name)].present)
        self._asking = None if is_there or isinstance(name, int) else name
        if name == _OWN:
            self._state.page = "Data"
        if name == _LABEL:
            self._state.param.update(labelling=None, page="Label")
        if is_there:
            self._state.open(str(name))
        self._show()

    def _fetch(self, name: str) -> None:
        def open_it(_: object) -> None:
            self._list(available_datasets())
            self._choose(name)

        if not self._state.access.confined:
            self.fetching.submit(
                lambda ticket: fetch_dataset(name, ticket.progress), open_it, stage="Downloading"
            )

    def _stop(self, _: None) -> None:
        self.fetching.cancel()
        self._choose(_OPEN)

    def _show(self) -> None:
        study, opening, asking = self._state.study, self._state.opening, self._asking
        choices: dict[Any, str] = self._hosts | {
            name: each.title + ("" if each.present else " (download)")
            for name, each in self._sets.items()
        }
        chosen = opening.origin if opening else study and study.origin
        if chosen not in choices:
            title = study.dataset.name if study and not opening else "…"
            choices, chosen = {_OPEN: title} | choices, _OPEN
        choices |= {_OWN: "Your own data…", _LABEL: "Photographs without labels…"}
        self.pane.show(
            tag(
                "div.stack",
                tag("h3", "Data"),
                select("choose", choices, chosen if asking is None else asking, aria_label="Data"),
                asking and self._terms(asking),
                self._summary(),
            ),
            view="data",
        )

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
        result, study = self._state.result, self._state.study
        if self._state.is_live:
            return tag("p.muted", f"{counted(len(study.dataset), 'photograph')}, being labelled")
        if result is None or result.dataset is not study.dataset:
            return None
        options = [f"{name}={each}" for name, each in typed_read_options(study.options).items()]
        split, notes = result.samples.split, result.warnings
        scored = result.settings.evaluate_on
        n_classes = len(result.dataset.classes)
        sizes = f"{len(split.train):,} train, {len(split.test):,} {scored}"
        sizes += ", by a seeded split" * (result.dataset.given_split is None)
        count = tag("summary", f"{len(notes)} note{'s' * (len(notes) != 1)}: {notes and notes[0]}")
        return (
            tag(
                "p.muted",
                f"{n_classes} class{'es' * (n_classes != 1)} · {sizes}",
                title=split.note,
            ),
            bool(options) and tag("p.muted", f"Read with {', '.join(options)}"),
            bool(notes) and tag("details.notes", count, [tag("p", note) for note in notes]),
        )
