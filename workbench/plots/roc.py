"""ROC and precision-recall curves, with the point at which the model works and the chance line."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.experiments.roc import RocCurves
from workbench.inspection.explain.naming import index_among
from workbench.plots.printing import for_print
from workbench.plots.style import INK, MUTED, css_colours, escape, figure, notice, short

_TITLES = {
    "false_positive_rate": "False positive rate",
    "recall": "Recall",
    "precision": "Precision",
}
_FADED = "#d5dae3"
_MOST_IN_LEGEND = 12
_CHANCE_LINES = 25  # at most
_STEPS = 500  # along an axis: finer detail than that can't be seen


def roc_figure(curves: RocCurves, label: int | str | None = None, legend: bool = True) -> go.Figure:
    """Draw each class's ROC curve: its recall against its false positive rate.

    Higher and further left is better. A dot marks the labels that the model gives, and the dashed
    diagonal is guessing.

    Parameters
    ----------
    curves : RocCurves
        What `roc_curves` or `RocCurves.of` returned.
    label : int or str, optional
        A class to pick out, by its index or its name. The others are then grey.
    legend : bool, default=True
        Whether a legend gives the coloured classes with their areas, if there are at most twelve.

    Returns
    -------
    plotly.graph_objects.Figure
        The chance line, a line for each class, and one trace of dots. A dot's `customdata` is the
        index of its class.

    Examples
    --------
    >>> from workbench.experiments.roc import RocCurves
    >>> from workbench.plots.roc import roc_figure
    >>> curves = RocCurves.of([0, 1], [[0.9, 0.1], [0.3, 0.7]], ["well", "ill"])
    >>> [trace.name for trace in roc_figure(curves).data]
    ['Chance', 'well (1.000)', 'ill (1.000)', 'Labels given']
    """
    return _figure(curves, label, legend, "roc_auc", "false_positive_rate", "recall")


def precision_recall_figure(
    curves: RocCurves, label: int | str | None = None, legend: bool = True
) -> go.Figure:
    """Draw each class's precision against its recall.

    Higher and further right is better. A dot marks the labels that the model gives. A dashed line
    is guessing, at a class's share of the items.

    Parameters
    ----------
    curves : RocCurves
        What `roc_curves` or `RocCurves.of` returned.
    label : int or str, optional
        A class to pick out, by its index or its name. The others are then grey.
    legend : bool, default=True
        Whether a legend gives the coloured classes with their areas, if there are at most twelve.

    Returns
    -------
    plotly.graph_objects.Figure
        As for `roc_figure`. The area under a class's steps is its average precision. A class that
        is never predicted has no dot.

    Examples
    --------
    >>> from workbench.experiments.roc import RocCurves
    >>> from workbench.plots.roc import precision_recall_figure
    >>> curves = RocCurves.of([0, 0, 0, 1], [[0.9, 0.1]] * 3 + [[0.3, 0.7]], ["well", "ill"])
    >>> precision_recall_figure(curves, "ill").data[0].y[0]
    0.25
    """
    return _figure(curves, label, legend, "average_precision", "recall", "precision")


def _figure(
    curves: RocCurves, label: int | str | None, legend: bool, area: str, x: str, y: str
) -> go.Figure:
    summary = curves.summary().reset_index().assign(colour=css_colours(curves.classes))
    drawn = summary[summary["roc_auc"].notna()]
    picked = drawn
    if label is not None:
        picked = drawn[drawn.index == index_among(curves.classes, label, "class")]
    if picked.empty:
        wanted = "two classes" if label is None else "both this class and others"
        return notice(f"The test items don't show {wanted}.", 30)
    is_roc = area == "roc_auc"
    has_legend = legend and len(picked) <= _MOST_IN_LEGEND
    chance = {
        **({"x": [0, 1], "y": [0, 1]} if is_roc else _level_lines(picked["prevalence"])),
        "name": "Chance",
        "mode": "lines",
        "line": {"color": MUTED, "width": 1, "dash": "dash"},
        "hoverinfo": "skip",
    }
    lines, listed = [], {}
    for index in [*drawn.index.difference(picked.index), *picked.index]:  # the grey ones below
        row, is_picked = drawn.loc[index], index in picked.index
        points = _visible(curves.curve(index), x, y)
        listed[row["class"]] = points
        width = 1 if not is_picked or len(picked) > _MOST_IN_LEGEND else 2
        lines.append(
            {
                "x": points[x].round(5).tolist(),
                "y": points[y].round(5).tolist(),
                "text": [f"{each:.3g}" for each in points["threshold"]],
                "name": f"{escape(short(row['class']))} ({row[area]:.3f})",
                "meta": {"name": f"{row['class']} ({row[area]:.3f})"},
                "mode": "lines",
                "line": {"color": row["colour"] if is_picked else _FADED, "width": width}
                | {"shape": "linear" if is_roc else "vh"},
                "showlegend": is_picked,
                "hovertemplate": _hover(f"{escape(row['class'])}, from %{{text}}", x, y),
            }
        )
    given = picked.dropna(subset=[x, y])
    return figure(
        [chance, *lines, _dots(given, x, y)],
        xaxis=_axis(x),
        yaxis=_axis(y),
        showlegend=has_legend,
        margin={"l": 4, "r": 18, "t": 8, "b": 4},
        meta=for_print(_table(listed, given, x, y), legend=True, aspect=0.95),
    )


def _table(curves: dict[str, pd.DataFrame], given: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    points = pd.concat(curves, names=["class"]).reset_index("class")
    both = pd.concat([points.assign(point="curve"), given.assign(point="labels given")])
    return both[["class", "point", "threshold", x, y]].reset_index(drop=True)


def _level_lines(heights: pd.Series) -> dict[str, list[float | None]]:
    """Lines across the figure, as one trace. Those that would lie on each other are drawn once."""
    apart = heights[~(heights * _CHANCE_LINES).round().duplicated()].tolist()
    return {
        "x": [0, 1, None] * len(apart),
        "y": [each for height in apart for each in (height, height, None)],
    }


def _dots(rows: pd.DataFrame, x: str, y: str) -> dict[str, Any]:
    return {
        "x": rows[x].tolist(),
        "y": rows[y].tolist(),
        "text": [escape(name) for name in rows["class"]],
        "customdata": rows.index.tolist(),
        "name": "Labels given",
        "mode": "markers",
        "marker": {"color": rows["colour"].tolist(), "line": {"color": INK, "width": 1}}
        | {"size": 9 if len(rows) <= _MOST_IN_LEGEND else 6},
        "cliponaxis": False,
        "hovertemplate": _hover("%{text}, as labelled", x, y),
    }


def _hover(title: str, x: str, y: str) -> str:
    return f"<b>{title}</b><br>{_TITLES[y]} %{{y:.1%}}<br>{_TITLES[x]} %{{x:.1%}}<extra></extra>"


def _axis(column: str) -> dict[str, Any]:
    ticks = {"dtick": 0.25, "tickformat": ".0%", "tickangle": 0}
    return ticks | {"title": {"text": _TITLES[column]}, "range": [-0.02, 1.02]}


def _visible(curve: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    """The curve without the points that would add nothing to its picture."""
    points = curve[[x, y]].to_numpy()
    corners = _kept((points[:-2] == points[2:]).any(axis=1))
    cells = (points[corners] * _STEPS).round()
    is_crowded = ((cells[:-2] == cells[1:-1]) & (cells[1:-1] == cells[2:])).all(axis=1)
    return curve.iloc[corners[_kept(is_crowded)]]


def _kept(is_dropped: Array) -> Array:
    """The places of both ends, and of the points between them that are not dropped."""
    return np.flatnonzero(np.r_[True, ~is_dropped, True])
