"""Where a visitor is in the app, what they may do, and their background work."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import param

from workbench.data import ReadOptions
from workbench.ui.access import Access
from workbench.ui.choices import Labelling
from workbench.ui.event_loop import current_scheduler
from workbench.ui.focus import Focus
from workbench.ui.jobs import Job
from workbench.ui.lazy import while_shown


class Visit(Focus):
    """The part of `State` that has nothing to do with training."""

    page = param.String("Explore", doc="The title of the page on show. Assign to turn to another.")
    labelling = param.Parameter(None, doc="The `Labelling` that the Label page shows, or None.")
    notice = param.String("", doc="Why there is nothing to show yet, when nothing went wrong.")

    def __init__(self) -> None:
        super().__init__()
        self.access = Access.of_visitor()
        """Every path, upload and data set that the visitor names goes through it."""
        self.at_close: list[Callable[[], object]] = []
        """What views must do when the visitor leaves. By then, drawing anything would fail."""
        self._jobs: list[Job] = []
        self._scheduler = current_scheduler()

    def annotate(
        self,
        source: str | Path,
        project: str | Path | None = None,
        *,
        photo: str | None = None,
        unlabelled: bool = False,
        options: ReadOptions | None = None,
        **changes: Any,
    ) -> None:
        """Turn to the Label page, to paint photographs or to mend a data set's labels.

        Parameters
        ----------
        source : str or Path
            A folder of photographs, a labelled data set, or a project's folder.
        project : str or Path, optional
            The folder that keeps the edits. The page shows the default.
        photo : str, optional
            The name of the photograph to open.
        unlabelled : bool, default=False
            Whether to start from nothing, even if subfolders look like classes.
        options : ReadOptions, optional
            How to read the files.
        **changes
            Settings to change, or `preset`.
        """
        folder = None if project is None else str(project)
        asked = Labelling(str(source), folder, photo, unlabelled, options, changes)
        self.param.update(labelling=asked, page="Label", message="")

    def follow(self, callback: Callable[[], object], *names: str) -> None:
        """Call a function now, and once after each update of some attributes.

        Use this and not `param.watch`: on a hidden page, the call is put off until the page is
        shown.

        Parameters
        ----------
        callback : callable
            It takes no arguments, and reads what it needs from the state.
        *names : str
            The attributes to follow, such as "settled".
        """
        guarded = while_shown(callback)
        self.param.watch(lambda *_: guarded(), list(names))
        guarded()

    def new_job(self) -> Job:
        """Make a place for a view's own background work.

        Returns
        -------
        Job
            One that `wait` waits for, and that is cancelled when the visitor leaves.
        """
        self._jobs.append(Job(self._scheduler))
        return self._jobs[-1]

    def aside(self) -> Self:
        """Make a second state, for views that show a result of their own.

        Returns
        -------
        State
            An empty one. Its views' background work is waited for and cancelled with this one's.
        """
        other = type(self)()
        other.access, other._jobs, other._scheduler = self.access, self._jobs, self._scheduler
        return other
