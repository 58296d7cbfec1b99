"""Repainting the labels of scenes where the model doubts them."""

from collections.abc import Sequence

import panel as pn

from workbench.base.arrays import Array
from workbench.persistence.projects import Project
from workbench.ui import style
from workbench.ui.label.editor import Editor, Version
from workbench.ui.label.pictures import labels_uri
from workbench.ui.mend import DoubtsPanel
from workbench.ui.state import State
from workbench.ui.view import View

_LIST_WIDTH = 250
_STRIPES = "Stripes show the prediction where it differs from the labels."


class Mending(View):
    """The list of doubts beside the canvas. Nothing is retrained after a stroke."""

    def __init__(self, state: State, project: Project, author: str, editor: Editor) -> None:
        super().__init__()
        self._project, self._editor = project, editor
        room = {"width": _LIST_WIDTH, "sizing_mode": "stretch_height", "styles": {"flex": "none"}}
        self.doubts = DoubtsPanel(state, project, author, self.open, editor.look, **room)
        canvas = style.card(editor.canvas, **style.share(1))
        self._page = style.row(canvas, self.doubts, **style.share(1, least_height=400))
        editor.param.watch(lambda event: self._follow(event.old), "version")

    def __panel__(self) -> pn.Row:
        return self._page

    def open(self, photo: int, box: Sequence[float], predicted: Array) -> None:
        """Close in on a doubted region, under the prediction that was made without it."""
        canvas = self._editor.canvas
        turn = canvas.marks.get("turn", 0) + 1
        canvas.param.update(
            overlay={"photo": photo, "prediction": labels_uri(predicted, self._project.classes)},
            marks={"photo": photo, "box": [float(each) for each in box], "turn": turn},
            hint=_STRIPES if turn == 1 else "",
        )
        self._editor.open(photo)

    def _follow(self, old: Version | None) -> None:
        version = self._editor.version
        if old is not None and old.revision != version.revision:
            self._editor.canvas.hint = ""
            self.doubts.refresh()
