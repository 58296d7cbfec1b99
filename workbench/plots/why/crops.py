"""The training items behind a label, as crops above bars that are split by kernel."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.base.text import signed
from workbench.inspection.explain import Explanation
from workbench.inspection.explain.summary import percent
from workbench.inspection.pictures import has_pictures
from workbench.plots.printing import for_print, long_form
from workbench.plots.style import MUTED, escape, figure, notice, short
from workbench.plots.why.parts import HIDDEN, class_colours_of, crops, kernel_colours, tint
from workbench.study import Result

_TILES_FROM = 0.54  # of the figure's height
_CAPTION = 0.32  # of a tile's height


def neighbours_figure(why: Explanation, most: int = 7, legend: bool = True) -> go.Figure:
    """Draw the training items that are nearest to the explained item.

    Each has its picture, its class and its share of the vote. The bar below it splits its squared
    distance by kernel.

    Parameters
    ----------
    why : Explanation
        What `explain` or `explain_pixel` returned, for a model that votes.
    most : int, default=7
        How many neighbours to show. The nearest of the winning, the rival and the true class are
        always among them.
    legend : bool, default=True
        Whether a legend names the kernels' colours.

    Returns
    -------
    plotly.graph_objects.Figure
        A trace of bars for each kernel, under the pictures. A bar's `customdata` is its item.

    Raises
    ------
    WorkbenchError
        If the model is made of SVMs, which have no voters. Use `support_figure`.

    Examples
    --------
    >>> from workbench import Study, explain_pixel
    >>> from workbench.plots.why import neighbours_figure
    >>> result = Study("scenes").run()
    >>> why = explain_pixel(result, int(result.samples.split.test[0]), x=120, y=150)
    >>> len(neighbours_figure(why, most=5).layout.images)
    5
    """
    table = why.neighbours
    firsts = table[table["class"].isin([why.voted, why.rival, why.truth])].drop_duplicates("class")
    others = table.index.difference(firsts.index, sort=False)[: max(0, most - len(firsts))]
    shown = table[table.index.isin([*firsts.index, *others])]
    notes = [escape(f"vote {percent(share)}") if share else "no vote" for share in shown["share"]]
    ticks = [f"no. {rank:,}" for rank in shown["rank"]]
    parts = why.distances.loc[shown.index]
    listed = _listed(shown[["name", "class", "rank", "share"]], parts, "squared distance")
    listed = listed.rename(columns={"share": "share of the vote"})
    return _gallery(why, shown, parts, listed, notes, ticks, "squared distance", legend)


def support_figure(
    why: Explanation, label: int | str | None = None, most: int = 7, legend: bool = True
) -> go.Figure:
    """Draw the support vectors that speak most for a class, and most against it.

    The bar below each one splits what it adds to the class's decision value by kernel.

    Parameters
    ----------
    why : Explanation
        What `explain` or `explain_pixel` returned, for a model made of SVMs.
    label : int or str, optional
        The class, by its index or its name. By default the winning class.
    most : int, default=7
        How many support vectors to show.
    legend : bool, default=True
        Whether a legend names the kernels' colours.

    Returns
    -------
    plotly.graph_objects.Figure
        A trace of bars for each kernel, under the pictures. A bar's `customdata` is its item.

    Raises
    ------
    WorkbenchError
        If the model votes, and so has no support vectors. Use `neighbours_figure`.

    Examples
    --------
    >>> from workbench import Study, explain
    >>> from workbench.plots.why import support_figure
    >>> why = explain(Study("digits").run(), 0)
    >>> list(support_figure(why, most=3).layout.xaxis.ticktext)
    ['for', 'for', 'against']
    """
    decision = why.decision(label)
    table = decision.support_vectors
    if table.empty:
        return notice("This class's score rests on no support vector.")
    against = table[table["contribution"] < 0].tail(most * 3 // 7)
    shown = pd.concat([table[table["contribution"] >= 0].head(most - len(against)), against])
    notes = [signed(each, 2) for each in shown["contribution"]]
    ticks = ["for" if each >= 0 else "against" for each in shown["contribution"]]
    title = f"adds to {escape(short(decision.label, 12))}"
    parts = decision.terms.loc[shown.index]
    listed = _listed(shown[["name", "class"]], parts, f"adds to {decision.label}")
    return _gallery(why, shown, parts, listed, notes, ticks, title, legend)


def _listed(items: pd.DataFrame, parts: pd.DataFrame, value: str) -> pd.DataFrame:
    cells = long_form(parts, "item", "kernel", value)
    return items.rename_axis("item").reset_index().merge(cells, on="item")


def _gallery(
    why: Explanation,
    table: pd.DataFrame,
    parts: pd.DataFrame,
    listed: pd.DataFrame,
    notes: list[str],
    ticks: list[str],
    title: str,
    legend: bool,
) -> go.Figure:
    places, items = list(range(len(table))), table.index.tolist()
    result, colours = why.result, kernel_colours(why.result, why.level)
    bars = [
        {
            "type": "bar",
            "name": escape(kernel),
            "x": places,
            "y": parts[kernel].tolist(),
            "width": 0.56,
            "customdata": items,
            "marker": {"color": colours[kernel], "line": {"color": "white", "width": 0.5}},
            "hovertemplate": f"{escape(kernel)}: %{{y:.3g}}<extra></extra>",
        }
        for kernel in parts
    ]
    centres = {item: (place, (1 + _CAPTION) / 2 - 0.01) for place, item in enumerate(items)}
    return figure(
        [*bars, *_tiles(result, table, notes)],
        images=crops(result, centres, xref="x", yref="y2", sizex=0.86, sizey=0.94 - _CAPTION),
        barmode="relative",
        showlegend=legend,
        dragmode=False,
        margin={"l": 4, "r": 0, "t": 2, "b": 4},
        xaxis={"tickvals": places, "ticktext": ticks, "tickangle": 0, "fixedrange": True}
        | {"range": [-0.5, len(places) - 0.5]},
        yaxis={"domain": [0, _TILES_FROM - 0.03], "title": {"text": title}, "fixedrange": True}
        | {"zeroline": True, "zerolinecolor": MUTED, "nticks": 5},
        yaxis2=HIDDEN | {"domain": [_TILES_FROM, 1], "range": [-0.01, 1.01]},
        meta=for_print(listed, legend=True, aspect=0.55),
    )


def _tiles(result: Result, table: pd.DataFrame, notes: list[str]) -> list[dict[str, Any]]:
    """A tile in its class's colour behind each crop takes the clicks, which images can't."""
    colours = table["class"].map(class_colours_of(result)).tolist()
    common = {"x": list(range(len(table))), "yaxis": "y2", "showlegend": False}
    tile = {
        "type": "bar",
        "y": [1] * len(table),
        "width": 0.94,
        "customdata": table.index.tolist(),
        "marker": {"color": [tint(each, 0.85) for each in colours], "cornerradius": 4}
        | {"line": {"color": colours, "width": 1}},
        "hovertext": [
            f"<b>{escape(label)}</b><br>{escape(name)}"
            for label, name in zip(table["class"], table["name"], strict=True)
        ],
        "hoverinfo": "text",
    }

    def words(texts: list[str], height: float) -> dict[str, Any]:
        place = {"y": np.full(len(texts), height).tolist(), "hoverinfo": "skip"}
        return common | place | {"mode": "text", "text": texts, "textfont": {"size": 10}}

    labels = [escape(short(each, 8)) for each in table["class"]]
    classes = words(labels, 0.72 * _CAPTION) | {"meta": {"text": table["class"].tolist()}}
    traces = [common | tile, classes, words(notes, 0.3 * _CAPTION)]
    if not has_pictures(result.samples):
        names = words([escape(short(each, 10)) for each in table["name"]], 0.66)
        traces.append(names | {"meta": {"text": table["name"].tolist()}})
    return traces
