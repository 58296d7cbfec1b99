"""The marks that the lessons' figures are drawn with."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from workbench.base.arrays import Array
from workbench.base.palette import PALETTE
from workbench.plots.style import INK, data_uri, figure
from workbench.teaching.plane import Grid

Trace = dict[str, Any]

LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}

# Green and red are kept for targets and impostors.
_COLOURS = np.array([hex_to_rgb(PALETTE[name]) for name in ("blue", "orange", "plum")], np.uint8)
_REGION_STRENGTH = 0.2


def dots(points: Array, labels: Array, size: float = 9, **marker: Any) -> Trace:
    """Points in their classes' colours, each with its index as `customdata`."""
    colours = [f"#{bytes(colour).hex()}" for colour in _COLOURS[labels]]
    style = {"color": colours, "size": size, "line": {"color": "white", "width": size / 9}}
    return at(points) | {
        "mode": "markers",
        "marker": style | marker,
        "customdata": list(range(len(points))),
        "hoverinfo": "none",
        "showlegend": False,
    }


def listed(points: Array, labels: Array) -> pd.DataFrame:
    """The table of `dots`."""
    return pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "class": labels}).rename_axis(
        "point"
    )


def at(points: Array) -> Trace:
    """The `x` and `y` of a trace, from points (n, 2)."""
    return dict(zip("xy", points.round(4).T.tolist(), strict=True))


def rings(points: Array, name: str, size: float = 14) -> Trace:
    """A ring around each of the points (n, 2), under one name in the legend."""
    marker = {"symbol": "circle-open", "size": size, "color": INK, "line": {"width": 1.2}}
    return at(points) | {"mode": "markers", "marker": marker, "name": name, "hoverinfo": "skip"}


def links(points: Array, pairs: Array, colour: str, width: float, **more: Any) -> Trace:
    """A line for each of the `pairs` (k, 2) of indices."""
    ends = points[pairs].round(4).tolist()
    path = [point for pair in ends for point in (*pair, (None, None))] or [(None, None)]
    line = {"mode": "lines", "line": {"color": colour, "width": width}, "hoverinfo": "skip"}
    return dict(zip("xy", map(list, zip(*path, strict=True)), strict=True)) | line | more


def regions(grid: Grid, labels: Array, confidence: Array | float = 1.0) -> Trace:
    """A layout image of the class in each cell."""
    strength = _REGION_STRENGTH * np.asarray(confidence)[..., None]
    picture = (255 - strength * (255 - _COLOURS[labels])).astype(np.uint8)
    half = (grid.xs[1] - grid.xs[0]) / 2
    box = {"x": grid.xs[0] - half, "sizex": 2 * half * len(grid.xs), "xref": "x"}
    box |= {"y": grid.ys[-1] + half, "sizey": 2 * half * len(grid.ys), "yref": "y"}
    source = data_uri(np.ascontiguousarray(picture[::-1]), lossless=True)
    return box | {"source": source, "sizing": "stretch", "layer": "below"}


def plane(traces: list[Trace], extent: Array, **layout: Any) -> go.Figure:
    """A figure with equal units on both axes, which holds the points of `extent` (n, 2)."""
    x_range, y_range = np.column_stack([extent.min(axis=0), extent.max(axis=0)]).tolist()
    return figure(
        traces,
        xaxis={"visible": False, "range": x_range},
        yaxis={"visible": False, "range": y_range, "scaleanchor": "x"},
        legend=LEGEND,
        dragmode=False,
        **layout,
    )


def curves(table: pd.DataFrame, colours: list[str], **more: Any) -> list[Trace]:
    """A line for each column, over the index."""
    return [
        {"x": table.index.tolist(), "y": table[name].tolist(), "name": name, "mode": "lines"}
        | {"line": {"color": colour, "width": 2}}
        | more
        for name, colour in zip(table, colours, strict=False)
    ]


def cursor(x: float) -> Trace:
    """An upright line across a chart."""
    ends = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    return ends | {"type": "line", "line": {"color": INK, "width": 1.5, "dash": "dot"}}


def axis(title: str, **more: Any) -> Trace:
    """A titled axis that can't be zoomed."""
    return {"title": {"text": title}, "fixedrange": True} | more
