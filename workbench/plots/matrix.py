"""What the heatmaps share: named rows and columns, and a frame around chosen cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.plots.style import INK, escape, short

MOST_NAMED = 30
"""An axis with more entries than this names them on hover only."""


def named_axis(
    names: Sequence[str], rows: bool = False, shown: bool = True, most: int | None = 12
) -> dict[str, Any]:
    """Entries by number, since Plotly would merge names that are alike. Rows run from the top."""
    count = len(names)
    extent = [-0.5, count - 0.5]
    axis = {"range": extent[::-1] if rows else extent, "showgrid": False, "showline": False}
    if not shown or count > MOST_NAMED:
        return axis | {"showticklabels": False}
    return axis | {
        "tickvals": list(range(count)),
        "ticktext": [escape(name if most is None else short(name, most)) for name in names],
        "tickfont": {"size": 11 if count <= 12 else 9.5 if count <= 24 else 8},
        "tickangle": 0 if rows or max(map(len, names), default=0) <= 2 else -90,
        "ticklabelstandoff": 3,
    }


def cell_names(rows: Sequence[str], columns: Sequence[str], joint: str) -> list[list[str]]:
    """The `text` of a heatmap: each cell's row and column."""
    tails = [joint + escape(name) for name in columns]
    return [[head + tail for tail in tails] for head in map(escape, rows)]


def heatmap(values: Array, hover: str, colorscale: list, **more: Any) -> dict[str, Any]:
    """A trace. `hover` is a Plotly template."""
    gap = 1 if max(values.shape) <= MOST_NAMED else 0
    return {
        "type": "heatmap",
        "z": np.asarray(values, np.float32),
        "colorscale": colorscale,
        "showscale": False,
        "xgap": gap,
        "ygap": gap,
        "hovertemplate": f"{hover}<extra></extra>",
    } | more


def frame(rows: tuple[int, int], columns: tuple[int, int]) -> dict[str, Any]:
    """A shape around the cells from the first to the last of each."""
    corners = {"y0": rows[0] - 0.5, "y1": rows[1] + 0.5}
    corners |= {"x0": columns[0] - 0.5, "x1": columns[1] + 0.5}
    return {"type": "rect", "line": {"color": INK, "width": 1.5}} | corners


def cell_frames(cell: tuple[int, int] | None) -> list[dict[str, Any]]:
    """The shapes that frame one cell, given its row and column. None has no frame."""
    return [] if cell is None else [frame((cell[0], cell[0]), (cell[1], cell[1]))]


def band_edges(sizes: Sequence[int] | Array) -> Array:
    """The edges of rows that fill one unit for each class."""
    starts = [band + np.arange(size) / size for band, size in enumerate(sizes)]
    return np.concatenate([*starts, [len(sizes)]]) - 0.5
