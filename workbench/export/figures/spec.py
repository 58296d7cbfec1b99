"""A Plotly figure as plain dictionaries, with its arrays decoded and its defaults filled in."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.export.figures.markup import plain
from workbench.plots.printing import SCREEN_ONLY, decoded

Part = dict[str, Any]
"""A trace, a layout or anything within them."""

OTHER = {"x": "y", "y": "x"}


@dataclass(frozen=True)
class Spec:
    """A figure's visible traces and its layout. Every trace has a type, axes and coordinates."""

    traces: list[Part]
    layout: Part

    @property
    def meta(self) -> Part:
        """What the figure says of itself beyond the screen's needs."""
        return meta_of(self.layout)

    def axis(self, name: str) -> Part:
        """The layout of an axis such as "x2"."""
        return self.layout.get(f"{name[0]}axis{name[1:]}", {})

    def on(self, name: str) -> list[Part]:
        """The traces that use an axis."""
        return [trace for trace in self.traces if trace[f"{name[0]}axis"] == name]


def read(figure: go.Figure | str) -> Spec:
    """Read a figure or its JSON. Both go through JSON, so that both give the same file."""
    if not isinstance(figure, go.Figure | str):
        raise WorkbenchError(f"A Plotly figure is needed, not a {type(figure).__name__}.")
    text = figure if isinstance(figure, str) else figure.to_json(validate=False)
    try:
        whole = json.loads(text, object_hook=decoded)
        traces, layout = whole.get("data", []), whole.get("layout", {})
    except (ValueError, AttributeError) as error:
        raise WorkbenchError("That text is not a figure's to_json().") from error
    for key in ("annotations", "shapes", "images"):
        layout[key] = [each for each in layout.get(key, []) if each.get("visible", True) is True]
    layout["annotations"] = [e for e in layout["annotations"] if e.get("name") != SCREEN_ONLY]
    shown = [_completed(each) for each in traces if each.get("visible", True) is True]
    return Spec(shown, layout | {"frames": whole["frames"]} if whole.get("frames") else layout)


def meta_of(part: Part) -> Part:
    """A trace's or a layout's `meta`, which Plotly allows to be anything."""
    meta = part.get("meta")
    return meta if isinstance(meta, dict) else {}


def title_of(part: Part) -> str:
    """The title of an axis, a legend, a colour bar or a layout, as markup."""
    title = part.get("title", "")
    return str(title.get("text", "") if isinstance(title, dict) else title)


def is_array(value: Any) -> bool:
    """Whether an attribute has a value for each point."""
    return isinstance(value, list | np.ndarray)


def each_of(value: Any, count: int) -> list[Any]:
    """An attribute's value for each of `count` points."""
    return [*value, *[None] * count][:count] if is_array(value) else [value] * count


def has_words(values: Any) -> bool:
    """Whether coordinates are categories."""
    return isinstance(values, list) and any(isinstance(each, str) for each in values)


def along(bars: Part) -> str:
    """The letter of the axis that bars grow along."""
    return "x" if bars.get("orientation") == "h" else "y"


def is_seen(trace: Part) -> bool:
    """False for a trace that is only there to take clicks."""
    opacity = trace.get("marker", {}).get("opacity", 1)
    return trace.get("opacity", 1) > 0 and bool(np.any(opacity))


def told_names(trace: Part, letter: str) -> list[str] | None:
    """The full names that a trace's `meta` gives to the places 0, 1, … of an axis."""
    names = meta_of(trace).get("columns" if letter == "x" else "rows")
    return None if names is None else [str(name) for name in names]


def tick_names(axis: Part) -> dict[float, str]:
    """The words that an axis puts in place of numbers."""
    pairs = zip(axis.get("tickvals", ()), axis.get("ticktext", ()), strict=False)
    return {place: plain(text) for place, text in pairs}


def error_ends(trace: Part, letter: str) -> tuple[Array, Array] | None:
    """The low and the high end of each point's error bar."""
    error = trace.get(f"error_{letter}", {})
    if "array" not in error or not error.get("visible", True):
        return None
    values = np.asarray(trace[letter], float)
    sides = error.get("arrayminus", error["array"]), error["array"]
    below, above = (np.array(each_of(side, len(values)), float) for side in sides)
    return values - below, values + above


def _completed(trace: Part) -> Part:
    trace = {"type": "scatter"} | trace
    if trace["type"] == "scattergl":
        trace["type"] = "scatter"
    if "z" in trace:
        trace["z"] = z = np.atleast_2d(trace["z"])
        counts = {"y": z.shape[0], "x": z.shape[1]}
    else:
        given = [len(trace[letter]) for letter in "xy" if letter in trace]
        counts = dict.fromkeys("xy", min(given, default=0))
        if trace["type"] == "bar" and "y" not in trace:
            trace.setdefault("orientation", "h")
    for letter, count in counts.items():
        name = trace.get(f"{letter}axis", letter)
        trace[f"{letter}axis"] = letter if name == f"{letter}1" else name
        start, step = trace.pop(f"{letter}0", 0), trace.pop(f"d{letter}", 1)
        if letter not in trace:
            trace[letter] = start + step * np.arange(count)
        elif "z" not in trace:
            trace[letter] = trace[letter][:count]
    return trace
