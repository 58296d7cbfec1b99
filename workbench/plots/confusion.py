"""Which classes are taken for which."""

import numpy as np
import plotly.graph_objects as go

from workbench.plots.matrix import cell_frames, heatmap, named_axis
from workbench.plots.printing import for_print
from workbench.plots.style import BAD, SEQUENTIAL, escape, figure, notice
from workbench.study import Result

_MISTAKES = [[0, "#fbdcd5"], [0.25, "#ea7a68"], [1, BAD]]
_MOST_NUMBERED = 10  # classes, whose cells still have room for a number in a laptop's card


def confusion_figure(
    result: Result, pair: tuple[int, int] | None = None, unit: str | None = None
) -> go.Figure:
    """Draw the confusion matrix: which classes are taken for which.

    Rows are the true classes and columns the predicted ones. A cell is shaded by its share of the
    row, in blue for right answers and red for mistakes. With up to ten classes, it also says
    that share.

    Parameters
    ----------
    result : Result
        A run of either task.
    pair : tuple of int, optional
        The row and the column of a cell to frame, as class indices.
    unit : {"items", "segments", "pixels"}, optional
        What to count, as for `Result.confusion`. For scenes, the axis and the tooltips name it.

    Returns
    -------
    plotly.graph_objects.Figure
        A heatmap of the right answers, and one of the mistakes.

    Raises
    ------
    WorkbenchError
        If the run's task has no such unit.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.confusion import confusion_figure
    >>> result = Study("digits").run()
    >>> right, mistakes = confusion_figure(result).data
    >>> right.z.shape
    (10, 10)
    """
    if result.provisional:
        return notice("Scoring…")
    table = result.confusion(unit)
    counts, unit = table.to_numpy(), table.attrs["unit"]
    if unit == "pixels" and not counts.any():
        return notice("The test images have boxes alone, so no pixels to count.")
    counted = "" if unit == "items" else f" {unit}"
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    names = [escape(name) for name in result.classes]
    text = np.full(counts.shape, "", object)
    for true, called in np.argwhere(counts):
        verdict = "right" if true == called else f"called {names[called]}"
        text[true, called] = f"{names[true]}: {counts[true, called]:,}{counted} {verdict}"
    right, classes = np.eye(len(names), dtype=bool), list(result.classes)
    true, called = np.nonzero(counts)
    listed = {"true": [classes[i] for i in true], "predicted": [classes[i] for i in called]}
    listed |= {unit: counts[true, called].tolist(), "share of true": shares[true, called].tolist()}
    traces = [
        heatmap(
            np.where(cells & (counts > 0), shares, np.nan),
            "%{text} (%{z:.0%})",
            scale,
            text=np.where(cells, text, "").tolist(),
            zmin=0,
            zmax=top,
            hoverongaps=False,
            meta={"rows": classes, "columns": classes, "value": meaning},
        )
        for meaning, cells, scale, top in (
            ("share right", right, SEQUENTIAL, 1),
            ("share mistaken", ~right, _MISTAKES, 0.5),
        )
    ]
    if len(names) <= _MOST_NUMBERED:
        numbers = {"texttemplate": "%{z:.0%}", "textfont": {"size": 11 if len(names) < 7 else 9}}
        traces = [trace | numbers for trace in traces]
    return figure(
        traces,
        xaxis=named_axis(result.classes) | {"title": {"text": "predicted"}},
        yaxis=named_axis(result.classes, rows=True) | {"title": {"text": f"true{counted}"}},
        shapes=cell_frames(pair),
        meta=for_print(listed),
        plot_bgcolor="#f8f9fb",
        margin={"l": 2, "r": 2, "t": 2, "b": 2},
    )
