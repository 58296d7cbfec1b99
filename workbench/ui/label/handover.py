"""Keeps the rest of the app on the project: the controls while it is shown, and then the pages."""

from contextlib import suppress
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.study import Settings, Study
from workbench.ui.choices import Opening
from workbench.ui.label.opening import Opened
from workbench.ui.state import State

_TOO_LITTLE = "Too little is painted for this page. Paint two classes, in two photographs or more."


class Handover:
    """A project that is painted from nothing is live while it is on show, and afterwards opens as
    an ordinary data set. One that mends labels replaces its source as the open data set."""

    def __init__(self, state: State, opened: Opened, changes: dict[str, Any]) -> None:
        self._state, self._opened, self._project = state, opened, opened.project
        self._settings: Settings | None = None
        self._handed: object = None
        """The revision that the other pages have."""
        self._before = None if state.is_live else (state.study, state.settings)
        self.enter(changes)

    @property
    def is_displaced(self) -> bool:
        """Whether the visitor has opened other data."""
        study = self._state.study
        return study is not self._opened.live and not self._is_own(study)

    def enter(self, changes: dict[str, Any]) -> None:
        """The project is on show, with these settings changed."""
        state, live = self._state, self._opened.live
        base = state.settings if state.study and not self.is_displaced else None
        if live is None:
            if self._handed is None and self._is_open_as_it_is():
                self._handed = self._project.revision
            self._reopen(base, changes)
            return
        try:
            self._settings = live.settings(base)
        except WorkbenchError:  # such as a segmenter that can't be painted on
            self._settings = self._settings or live.settings()
        state.go_live(Opening(live, self._settings).changed(**changes).choice_on(live))
        state.notice = ""

    def leave(self, for_good: bool = False) -> None:
        """Another page is on show, or the project is closed. Every edit has been stored."""
        state = self._state
        with suppress(WorkbenchError):  # opening it will say what is wrong
            self._project.refresh()
        if state.opening is not None and self._opened.live is not None:
            return
        if self._opened.live is None:
            self._reopen(state.untuned if self._is_own(state.study) else None, {})
        elif not state.is_live:
            return
        elif self._can_be_split():
            state.open(self._project.folder, state.settings)
        elif not for_good:
            state.notice = _TOO_LITTLE
        else:
            study, settings = self._before or (None, None)
            state.open(study or "scenes", settings)

    def _reopen(self, base: Settings | None, changes: dict[str, Any]) -> None:
        state, project, asked = self._state, self._project, self._opened.asked
        if self._handed == project.revision:
            if changes:
                state.request(**changes)
            return
        self._handed = project.revision
        if project.revision:
            state.open(project.folder, base, **changes)
        else:
            state.open(asked.source, base, options=asked.options, **changes)

    def _is_open_as_it_is(self) -> bool:
        study = self._state.study
        if study is None or self._state.opening is not None or not self._is_own(study):
            return False
        if not self._project.revision:
            return True
        return bool(study.dataset.fingerprint == self._project.dataset().fingerprint)

    def _is_own(self, study: Study | None) -> bool:
        if study is None or study.origin is None:
            return False
        project, dataset = self._project, study.dataset
        return dataset.path == project.folder or dataset.fingerprint == project.source.fingerprint

    def _can_be_split(self) -> bool:
        photos = self._project.scenes().photos
        painted = [each.present for each in photos if each.present]
        return len(painted) > 1 and len(set().union(*painted)) > 1
