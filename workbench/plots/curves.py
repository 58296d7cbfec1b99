"""The SKM paper's figures: accuracy curves, weight patterns, the path of C and DET curves."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.experiments.curves import IN_USE, Curves
from workbench.plots.printing import for_print, long_form
from workbench.plots.style import (
    COLORWAY,
    INK,
    MUTED,
    SEQUENTIAL,
    css_colours,
    escape,
    figure,
    notice,
    short,
)
from workbench.scoring.det import DetCurve

_Trace = dict[str, Any]

_LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
_SIZE = "training items a class"
_USE = {"not in use": "#f6f8fc", "in use": INK}
_GUTTER = 0.02
_MOST_NAMED_CLASSES = 24
_MOST_NAMED_COLUMNS = 75


def accuracy_figure(curves: Curves) -> go.Figure:
    """Draw accuracy against the number of training items a class.

    Whiskers are 95% intervals, and a series with fixed kernel weights is dotted.

    Parameters
    ----------
    curves : Curves
        The runs, from `learning_curves`.

    Returns
    -------
    plotly.graph_objects.Figure
        A line for each series. A point's `customdata` is its index in `curves.points`.

    Examples
    --------
    >>> from workbench import Study, learning_curves
    >>> from workbench.plots.curves import accuracy_figure
    >>> study = Study("digits")
    >>> curves = learning_curves(study, study.settings(kernels="ink,rows"), sizes=[5])
    >>> [line.name for line in accuracy_figure(curves).data]
    ['SKM, high C = 10', 'SKM, low C = 0.1', 'Equal weights']
    """
    return accuracy_panels({"": curves.table()})


def accuracy_panels(tables: Mapping[str, pd.DataFrame]) -> go.Figure:
    """Tables such as `Curves.table` gives, side by side on one scale. Fixed weights are dotted."""
    everything = pd.concat(tables, names=["panel"]).reset_index("panel").reset_index(drop=True)
    series, sizes = list(everything["series"].unique()), sorted(everything["x"].unique().tolist())
    traces = [
        _line(rows, COLORWAY[series.index(name) % len(COLORWAY)])
        | {"xaxis": f"x{number + 1}", "showlegend": number == 0}
        for number, table in enumerate(tables.values())
        for name, rows in table.groupby("series", sort=False)
    ]
    across = _axis("Training items a class", tickvals=sizes)
    listed = everything[["panel"] * any(tables) + ["series", "x", "score", "low", "high"]]
    return figure(
        traces,
        **_panels(list(tables), across),
        yaxis=_axis("Class-mean accuracy", tickformat=".0%"),
        legend=_LEGEND | {"y": 1.08 if any(tables) else 1},
        meta=for_print(listed.rename(columns={"x": _SIZE, "score": "accuracy"})),
    )


def weights_figure(weights: Mapping[float, pd.DataFrame], sparsity: bool = False) -> go.Figure:
    """Draw each class's kernel weights, with a panel for each training size.

    Parameters
    ----------
    weights : mapping of float to DataFrame
        For each training size, the shares of the weight, with a row for each class and a column for
        each kernel. `Curves.weights` gives this.
    sparsity : bool, default=False
        Show only whether each kernel is in use, as a black cell.

    Returns
    -------
    plotly.graph_objects.Figure
        A heatmap for each training size.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> from workbench.plots.curves import weights_figure
    >>> shares = pd.DataFrame({"colour": [1.0, 0.4], "shape": [0.0, 0.6]}, ["sky", "cow"])
    >>> np.array(weights_figure({5: shares}, sparsity=True).data[0].z).tolist()
    [[1, 0], [1, 1]]
    """
    if not weights:
        return notice("No weights were learned.")
    kernels = list(dict.fromkeys(name for table in weights.values() for name in table))
    classes = list(next(iter(weights.values())).index)
    shown = "%{z:.0%}" if not sparsity else "%{text}"
    look = {"colorscale": [*map(list, enumerate(_USE.values()))] if sparsity else SEQUENTIAL}
    bar = {"thickness": 8, "outlinewidth": 0, "tickformat": ".0%"}
    traces, cells = [], []
    for number, (size, table) in enumerate(weights.items()):
        table = table.reindex(columns=kernels, fill_value=0)
        shares = table.to_numpy()
        cells.append(long_form(table, "class", "kernel", "share").set_axis([size] * table.size))
        traces.append(
            {
                "type": "heatmap",
                "xaxis": f"x{number + 1}",
                "z": (1 * (shares > IN_USE) if sparsity else shares.round(3)).tolist(),
                "text": np.where(shares > IN_USE, "on", "off").tolist() if sparsity else None,
                "hovertext": [[escape(f"{name}, {each}") for each in kernels] for name in classes],
                "hovertemplate": f"%{{hovertext}}: {shown}<extra></extra>",
                "xgap": 1,
                "ygap": int(len(classes) <= _MOST_NAMED_CLASSES),
                "coloraxis": "coloraxis",
                "meta": {"rows": classes, "columns": kernels, "value": "share of the weight"},
            }
        )
    listed = pd.concat(cells).rename_axis(_SIZE)
    if sparsity:
        listed["in use"] = listed["share"] > IN_USE
    few = len(kernels) * len(weights) <= _MOST_NAMED_COLUMNS
    named = len(classes) <= _MOST_NAMED_CLASSES
    rows = _names(classes) if named else {"showticklabels": False, "showgrid": False}
    return figure(
        traces,
        **_panels(
            [f"{size:g} a class" for size in weights],
            _names(kernels) | {"tickangle": -90, "showticklabels": few},
        ),
        yaxis=_axis("" if named else f"{len(classes)} classes", autorange="reversed") | rows,
        coloraxis=look | {"cmin": 0, "cmax": 1, "showscale": not sparsity, "colorbar": bar},
        margin={"t": 22},
        meta=for_print(listed, sparsity and _USE),
    )


def path_figure(path: Curves, label: int | None = None) -> go.Figure:
    """Draw how SKM shares the weight among the kernels as C grows.

    The accuracy at each C is drawn above the shares.

    Parameters
    ----------
    path : Curves
        The runs, from `cost_path`.
    label : int, optional
        The index of the class whose SVM is shown. By default the classes are averaged.

    Returns
    -------
    plotly.graph_objects.Figure
        A stacked area for each kernel, and then the line of the accuracy.

    Examples
    --------
    >>> from workbench import Study, cost_path
    >>> from workbench.plots.curves import path_figure
    >>> study = Study("digits")
    >>> path = cost_path(study, study.settings(kernels="ink,rows", n_train=5), costs=[0.1, 10])
    >>> [trace.name for trace in path_figure(path).data]
    ['rows', 'ink', 'SKM']
    """
    shares = pd.DataFrame(
        {
            cost: table.mean() if label is None else table.iloc[label]
            for cost, table in path.weights("SKM").items()
        }
    ).fillna(0)  # a kernel may be chosen at some values of C only
    areas = [
        {
            "x": shares.columns.tolist(),
            "y": shares.loc[name].tolist(),
            "name": escape(short(name)),
            "meta": {"name": name},
            "stackgroup": "η",
            "mode": "lines",
            "line": {"width": 0.5, "color": "white"},
            "fillcolor": colour,
            "hoveron": "fills",
            "hoverinfo": "name",
            "hoverlabel": {"namelength": -1},
        }
        for name, colour in zip(shares.index, css_colours(list(shares.index)), strict=True)
    ]
    scores = path.table()
    accuracy = _line(scores, INK) | {"yaxis": "y2", "showlegend": False}
    listed = scores.set_index("x")[["score", "low", "high"]].rename(columns={"score": "accuracy"})
    return figure(
        [*areas, accuracy],
        xaxis=_axis("C", type="log", dtick=1, tickformat="~g"),
        yaxis=_axis("Share of the weight", domain=[0, 0.64], range=[0, 1], tickformat=".0%"),
        yaxis2=_axis("Accuracy", domain=[0.7, 1], tickformat=".0%", nticks=4),
        legend={"font": {"size": 10}, "tracegroupgap": 0},
        meta=for_print(listed.join(shares.T.add_prefix("share of ")).rename_axis("C")),
    )


def det_figure(curves: Mapping[str, DetCurve]) -> go.Figure:
    """Draw detection error trade-off (DET) curves: misses against false positives.

    Lower and further left is better. Both scales are logarithmic, so a rate of zero is drawn at the
    end of its axis.

    Parameters
    ----------
    curves : mapping of str to DetCurve
        The curves by name, such as `det_curves(study).curves(label)`.

    Returns
    -------
    plotly.graph_objects.Figure
        A line for each curve. The legend gives its equal error rate.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.plots.curves import det_figure
    >>> from workbench.scoring.det import det_curve
    >>> curve = det_curve(np.array([True, False, True, False]), np.array([0.9, 0.8, 0.7, 0.1]))
    >>> det_figure({"SKM": curve}).data[0].name
    'SKM (50.0%)'
    """
    if not curves:
        return notice("The test items don't show both this class and others.")
    across = _least(np.concatenate([each.false_positives for each in curves.values()]))
    up = _least(np.concatenate([each.misses for each in curves.values()]))
    traces, listed = [], []
    for number, (name, curve) in enumerate(curves.items()):
        corners = _corners(curve)
        rates = np.column_stack([curve.false_positives, curve.misses])[corners]
        points = {"series": name, "false positive rate": rates[:, 0], "miss rate": rates[:, 1]}
        listed.append(pd.DataFrame(points))
        traces.append(
            {
                "x": rates[:, 0].clip(across).round(6).tolist(),
                "y": rates[:, 1].clip(up).round(6).tolist(),
                "text": [
                    f"misses {miss:.1%}, false positives {false:.1%}" for false, miss in rates
                ],
                "hovertemplate": "%{text}<extra></extra>",
                "name": f"{escape(name)} ({curve.equal_error:.1%})",
                "mode": "lines",
                "line": {"color": COLORWAY[number % len(COLORWAY)], "width": 2},
            }
        )
    return figure(
        traces,
        xaxis=_rate_axis("False positive rate", across),
        yaxis=_rate_axis("Miss rate", up),
        legend={"x": 1, "xanchor": "right", "y": 1, "bgcolor": "rgba(255,255,255,0.8)"}
        | {"title": {"text": "Equal error rate", "font": {"size": 11, "color": MUTED}}},
        meta=for_print(pd.concat(listed), aspect=0.8),
    )


def dots_figure(rows: list[str], tables: Mapping[str, pd.DataFrame]) -> go.Figure:
    """Draw several series of scores side by side, as dots with their intervals.

    Parameters
    ----------
    rows : list of str
        The names along the horizontal axis.
    tables : mapping of str to DataFrame
        For each series, a table with the columns `score`, `low` and `high`, and one row for each of
        `rows`. At most eight series are drawn.

    Returns
    -------
    plotly.graph_objects.Figure
        A trace of dots for each series.

    Examples
    --------
    >>> from workbench import Study, score_intervals
    >>> from workbench.plots.curves import dots_figure
    >>> table = score_intervals(Study("digits").run())
    >>> (dots,) = dots_figure(list(table.index), {"SKM": table}).data
    >>> dots.name, list(dots.y) == table["score"].tolist()
    ('SKM', True)
    """
    traces = [
        _points(table, colour)
        | {"x": (np.arange(len(rows)) + 0.2 * (number - (len(tables) - 1) / 2)).tolist()}
        | {"name": escape(name), "mode": "markers", "text": list(map(escape, rows))}
        | {"hovertemplate": "%{text}: %{y:.3f}<extra></extra>", "meta": {"columns": rows}}
        for number, ((name, table), colour) in enumerate(
            zip(tables.items(), (INK, *COLORWAY), strict=False)
        )
    ]
    drawn = {
        name: tables[name][["score", "low", "high"]].set_axis(rows)
        for name in list(tables)[: len(traces)]
    }
    return figure(
        traces,
        xaxis=_names(rows, 32),
        yaxis=_axis("Score"),
        legend=_LEGEND,
        meta=for_print(pd.concat(drawn, names=["series", "name"])),
    )


def _points(table: pd.DataFrame, colour: str) -> _Trace:
    score = table["score"]
    ends = {
        "array": (table["high"] - score).tolist(),
        "arrayminus": (score - table["low"]).tolist(),
    }
    return {
        "y": score.tolist(),
        "error_y": ends | {"color": colour, "thickness": 1, "width": 0},
        "marker": {"color": colour, "size": 7},
    }


def _line(rows: pd.DataFrame, colour: str) -> _Trace:
    name = escape(rows["series"].iloc[0])
    return _points(rows, colour) | {
        "x": rows["x"].tolist(),
        "customdata": rows.index.tolist(),
        "name": name,
        "legendgroup": name,
        "mode": "lines+markers",
        "line": {"color": colour, "width": 2, "dash": "dot" if rows["fixed"].all() else "solid"},
        "hovertemplate": f"{name} at %{{x}}: %{{y:.1%}}<extra></extra>",
    }


def _panels(titles: list[str], across: _Trace) -> dict[str, Any]:
    """The layout of equal columns that share the upright axis."""
    width = (1 + _GUTTER) / len(titles)
    axes, notes = {}, []
    for number, title in enumerate(titles):
        domain = [number * width, min((number + 1) * width - _GUTTER, 1)]
        axes[f"xaxis{number + 1}" if number else "xaxis"] = across | {"domain": domain}
        place = {"x": sum(domain) / 2, "xanchor": "center", "y": 1, "yanchor": "bottom"}
        paper = {"xref": "paper", "yref": "paper", "showarrow": False}
        notes += [{"text": escape(title)} | place | paper] * bool(title)
    return axes | {"annotations": notes}


def _axis(title: str, **more: Any) -> _Trace:
    return {"title": {"text": title}, "fixedrange": True} | more


def _names(names: list[str], most: int = 18) -> _Trace:
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [escape(short(name, most)) for name in names],
        "tickfont": {"size": 10, "color": INK},
        "showgrid": False,
        "fixedrange": True,
    }


def _least(rates: np.ndarray) -> float:
    """Where zero is drawn: a step below the least rate that occurs."""
    return float(rates[rates > 0].min()) / 2


def _rate_axis(title: str, least: float) -> _Trace:
    ticks = [tick for power in range(5) for tick in (10.0**-power, 0.3 * 10.0**-power)]
    shown = [tick for tick in ticks if tick > 1.5 * least]
    return _axis(
        title,
        type="log",
        range=[float(np.log10(least)) - 0.03, 0.03],
        tickvals=[*shown, least],
        ticktext=[*(f"{100 * tick:g}%" for tick in shown), "0"],
    )


def _corners(curve: DetCurve) -> np.ndarray:
    """The thresholds at which the curve turns: a straight run needs only its ends."""
    straight = np.zeros(len(curve.misses), bool)
    for rates in (curve.false_positives, curve.misses):
        straight[1:-1] |= rates[:-2] == rates[2:]
    return np.flatnonzero(~straight)
