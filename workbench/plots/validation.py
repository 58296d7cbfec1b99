"""Figures of a cross-validation and of a leaderboard. Scores are drawn in points (0–100)."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.base.text import signed
from workbench.experiments.leaderboard import Leaderboard
from workbench.experiments.validation import CrossValidation
from workbench.plots.printing import for_print, long_form
from workbench.plots.style import ACCENT, INK, MUTED, escape, figure, notice, short
from workbench.scoring.scorecard import METRIC_TITLES

MOST_WEIGHTS = 24
_KINDS = {"learner": ("Learner", ACCENT, "circle"), "baseline": ("Baseline", "#d2601f", "square")}
_LEGEND = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}


def stability_figure(validation: CrossValidation, level: str = "groups") -> go.Figure:
    """Draw each view's or kernel's share of the weight in every fold.

    Parameters
    ----------
    validation : CrossValidation
        From `cross_validate`.
    level : {"groups", "kernels"}, default="groups"
        What a row stands for. The 24 heaviest are drawn.

    Returns
    -------
    plotly.graph_objects.Figure
        A bar for the mean, a dot for each fold, and at the right how many folds use it.

    Examples
    --------
    >>> from workbench import cross_validate
    >>> from workbench.plots.validation import stability_figure
    >>> found = cross_validate("digits", cv=3, kernels="pixels,ink", n_train=10)
    >>> [len(trace.x) for trace in stability_figure(found).data]
    [2, 6]
    """
    table = validation.stability(level).sort_values("mean", ascending=False, kind="stable")
    if table.empty:
        return notice(f"{validation.settings.learner.title} reports no kernel weights.")
    table, count = table.head(MOST_WEIGHTS), len(validation.runs)
    weights = validation.weights(level)[table.index]
    shares, places = 100 * weights, np.arange(len(table))
    means = {
        "type": "bar",
        "name": "Mean",
        "orientation": "h",
        "x": shares.mean().tolist(),
        "y": places.tolist(),
        "width": 0.62,
        "meta": {"rows": list(table.index)},
        "marker": {"color": "#c5d6f6"},
        "hovertext": [f"{escape(name)}: {mean:.1f}%" for name, mean in shares.mean().items()],
        "hoverinfo": "text",
    }
    folds = {
        "type": "scatter",
        "name": "One fold",
        "mode": "markers",
        "x": shares.to_numpy().ravel().tolist(),
        "y": np.add.outer(np.linspace(-0.2, 0.2, count + 2)[1:-1], places).ravel().tolist(),
        "marker": {"color": "#1d469f", "size": 5, "opacity": 0.7},
        "cliponaxis": False,
        "hovertext": [f"Fold {n}: {s:.1f}%" for n, row in shares.iterrows() for s in row],
        "hoverinfo": "text",
    }
    used = [f"in {round(each * count)} of {count}" for each in table["used"]]
    return figure(
        [means, folds],
        xaxis={"title": {"text": "Share of the weight (%)"}, "rangemode": "tozero"}
        | {"fixedrange": True},
        yaxis=named_rows(list(table.index)),
        annotations=_at_right(used, "Used"),
        margin={"r": 72, "t": 24},
        legend=_LEGEND,
        meta=for_print(long_form(weights, "fold", level.removesuffix("s"), "share")),
    )


def leaderboard_figure(board: Leaderboard, metric: str | None = None) -> go.Figure:
    """Draw a forest plot of each model's paired difference from the current one.

    Parameters
    ----------
    board : Leaderboard
        From `leaderboard`.
    metric : str, optional
        One of its `metrics`. By default the class-mean accuracy.

    Returns
    -------
    plotly.graph_objects.Figure
        A mark with its 95% interval for each model, the best first. It is filled where the
        interval leaves out zero.

    Examples
    --------
    >>> from workbench import leaderboard
    >>> from workbench.plots.validation import leaderboard_figure
    >>> board = leaderboard("digits", cv=3, models="svm", kernels="pixels,ink", n_train=10)
    >>> [trace.name for trace in leaderboard_figure(board).data]
    ['Learner', 'Baseline']
    """
    table = board.table(metric).dropna(subset="score")
    own = board.entries[board.reference].title
    if board.reference not in table.index:
        return notice(f"{own} did not run, so there are no paired differences.", 40)
    table = table.assign(place=range(len(table)), change=table["change"].fillna(0))
    traces = [_marks(table[table["kind"] == kind], *look) for kind, look in _KINDS.items()]
    score = METRIC_TITLES[metric or board.primary_metric]
    title = f"{score}, in points<br>against {escape(short(own, 28))}"
    zero = {"zeroline": True, "zerolinecolor": MUTED, "fixedrange": True}
    columns = ["kind", "score", "change", "change_low", "change_high", "clear"]
    return figure(
        [each | {"meta": {"rows": list(table["title"])}} for each in traces if each["x"]],
        xaxis={"title": {"text": title}, **zero},
        yaxis=named_rows(list(table["title"])),
        margin={"t": 24},
        legend=_LEGEND,
        meta=for_print(table.set_index("title").rename_axis("model")[columns]),
    )


def _marks(table: pd.DataFrame, name: str, colour: str, symbol: str) -> dict[str, Any]:
    change, low, high = (100 * table[each] for each in ("change", "change_low", "change_high"))
    spans = [
        "" if pd.isna(a) else f" ({signed(a)} to {signed(b)})"
        for a, b in zip(low, high, strict=True)
    ]
    hover = zip(table["title"], change, spans, strict=True)
    fills = [colour if clear else "white" for clear in table["clear"]]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": change.tolist(),
        "y": table["place"].tolist(),
        "marker": {"symbol": symbol, "size": 8, "color": fills}
        | {"line": {"color": colour, "width": 1.5}},
        "error_x": {"array": (high - change).tolist(), "arrayminus": (change - low).tolist()}
        | {"color": colour, "thickness": 1.3, "width": 0},
        "hovertext": [f"{escape(title)}: {signed(value)}{span}" for title, value, span in hover],
        "hoverinfo": "text",
    }


def named_rows(names: list[str]) -> dict[str, Any]:
    """Names on a numeric axis, from the top, so that a view called 7 is not read as a value."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [escape(short(name, 32)) for name in names],
        "tickfont": {"color": INK, "size": 11},
        "ticklabelstandoff": 6,
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
        "fixedrange": True,
    }


def _at_right(texts: list[str], title: str) -> list[dict[str, Any]]:
    look = {"xref": "paper", "x": 1, "xanchor": "left", "xshift": 10, "showarrow": False}
    look["font"] = {"size": 11, "color": MUTED}
    top = look | {"text": title, "yref": "paper", "y": 1, "yanchor": "bottom"}
    return [top, *(look | {"text": text, "y": place} for place, text in enumerate(texts))]
