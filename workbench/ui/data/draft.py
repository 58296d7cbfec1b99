"""A data set that is being looked at before training, with the visitor's corrections."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import param

from workbench.base.errors import WorkbenchError
from workbench.data import Dataset, ReadOptions, Report
from workbench.data.checks import report_on
from workbench.data.decoding import decode_all
from workbench.data.layouts import fitting_layouts
from workbench.data.loading import located, read_source
from workbench.data.options import DEFAULT_OPTIONS, amended
from workbench.ui.data.previews import Preview, previews_of
from workbench.ui.jobs import Ticket
from workbench.ui.state import State


@dataclass(frozen=True)
class Look:
    """What one reading showed. Until it `is_checked`, not every file has been decoded."""

    path: Path
    options: ReadOptions
    report: Report
    dataset: Dataset | None = None
    previews: list[Preview] = field(default_factory=list)
    layouts: dict[str, str] = field(default_factory=dict)
    is_checked: bool = False


class Draft(param.Parameterized):
    """Every correction reads the data again in the background, and the latest one wins."""

    source = param.Parameter(None, doc="The path that was asked for, as text.")
    options = param.Parameter(DEFAULT_OPTIONS, doc="The corrections so far.")
    seen = param.Parameter(None, doc="The latest `Look` at this source, which may be outdated.")
    is_current = param.Boolean(False, doc="Whether that look was taken with these options.")
    is_trained = param.Boolean(False, doc="Whether the app has been given the data like this.")
    complaint = param.String("", doc="Why the last request was refused.")

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._turn = state, 0
        self.job, self._previewing = state.new_job(), state.new_job()

    def look(
        self, source: str | Path, options: ReadOptions = DEFAULT_OPTIONS, is_trained: bool = False
    ) -> None:
        """Start to read a path. Corrections to other data are dropped."""
        self._turn = 0
        self.param.update(source=str(source), seen=None)
        self._read(lambda: source, options, is_trained)

    def upload(self, files: dict[str, bytes] | Path) -> None:
        """Start to store dropped files, or to unpack a zip on the server, and to read them."""
        state = self._state
        data = (each and each.dataset for each in (state.study, state.settled))
        in_use = [each.path for each in data if each is not None and each.path]
        in_use += [Path(state.opening.origin)] if state.opening and state.opening.origin else []
        self._turn = 0
        self.param.update(source=None, seen=None)
        self._read(lambda: state.access.keep_dropped(files, in_use), DEFAULT_OPTIONS)

    def correct(self, **changes: Any) -> None:
        """Read the same data with other options. New names and roles add to the earlier ones."""
        try:
            self.read_with(amended(self.options, changes))
        except WorkbenchError as error:
            self.complaint = str(error)

    def read_with(self, options: ReadOptions) -> None:
        """Read the same data with exactly these options."""
        if source := self.source:
            self._read(lambda: source, options)

    def show_others(self) -> None:
        """Preview other photographs."""
        look = self.seen
        if look is not None and look.dataset is not None:
            self._turn += 1
            self._previewing.submit(lambda _: previews_of(look.dataset, self._turn), self._preview)

    @property
    def can_train(self) -> bool:
        """Whether what is on show is what would be trained on, and has no problems."""
        return bool(self.is_current and self.seen and not self.seen.report.problems)

    def train(self) -> None:
        """Open the data as it is understood now, and turn to the results."""
        if self.can_train:
            self.is_trained = True
            self._state.open(self.source, options=self.options)
            self._state.page = "Explore"

    def _preview(self, previews: list[Preview]) -> None:
        self.seen = self.seen and replace(self.seen, previews=previews)

    def _read(
        self, find: Callable[[], str | Path], asked: ReadOptions, is_trained: bool = False
    ) -> None:
        access, turn = self._state.access, self._turn

        def work(ticket: Ticket) -> Report:
            source = find()  # first, since an upload widens what a visitor may read
            path, options = located(source, access.reading_options(asked))
            dataset, reading = read_source(path, options)
            look = Look(path, options, report_on(dataset, reading, None), dataset)
            if dataset is not None:
                layouts = fitting_layouts(dataset.path or path, replace(options, layout=None))
                look = replace(look, previews=previews_of(dataset, turn), layouts=layouts)
            ticket.partial(look)
            decoded = [] if dataset is None else decode_all(dataset, ticket.progress)
            return report_on(dataset, reading, decoded)

        def show(look: Look) -> None:
            options = replace(look.options, confine_to=())
            self.param.update(source=str(look.path), options=options, seen=look, is_current=True)

        def finish(report: Report) -> None:
            self.seen = replace(self.seen, report=report, is_checked=True)

        self._previewing.cancel()
        self.param.update(options=asked, is_current=False, is_trained=is_trained, complaint="")
        self.job.submit(work, finish, on_partial=show, on_error=self._fail, stage="Reading")

    def _fail(self, message: str) -> None:
        self.param.update(complaint=message, seen=None)
