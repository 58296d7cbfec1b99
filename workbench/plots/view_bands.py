"""The weights of several views' kernels: ticks name the views, and colours the kinds."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.base.palette import PALETTE
from workbench.inspection.levels import Level, groups_of, has_two_levels, has_views
from workbench.plots.kernel_names import kinds_of, tick_names
from workbench.plots.matrix import named_axis
from workbench.plots.printing import SCREEN_ONLY, for_print
from workbench.plots.style import MUTED, escape, figure
from workbench.study import Result

_STRIP = {"ysizemode": "pixel", "yref": "paper", "yanchor": 0, "y0": -7, "y1": -2}
_COLOURS = tuple(PALETTE.values())


def needs_bands(result: Result, level: Level) -> bool:
    """Whether several views are shown by kernel, whose whole names would crowd out the figure."""
    has_several = has_views(result) and len(set(groups_of(result).values())) > 1
    return level == "kernels" and has_several and has_two_levels(result)


def banded_columns(result: Result) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """A heatmap's axis with a tick for each view, and shapes that part the views and mark kinds."""
    views = pd.Series(list(groups_of(result).values()))
    middles = views.index.to_series().groupby(views, sort=False).mean()
    axis = named_axis(list(tick_names(result, "groups", 12).values()))
    axis |= {"tickvals": middles.tolist(), "range": [-0.5, len(views) - 0.5]}
    colours = _kind_colours(result)
    strip = [
        {"type": "rect", "x0": place - 0.45, "x1": place + 0.45, "fillcolor": colours[kind]}
        | {"line": {"width": 0}}
        | _STRIP
        for place, kind in enumerate(kinds_of(result).values())
    ]
    partings = [
        {"type": "line", "yref": "paper", "x0": place - 0.5, "x1": place - 0.5, "y0": 0, "y1": 1}
        | {"line": {"color": MUTED, "width": 0.6}}
        for place in np.flatnonzero(views != views.shift())[1:].tolist()
    ]
    return axis | {"ticklabelstandoff": 9}, strip + partings


def stacked_totals(result: Result, totals: pd.Series) -> go.Figure:
    """A row for each view, with its kernels' shares end to end, above a key to the kinds."""
    names, colours = tick_names(result, "groups", 12), _kind_colours(result)
    rows = totals.index.map(groups_of(result)).map({view: row for row, view in enumerate(names)})
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": totals.to_numpy(),
        "y": rows.tolist(),
        "base": (totals.groupby(rows).cumsum() - totals).tolist(),
        "width": 0.7,
        "meta": {"rows": list(names)},
        "marker": {"color": [colours[kind] for kind in kinds_of(result).values()]},
        "hovertext": [f"{escape(name)}: {share:.1%}" for name, share in totals.items()],
        "hoverinfo": "text",
    }
    sums = totals.groupby(rows).sum()
    words = {"showarrow": False, "xanchor": "left", "font": {"size": 10, "color": MUTED}}
    notes = [words | {"x": share, "y": row, "text": f"{share:.0%}"} for row, share in sums.items()]
    left = 10 + 6.3 * max(map(len, names.values()))
    lines = _key_lines(colours)
    key = {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "yanchor": "top", "align": "left"}
    key |= {"xshift": -left, "text": "<br>".join(lines), "name": SCREEN_ONLY}
    extent = {"range": [max(len(names), 6) - 0.5, -0.5], "fixedrange": True, "automargin": False}
    listed = {"view": totals.index.map(groups_of(result)), "kernel": totals.index}
    return figure(
        [bars],
        barmode="overlay",
        annotations=[*notes, words | key],
        xaxis={"visible": False, "fixedrange": True, "range": [0, float(sums.max()) or 1]},
        yaxis=named_axis(list(names.values()), rows=True) | extent,
        margin={"l": left, "r": 28, "t": 2, "b": 6 + 13 * len(lines)},
        meta=for_print(listed | {"share": totals.to_numpy()}, colours),
    )


def _kind_colours(result: Result) -> dict[str, str]:
    return dict(zip(dict.fromkeys(kinds_of(result).values()), cycle(_COLOURS)))


def _key_lines(colours: dict[str, str], letters: int = 22) -> list[str]:
    """As text, since Plotly's legend would take a line for each kind in so narrow a figure."""
    lines: list[str] = []
    used = letters
    for kind, colour in colours.items():
        if used + len(kind) + 2 > letters:
            lines.append("")
            used = 0
        lines[-1] += f"<span style='color:{colour}'>■</span> {escape(kind)}  "
        used += len(kind) + 4
    return lines
