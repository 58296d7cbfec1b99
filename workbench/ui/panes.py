"""Two light panes, for HTML and for figures. Neither makes Bokeh lay out the page again.

Both take `facts`, which become `data-` attributes once the content is painted, and are announced
in a `workbench-painted` event. Tests and benchmarks wait on those.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar

import param
import plotly.graph_objects as go
from panel.custom import JSComponent

from workbench.ui import comms
from workbench.ui.markup import join
from workbench.ui.style import ASSETS, CSS

Action = Callable[..., object]


def _script(name: str) -> str:
    return "\n".join(Path(ASSETS, each).read_text("utf-8") for each in ("facts.js", name))


class _Pane(JSComponent):
    reports_rendering = param.Boolean(False)

    _stylesheets: ClassVar = [CSS]

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._held: list[Any] = []

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        if comm is not None and comms.hold(comm):
            self._held.append(comm)
            with param.discard_events(self):
                self.reports_rendering = True
        return super()._get_model(doc, root, parent, comm)

    def _handle_msg(self, data: Any) -> None:
        if data != "rendered":
            self._answer(data)
        while self._held:
            comms.release(self._held.pop())

    def _answer(self, data: dict[str, Any]) -> None:
        raise NotImplementedError


class HtmlPane(_Pane):
    """Shows what `workbench.ui.markup` builds, patched in place so that focus and scrolling stay.

    >>> pane = HtmlPane({"pin": lambda value: ...})
    >>> pane.show(button("Pin", "pin"), view="scores")

    A button's action receives its value. That of an input receives its text, or whether it is
    checked; if the input has a `name`, the name comes first.
    """

    content = param.Dict({"html": "", "facts": {}})

    _esm = _script("html.js")

    def __init__(self, actions: Mapping[str, Action] | None = None, **params: Any) -> None:
        super().__init__(**{"margin": 0, "sizing_mode": "stretch_width"} | params)
        self._actions = dict(actions or {})

    def show(self, *children: Any, **facts: Any) -> None:  # type: ignore[override]
        """Show markup. Plain strings are shown as text."""
        self.content = {"html": str(join(children)), "facts": facts}

    def act(self, action: str, *values: Any) -> None:
        """Do what a click or a change in the browser does."""
        self._actions[action](*values)

    def _answer(self, data: dict[str, Any]) -> None:
        self.act(data["action"], *data["values"])


class FigurePane(_Pane):
    """Shows a Plotly figure, and fills its room unless given a height.

    `on_click` and `on_hover` receive a point: its `trace`, `x`, `y`, `z`, `customdata` and `index`,
    which on a heatmap is [row, column]. `on_hover` returns markup for a tooltip, or None.
    `on_select` receives the `customdata` of the points in a lasso, or None when it is cleared.
    """

    content = param.Dict({"figure": "{}", "facts": {}})
    ring = param.List([], doc="The x and y of a point to circle, which costs no redrawing.")
    asks_on_hover = param.Boolean(False)

    _esm = _script("figure.js")

    def __init__(
        self,
        on_click: Action | None = None,
        on_select: Action | None = None,
        on_hover: Action | None = None,
        **params: Any,
    ) -> None:
        sizing = "stretch_width" if "height" in params else "stretch_both"
        defaults = {"margin": 0, "sizing_mode": sizing, "styles": {"min-height": "0"}}
        super().__init__(asks_on_hover=on_hover is not None, **defaults | params)
        self._actions = {"click": on_click, "select": on_select, "hover": on_hover}

    def show(self, figure: go.Figure | str, **facts: Any) -> None:  # type: ignore[override]
        """Show a figure, or its `to_json()`, which a background job can make beforehand."""
        text = figure if isinstance(figure, str) else figure.to_json(validate=False)
        self.content = {"figure": text, "facts": facts}

    def act(self, action: str, value: Any) -> Any:
        """Do what a "click", "select" or "hover" in the browser does."""
        listener = self._actions[action]
        return None if listener is None else listener(value)

    def _answer(self, data: dict[str, Any]) -> None:
        answer = self.act(data["action"], data["value"])
        if data["action"] == "hover" and answer is not None:
            self._send_msg({"asked": data["asked"], "html": str(join(answer))})
