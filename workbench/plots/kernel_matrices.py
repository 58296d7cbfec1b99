"""The kernel matrices in the order of the classes, and their alignments."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.inspection.explain.naming import index_among, item_name
from workbench.inspection.kernel_matrices import (
    AVERAGE,
    IDEAL,
    LEARNED,
    OrderedKernels,
    ordered_kernels,
)
from workbench.plots.kernel_names import tick_names
from workbench.plots.matrix import cell_names, heatmap, named_axis
from workbench.plots.style import DIVERGING, INK, MUTED, SEQUENTIAL, escape, figure, short
from workbench.study import Result

TITLES = {AVERAGE: "Average", LEARNED: "Learned", IDEAL: "Ideal"}

_MOST_NUMBERED = 15  # rows of alignments
_UNDER_NUMBERS = [[0, "#fbfcfe"], [0.5, "#cfddf8"], [1, "#6f9aea"]]
_LETTERS_ACROSS = 80  # in the titles of one row of matrices
_LEVELS = 127  # of colour on either side of zero, where the values aren't wanted
_BARE = {"showticklabels": False, "showgrid": False, "fixedrange": True, "constrain": "domain"}
_TITLE_SHARE = 0.24  # of a row's height


def kernel_matrices_figure(
    result: Result,
    found: OrderedKernels | None = None,
    *,
    names: Sequence[str] | None = None,
    columns: int = 4,
    most_names: int = 12,
    hover: bool = True,
) -> go.Figure:
    """Draw kernel matrices with their items in the order of the classes.

    Each is centred: blue pairs are more alike than usual, and orange ones less. Each has its own
    scale of colour, and its alignment to the labels in its title. A good kernel has blue squares
    along its diagonal, as the ideal one has.

    Parameters
    ----------
    result : Result
        A run of either task.
    found : OrderedKernels, optional
        What to draw, from `workbench.inspection.kernel_matrices.ordered_kernels`. By default that
        function's own choice of test items.
    names : sequence of str, optional
        Which of its `matrices` to draw. By default all: each base kernel, and then "(average)",
        "(learned)" and "(ideal)".
    columns : int, default=4
        How many lie side by side.
    most_names : int, default=12
        How many classes' names have room beside a matrix. Of more, every so many are named, and
        each class has a square around it in place of lines across the matrix.
    hover : bool, default=True
        Whether pointing at a cell tells its value, and a line below says which items these are.
        Otherwise the cells hold only their colours, as whole numbers up to 127.

    Returns
    -------
    plotly.graph_objects.Figure
        A heatmap for each of `names`, and then a trace of the lines on each.

    Raises
    ------
    WorkbenchError
        If there is no matrix of such a name.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.kernel_matrices import kernel_matrices_figure
    >>> drawn = kernel_matrices_figure(Study("digits").run(), names=["ink", "(learned)"])
    >>> [(trace.name, trace.z.shape) for trace in drawn.data[:2]]
    [('ink', (200, 200)), ('Learned', (200, 200))]
    """
    found = found or ordered_kernels(result)
    known = list(found.matrices)
    names = known if names is None else [known[index_among(known, n, "kernel")] for n in names]
    columns = max(1, min(columns, len(names)))
    n_rows, count = -(-len(names) // columns), len(found.items)
    classes, sizes = np.unique(found.labels, return_counts=True)
    ticks = _class_ticks([result.classes[label] for label in classes], sizes, most_names)
    lines, to_labels = _lines(sizes, len(sizes) <= most_names), found.alignments[IDEAL]
    items = [item_name(result.samples, item) for item in found.items] if hover else None
    brief = _brief_names(result, found, _LETTERS_ACROSS // max(columns, 2))
    joint, top = (": ", 20) if {*names} <= {*TITLES} else ("<br>", 34)
    cells, partings, notes, layout = [], [], [], {}
    for place, name in enumerate(names):
        row, column = divmod(place, columns)
        number = str(place + 1) if place else ""
        x, y, title = f"x{number}", f"y{number}", TITLES.get(name, name)
        axes = {"xaxis": x, "yaxis": y}
        cells.append(_cells(found.matrices[name], sizes, items) | axes | {"name": escape(title)})
        partings.append(lines | axes)
        words = f"<b>{escape(brief[name])}</b>"
        words += f"{joint}alignment {to_labels[name]:.2f}" * (name != IDEAL)
        above = {"xref": f"{x} domain", "yref": f"{y} domain", "x": 0.5, "y": 1}
        notes.append(above | {"text": words, "yanchor": "bottom", "showarrow": False})
        layout[f"xaxis{number}"] = _BARE | {
            "range": [-0.5, count - 0.5],
            "domain": _domain(column, columns, 0.06),
            "anchor": y,
        }
        layout[f"yaxis{number}"] = (_BARE if column else _BARE | ticks) | {
            "range": [count - 0.5, -0.5],
            "domain": _domain(n_rows - 1 - row, n_rows, _TITLE_SHARE),
            "anchor": x,
            "scaleanchor": x,
        }
    notes = [each | {"font": {"size": 11}} for each in notes]
    if hover:
        below = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0, "yanchor": "top"}
        font = {"size": 10.5, "color": MUTED}
        notes.append(below | {"text": found.caption, "showarrow": False, "font": font})
    margin = {"l": 2, "r": 2, "t": top, "b": 20 if hover else 2}
    return figure(cells + partings, **layout, annotations=notes, showlegend=False, margin=margin)


def alignments_figure(result: Result, found: OrderedKernels | None = None) -> go.Figure:
    """Draw each kernel's centred alignment to the labels and to every other kernel.

    Two kernels with an alignment near 1 say much the same, so one adds little to the other.

    Parameters
    ----------
    result : Result
        A run of either task.
    found : OrderedKernels, optional
        As in `kernel_matrices_figure`.

    Returns
    -------
    plotly.graph_objects.Figure
        A heatmap from 0 to 1, whose values are written in if there is room. The first row
        and column are the ideal kernel's, and so hold the alignments to the labels.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.kernel_matrices import alignments_figure
    >>> alignments_figure(Study("digits").run()).data[0].meta["rows"][:4]
    ['Ideal', 'Learned', 'Average', 'pixels']
    """
    found = found or ordered_kernels(result)
    order = [name for name in (IDEAL, LEARNED, AVERAGE) if name in found.matrices] + found.base
    values = found.alignments.loc[order, order].to_numpy()
    titles = [TITLES.get(name, name) for name in order]
    trace = heatmap(
        values,
        "%{hovertext}: %{z:.3f}",
        SEQUENTIAL,
        zmin=0,
        zmax=1,
        hovertext=cell_names(titles, titles, " and "),
        meta={"rows": titles, "columns": titles, "value": "alignment"},
    )
    if len(order) <= _MOST_NUMBERED:
        numbers = [[f"{each:.2f}".replace("1.00", "1").lstrip("0") for each in r] for r in values]
        trace |= {
            "text": numbers,
            "texttemplate": "%{text}",
            "textfont": {"size": 10 if len(order) < 13 else 8.5, "color": INK},
        }
        trace |= {"colorscale": _UNDER_NUMBERS}
    ticks = list(map(_brief_names(result, found, 16).__getitem__, order))
    return figure(
        [trace],
        xaxis=named_axis(ticks, most=None) | {"fixedrange": True},
        yaxis=named_axis(ticks, rows=True, most=None) | {"fixedrange": True},
        margin={"l": 2, "r": 2, "t": 2, "b": 2},
    )


def _brief_names(result: Result, found: OrderedKernels, most: int) -> dict[str, str]:
    """The best single kernel's model knows only that one, so the others are simply cut."""
    cut = {name: short(name, most) for name in found.base}
    return cut | tick_names(result, found.level, most) | TITLES


