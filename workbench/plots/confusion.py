"""Which classes are taken for which."""

import numpy as np
import plotly.graph_objects as go

from workbench.plots.matrix import cell_frames, heatmap, named_axis
from workbench.plots.style import BAD, SEQUENTIAL, escape, figure, notice
from workbench.study import Result

_MISTAKES = [[0, "#fbdcd5"], [0.25, "#ea7a68"], [1, BAD]]


def confusion_figure(
    result: Result, pair: tuple[int, int] | None = None, unit: str | None = None
) -> go.Figure:
    """Counts by true class (rows) and predicted class, shaded as shares of the row.

    Parameters
    ----------
    result : Result
        A run of either task.
    pair : tuple of int, optional
        The row and column of a cell to frame.
    unit : str, optional
        What to count, as for `Result.confusion`. For scenes, the axis and the tooltips name it.

    Returns
    -------
    Figure
        A heatmap of the right answers, and one of the mistakes.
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
    right = np.eye(len(names), dtype=bool)
    traces = [
        heatmap(
            np.where(cells & (counts > 0), shares, np.nan),
            "%{text} (%{z:.0%})",
            scale,
            text=np.where(cells, text, "").tolist(),
            zmin=0,
            zmax=top,
            hoverongaps=False,
        )
        for cells, scale, top in ((right, SEQUENTIAL, 1), (~right, _MISTAKES, 0.5))
    ]
    return figure(
        traces,
        xaxis=named_axis(result.classes) | {"title": {"text": "predicted"}},
        yaxis=named_axis(result.classes, rows=True) | {"title": {"text": f"true{counted}"}},
        shapes=cell_frames(pair),
        plot_bgcolor="#f8f9fb",
        margin={"l": 2, "r": 2, "t": 2, "b": 2},
    )
