"""The canvas on which photographs are painted, with its tools, classes and strip of photographs.

`assets/canvas/` has the browser's side. It draws a stroke at once, and keeps it on screen until
`stored` holds it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import param

from workbench.ui.component import Component, script
from workbench.ui.panes import Action
from workbench.ui.style import ASSETS, CSS

_FOLDER = ASSETS / "canvas"
_PARTS = ("elements", "outbox", "stage", "pointers", "classes", "strip", "keys", "editor")


class Canvas(Component):
    """Each browser numbers its edits. The action "edit" gets them in that order, and each once.

    The other actions are "sign" with the tab's name, "begin" when a stroke starts, "why" for a
    pixel, "thumbnails" for the photographs that lack one, and "look" every few seconds. Each gets
    its message's keywords.
    """

    album = param.Dict({}, doc="The photographs' `names`, and whether they are labelled all over.")
    photo = param.Dict({}, doc="The open photograph, which is sent once.")
    stored = param.Dict({}, doc="Its labels, the classes, and the last edit `done` by each sender.")
    overlay = param.Dict({}, doc="A photograph's `prediction` and `uncertainty`.")
    marks = param.Dict({}, doc="A `box` to close in on, or a `pixel` to circle.")
    hint = param.String("")

    _esm = script("card.js", *(f"canvas/{name}.js" for name in _PARTS))
    _stylesheets: ClassVar = [CSS, (_FOLDER / "editor.css").read_text("utf-8")]

    def __init__(
        self, names: Sequence[str], is_dense: bool, actions: Mapping[str, Action], **params: Any
    ) -> None:
        album = {"names": list(names), "isDense": is_dense}
        super().__init__(album=album, margin=0, **params)
        self._actions = actions
        self._taken: dict[str, int] = defaultdict(int)
        self._early: dict[tuple[str, int], dict[str, Any]] = {}

    def act(self, action: str, **details: Any) -> None:
        """Do what a message from the browser does."""
        if action != "edit":
            self._actions[action](**details)
            return
        sender = details["sender"]
        if details["number"] > self._taken[sender]:
            self._early[sender, details["number"]] = details["edit"]
        while edit := self._early.pop((sender, self._taken[sender] + 1), None):
            self._taken[sender] += 1
            self._actions["edit"](edit, sender, self._taken[sender])

    def show_thumbnail(self, photo: int, uri: str) -> None:
        """Answer the action "thumbnails" for one photograph."""
        self._send_msg({"thumbnail": photo, "uri": uri})

    def _answer(self, data: dict[str, Any]) -> None:
        self.act(**{name: each for name, each in data.items() if name != "receipt"})
