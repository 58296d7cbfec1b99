"""Two light panes, for HTML and for figures. Neither makes Bokeh lay out the page again.

Both take `facts`, which become `data-` attributes once the content is painted, and are announced
in a `workbench-painted` event. Tests and benchmarks wait on those.
"""

from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, cast

import param
import plotly.graph_objects as go

from workbench.plots.arranging import arranged, heatmap_orders
from workbench.ui.component import Component, script
from workbench.ui.figure_files import figure_download
from workbench.ui.jobs import Job
from workbench.ui.markup import join
from workbench.ui.style import ASSETS, CSS

Action = Callable[..., object]
Guard = Callable[[Mapping[str, Any]], bool]

_BLANK = "{}"
_FIGURE_PARTS = ("plots", "viewport", "names", "cursor", "tools", "pane")
_POINTING = ("click", "select", "hover")


class _Pane(Component):
    """A click carries the facts that were on screen, and is dropped if their `source` has changed:
    an index would then mean another item. `guard`, if given, judges those facts instead."""

    content: Any

    def __init__(self, **params: Any) -> None:
        guard = params.pop("guard", self._has_source_of)
        super().__init__(**params)
        self._guard: Guard = guard

    def download(self, name: str, content: bytes) -> None:
        """Have the browser save a file, in answer to a click on the action "download"."""
        self._send_msg({"file": name, "content": b64encode(content).decode()})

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

    _esm = script("card.js", "html.js")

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
        if self._guard(data["facts"]):
            self.act(data["action"], *data["values"])


class FigurePane(_Pane):
    """Shows a Plotly figure, and fills its room unless given a height.

    `on_click` and `on_hover` receive a point: its `trace`, `x`, `y`, `z`, `customdata` and `index`,
    which on a heatmap is [row, column], and the `pointer`'s own x and y.
    `on_hover` returns markup for a tooltip, or None.
    `on_select` receives the `customdata` of the points in a lasso, or None when it is cleared.

    Every figure can be downloaded, and pointed at from the keyboard. In an enlarged card, a heatmap
    of names can be sorted and searched, and its clicks still tell the cells as they were given.
    """

    content = param.Dict({"figure": _BLANK, "facts": {}})
    ring = param.List([], doc="The x and y of a point to circle, which costs no redrawing.")
    asks_on_hover = param.Boolean(False)
    zooms = param.Boolean(False, doc="Whether it is a photograph, to zoom with those in its row.")

    _esm = script("card.js", *(f"figure/{name}.js" for name in _FIGURE_PARTS))
    _stylesheets: ClassVar = [CSS, (ASSETS / "figure/figure.css").read_text("utf-8")]

    def __init__(
        self,
        on_click: Action | None = None,
        on_select: Action | None = None,
        on_hover: Action | None = None,
        on_close_up: Callable[[bool], object] | None = None,
        **params: Any,
    ) -> None:
        sizing = "stretch_width" if "height" in params else "stretch_both"
        defaults = {"margin": 0, "sizing_mode": sizing, "styles": {"min-height": "0"}}
        defaults |= {"css_classes": ["holds-figure"]}
        super().__init__(asks_on_hover=on_hover is not None, **defaults | params)
        self._actions = {"click": on_click, "select": on_select, "hover": on_hover}
        self._actions |= {"approach": self._approach, "arrange": self._arrange}
        self._actions |= {"download": self._download}
        self._on_close_up, self._job = on_close_up, Job()
        self._given, self._full = _BLANK, cast(Callable[[], go.Figure] | None, None)
        self._arrangement: dict[str, str] | None = None  # None unless the card is enlarged

    def show(  # type: ignore[override]
        self, figure: go.Figure | str, full: Callable[[], go.Figure] | None = None, **facts: Any
    ) -> None:
        """Show a figure, or its `to_json()`, which a background job can make beforehand.

        `full` makes the figure to download, if that holds more than the screen needs.
        """
        self._given = figure if isinstance(figure, str) else figure.to_json(validate=False)
        self._full = full
        self._present(facts)

    def clear(self) -> None:
        """Show nothing."""
        self._given, self._full = _BLANK, None
        self.ring = []
        self._present({})

    def act(self, action: str, value: Any) -> Any:
        """Do what a "click", "select", "hover", "arrange" or "download" in the browser does."""
        listener = self._actions[action]
        return None if listener is None else listener(value)

    def _present(self, facts: dict[str, Any]) -> None:
        content = {"figure": self._given, "facts": facts}
        if self._arrangement is not None and (orders := heatmap_orders(self._given)):
            if self._arrangement.get("order") not in orders:  # as after a kernel is switched off
                self._arrangement["order"] = "listed"
            drawn = arranged(self._given, **self._arrangement).to_json(validate=False)
            content |= {"figure": drawn, "orders": orders}
        elif self._arrangement:  # the browser empties its boxes
            self._arrangement = {}
        self.content = content

    def _approach(self, closeness: list[bool]) -> None:
        is_enlarged, is_zoomed = closeness
        if is_enlarged != (self._arrangement is not None):
            self._arrangement = {} if is_enlarged else None
            self._present(self.content["facts"])
        if self._on_close_up is not None:
            self._on_close_up(is_enlarged or is_zoomed)

    def _arrange(self, asked: dict[str, str]) -> None:
        if self._arrangement is not None:
            self._arrangement = {"order": asked["order"], "search": asked["search"]}
            self._present(self.content["facts"])

    def _download(self, asked: dict[str, str]) -> None:
        given, full, facts = self._given, self._full, self.content["facts"]
        arrangement = dict(self._arrangement or {}) if "orders" in self.content else None

        def make(_: object) -> tuple[str, bytes]:
            figure = given if full is None else full()
            if arrangement:
                figure = arranged(figure, **arrangement)
            return figure_download(figure, facts, asked["kind"], asked["width"])

        self._job.submit(
            make,
            lambda file: self.download(*file),
            on_error=lambda words: self._send_msg({"refusal": words}),
        )

    def _answer(self, data: dict[str, Any]) -> None:
        if data["action"] in _POINTING and not self._guard(data["facts"]):
            return
        answer = self.act(data["action"], data["value"])
        if data["action"] == "hover" and answer is not None:
            self._send_msg({"asked": data["asked"], "html": str(join(answer))})
