"""Two light panes, for HTML and for figures. Neither makes Bokeh lay out the page again.

Both take `facts`, which become `data-` attributes once the content is painted, and are announced
in a `workbench-painted` event. Tests and benchmarks wait on those.
"""

from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any

import param
import plotly.graph_objects as go

from workbench.ui.component import Component, script
from workbench.ui.markup import join

Action = Callable[..., object]
Guard = Callable[[Mapping[str, Any]], bool]

_BLANK = "{}"


class _Pane(Component):
    """A click carries the facts that were on screen, and is dropped if their `source` has changed:
    an index would then mean another item. `guard`, if given, judges those facts instead."""

    content: Any

    def __init__(self, **params: Any) -> None:
        guard = params.pop("guard", self._has_source_of)
        super().__init__(**params)
        self._guard: Guard = guard

    def _has_source_of(self, facts: Mapping[str, Any]) -> bool:
        return bool(facts.get("source") == self.content["facts"].get("source"))


class HtmlPane(_Pane):
    """Shows what `workbench.ui.markup` builds, patched in place so that focus and scrolling stay.

    A button's action receives its value. That of an input receives its text, or whether it is
    checked; if the input has a `name`, the name comes first. Afterwards the input shows the value
    in the markup, so one that was refused doesn't stay.

    Examples
    --------
    >>> from workbench.ui.markup import button
    >>> from workbench.ui.panes import HtmlPane
    >>> pane = HtmlPane({"pin": print})
    >>> pane.show(button("Pin", "pin", 3), view="scores")
    >>> pane.act("pin", 3)
    3
    """

    content = param.Dict({"html": "", "facts": {}})

    _esm = script("html.js")

    def __init__(self, actions: Mapping[str, Action] | None = None, **params: Any) -> None:
        super().__init__(**{"margin": 0, "sizing_mode": "stretch_width"} | params)
        self._actions = dict(actions or {})

    def show(self, *children: Any, **facts: Any) -> None:  # type: ignore[override]
        """Show markup. Plain strings are shown as text."""
        self.content = {"html": str(join(children)), "facts": facts}

    def act(self, action: str, *values: Any) -> None:
        """Do what a click or a change in the browser does."""
        self._actions[action](*values)

    def download(self, name: str, content: bytes) -> None:
        """Have the browser save a file, in answer to a click on the action "download"."""
        self._send_msg({"file": name, "content": b64encode(content).decode()})

    def _answer(self, data: dict[str, Any]) -> None:
        if self._guard(data["facts"]):
            self.act(data["action"], *data["values"])


class FigurePane(_Pane):
    """Shows a Plotly figure, and fills its room unless given a height.

    `on_click` and `on_hover` receive a point: its `trace`, `x`, `y`, `z`, `customdata` and `index`,
    which on a heatmap is [row, column], and the `pointer`'s own x and y.
    `on_hover` returns markup for a tooltip, or None.
    `on_select` receives the `customdata` of the points in a lasso, or None when it is cleared.
    """

    content = param.Dict({"figure": _BLANK, "facts": {}})
    ring = param.List([], doc="The x and y of a point to circle, which costs no redrawing.")
    asks_on_hover = param.Boolean(False)

    _esm = script("figure.js")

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

    def show(  # type: ignore[override]
        self, figure: go.Figure | str, full: Callable[[], go.Figure] | None = None, **facts: Any
    ) -> None:
        """Show a figure, or its `to_json()`, which a background job can make beforehand.

        `full` makes the figure to download, if that holds more than the screen needs.
        """
        self._full = full
        text = figure if isinstance(figure, str) else figure.to_json(validate=False)
        self.content = {"figure": text, "facts": facts}

    def clear(self) -> None:
        """Show nothing."""
        self.param.update(content={"figure": _BLANK, "facts": {}}, ring=[])

    def act(self, action: str, value: Any) -> Any:
        """Do what a "click", "select" or "hover" in the browser does."""
        listener = self._actions[action]
        return None if listener is None else listener(value)

    def _answer(self, data: dict[str, Any]) -> None:
        if not self._guard(data["facts"]):
            return
        answer = self.act(data["action"], data["value"])
        if data["action"] == "hover" and answer is not None:
            self._send_msg({"asked": data["asked"], "html": str(join(answer))})
