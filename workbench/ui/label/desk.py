"""One open project on the Label page."""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

import panel as pn

from workbench.ui import style
from workbench.ui.label.editor import Editor
from workbench.ui.label.header import Header
from workbench.ui.label.mending import Mending
from workbench.ui.label.opening import Opened
from workbench.ui.label.painting import Painting
from workbench.ui.mend import DoubtsPanel
from workbench.ui.state import State
from workbench.ui.view import View


class Desk(View):
    """Photographs get a canvas. Items with one label each need only the list of doubts."""

    def __init__(self, state: State, opened: Opened, close: Callable[[], object]) -> None:
        super().__init__()
        project, author = opened.project, uuid4().hex  # each tab undoes only its own edits
        self._project, self._author = project, author
        self.header = Header(state, project, close)
        self.editor: Editor | None = None
        self.work: Any
        if project.task != "localize":
            self.work = DoubtsPanel(state, project, author, _ignore, _ignore, **style.share(1))
        else:
            self.editor = editor = Editor(state, project, author, opened.asked.photo)
            is_bare = project.from_scratch
            self.work = (
                Painting(state, editor) if is_bare else Mending(state, project, author, editor)
            )
        self._page = style.column(self.header, self.work, **style.share(1, gap="6px"))

    def __panel__(self) -> pn.Column:
        return self._page

    @property
    def is_storing(self) -> bool:
        """Whether an edit may not be in the project yet."""
        return self.editor is not None and self.editor.is_storing

    def open_photo(self, name: str | None) -> None:
        """Turn to the photograph of that name, if there is one."""
        names = self.editor.canvas.album["names"] if self.editor else ()
        if self.editor and name in names:
            self.editor.open(names.index(name))

    def forget_fit(self) -> None:
        """Let go of the last result, since the state's watchers keep these views alive."""
        if isinstance(self.work, Painting):
            self.work.learner.result = None

    def leave(self) -> None:
        """Let other tabs undo this one's edits."""
        self._project.leave(self._author)
        if self.editor is not None:
            self._project.leave(self.editor.author)

    def pause(self) -> None:
        """Stop training, since nobody would see it."""
        if isinstance(self.work, Painting):
            self.work.learner.pause()


def _ignore(*_: object) -> None:
    """Without a canvas, nothing else has to follow the list."""
