"""What cues contribute, and what changed between two runs. Scores are drawn in points (0–100)."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from workbench.base.text import signed
from workbench.experiments.ablation import Ablation
from workbench.experiments.comparison import Comparison
from workbench.experiments.intervals import class_intervals
from workbench.experiments.validation.comparison import FoldComparison
from workbench.plots.printing import for_print
from workbench.plots.style import (
    ACCENT,
    BAD,
    DIVERGING,
    GOOD,
    INK,
    MUTED,
    css_colours,
    escape,
    figure,
    short,
)
from workbench.scoring.scorecard import METRIC_TITLES
from workbench.scoring.scores import SCORES
from workbench.study.results import Result

EFFECT_TITLES = {"shapley": "Shapley value", "leave_one_out": "Leave one out"}
UNCLEAR = "#c3cad5"
"""The colour of a bar whose interval takes in zero."""

_MOST_NUMBERED_CELLS = 200
_ZERO = {"zeroline": True, "zerolinecolor": MUTED, "fixedrange": True}


def importance_figure(ablation: Ablation, metric: str | None = None) -> go.Figure:
    """Draw what each cue contributes, beside the weight that the learner gave it.

    The two often differ: a cue with much weight adds little if another can stand in for it.

    Parameters
    ----------
    ablation : Ablation
        A finished ablation, from `ablate`.
    metric : str, optional
        A key of `Result.metrics`. By default the class-mean accuracy.

    Returns
    -------
    plotly.graph_objects.Figure
        Bars of the Shapley values and of the leave-one-out effects, in points and with 95%
        intervals, and bars of the weights.

    Raises
    ------
    WorkbenchError
        If the metric is unknown, or the ablation is unfinished.

    Examples
    --------
    >>> from workbench import Study, ablate
    >>> from workbench.plots.effects import importance_figure
    >>> ablation = ablate(Study("digits"), kernels="ink,rows", n_train=5)
    >>> [bars.name for bars in importance_figure(ablation).data[:2]]
    ['Shapley value', 'Leave one out']
    """
    table = 100 * ablation.importance(metric)
    names = [ablation.players.titles[name] for name in table.index]
    places, score = list(range(len(names))), METRIC_TITLES[metric or ablation.primary_metric]
    traces: list[dict[str, Any]] = []
    for (effect, title), colour in zip(EFFECT_TITLES.items(), (ACCENT, "#a9c3f2"), strict=True):
        ends = table[f"{effect}_low"], table[f"{effect}_high"]
        bars = _bars(table[effect], *ends, names, horizontal=True)
        traces.append(bars | {"name": title, "marker": {"color": colour}})
    weights = {
        "type": "bar",
        "orientation": "h",
        "xaxis": "x2",
        "x": table["weight"].fillna(0).tolist(),
        "y": places,
        "text": ["none" if pd.isna(share) else f"{share:.0f}%" for share in table["weight"]],
        "textposition": "outside",
        "textfont": {"size": 11, "color": MUTED},
        "constraintext": "none",
        "width": 0.45,
        "marker": {"color": UNCLEAR},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return figure(
        [*traces, weights],
        xaxis={"domain": [0, 0.68], "title": {"text": f"{score}: points gained"}, **_ZERO},
        xaxis2={"domain": [0.75, 1], "title": {"text": "Weight"}, "fixedrange": True}
        | {"range": [0, 130], "showticklabels": False, "showgrid": False},
        yaxis=_named_axis(names) | {"autorange": "reversed"},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        bargap=0.3,
        meta=for_print(ablation.importance(metric).set_axis(names).rename_axis("cue")),
    )


def class_gain_figure(
    ablation: Ablation, player: str, metric: str | None = None, effect: str = "shapley"
) -> go.Figure:
    """Draw what each class gains from one cue, the largest gain first.

    A bar is green or red where its 95% interval leaves out zero, and otherwise grey.

    Parameters
    ----------
    ablation : Ablation
        A finished ablation, from `ablate`.
    player : str
        The cue, by its name in `ablation.importance()`.
    metric : str, optional
        A column of `Result.class_scores`. By default the class-mean accuracy.
    effect : {"shapley", "leave_one_out"}, default="shapley"
        The cue's mean gain over all orders of adding the cues, or what is lost without it alone.

    Returns
    -------
    plotly.graph_objects.Figure
        A bar for each class, in points.

    Raises
    ------
    WorkbenchError
        If the metric or the effect is unknown, or the ablation is unfinished.

    Examples
    --------
    >>> from workbench import Study, ablate
    >>> from workbench.plots.effects import class_gain_figure
    >>> ablation = ablate(Study("digits"), kernels="ink,rows", n_train=5)
    >>> gains = list(class_gain_figure(ablation, "rows").data[0].y)
    >>> len(gains), gains == sorted(gains, reverse=True)
    (10, True)
    """
    title = f"Points gained from {escape(ablation.players.titles[player])}"
    return _ranked(ablation.by_class(metric, effect).loc[player], "gain", title)


def class_change_figure(
    comparison: Comparison | FoldComparison, metric: str | None = None
) -> go.Figure:
    """Draw each class's change from run a to run b, the largest gain first.

    A bar is green or red where its 95% interval leaves out zero, and otherwise grey.

    Parameters
    ----------
    comparison : Comparison
        Two runs, from `compare`.
    metric : str, optional
        A column of `Result.class_scores`. By default the class-mean accuracy.

    Returns
    -------
    plotly.graph_objects.Figure
        A bar for each class, in points.

    Raises
    ------
    WorkbenchError
        If classes have no such metric.

    Examples
    --------
    >>> from workbench import Study, compare
    >>> from workbench.plots.effects import class_change_figure
    >>> study = Study("digits")
    >>> comparison = compare(study.run(kernels="rows", n_train=5), study.run())
    >>> changes = list(class_change_figure(comparison).data[0].y)
    >>> len(changes), changes[0] > 0
    (10, True)
    """
    return _ranked(comparison.class_scores(metric), "change", "Change in points")


def class_score_figure(result: Result, metric: str | None = None) -> go.Figure:
    """Draw each class's score with its 95% interval, the best first.

    Parameters
    ----------
    result : Result
        A run of either task.
    metric : str, optional
        A column of `Result.class_scores`. By default the class-mean accuracy.

    Returns
    -------
    plotly.graph_objects.Figure
        A bar in its own colour for each class that has the score, in per cent.

    Raises
    ------
    WorkbenchError
        If classes have no such metric, or the run has no scores yet.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.effects import class_score_figure
    >>> result = Study("digits").run()
    >>> scores = list(class_score_figure(result).data[0].y)
    >>> len(scores), scores == sorted(scores, reverse=True)
    (10, True)
    """
    name = metric or result.primary_metric
    table = class_intervals(result, name).assign(colour=css_colours(result.classes))
    table = table.dropna(subset="score").sort_values("score", ascending=False, kind="stable")
    scores = table[["score", "low", "high"]].rename_axis("class")
    score, low, high = (100 * column for _, column in scores.items())
    bars = _bars(score, low, high, list(table.index), number="{:.1f}".format)
    return figure(
        [bars | {"marker": {"color": table["colour"].tolist()}}],
        xaxis=_named_axis(list(table.index)),
        yaxis={
            "title": {"text": f"{name.replace('_', ' ')} (%)"},
            "range": [100 * SCORES[name].worst, 101],
        },
        meta=for_print(scores.rename(columns={"score": name})),
    )


def gain_matrix_figure(
    ablation: Ablation, metric: str | None = None, effect: str = "shapley"
) -> go.Figure:
    """Draw what every class gains from every cue, as a grid.

    Blue is a gain and orange a loss. In a grid of up to 200 cells, the number is written where its
    95% interval leaves out zero.

    Parameters
    ----------
    ablation : Ablation
        A finished ablation, from `ablate`.
    metric : str, optional
        A column of `Result.class_scores`. By default the class-mean accuracy.
    effect : {"shapley", "leave_one_out"}, default="shapley"
        The cue's mean gain over all orders of adding the cues, or what is lost without it alone.

    Returns
    -------
    plotly.graph_objects.Figure
        A heatmap in points, with a row for each cue and a column for each class.

    Raises
    ------
    WorkbenchError
        If the metric or the effect is unknown, or the ablation is unfinished.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench import Study, ablate
    >>> from workbench.plots.effects import gain_matrix_figure
    >>> ablation = ablate(Study("digits"), kernels="ink,rows", n_train=5)
    >>> np.shape(gain_matrix_figure(ablation).data[0].z)
    (2, 10)
    """
    table, players = ablation.by_class(metric, effect), list(ablation.players.kernels)
    gains = 100 * table["gain"].unstack().loc[players].dropna(axis=1, how="all")
    clear = table["clear"].unstack().loc[players, gains.columns]
    numbers = gains.map(_gain).where(clear & (gains.size <= _MOST_NUMBERED_CELLS), "")
    titles = list(ablation.players.titles.values())
    heatmap = {
        "type": "heatmap",
        "z": gains.to_numpy().tolist(),
        "text": numbers.to_numpy().tolist(),
        "texttemplate": "%{text}",
        "hovertext": [
            [escape(f"{name}, {cue}: {signed(gain)} points") for name, gain in row.items()]
            for cue, (_, row) in zip(titles, gains.iterrows(), strict=True)
        ],
        "hoverinfo": "text",
        "colorscale": DIVERGING,
        "zmid": 0,
        "xgap": 2,
        "ygap": 2,
        "colorbar": {"thickness": 8, "outlinewidth": 0},
        "meta": {"rows": titles, "columns": list(gains), "value": "points gained"}
        | {"classes": "columns"},
    }
    yaxis = _named_axis(titles) | {"autorange": "reversed"}
    listed = table[["gain", "low", "high", "clear"]].dropna(subset="gain")
    listed = listed.rename(ablation.players.titles, level=0).rename_axis(["cue", "class"])
    return figure([heatmap], xaxis=_named_axis(list(gains)), yaxis=yaxis, meta=for_print(listed))


def _gain(points: float) -> str:
    """As few decimals as keep a gain from reading as none."""
    return signed(points, 0 if abs(points) >= 0.95 else 1 if abs(points) >= 0.095 else 2)


def _ranked(table: pd.DataFrame, column: str, title: str) -> go.Figure:
    """Bars in grey where the interval takes in zero."""
    table = table.dropna(subset=column).sort_values(column, ascending=False, kind="stable")
    names = list(table.index)
    pairs = zip(table[column], table["clear"], strict=True)
    colours = [(GOOD if value > 0 else BAD) if clear else UNCLEAR for value, clear in pairs]
    bars = _bars(100 * table[column], 100 * table["low"], 100 * table["high"], names)
    yaxis = {"title": {"text": title}, **_ZERO}
    return figure(
        [bars | {"marker": {"color": colours}}],
        xaxis=_named_axis(names),
        yaxis=yaxis,
        meta=for_print(table[[column, "low", "high", "clear"]].rename_axis("class")),
    )


def _bars(
    values: pd.Series,
    low: pd.Series,
    high: pd.Series,
    names: list[str],
    horizontal: bool = False,
    number: Callable[[float], str] = signed,
) -> dict[str, Any]:
    along, across = ("x", "y") if horizontal else ("y", "x")
    spans = [
        "no interval" if pd.isna(a) else f"{number(a)} to {number(b)}"
        for a, b in zip(low, high, strict=True)
    ]
    hover = zip(names, values, spans, strict=True)
    return {
        "type": "bar",
        "orientation": "h" if horizontal else "v",
        along: values.tolist(),
        across: list(range(len(names))),
        "meta": {"rows" if horizontal else "columns": names},
        f"error_{along}": {
            "array": (high - values).tolist(),
            "arrayminus": (values - low).tolist(),
            "color": INK,
            "thickness": 1,
            "width": 0,
        },
        "hovertext": [f"{escape(name)}: {number(value)} ({span})" for name, value, span in hover],
        "hoverinfo": "text",
    }


def _named_axis(names: list[str]) -> dict[str, Any]:
    """Names on a numeric axis, so that a class called 7 or 2024-01 is not read as a value."""
    size = 11 if len(names) <= 40 else 8
    return {
        "ticklabeloverflow": "allow",
        "tickvals": list(range(len(names))),
        "ticktext": [escape(short(name)) for name in names],
        "tickfont": {"color": INK, "size": size},
        "showgrid": False,
    }
