"""What our own JavaScript components share.

A page knows only the components that existed when it was loaded. So they are all imported with
`workbench.ui.view`, and none may be defined by a page's own module.
"""

import zlib
from typing import Any, ClassVar

import panel as pn
import param
from panel.custom import JSComponent
from panel.models.esm import ESMEvent

from workbench.ui import comms
from workbench.ui.event_loop import UPDATING
from workbench.ui.style import ASSETS, CSS


def script(*names: str) -> str:
    """Files of `assets` as one module, after the helpers that every script may use."""
    return "\n".join((ASSETS / each).read_text("utf-8") for each in ("shared.js", *names))


class Component(JSComponent):
    """Answers the browser's messages one at a time, and returns the receipt that one comes with."""

    reports_rendering = param.Boolean(False)

    _stylesheets: ClassVar = [CSS]

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._held: list[Any] = []

    def _get_properties(self, doc: Any) -> dict[str, Any]:
        # Plain JavaScript, which the browser would otherwise transpile anew for every pane.
        bundle = f"{type(self).__name__}-{zlib.crc32(str(self._esm).encode())}"
        return super()._get_properties(doc) | {"bundle": bundle}

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        if comm is not None and comms.hold(comm):
            self._held.append(comm)
            with param.discard_events(self):
                self.reports_rendering = True
        return super()._get_model(doc, root, parent, comm)

    def _handle_msg(self, data: Any) -> None:
        with UPDATING:
            while self._held:
                comms.release(self._held.pop())
            if data == "rendered":
                return
            try:
                self._answer(data)
            finally:
                if "receipt" in data:
                    self._send_msg({"receipt": data["receipt"]})

    def _send_msg(self, data: Any) -> None:
        super()._send_msg(data)
        # Shown as an ipywidget, as in VS Code, a model is in a document that Panel doesn't know.
        for ref, (model, _) in list(self._models.items()):
            if ref in pn.state._views and model.document not in (None, pn.state._views[ref][2]):
                model.document.callbacks.send_event(ESMEvent(model=model, data=data))

    def _answer(self, data: dict[str, Any]) -> None:
        raise NotImplementedError
