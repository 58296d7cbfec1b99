"""Everything that one visitor has chosen, and the results of those choices."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import param

from workbench.base.errors import WorkbenchError
from workbench.data import Dataset, ReadOptions
from workbench.study import Result, Settings, Study
from workbench.study.catalog import members
from workbench.study.pictures import has_pictures
from workbench.study.selection import FILTERS, Selection, selected_pictures
from workbench.ui.access import Access
from workbench.ui.jobs import Job, Ticket
from workbench.ui.lazy import while_shown

Data = str | Path | Dataset | Study

STEPS = ("vote", "smoothing", "crf")
RUNS_REMEMBERED = 8
SELECTION = ("items", "label", "pair", "only")
"""The parameters that make up `State.selection`."""

_NO_SELECTION = {"item": None, "items": None, "label": None, "pair": None, "why": False}


@dataclass(frozen=True)
class _Choice:
    study: Study
    settings: Settings
    preset: str
    complaint: str = ""


@dataclass(frozen=True)
class _Opening:
    source: Data
    base: Settings | None
    preset: str | None
    options: ReadOptions | None
    changes: dict[str, Any] = field(default_factory=dict)


class State(param.Parameterized):
    """One for each visitor. Views read it, `follow` it, and change it through its methods.

    >>> state = State("scenes")
    >>> state.request(kernels="app,pi", model="skm")
    >>> state.wait().metrics

    `study` and `settings` are what was asked for, and belong together. `result` is what there is
    to show; it lags behind them, even by a data set, so draw from the result alone.
    The selection may be assigned to directly. It indexes into `result.source`, and is cleared in
    the same update that brings a result with other items. No method raises for a user's mistake:
    it sets `message`, and the last result stays.
    """

    study = param.Parameter(None, doc="The open `Study`; None until the first is read.")
    settings = param.Parameter(None, doc="The `Settings` last asked for.")
    preset = param.String("default", doc="The preset that the settings started from.")
    result = param.Parameter(None, doc="The latest `Result`, which may be provisional.")
    settled = param.Parameter(None, doc="The latest `Result` with scores.")
    previous = param.Parameter(None, doc="What was settled before that, on the same data set.")
    history = param.Parameter((), doc="The last few settled on this data set, the latest last.")
    pinned = param.Parameter(None, doc="A settled `Result` to compare with, on this data set.")
    message = param.String("", doc="What went wrong, as plain text.")

    item = param.Integer(None, allow_None=True, doc="An index into `result.source.items`.")
    items = param.Parameter(None, doc="The lasso: a tuple of item indices, or None.")
    label = param.Integer(None, allow_None=True, doc="An index into `result.classes`.")
    photo = param.Integer(None, allow_None=True, doc="An index into the data set.")
    pair = param.Parameter(None, doc="Two classes: a CRF cell, or (true, predicted) for classify.")
    only: Any = param.Selector(default="all", objects=list(FILTERS))
    step: Any = param.Selector(default=None, objects=[None, *STEPS], doc="None is the last step.")
    why = param.Boolean(False, doc="Whether the panel that explains `item` is open.")
    page = param.String("Explore", doc="The title of the page on show. Assign to turn to another.")

    def __init__(self, data: Data | None = None, **settings: Any) -> None:
        """Starts to open `data`, if given, as `open` does."""
        super().__init__()
        self.access = Access.of_visitor()
        """Every path, upload and data set that the visitor names goes through it."""
        self._jobs: list[Job] = []
        self._opening: _Opening | None = None
        self._last_good: _Choice | None = None
        self.job = self.new_job()
        """Opens and trains. Follow its `running`, `stage` and `fraction`."""
        if data is not None:
            self.open(data, **settings)

    @property
    def baseline(self) -> Result | None:
        """What `settled` is compared with: the pinned run, or else the previous one."""
        return self.pinned or self.previous

    @property
    def selection(self) -> Selection:
        return Selection(self.items, self.label, self.pair, self.only)

    def open(
        self,
        source: Data,
        settings: Settings | None = None,
        *,
        preset: str | None = None,
        options: ReadOptions | None = None,
        **changes: Any,
    ) -> None:
        """Read a data set and train on it. Faulty `changes` are reported and left out."""
        self._open(_Opening(source, settings, preset, options, changes))

    def request(self, **changes: Any) -> None:
        """Retrain with some settings changed, as in `Study.settings`.

        `preset=` starts afresh from that preset, on the same split.
        """
        if self._opening is not None:
            preset = changes.pop("preset", self._opening.preset)
            merged = self._opening.changes | changes
            self._open(replace(self._opening, preset=preset, changes=merged))
            return
        try:
            if self.study is None:
                raise WorkbenchError("Open a data set first.")
            base = self.settings
            if "preset" in changes:
                base, changes = None, dict(self.settings.of_stages("split")) | changes
            settings = self.study.settings(base, **changes)
        except WorkbenchError as error:
            self.message = str(error)
            return
        self._train(_Choice(self.study, settings, changes.get("preset", self.preset)))

    def switch(self, name: str, on: bool) -> None:
        """Switch a group or a single kernel on or off, and retrain."""
        if self.study is None or self._opening is not None:
            return
        groups, kernels = self.study.catalog.groups, self.settings.kernels
        meant = members(groups[name]) if name in groups else (name,)
        self.request(kernels=[each for each in kernels if each not in meant] + [name] * on)

    def load(self, settings: Settings) -> None:
        """Retrain with exactly these settings."""
        self.request(**vars(settings))

    def show(self, result: Result) -> None:
        """Put a finished result on screen without training, such as a saved run."""
        self._opening = None
        self.job.cancel()
        self._choose(_Choice(result.study, result.settings, "default"))
        self._receive(result)

    def cancel(self) -> None:
        """Stop training, and go back to the settings of the last settled result."""
        self._opening = None
        self.job.cancel()
        self._go_back()

    def select_item(self, item: int | None, explain: bool = True) -> None:
        """Select an item and open its photograph. With `explain`, also open the "Why?" panel."""
        if item is None or self.result is None:
            self.param.update(item=None, why=False)
        elif 0 <= item < len(self.result.source.items):
            photo = int(self.result.source.items.origins[item])
            self.param.update(item=int(item), photo=photo, why=explain or self.why)

    def select_photo(self, photo: int) -> None:
        """Open a photograph, with none of its segments selected."""
        if self.result is not None and 0 <= photo < len(self.result.dataset):
            self.param.update(photo=int(photo), item=None, why=False)

    def follow(self, callback: Callable[[], object], *names: str) -> None:
        """Call `callback()` now, and once after each update of the parameters named.

        Use this, not `param.watch`: on a hidden page the call is put off until the page is shown.
        """
        guarded = while_shown(callback)
        self.param.watch(lambda *_: guarded(), list(names))
        guarded()

    def new_job(self) -> Job:
        """A `Job` that `wait` waits for, and that is cancelled when the visitor leaves."""
        self._jobs.append(Job())
        return self._jobs[-1]

    def wait(self, timeout: float = 600) -> Result:
        """Block until all of this visitor's jobs are idle. Returns `settled`."""
        while busy := [job for job in self._jobs if job.running]:
            busy[0].wait(timeout)
        return self.settled

    def close(self) -> None:
        """The visitor has left: stop all work, and let go of the views and the results."""
        for each in (self, *self._jobs):
            each.param.watchers.clear()
        for job in self._jobs:
            job.cancel()
        self._last_good = self._opening = None
        self.param.update(study=None, result=None, settled=None, previous=None, pinned=None)
        self.history = ()

    def _open(self, opening: _Opening) -> None:
        def read(ticket: Ticket) -> _Choice:
            source = opening.source
            if not isinstance(source, Study):
                source = self.access.open_study(source, opening.options)
            return _first_choice(source, opening)

        self._opening = opening
        self.message = ""
        self.job.submit(read, self._train, on_error=self._fail, stage="Reading the data")

    def _train(self, choice: _Choice) -> None:
        def train(ticket: Ticket) -> Result:
            study, settings = choice.study, choice.settings
            return study.run(settings, progress=ticket.progress, preview=ticket.partial)

        self._opening = None
        receive = self._receive
        self.job.submit(train, receive, on_partial=receive, on_error=self._fail, stage="Training")
        self._choose(choice)

    def _choose(self, choice: _Choice) -> None:
        self.param.update(
            study=choice.study,
            settings=choice.settings,
            preset=choice.preset,
            message=choice.complaint,
        )

    def _receive(self, result: Result) -> None:
        changes = self._changes_to_show(result)
        if not result.provisional:
            self._last_good = _Choice(self.study, result.settings, self.preset)
            changes["settled"] = result
            if self.settings.auto_tune:  # the controls show what was chosen, and keep it
                changes["settings"] = result.settings
            if self.settled is None or self.settled.dataset is not result.dataset:
                changes |= {"previous": None, "pinned": None}
            elif self.settled.settings != result.settings:
                changes["previous"] = self.settled
            changes["history"] = _with_latest(self.history, result)
        self.param.update(**changes)

    def _changes_to_show(self, result: Result) -> dict[str, Any]:
        source = result.source
        if self.result is not None and self.result.source.key == source.key:
            return {"result": result}
        photo = int(selected_pictures(result)["photo"][0]) if has_pictures(source) else None
        same_data = self.result is not None and self.result.dataset is result.dataset
        if same_data and self.photo in source.split.test:
            photo = self.photo
        return {"result": result, "photo": photo, **_NO_SELECTION}

    def _fail(self, message: str) -> None:
        """Settings that failed stay, to be mended. A data set that failed is given up."""
        was_opening, self._opening = self._opening is not None, None
        if was_opening or (self._last_good and self._last_good.study is not self.study):
            self._go_back()
        elif self.settled is not None:
            self.param.update(**self._changes_to_show(self.settled))
        self.message = message

    def _go_back(self) -> None:
        if self._last_good is not None:
            self._choose(self._last_good)
            self.param.update(**self._changes_to_show(self.settled))


def _with_latest(history: tuple[Result, ...], result: Result) -> tuple[Result, ...]:
    same_data = (each for each in history if each.dataset is result.dataset)
    others = [each for each in same_data if each.settings != result.settings]
    return (*others, result)[-RUNS_REMEMBERED:]


def _first_choice(study: Study, opening: _Opening) -> _Choice:
    settings, preset, complaints = opening.base or study.settings(), "default", []
    try:
        settings = study.settings(opening.base, preset=opening.preset)
        preset = opening.preset or study.nearest_preset(settings)[0]
    except WorkbenchError as error:
        complaints.append(str(error))
    # What a group of kernels stands for depends on the other settings, so it comes last.
    for name in sorted(opening.changes, key=lambda name: name == "kernels"):
        try:
            settings = study.settings(settings, **{name: opening.changes[name]})
        except WorkbenchError as error:
            complaints.append(str(error))
    return _Choice(study, settings, preset, " ".join(complaints))
