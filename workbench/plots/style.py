"""One look for every figure, and the means to put users' text and pictures in one."""

import html
from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from textwrap import wrap
from typing import Any

import plotly.graph_objects as go
from PIL import Image
from plotly.basedatatypes import BaseTraceType

from workbench.base.arrays import Array
from workbench.base.palette import PALETTE, class_colours

FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif"
INK, MUTED, LINE = "#1c2430", "#667085", "#e4e7ec"
ACCENT, GOOD, BAD = "#2f63d8", "#008068", "#b42408"
"""GOOD is a bluish green and BAD a darker red, which colour-blind readers can tell apart."""
COLORWAY = (
    ACCENT,
    *(PALETTE[name] for name in ("orange", "plum", "sky", "green", "yellow", "pink")),
)
"""For series that aren't classes."""

SEQUENTIAL = [[0, "#f6f8fc"], [0.25, "#c5d6f6"], [0.6, "#5b8be6"], [1, "#16357f"]]
DIVERGING = [[0, "#b5471b"], [0.3, "#f2bd9b"], [0.5, "#f8f8f8"], [0.7, "#a9c3f2"], [1, "#1d469f"]]
"""Orange below the middle and blue above it: use with `zmid=0`."""

_AXIS = {
    "gridcolor": "#eef0f4",
    "linecolor": LINE,
    "zeroline": False,
    "ticks": "",
    "automargin": True,
    "tickfont": {"size": 11, "color": MUTED},
    "title": {"font": {"size": 11, "color": MUTED}, "standoff": 8},
}
_TEMPLATE = {
    "layout": {
        "font": {"family": FONT, "size": 12, "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "colorway": list(COLORWAY),
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "bordercolor": LINE, "font": {"color": INK, "size": 12}},
        "legend": {"font": {"size": 11}},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}


def figure(traces: Sequence[dict[str, Any] | BaseTraceType] = (), **layout: Any) -> go.Figure:
    """A figure in the common look. Plotly's validation is skipped, as it costs more than all else.

    So spell out nested dictionaries: `xaxis={"title": {"text": "C"}}`, not `xaxis_title="C"`.
    """
    return go.Figure(
        {"data": list(traces), "layout": {"template": _TEMPLATE, **layout}}, _validate=False
    )


def notice(words: str, line_length: int = 200) -> go.Figure:
    """An empty figure that says why it is empty."""
    lines = "<br>".join(map(escape, wrap(words, line_length)))
    note = {"text": lines, "showarrow": False, "font": {"color": MUTED, "size": 13}}
    centred = note | {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5}
    hidden = {"visible": False, "fixedrange": True}
    return figure(annotations=[centred], xaxis=hidden, yaxis=hidden)


def escape(text: object) -> str:
    """Users' text for any label: Plotly would render its tags and links, and fill in `%{x}`."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{")


def short(text: str, most: int = 18) -> str:
    """Text cut to fit a tick or a tag. Escape it afterwards."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def css_colours(classes: Sequence[str]) -> list[str]:
    """Each class's colour as "#rrggbb"."""
    return [f"#{bytes(colour).hex()}" for colour in class_colours(classes)]


def data_uri(image: Array, lossless: bool = False) -> str:
    """A uint8 picture for `src`: JPEG, or with `lossless` PNG, which may have transparency."""
    kind, options = (
        ("png", {"compress_level": 1}) if lossless else ("jpeg", {"quality": 88, "subsampling": 0})
    )
    encoded = BytesIO()
    Image.fromarray(image).save(encoded, kind, **options)
    return f"data:image/{kind};base64,{b64encode(encoded.getvalue()).decode()}"
