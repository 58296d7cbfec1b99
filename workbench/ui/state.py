"""Everything that one visitor has chosen, and the results of those choices."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import param

from workbench.base.errors import OptionNeeded, WorkbenchError
from workbench.data import ReadOptions, ViewSet
from workbench.data.options import amended
from workbench.study import Result, Settings, Study
from workbench.ui.choices import Choice, Data, Labelling, Opening, switched
from workbench.ui.jobs import Ticket
from workbench.ui.visit import Visit

RUNS_REMEMBERED = 8
CURRENCY = ("study", "settings", "opening", "settled")
"""The parameters that `State.is_current` depends on."""
_TO_LABEL = "As photographs to label"


class State(Visit):
    """One visitor's choices and their results, which all the app's views share.

    Views read a state, `follow` it, and change it through its methods. These return at once, and
    train in the background; a script calls `wait` for the result. No method raises for a user's
    mistake: it sets `message`, and the last result stays.

    `study` and `settings` are what was asked for, and belong together. `result` is what there is to
    show. It lags behind them, even by a data set, so draw from the result alone.

    Parameters
    ----------
    data : str, Path, Dataset or Study, optional
        Data to start opening and training on, as by `open`.
    **settings
        Any setting of `Study.run`, or `preset` or `options`.

    Attributes
    ----------
    study : Study or None
        The open data set.
    settings : Settings or None
        Those last asked for.
    result : Result or None
        The latest result, which may be provisional.
    settled : Result or None
        The latest result that has scores.
    previous, pinned, baseline : Result or None
        The settled result before that, one that was chosen to compare with, and the pinned one or
        else the previous.
    history : tuple of Result
        The last eight settled on this data set, the latest last.
    message : str
        What went wrong, or "".
    page : str
        The title of the page on show. Assign to it to turn to another.
    item, photo, label : int or None
        The selected item, the open photograph and the selected class, as indices.
    items : tuple of int or None
        The items within the lasso.
    selection : Selection
        The lasso, the class and the other filters of the gallery together.
    job : Job
        The background work that opens and trains. Follow its `running`, `stage` and `fraction`.

    Examples
    --------
    >>> from workbench import State
    >>> state = State("digits", kernels="pixels,ink", n_train=10)
    >>> state.wait().settings.kernels
    ('pixels', 'ink')
    >>> state.switch("pixels", on=False)
    >>> state.wait().settings.kernels, state.previous.settings.kernels
    (('ink',), ('pixels', 'ink'))
    >>> state.request(C=-1)
    >>> state.message
    'C must be a number above 0, not -1.'
    >>> state.close()
    """

    study = param.Parameter(None, doc="The open `Study`; None until the first is read.")
    settings = param.Parameter(None, doc="The `Settings` last asked for.")
    preset = param.String("default", doc="The preset that the settings started from.")
    opening = param.Parameter(None, doc="The `Opening` whose data is being read, or None.")
    settled = param.Parameter(None, doc="The latest `Result` with scores.")
    previous = param.Parameter(None, doc="What was settled before that, on the same data set.")
    history = param.Parameter((), doc="The last few settled on this data set, the latest last.")
    pinned = param.Parameter(None, doc="A settled `Result` to compare with, on this data set.")
    remedies = param.Dict({}, doc="Ways to read data that `message` refused, by their titles.")

    def __init__(self, data: Data | None = None, **settings: Any) -> None:
        """Starts to open `data`, if given, as `open` does."""
        super().__init__()
        self._live: Study | None = None
        self._last_good: Choice | None = None
        self._tuned: dict[str, Any] = {}
        self.job = self.new_job()
        """Opens and trains. Follow its `running`, `stage` and `fraction`."""
        if data is not None:
            self.open(data, **settings)

    @property
    def baseline(self) -> Result | None:
        """What `settled` is compared with: the pinned run, or else the previous one."""
        return self.pinned or self.previous

    @property
    def chosen(self) -> list[str]:
        """The settings whose present values a run chose, and not the visitor."""
        return self._chosen_in(self.study, self.settings)

    @property
    def untuned(self) -> Settings:
        """The `settings`, with those that are `chosen` left to be chosen again on other items."""
        return self.study.untuned(self.settings, self.chosen) if self.chosen else self.settings

    @property
    def is_live(self) -> bool:
        """Whether `study` is being painted. The Label page then trains, and requests don't."""
        return self.study is not None and self.study is self._live

    @property
    def is_current(self) -> bool:
        """Whether `settled` is the run that the controls show."""
        settled = self.settled
        if settled is None or self.opening is not None:
            return False
        return bool(settled.settings == self.settings and settled.dataset is self.study.dataset)

    def open(
        self,
        source: Data,
        settings: Settings | None = None,
        *,
        preset: str | None = None,
        options: ReadOptions | None = None,
        **changes: Any,
    ) -> None:
        """Start to read a data set and to train on it.

        Parameters
        ----------
        source : str, Path, Dataset or Study
            A data set, its name or its path, or a study that is already open.
        settings : Settings, optional
            The settings to start from. By default, those that suit the data set.
        preset : {"default", "paper"}, optional
            The preset to start from.
        options : ReadOptions, optional
            How to read the files.
        **changes
            Settings to change. Faulty ones are reported in `message`, and left out.
        """
        self._open(Opening(source, settings, preset, options, changes))

    def request(self, **changes: Any) -> None:
        """Start to retrain with some settings changed.

        Parameters
        ----------
        **changes
            Settings, as for `Study.settings`. `preset=` starts afresh from that preset, on the same
            split.
        """
        if self.opening is not None:
            self._amend(self.opening.changed(**changes), changes)
            return
        try:
            if self.study is None:
                raise WorkbenchError("Open a data set first.")
            base = self.untuned if self._outdates_choice(changes) else self.settings
            if "preset" in changes:
                base, changes = None, dict(self.settings.of_stages("split")) | changes
            settings = self.study.settings(base, **changes)
        except WorkbenchError as error:
            self.message = str(error)
            return
        if "auto_tune" not in changes:  # as it is among the settings of a run that is loaded
            self._tuned = {name: each for name, each in self._tuned.items() if name not in changes}
        self._train(Choice(self.study, settings, changes.get("preset", self.preset)))

    def switch(self, name: str, on: bool) -> None:
        """Switch a group or a single kernel on or off, and retrain.

        Parameters
        ----------
        name : str
            The name of the group or the kernel.
        on : bool
            Whether it is to be used.
        """
        kernels = self.study and switched(self.study, self.settings, name, on)
        if self.opening is None:
            self.request(kernels=kernels)
            return
        earlier = {each: was for each, was in self.opening.switches.items() if each != name}
        self._amend(replace(self.opening, switches=earlier | {name: on}), {"kernels": kernels})

    def load(self, settings: Settings) -> None:
        """Retrain with exactly these settings.

        Parameters
        ----------
        settings : Settings
            Settings for the open data set, such as an earlier result's.
        """
        self.request(**vars(settings))

    def remedy(self, title: str) -> None:
        """Read the data that was refused again, in one of the ways that were offered.

        Parameters
        ----------
        title : str
            A key of `remedies`. Any other does nothing.
        """
        way = self.remedies.get(title)
        if isinstance(way, Labelling):
            self.param.update(labelling=way, page="Label", message="")
        elif way is not None:
            self._open(way)

    def show(self, result: Result) -> None:
        """Put a finished result on screen without training.

        Parameters
        ----------
        result : Result
            Such as a reopened run, or one that a notebook made. Its study and settings become the
            state's.
        """
        study, settings = result.study, result.settings
        assert isinstance(study, Study)
        self.job.cancel()
        self._choose(Choice(study, settings, study.nearest_preset(settings)[0]))
        self._receive(result)

    def go_live(self, choice: Choice) -> None:
        """Put photographs that are being painted under the controls, and forget every result.

        It lasts until other data has been opened.

        Parameters
        ----------
        choice : Choice
            Their study, and the settings to start from.
        """
        self.job.cancel()
        self._live, self._last_good, self._tuned = choice.study, None, {}
        with param.parameterized.batch_call_watchers(self):
            self.param.update(result=None, settled=None, previous=None, pinned=None, history=())
            self.look_at(None)
            self._choose(choice)

    def cancel(self) -> None:
        """Stop training, and go back to the last settled result with its settings, if any."""
        self.job.cancel()
        self._go_back()

    def wait(self, timeout: float = 600) -> Result:
        """Block until all of this visitor's background work is done.

        Parameters
        ----------
        timeout : float, default=600
            The most seconds to wait for any one job.

        Returns
        -------
        Result or None
            `settled`. If the work failed, this is the result from before, and `message` says why.

        Raises
        ------
        TimeoutError
            If a job takes longer than `timeout`.
        """
        while busy := [job for job in self._jobs if job.running]:
            busy[0].wait(timeout)
        return self.settled

    def close(self) -> None:
        """The visitor has left: stop all work, and let go of the views, results and uploads."""
        for each in (self, *self._jobs):
            each.param.watchers.clear()
        while self.at_close:
            self.at_close.pop()()
        for job in self._jobs:
            job.cancel()
        self.access.dropped.remove()
        self._last_good = self._live = self.opening = None
        self.param.update(study=None, result=None, settled=None, previous=None, pinned=None)
        self.history = ()

    @param.depends("message", watch=True)
    def _forget_remedies(self) -> None:
        self.remedies = {}

    def _chosen_in(self, study: Study, settings: Settings) -> list[str]:
        if self.settled is None or self.settled.dataset is not study.dataset:
            return []
        values, waiting = vars(settings), settings.auto_tuned
        return [n for n, value in self._tuned.items() if values[n] == value and n not in waiting]

    def _outdates_choice(self, changes: dict[str, Any]) -> bool:
        """A table's choice holds for any kernels, but not on another split or with another C."""
        moved = {name for name, value in changes.items() if vars(self.settings).get(name) != value}
        return isinstance(self.study.dataset, ViewSet) and bool(moved - {"kernels"})

    def _open(self, opening: Opening) -> None:
        def read(_: Ticket) -> Study | OptionNeeded:
            assert not isinstance(opening.source, Study)
            try:
                study = self.access.open_study(opening.source, opening.options)
            except OptionNeeded as question:
                return question
            study.settings()  # it looks at some photographs, which mustn't hold up the page
            return study

        def fail(message: str) -> None:
            self._fail(message)
            if opening.origin and self.access.holds_photographs(opening.origin):
                self.remedies = {_TO_LABEL: Labelling(opening.origin, changes={})}

        if isinstance(opening.source, Study):
            self._train(opening.choice_on(opening.source))
        else:
            self.job.submit(read, self._opened, on_error=fail, stage="Reading the data")
            self.param.update(opening=opening, message="")

    def _amend(self, opening: Opening, changes: dict[str, Any]) -> None:
        """The controls are still those of the data before, and show the change if they can."""
        settings = self.settings
        with suppress(WorkbenchError):
            settings = self.study and self.study.settings(settings, **changes)
        self.param.update(opening=opening, settings=settings)

    def _opened(self, outcome: Study | OptionNeeded) -> None:
        opening = self.opening
        if isinstance(outcome, Study):
            self._train(opening.choice_on(outcome))
            return
        self._fail(outcome.cause)
        self.remedies = {
            title: replace(opening, options=amended(opening.options or ReadOptions(), options))
            for title, options in outcome.choices.items()
        }

    def _train(self, choice: Choice) -> None:
        def train(ticket: Ticket) -> Result:
            study, settings = choice.study, choice.settings
            result = study.run(settings, progress=ticket.progress, preview=ticket.partial)
            return replace(result, chosen=(*kept, *result.chosen))

        if choice.study is self._live:
            self._choose(choice)
            return
        kept = self._chosen_in(choice.study, choice.settings)
        receive = self._receive
        self.job.submit(train, receive, on_partial=receive, on_error=self._fail, stage="Training")
        self._choose(choice)

    def _choose(self, choice: Choice) -> None:
        self.param.update(
            study=choice.study,
            settings=choice.settings,
            preset=choice.preset,
            message=choice.complaint,
            opening=None,
            notice=self.notice if choice.study is self.study else "",
        )

    def _receive(self, result: Result) -> None:
        changes = self._changes_to_show(result)
        if not result.provisional:
            self._last_good = Choice(self.study, result.settings, self.preset)
            changes["settled"] = result
            if self.settings.auto_tune:  # the controls show what was chosen, and keep it
                changes["settings"] = result.settings
            if self.settled is None or self.settled.dataset is not result.dataset:
                changes |= {"previous": None, "pinned": None}
                self._tuned = {}
            elif self.settled.settings != result.settings:
                changes["previous"] = self.settled
            self._tuned |= {name: getattr(result.settings, name) for name in result.chosen}
            changes["history"] = _with_latest(self.history, result)
        self.param.update(**changes)

    def _fail(self, message: str) -> None:
        """Settings that failed stay, to be mended. A data set that failed is given up."""
        if self.opening or (self._last_good and self._last_good.study is not self.study):
            self._go_back()
        else:
            self.param.update(**self._changes_to_show(self.settled))
        self.message = message

    def _go_back(self) -> None:
        if self._last_good is not None:
            self._choose(self._last_good)
        self.param.update(opening=None, **self._changes_to_show(self.settled))


def _with_latest(history: tuple[Result, ...], result: Result) -> tuple[Result, ...]:
    same_data = (each for each in history if each.dataset is result.dataset)
    others = [each for each in same_data if each.settings != result.settings]
    return (*others, result)[-RUNS_REMEMBERED:]
