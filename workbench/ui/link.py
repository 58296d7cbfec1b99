"""The page's tie to Python. It says so when that is silent or gone."""

from collections.abc import Mapping
from typing import Any, ClassVar

import param

from workbench.ui import comms
from workbench.ui.component import Component, script
from workbench.ui.panes import Action
from workbench.ui.style import ASSETS, CSS

_OVER_ITS_FRAME = {
    "position": "absolute",
    "inset": "0",
    "height": "100%",
    "z-index": "10",
    "pointer-events": "none",
}


class Link(Component):
    """Lies over the layout that holds it, unseen while all is well.

    Parameters
    ----------
    actions : mapping
        A served page sends "address" when the visitor goes back or forward, and "page" after a
        reload. A notebook's output sends "mount" each time that it is rendered.
    **params
        Values of `served`, `address` and `page`.
    """

    served = param.Boolean(False)
    address = param.String("", doc="The query that a served page keeps in its address.")
    page = param.String("", doc="The page to come back to after a reload.")

    _esm = script("link.js")
    _stylesheets: ClassVar = [CSS, (ASSETS / "link.css").read_text("utf-8")]

    def __init__(self, actions: Mapping[str, Action], **params: Any) -> None:
        super().__init__(margin=0, width_policy="max", styles=_OVER_ITS_FRAME, **params)
        self._actions = actions

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        if comm is not None:
            comms.release(comm)  # nothing is sent before the browser asks
        return super()._get_model(doc, root, parent, comm)

    def _answer(self, data: dict[str, Any]) -> None:
        if data["action"] in self._actions:
            self._actions[data["action"]](data.get("value"))
