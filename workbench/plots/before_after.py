"""The embedding before and after learning, side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from workbench.inspection.before_after import BeforeAfter, before_after
from workbench.inspection.embedding import Embedding
from workbench.inspection.mixtures import why_none_learned
from workbench.inspection.selection import EVERYTHING, Selection
from workbench.plots.embedding import embedding_parts, embedding_table
from workbench.plots.point_names import MOST_NAMES
from workbench.plots.style import INK, escape, figure, notice, short
from workbench.study import Result

_DOMAINS = ([0, 0.48], [0.52, 1])


def before_after_figure(
    result: Result,
    both: BeforeAfter | None = None,
    *,
    selection: Selection = EVERYTHING,
    ringed: Sequence[int] = (),
    most_names: int | None = MOST_NAMES,
) -> go.Figure:
    """Draw the same items before and after learning, each side under its neighbour score.

    Parameters
    ----------
    result : Result
        A run of either task.
    both : BeforeAfter, optional
        What to draw, from `workbench.inspection.before_after.before_after`. By default the first
        two principal components of each space.
    selection : Selection, optional
        Items outside it are drawn in grey, on both sides.
    ringed : sequence of int, optional
        Items to circle on both sides. Several are numbered, in this order.
    most_names : int or None, default=30
        As in `workbench.plots.embedding.embedding_figure`.

    Returns
    -------
    plotly.graph_objects.Figure
        For each side, the three traces of `embedding_figure` and one of the rings. For a learner
        of your own it is a notice, since that has no learned space.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.before_after import before_after_figure
    >>> drawn = before_after_figure(Study("digits").run(), ringed=[0, 5])
    >>> [len(trace.x) for trace in drawn.data]
    [0, 1258, 539, 2, 0, 1258, 539, 2]
    """
    both = both or before_after(result)
    if both.after is None:
        return notice(why_none_learned(result), 60)
    sides = {"before": both.before, "after": both.after}
    titles = "the average of the kernels", short(both.learned, 40)
    scores, traces, notes, layout = both.neighbours.scores, [], [], {}
    for (side, embedding), title, domain, number in zip(
        sides.items(), titles, _DOMAINS, ("", "2"), strict=True
    ):
        x, y = f"x{number}", f"y{number}"
        dots, own = embedding_parts(result, embedding, selection, most_names=most_names)
        traces += [each | {"xaxis": x, "yaxis": y} for each in (*dots, _rings(embedding, ringed))]
        words = f"<b>{side.title()}</b>: {escape(title)}"
        words += "" if np.isnan(scores[side]) else f"<br>Neighbour score {scores[side]:.1%}"
        notes += [_moved(each, number) for each in (*own["annotations"], _title(words))]
        layout[f"xaxis{number}"] = own["xaxis"] | {"domain": domain, "anchor": y}
        layout[f"yaxis{number}"] = own["yaxis"] | {"anchor": x}
    return figure(
        traces,
        **layout,
        annotations=notes,
        showlegend=False,
        margin={"l": 4, "r": 4, "t": 40, "b": 4},
        meta={"table": _table(result, both, sides)},
    )


def _rings(embedding: Embedding, items: Sequence[int]) -> dict[str, Any]:
    places = {turn: embedding.place(item) for turn, item in enumerate(items, 1)}
    shown = {turn: place for turn, place in places.items() if place}
    return {
        "type": "scatter",
        "mode": "markers+text" if len(items) > 1 else "markers",
        "x": [x for x, _ in shown.values()],
        "y": [y for _, y in shown.values()],
        "text": list(map(str, shown)),
        "textposition": "top right",
        "marker": {"symbol": "circle-open", "size": 16, "color": INK, "line": {"width": 2}},
        "hoverinfo": "skip",
    }


def _title(words: str) -> dict[str, Any]:
    above = {"xref": "x domain", "yref": "y domain", "x": 0.5, "y": 1, "yanchor": "bottom"}
    return above | {"text": words, "showarrow": False}


def _moved(note: dict[str, Any], number: str) -> dict[str, Any]:
    """An annotation of the first axes, on those with this number."""
    placed = {"xref": "x", "yref": "y"} | note
    refs = (key for key in ("xref", "yref", "axref", "ayref") if key in placed)
    return placed | {key: placed[key][0] + number + placed[key][1:] for key in refs}


def _table(result: Result, both: BeforeAfter, sides: dict[str, Embedding]) -> dict[str, list[Any]]:
    table: dict[str, list[Any]] = {}
    shares = both.neighbours.table.reindex(both.before.items)
    for side, embedding in sides.items():
        own = embedding_table(result, embedding)
        places = {f"{axis} {side}": own.pop(axis) for axis in "xy"}
        judged = [None if np.isnan(each) else each for each in shares[side].tolist()]
        table |= own | places | {f"neighbour score {side}": judged}
    return table