def _cells(matrix: Array, sizes: Array, items: list[str] | None) -> dict[str, Any]:
    """As many cells as a quarter of the pairs within classes reach the full colour."""
    apart = np.abs(matrix[np.triu_indices(len(matrix), 1)])
    saturated = int((sizes * (sizes - 1)).sum()) // 8
    limit = float(np.sort(apart)[-1 - saturated]) if len(apart) else 0.0
    limit = limit or float(np.abs(matrix).max()) or 1.0
    trace = heatmap(matrix, "%{z:.3g}", DIVERGING, zmin=-limit, zmax=limit, xgap=0, ygap=0)
    if items is not None:
        return trace | {"meta": {"rows": items, "columns": items, "value": "centred kernel"}}
    levels = np.rint(_LEVELS * (matrix / limit).clip(-1, 1)).astype(np.int8)
    silent = {"hovertemplate": None, "hoverinfo": "none"}
    return trace | silent | {"z": levels, "zmin": -_LEVELS, "zmax": _LEVELS}


def _lines(sizes: Array, across: bool) -> dict[str, Any]:
    """A trace of a square around each class, or of lines that part the classes all `across`."""
    edges = (np.r_[0, np.cumsum(sizes)] - 0.5).tolist()
    first, last = edges[0], edges[-1]
    if across:
        x = [each for edge in edges for each in (edge, edge, None)]
        y = [first, last, None] * len(edges)
        x, y = x + y, y + x
    else:
        squares = [(first, last), *pairwise(edges)]
        x = [each for low, high in squares for each in (low, high, high, low, low, None)]
        y = [each for low, high in squares for each in (low, low, high, high, low, None)]
    trace = {"type": "scatter", "mode": "lines", "x": x, "y": y, "hoverinfo": "skip"}
    return trace | {"line": {"color": INK, "width": 0.6}, "opacity": 0.45 if across else 0.7}


def _class_ticks(names: list[str], sizes: Array, most: int) -> dict[str, Any]:
    """Each name at the middle of its class, or as near to it as the names beside it allow."""
    if most < 1:
        return {}
    step, count = -(-len(names) // most), sizes.sum()
    middles = (np.cumsum(sizes) - sizes / 2)[::step]
    pitch = count / most
    taken = pitch * (np.arange(len(middles)) + 0.5)
    slack = (middles - taken).clip(0, count - pitch * len(middles))
    down, up = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    return {
        "showticklabels": True,
        "tickvals": (taken + (down + up) / 2 - 0.5).tolist(),
        "ticktext": [escape(short(name, 15)) for name in names[::step]],
        "tickfont": {"size": 9.5},
        "ticklabelstandoff": 3,
    }


def _domain(place: int, count: int, gap: float) -> list[float]:
    """One of `count` equal parts of 0 to 1, between which lies a share `gap` of their pitch."""
    pitch = 1 / (count - gap)
    return [place * pitch, min(1.0, (place + 1 - gap) * pitch)]
