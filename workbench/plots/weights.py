"""The kernels' weights: for each point, for each class and in total."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.inspection.explain.naming import item_name
from workbench.inspection.levels import Level, checked_level, groups_of, has_views
from workbench.inspection.selection import EVERYTHING, Selection, selected_weights
from workbench.inspection.weights import class_weights, kernel_totals, point_weights, why_no_weights
from workbench.plots.kernel_names import tick_names
from workbench.plots.matrix import MOST_NAMED, band_edges, cell_names, frame, heatmap, named_axis
from workbench.plots.printing import for_print, long_form
from workbench.plots.style import ACCENT, MUTED, SEQUENTIAL, escape, figure, notice, short
from workbench.plots.view_bands import banded_columns, needs_bands, stacked_totals
from workbench.study import Result

_MARGIN = {"l": 2, "r": 2, "t": 2, "b": 2}
_NOTICE_LETTERS = 24  # in a line: these figures are narrow
_LETTERS = 12  # in a tick
_MOST_IN_FULL_SIZE = 9  # ticks under a table's heatmaps, which are the narrowest
_MOST_ROWS = 2500
_SATURATES_AT = 99  # percentile, so that one outlier doesn't bleach the rest


def point_weights_figure(
    result: Result,
    selection: Selection = EVERYTHING,
    hover: bool = True,
    spread: bool = False,
    *,
    level: Level | None = None,
) -> go.Figure:
    """Draw the weight of each training item in each kernel.

    Each item with any weight is a thin row, and the rows of a class form a band.

    Parameters
    ----------
    result : Result
        A run of either task.
    selection : Selection, optional
        The items or the class to show. By default, everything.
    hover : bool, default=True
        Whether pointing at a cell tells its weight, and the figure carries its table of items.
    spread : bool, default=False
        For a learned metric, weigh each item by its squared distance from the centre of the learned
        space, in place of the diagonal of W.
    level : {"kernels", "groups"}, optional
        With "groups", the kernels of each view or cue are summed into one.
        By default a table has its views, and photographs have their kernels.

    Returns
    -------
    plotly.graph_objects.Figure
        A heatmap with a column for each kernel. A cell's `customdata` is its item. Of more than
        2,500 items, so many are drawn, at even steps.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.weights import point_weights_figure
    >>> result = Study("digits").run()
    >>> point_weights_figure(result).data[0].z.shape[1] == len(result.kernels)
    True
    """
    if reason := why_no_weights(result, of_points=True):
        return notice(reason, _NOTICE_LETTERS)
    level = checked_level(result, level)
    table = point_weights(result, spread, level=level)
    chosen = selected_weights(result, selection)[0]
    table = table[table.index.isin(chosen) & (table.sum(axis=1) > 0)]
    if table.empty:
        return notice("None of these has a weight.")
    labels = result.samples.items.labels[table.index]
    order = np.lexsort((-table.sum(axis=1), labels))
    order = order[np.linspace(0, len(order) - 1, min(len(order), _MOST_ROWS)).round().astype(int)]
    values, items = table.to_numpy()[order], table.index.to_numpy(np.int32)[order]
    classes, sizes = np.unique(labels[order], return_counts=True)
    names = [result.classes[label] for label in classes]
    trace = heatmap(
        values,
        "weight %{z:.3g}",
        SEQUENTIAL,
        y=band_edges(sizes),
        meta={"rows": names, "columns": list(table.columns), "value": "weight"},
        customdata=np.repeat(items[:, None], values.shape[1], axis=1),
        zmin=0,
        zmax=float(np.percentile(values[values > 0], _SATURATES_AT)),
        xgap=1,
        ygap=0,
    ) | ({} if hover else {"hovertemplate": None, "hoverinfo": "none"})
    rules = [
        {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": row - 0.5, "y1": row - 0.5}
        | {"line": {"color": "white", "width": 1}}
        for row in range(1, len(classes) if len(classes) <= MOST_NAMED else 0)
    ]
    across, bands = _columns(result, level)
    return figure(
        [trace],
        xaxis=across,
        yaxis=named_axis(names, rows=True),
        shapes=rules + bands,
        meta=for_print(_by_item(result, table)) if hover else None,
        margin=_MARGIN,
    )


def class_weights_figure(
    result: Result,
    shares: bool = True,
    selection: Selection = EVERYTHING,
    spread: bool = False,
    *,
    level: Level | None = None,
) -> go.Figure:
    """Draw the weight of each class in each kernel.

    Parameters
    ----------
    result : Result
        A run of either task.
    shares : bool, default=True
        Scale each class's weights to sum to 1.
    selection : Selection, optional
        The items or the class to show. By default, everything.
    spread : bool, default=False
        For a learned metric, weigh each item by its squared distance from the centre of the learned
        space, in place of the diagonal of W.
    level : {"kernels", "groups"}, optional
        With "groups", the kernels of each view or cue are summed into one.
        By default a table has its views, and photographs have their kernels.

    Returns
    -------
    plotly.graph_objects.Figure
        A heatmap with a row for each class and a column for each kernel. A cell's `customdata` is
        the index of its class.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench import Study
    >>> from workbench.plots.weights import class_weights_figure
    >>> result = Study("digits").run()
    >>> shares = class_weights_figure(result).data[0].z
    >>> shares.shape, np.allclose(shares.sum(axis=1), 1)
    ((10, 6), True)
    """
    if reason := why_no_weights(result):
        return notice(reason, _NOTICE_LETTERS)
    classes = selected_weights(result, selection)[1]
    level = checked_level(result, level)
    table = class_weights(result, shares, spread, level=level).iloc[classes]
    if table.empty:
        return notice("Nothing is selected.")
    rows, columns, meaning = list(table.index), list(table.columns), "share" if shares else "weight"
    trace = heatmap(
        table.to_numpy(),
        "%{text}<br>" + ("%{z:.0%} of the class's weight" if shares else "weight %{z:.3g}"),
        SEQUENTIAL,
        text=cell_names(rows, columns, " · "),
        meta={"rows": rows, "columns": columns, "value": meaning},
        customdata=np.repeat(classes.astype(np.int32)[:, None], len(columns), axis=1),
        zmin=0,
        zmax=float(table.to_numpy().max()) or 1.0,  # Plotly ignores one end alone
    )
    chosen = np.flatnonzero(classes == selection.label).tolist()
    across, bands = _columns(result, level)
    return figure(
        [trace],
        xaxis=across,
        yaxis=named_axis(rows, rows=True),
        shapes=[frame((row, row), (0, len(columns) - 1)) for row in chosen] + bands,
        meta=for_print(long_form(table, "class", level.removesuffix("s"), meaning)),
        margin=_MARGIN,
    )


def kernel_totals_figure(result: Result, *, level: Level | None = None) -> go.Figure:
    """Draw each kernel's share of the whole model.

    A weight is not an importance. To learn what a kernel adds, use `ablate`.

    Parameters
    ----------
    result : Result
        A run of either task.
    level : {"kernels", "groups"}, optional
        With "groups", the kernels of each view or cue are summed into one.
        By default a table has its views, and photographs have their kernels.

    Returns
    -------
    plotly.graph_objects.Figure
        A bar for each kernel. Their lengths sum to 1. Where a table has several views on, the
        kernels of each lie end to end in one row, coloured by their kind.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.weights import kernel_totals_figure
    >>> result = Study("digits").run()
    >>> shares = kernel_totals_figure(result).data[0].x
    >>> len(shares), round(float(shares.sum()), 3)
    (6, 1.0)
    """
    if reason := why_no_weights(result):
        return notice(reason, _NOTICE_LETTERS)
    level = checked_level(result, level)
    totals = kernel_totals(result, level=level)
    if needs_bands(result, level):
        return stacked_totals(result, totals)
    labels = _labels(result, level)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": totals.to_numpy(),
        "y": list(range(len(totals))),
        "width": 0.6,
        "marker": {"color": ACCENT},
        "texttemplate": "%{x:.0%}",
        "textposition": "outside",
        "textfont": {"size": 10, "color": MUTED},
        "constraintext": "none",
        "cliponaxis": False,
        "hovertext": [escape(name) for name in totals.index],
        "hovertemplate": "%{hovertext}: %{x:.1%}<extra></extra>",
        "meta": {"rows": list(totals.index)},
    }
    # Bars keep their thickness, however few kernels are on.
    rows = {"range": [max(len(totals), 10) - 0.5, -0.5], "fixedrange": True, "automargin": False}
    return figure(
        [bars],
        xaxis={"visible": False, "fixedrange": True, "rangemode": "tozero"},
        yaxis=named_axis(labels, rows=True, most=None) | rows,
        margin=_MARGIN | {"r": 28, "l": 10 + 6.3 * max(map(len, labels), default=0)},
        meta=for_print(totals.rename_axis(level.removesuffix("s")).to_frame("share")),
    )


def _by_item(result: Result, weights: pd.DataFrame) -> dict[str, list[Any]]:
    labels = result.samples.items.labels[weights.index]
    named = {
        "item": [item_name(result.samples, item) for item in weights.index],
        "class": [result.classes[label] for label in labels],
    }
    return named | {f"weight in {name}": each.tolist() for name, each in weights.items()}


def _columns(result: Result, level: Level) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """A heatmap's horizontal axis, and any shapes that go with it."""
    axis, shapes = named_axis(_labels(result, level), most=None), list[dict[str, Any]]()
    if needs_bands(result, level):
        axis, shapes = banded_columns(result)
    if has_views(result) and len(axis.get("tickvals", ())) > _MOST_IN_FULL_SIZE:
        axis["tickfont"] = {"size": min(axis["tickfont"]["size"], 9)}
    return axis | {"fixedrange": True}, shapes


def _labels(result: Result, level: Level) -> list[str]:
    """As on their chips, if all are kernels of fine regions."""
    names = groups_of(result)
    if level == "kernels" and not has_views(result) and all(n.startswith("fine-") for n in names):
        return [short(name.removeprefix("fine-"), _LETTERS) for name in names]
    return list(tick_names(result, level, _LETTERS).values())
