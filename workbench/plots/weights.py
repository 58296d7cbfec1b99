"""The kernels' weights: for each point, for each class and in total."""

from collections.abc import Iterable

import numpy as np
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.inspection.selection import EVERYTHING, Selection, selected_weights
from workbench.inspection.weights import class_weights, kernel_totals, point_weights, why_no_weights
from workbench.plots.matrix import MOST_NAMED, cell_names, frame, heatmap, named_axis
from workbench.plots.style import ACCENT, MUTED, SEQUENTIAL, escape, figure, notice
from workbench.study import Result

_MARGIN = {"l": 2, "r": 2, "t": 2, "b": 2}
_NOTICE_LETTERS = 24  # in a line: these figures are narrow
_MOST_ROWS = 2500
_SATURATES_AT = 99  # percentile, so that one outlier doesn't bleach the rest


def point_weights_figure(
    result: Result, selection: Selection = EVERYTHING, hover: bool = True, spread: bool = False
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
        Whether pointing at a cell tells its weight.
    spread : bool, default=False
        For a learned metric, weigh each item by its squared distance from the centre of the learned
        space, in place of the diagonal of W.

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
    table = point_weights(result, spread)
    chosen = selected_weights(result, selection)[0]
    table = table[table.index.isin(chosen) & (table.sum(axis=1) > 0)]
    if table.empty:
        return notice("None of these has a weight.")
    labels = result.samples.items.labels[table.index]
    order = np.lexsort((-table.sum(axis=1), labels))
    order = order[np.linspace(0, len(order) - 1, min(len(order), _MOST_ROWS)).round().astype(int)]
    values, items = table.to_numpy()[order], table.index.to_numpy(np.int32)[order]
    classes, sizes = np.unique(labels[order], return_counts=True)
    trace = heatmap(
        values,
        "weight %{z:.3g}",
        SEQUENTIAL,
        y=_band_edges(sizes),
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
    return figure(
        [trace],
        xaxis=named_axis(_labels(table.columns)) | {"fixedrange": True},
        yaxis=named_axis([result.classes[label] for label in classes], rows=True),
        shapes=rules,
        margin=_MARGIN,
    )


def class_weights_figure(
    result: Result, shares: bool = True, selection: Selection = EVERYTHING, spread: bool = False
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
    table = class_weights(result, shares, spread).iloc[classes]
    if table.empty:
        return notice("Nothing is selected.")
    rows, columns = list(table.index), list(table.columns)
    trace = heatmap(
        table.to_numpy(),
        "%{text}<br>" + ("%{z:.0%} of the class's weight" if shares else "weight %{z:.3g}"),
        SEQUENTIAL,
        text=cell_names(rows, columns, " · "),
        customdata=np.repeat(classes.astype(np.int32)[:, None], len(columns), axis=1),
        zmin=0,
    )
    chosen = np.flatnonzero(classes == selection.label).tolist()
    return figure(
        [trace],
        xaxis=named_axis(_labels(columns)) | {"fixedrange": True},
        yaxis=named_axis(rows, rows=True),
        shapes=[frame((row, row), (0, len(columns) - 1)) for row in chosen],
        margin=_MARGIN,
    )


def kernel_totals_figure(result: Result) -> go.Figure:
    """Draw each kernel's share of the whole model.

    A weight is not an importance. To learn what a kernel adds, use `ablate`.

    Parameters
    ----------
    result : Result
        A run of either task.

    Returns
    -------
    plotly.graph_objects.Figure
        A bar for each kernel. Their lengths sum to 1.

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
    totals = kernel_totals(result)
    labels = _labels(totals.index)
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
    }
    # Bars keep their thickness, however few kernels are on.
    rows = {"range": [max(len(totals), 10) - 0.5, -0.5], "fixedrange": True, "automargin": False}
    return figure(
        [bars],
        xaxis={"visible": False, "fixedrange": True, "rangemode": "tozero"},
        yaxis=named_axis(labels, rows=True) | rows,
        margin=_MARGIN | {"r": 28, "l": 10 + 6.3 * min(12, max(map(len, labels), default=0))},
    )


def _labels(kernels: Iterable[str]) -> list[str]:
    """As on their chips, if all are kernels of fine regions."""
    names = list(kernels)
    is_fine = all(name.startswith("fine-") for name in names)
    return [name.removeprefix("fine-") for name in names] if is_fine else names


def _band_edges(sizes: Array) -> Array:
    """The edges of rows that fill one unit for each class."""
    starts = [band + np.arange(size) / size for band, size in enumerate(sizes)]
    return np.concatenate([*starts, [len(sizes)]]) - 0.5
