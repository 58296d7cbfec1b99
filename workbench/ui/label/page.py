"""The Label page: a start screen, or the project that `State.labelling` names."""

from dataclasses import dataclass, replace
from functools import partial

import panel as pn

from workbench.ui import style
from workbench.ui.choices import Labelling
from workbench.ui.label.desk import Desk
from workbench.ui.label.editor import Version
from workbench.ui.label.handover import Handover
from workbench.ui.label.opening import Opened, open_for
from workbench.ui.label.recent import remember
from workbench.ui.label.start import Start
from workbench.ui.lazy import Lazy, while_shown
from workbench.ui.state import State
from workbench.ui.view import View


@dataclass
class _Open:
    opened: Opened
    handover: Handover
    holder: Lazy
    """Hidden for good when the project is closed, so that its views follow the state no more."""
    is_on_show: bool = True
    has_left: bool = False


class LabelPage(View):
    """The Label page, on which photographs are painted and labels are mended.

    Parameters
    ----------
    state : State
        The visitor's choices and results. `State.annotate` opens a project on this page.

    Attributes
    ----------
    start : Start
        The screen that is shown while no project is open.
    job : Job
        Opens the projects.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.label import LabelPage
    >>> LabelPage(State()).desk is None
    True
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self.job = state, state.new_job()
        self._open: _Open | None = None
        self._arrived: Opened | None = None
        self._build = while_shown(self._build_desk)
        self.start = Start(state, self.job)
        self._page = style.column(self.start, **style.share(1))
        state.param.watch(lambda *_: self._follow_request(), "labelling")
        state.param.watch(lambda *_: self._follow_data(), "study")
        state.param.watch(lambda *_: self._follow_page(), "page")
        state.at_close.append(self._leave)
        self._follow_request()

    def __panel__(self) -> pn.Column:
        return self._page

    @property
    def desk(self) -> Desk | None:
        """The open project's views."""
        return self._open.holder.content if self._open else None

    def _follow_request(self) -> None:
        asked: Labelling | None = self._state.labelling
        if asked is not None and asked.changes is None:
            return  # written here
        self.job.cancel()
        self._arrived = None
        current, desk = self._open, self.desk
        if asked is None:
            self._close()
        elif current and desk and asked.project == current.opened.asked.project:
            self._state.labelling = replace(asked, changes=None)
            current.is_on_show, current.has_left = True, False
            current.handover.enter(asked.changes or {})
            desk.open_photo(asked.photo)
        else:
            work = partial(open_for, self._state.access, asked)
            self.job.submit(lambda _: work(), self._arrive, on_error=self._fail, stage="Opening")

    def _fail(self, message: str) -> None:
        self._state.labelling = None
        self.start.complain(message)

    def _arrive(self, opened: Opened) -> None:
        self._arrived = opened
        self._build()

    def _build_desk(self) -> None:
        state, opened, self._arrived = self._state, self._arrived, None
        if opened is None:
            return
        self._drop()
        state.labelling = replace(opened.asked, changes=None)
        handover = Handover(state, opened, opened.asked.changes or {})
        close = partial(setattr, state, "labelling", None)
        remember(state.access, opened.project.folder)
        holder = Lazy(partial(Desk, state, opened, close), **style.share(1))
        holder.show()
        self._open, self._page.objects = _Open(opened, handover, holder), [holder]
        if editor := holder.content.editor:
            editor.param.watch(lambda event: self._note_photo(holder, event.new), "version")
            editor.storing.param.watch(partial(self._hand_over, self._open), "running")

    def _note_photo(self, holder: Lazy, version: Version) -> None:
        asked = self._state.labelling
        if holder.shown and asked is not None and asked.changes is None:
            name = version.scenes.photos[version.photo].name
            if name != asked.photo:
                self._state.labelling = replace(asked, photo=name)

    def _follow_page(self) -> None:
        current, is_on_show = self._open, self._state.page == "Label"
        if current is None or current.is_on_show == is_on_show:
            return
        current.is_on_show, current.has_left = is_on_show, False
        if is_on_show:
            current.handover.enter({})
        else:
            current.holder.content.pause()
            self._hand_over(current)

    def _follow_data(self) -> None:
        """Other data closes the project. Its own folder, as a data set, is for Explore."""
        state, current = self._state, self._open
        if current is None or state.is_live:
            return
        is_displaced = current.handover.is_displaced
        if is_displaced:
            self._drop()
            state.labelling = None
        if state.page == "Label" and (is_displaced or current.opened.live is not None):
            state.page = "Explore"

    def _hand_over(self, project: _Open, *_: object) -> None:
        """The other pages get the project once its last edit is stored."""
        if project.is_on_show or project.has_left or project.holder.content.is_storing:
            return
        project.has_left = True
        if self._open is None or self._open is project:
            project.handover.leave(for_good=self._open is None)

    def _close(self) -> None:
        current = self._open
        self._drop()
        self._page.objects = [self.start]
        self.start.refresh()
        if current is not None:
            current.has_left = False
            self._hand_over(current)

    def _drop(self) -> None:
        current = self._open
        self._leave()
        if current is not None:
            current.holder.content.forget_fit()
            current.holder.show(False)

    def _leave(self) -> None:
        current, self._open = self._open, None
        if current is not None:
            current.is_on_show, current.has_left = False, True
            current.holder.content.pause()
            current.holder.content.leave()
