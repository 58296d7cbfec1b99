"""HTML in which text stays text: whatever is not already `Markup` is escaped.

`click=` and `change=` name an action of the `HtmlPane` that shows the element.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from markupsafe import Markup, escape

_VOID = ("img", "input", "br")


def tag(element: str, /, *children: Any, **attributes: Any) -> Markup:
    """`tag("b.score.large", name, title=help)`: an element, its classes and its attributes.

    Children may be nested in lists. None and False are left out, as children and as attributes.
    """
    name, *classes = filter(None, element.split("."))
    written = {"class": " ".join(classes) or None} | attributes
    if written.get("data_click") and name != "button":
        written["tabindex"] = 0  # whatever can be clicked can be reached with the keyboard
    pairs = "".join(
        f' {key.replace("_", "-")}="{"" if value is True else escape(value)}"'
        for key, value in written.items()
        if value is not None and value is not False
    )
    return Markup(f"<{name}{pairs}>" + ("" if name in _VOID else f"{join(children)}</{name}>"))


def join(children: Any) -> Markup:
    """Join nested pieces into markup. Text is escaped, and None and False are left out."""
    if children is None or children is False:
        return Markup()
    if isinstance(children, Iterable) and not isinstance(children, str):
        return Markup("".join(map(join, children)))
    return escape(children)


def button(label: Any, click: str, value: Any = None, kind: str = "", **attributes: Any) -> Markup:
    """The action receives `value`. `kind` is primary, quiet, chip or a class of your own."""
    return tag(
        f"button.{kind}", label, data_click=click, data_value=json.dumps(value), **attributes
    )


def segmented(click: str, choices: Mapping[Any, str], chosen: Any) -> Markup:
    """A row of buttons, one for each value → label, of which one is pressed."""
    buttons = (
        button(label, click, value, aria_pressed=str(value == chosen).lower())
        for value, label in choices.items()
    )
    return tag("div.segmented", buttons, role="group")


def select(change: str, choices: Mapping[Any, str], chosen: Any, **attributes: Any) -> Markup:
    """A drop-down list of value → label. The action receives the value."""
    options = (
        tag("option", label, value=json.dumps(value), selected=bool(value == chosen))
        for value, label in choices.items()
    )
    return tag("select", options, data_change=change, **attributes)


def slider(change: str, percent: int, title: str) -> Markup:
    """A slider from 0 to 100. The action receives its place as text, also while it moves."""
    limits = {"type": "range", "min": 0, "max": 100, "step": 5}
    return tag("input", **limits, value=percent, data_change=change, title=title, aria_label=title)


def heading(title: str, caption: str = "", *tools: Any) -> Markup:
    """The top line of a card: its title, a quiet caption, and tools at the right."""
    words = tag("h2", title), bool(caption) and tag("span.caption", caption)
    return tag("header", words, tag("div.tools", tools))


def swatch(colour: str) -> Markup:
    """A small patch of a CSS colour."""
    return tag("i.swatch", style=f"background:{colour}")
