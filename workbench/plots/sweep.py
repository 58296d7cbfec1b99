"""A sweep's scores, averaged over seeds."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from workbench.experiments.sweeps.table import over_seeds
from workbench.plots.printing import for_print
from workbench.plots.style import INK, escape, figure, short

MOST_SHOWN = 30

_SELF_EXPLAINING = ("data", "kernels", "model")


def sweep_figure(table: pd.DataFrame, metric: str) -> go.Figure:
    """Draw a sweep's scores, averaged over the seeds.

    If the training size varies, the figure has learning curves. Otherwise it ranks the settings.
    The best 30 are shown, and whiskers are one standard deviation over the seeds.

    Parameters
    ----------
    table : DataFrame
        A sweep's table, from `run_sweep` or `read_sweep`.
    metric : str
        The column of scores to draw.

    Returns
    -------
    plotly.graph_objects.Figure
        Scores in per cent. A point's `customdata` is a row of the table.

    Examples
    --------
    >>> import pandas as pd
    >>> from workbench.plots.sweep import sweep_figure
    >>> runs = {"model": ["svm", "svm", "skm", "skm"], "seed": ["0", "1", "0", "1"]}
    >>> table = pd.DataFrame(runs | {"accuracy": [0.5, 0.75, 0.75, 1.0]})
    >>> drawn = sweep_figure(table, "accuracy")
    >>> list(drawn.layout.yaxis.ticktext), list(drawn.data[0].x)
    (['skm', 'svm'], [87.5, 62.5])
    """
    means = over_seeds(table, metric)
    axes = [name for name in means.index.names if name != "n_train"]
    has_sizes = "n_train" in means.index.names
    means = means.reset_index()
    means["name"] = [_name(row, axes) for row in means.to_dict("records")]
    best = means.groupby("name")["mean"].max().nlargest(MOST_SHOWN).index
    cut = f", the best {MOST_SHOWN} settings" * (means["name"].nunique() > MOST_SHOWN)
    score_axis = {"title": {"text": f"{metric} (%){cut}"}}
    columns = {"mean": f"{metric}, mean", "sd": f"{metric}, sd", "runs": "seeds"}
    shown = means[means["name"].isin(best)].drop(columns=["row", "name"])
    meta = for_print(shown.rename(columns=columns))
    if has_sizes:
        sizes = sorted(means["n_train"].unique(), key=lambda n: (not n.isdecimal(), len(n), n))
        means["place"] = means["n_train"].map(sizes.index)
        curves = [
            _points(means[means["name"] == name].sort_values("place"), "y", "x")
            | {"mode": "lines+markers", "name": escape(short(name, 48)), "meta": {"name": name}}
            for name in best
        ]
        xaxis = _ticks(sizes) | {"title": {"text": "Training items a class"}}
        return figure(curves, xaxis=xaxis, yaxis=score_axis, showlegend=bool(axes), meta=meta)
    ranked = means.set_index("name", drop=False).loc[best].assign(place=range(len(best)))
    yaxis = _ticks(list(best)) | {"autorange": "reversed", "tickfont": {"color": INK}}
    points = _points(ranked, "x", "y") | {"meta": {"rows": list(best)}}
    return figure([points], xaxis=score_axis, yaxis=yaxis, meta=meta)


def _name(row: dict[str, Any], axes: list[str]) -> str:
    parts = (row[a] if a in _SELF_EXPLAINING else f"{a}={row[a]}" for a in axes if row[a])
    return " · ".join(parts)


def _ticks(names: list[str]) -> dict[str, Any]:
    return {"tickvals": list(range(len(names))), "ticktext": [escape(short(n, 48)) for n in names]}


def _points(means: pd.DataFrame, along: str, across: str) -> dict[str, Any]:
    hover = zip(means["name"], means["mean"], means["runs"], strict=True)
    return {
        "type": "scatter",
        "mode": "markers",
        "marker": {"size": 8},
        along: (100 * means["mean"]).tolist(),
        across: means["place"].tolist(),
        f"error_{along}": {"array": (100 * means["sd"]).tolist(), "thickness": 1, "width": 0},
        "customdata": means["row"].tolist(),
        "hovertext": [f"{escape(name)}<br>{mean:.1%}, seeds: {runs}" for name, mean, runs in hover],
        "hoverinfo": "text",
    }
