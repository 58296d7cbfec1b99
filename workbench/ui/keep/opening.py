"""Opening a saved run: in full where its data is at hand, and else for labelling."""

from collections.abc import Callable

import panel as pn
from panel.viewable import Viewer

from workbench.base.errors import WorkbenchError
from workbench.study import Result
from workbench.study.saved import SavedRun
from workbench.ui import style
from workbench.ui.jobs import Ticket
from workbench.ui.keep.folder_box import FolderBox
from workbench.ui.state import State
from workbench.ui.uploads import DropZone


class Opener(Viewer):
    """`offer` is given a run that can only label, or None once one is fully open."""

    def __init__(self, state: State, offer: Callable[[SavedRun | None], object]) -> None:
        super().__init__()
        self.state, self._offer, self._job = state, offer, state.new_job()
        self.box = FolderBox("Open", "Or a saved run's folder", self.open_folder, usable=True)
        self.drop = DropZone(
            self.open_zip,
            self.box.complain,
            state.access.upload_bytes,
            prompt="Drop a run's zip here, or click to choose one",
            accept=".zip",
        )
        self._card = style.card(self.drop, self.box.pane, title="Open a saved run")
        self._job.param.watch(self._show_progress, ["stage", "fraction"])

    def open_folder(self, typed: str) -> None:
        self._open(lambda: self.state.access.open_run(typed))

    def open_zip(self, name: str, content: bytes) -> None:
        self._open(lambda: self.state.access.uploaded_run(name, content))

    def _open(self, load: Callable[[], SavedRun]) -> None:
        study, access = self.state.study, self.state.access

        def work(ticket: Ticket) -> tuple[SavedRun, Result | str]:
            run = load()
            run.describers()  # without them it can't even label
            try:
                if study is not None and study.dataset.fingerprint == run.data.fingerprint:
                    return run, run.reopen(study, ticket.progress)
                data = access.open_study(run.location(), run.read_options())
                return run, run.reopen(data, ticket.progress)
            except WorkbenchError as error:
                return run, str(error)

        self._job.submit(work, self._show, on_error=self.box.complain, stage="Opening")

    def _show(self, opened: tuple[SavedRun, Result | str]) -> None:
        run, outcome = opened
        if isinstance(outcome, Result):
            self._offer(None)
            self.state.show(outcome)
            words = f"The saved run on {run.data.name} is open, and every page shows it."
            self.box.say(" ".join([words, *run.warnings]), "good")
            return
        self._offer(run if run.takes_photographs else None)
        can = "It labels photographs. " if run.takes_photographs else ""
        words = f"{can}To explore it, open its data on the left, and then the run again."
        self.box.say(
            " ".join([f"This run opened without its data. {words}", outcome, *run.warnings])
        )

    def _show_progress(self, *_: object) -> None:
        if self._job.running:
            self.box.say(f"{self._job.stage}… {self._job.fraction:.0%}")

    def __panel__(self) -> pn.Column:
        return self._card
