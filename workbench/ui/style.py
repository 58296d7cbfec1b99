"""The app's look, for stock Panel widgets and layouts. `assets/panes.css` has that of our HTML."""

from pathlib import Path
from typing import Any, TypeVar

import panel as pn
from panel.viewable import Viewable

from workbench.plots.style import ACCENT, BAD, FONT, GOOD, INK, LINE, MUTED
from workbench.ui.markup import heading, tag

Widget = TypeVar("Widget", bound=Viewable)

ASSETS = Path(__file__).parent / "assets"
GAP = "10px"
"""Between cards."""

_VARIABLES = f""":host {{
  --ink: {INK}; --muted: {MUTED}; --line: {LINE}; --accent: {ACCENT}; --good: {GOOD}; --bad: {BAD};
  --wash: #f4f6f9; --tint: #ebf1fd; --font: {FONT};
}}"""
CSS = _VARIABLES + "".join((ASSETS / each).read_text("utf-8") for each in ("panes.css", "app.css"))
WIDGET_CSS = _VARIABLES + (ASSETS / "widgets.css").read_text("utf-8")

# A column ends in an unused scroll button, which would get a gap of its own.
_BARE: dict[str, Any] = {"margin": 0, "stylesheets": [".scroll-button { display: none; }"]}
_ENLARGEABLE = {
    "css_classes": ["card"],
    "stylesheets": [*_BARE["stylesheets"], _VARIABLES + (ASSETS / "card.css").read_text("utf-8")],
}
_CARD = {
    "background": "white",
    "border": f"1px solid {LINE}",
    "border-radius": "10px",
    "padding": "10px 12px",
    "gap": "6px",
    "min-width": "0",
}


def card(*contents: Any, title: str = "", caption: str = "", **layout: Any) -> pn.Column:
    """A white box, as wide as its room unless `layout` says otherwise. `title` is plain text.

    The panes in it give it the button that enlarges it, unless `css_classes` leaves "card" out.
    """
    top = [html(heading(title, caption))] if title else []
    styles = _CARD | layout.pop("styles", {})
    sizing = {} if "width" in layout else {"sizing_mode": "stretch_width"}
    return pn.Column(*top, *contents, styles=styles, **_BARE | _ENLARGEABLE | sizing | layout)


def share(weight: float, least_height: int = 0, **styles: str) -> dict[str, Any]:
    """The layout of a part that takes a share of its row or column, whatever it holds."""
    flex = {"flex": f"{weight} 1 0", "min-width": "0", "min-height": f"{least_height}px"}
    return {"sizing_mode": "stretch_both", "styles": flex | styles}


def room(layout: dict[str, Any], height: int = 380) -> dict[str, Any]:
    """A view's layout. Without a `share` of a page, as in a notebook cell, it needs a height."""
    return layout if "styles" in layout else {"height": height} | layout


def row(*contents: Any, **layout: Any) -> pn.Row:
    """Cards or widgets side by side, with the usual gap."""
    return pn.Row(*contents, **_spaced(layout))


def column(*contents: Any, **layout: Any) -> pn.Column:
    """Cards or widgets one below another, with the usual gap."""
    return pn.Column(*contents, **_spaced(layout))


def long_page(*contents: Any, **layout: Any) -> pn.Column:
    """Cards that keep their own heights, one below another. Panel would fit them to the window."""
    rules = "flex: none !important; height: auto !important; max-height: none !important;"
    natural = f":host, :host > * {{ {rules} }}"
    return column(*contents, stylesheets=[*_BARE["stylesheets"], natural], **layout)


def html(*children: Any, **layout: Any) -> pn.pane.HTML:
    """Markup that never changes, from `workbench.ui.markup`. For more, see `HtmlPane`."""
    options = {"margin": 0, "sizing_mode": "stretch_width"} | layout
    return pn.pane.HTML(
        str(tag("div.pane", children)), stylesheets=[CSS], disable_math=True, **options
    )


def styled(widget: Widget) -> Widget:
    """Give a stock slider the app's look."""
    widget.param.update(stylesheets=[*widget.stylesheets, WIDGET_CSS], margin=0)
    return widget


def _spaced(layout: dict[str, Any]) -> dict[str, Any]:
    styles = {"gap": GAP, "min-width": "0"} | layout.get("styles", {})
    sizing = {} if "width" in layout else {"sizing_mode": "stretch_width"}
    return _BARE | sizing | layout | {"styles": styles}
