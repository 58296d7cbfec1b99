"""The columns of a view that a model needs most."""

import pandas as pd
import plotly.graph_objects as go

from workbench.plots.effects import UNCLEAR
from workbench.plots.printing import for_print
from workbench.plots.style import ACCENT, INK, MUTED, escape, figure, notice
from workbench.plots.validation import named_rows


def features_figure(importance: pd.DataFrame, view: str, most: int = 15) -> go.Figure:
    """Draw the most important columns of one view, with their 95% intervals.

    Parameters
    ----------
    importance : DataFrame
        As `feature_importance` returns it.
    view : str
        One of its views.
    most : int, default=15
        How many columns to show.

    Returns
    -------
    plotly.graph_objects.Figure
        A bar is grey where its interval takes in zero.

    Examples
    --------
    >>> from workbench import Study, feature_importance
    >>> from workbench.plots.importance import features_figure
    >>> table = feature_importance(Study("digits").run(kernels="rows", n_train=5))
    >>> len(features_figure(table, "rows", most=3).data[0]["x"])
    3
    """
    table = importance.loc[view].dropna().head(most)
    if table.empty:
        return notice("Too few test rows have this view.")
    value, low, high = (table[each] for each in ("importance", "low", "high"))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": value.tolist(),
        "y": list(range(len(table))),
        "width": 0.62,
        "meta": {"rows": list(table.index)},
        "marker": {"color": [ACCENT if each > 0 else UNCLEAR for each in low]},
        "error_x": {"array": (high - value).tolist(), "color": INK, "thickness": 1, "width": 0},
        "hovertext": [f"{escape(name)}: {each:.3g}" for name, each in value.items()],
        "hoverinfo": "text",
    }
    across = {"title": {"text": "Rise in held-out log loss when shuffled"}, "fixedrange": True}
    return figure(
        [bars],
        xaxis=across | {"zeroline": True, "zerolinecolor": MUTED},
        yaxis=named_rows(list(table.index)),
        meta=for_print(table[["importance", "low", "high"]].rename_axis("column")),
    )
