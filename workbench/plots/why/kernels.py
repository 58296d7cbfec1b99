"""The kernels' part in a label: what they looked at, and which class they favoured."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.base.text import signed
from workbench.inspection.explain import Explanation
from workbench.inspection.pictures import has_pictures
from workbench.plots.kernel_names import tick_names
from workbench.plots.printing import for_print, long_form
from workbench.plots.style import INK, MUTED, data_uri, escape, figure, notice, short
from workbench.plots.why.parts import GREY, HIDDEN, crops, kernel_colours, rows_axis

_MOST_ROWS = 11
_LETTERS = 40  # across the figure
_WORDS = 0.27  # of a cell's height


def looks_figure(why: Explanation, columns: int = 2) -> go.Figure:
    """Draw the parts of the photograph that the kernels describe.

    For a segment these are the segment itself, the ring around it and its enlarged box. For a row
    of a table it is the row's picture, if it has one.

    Parameters
    ----------
    why : Explanation
        What `explain` or `explain_pixel` returned.
    columns : int, default=2
        How many pictures go in a row, if there are more than two.

    Returns
    -------
    plotly.graph_objects.Figure
        A picture for each of `why.looks`, captioned with its kernels.

    Examples
    --------
    >>> from workbench import Study, explain_pixel
    >>> from workbench.plots.why import looks_figure
    >>> result = Study("scenes").run()
    >>> why = explain_pixel(result, int(result.samples.split.test[0]), x=120, y=150)
    >>> len(looks_figure(why).layout.images) == len(why.looks)
    True
    """
    if not has_pictures(why.result.samples):
        return notice("This table has no pictures.")
    frame: dict[str, Any] = {"xaxis": HIDDEN, "yaxis": HIDDEN, "margin": dict.fromkeys("lrtb", 0)}
    paper = {"xref": "paper", "yref": "paper"}
    if not why.looks:
        whole = crops(why.result, {why.item: (0.5, 0.5)}, sizex=0.8, sizey=0.8, **paper)
        listed = {"picture": "whole", "kernel": list(why.result.kernels)}
        return figure(images=whole, meta=for_print(listed), **frame)
    columns = min(columns, len(why.looks)) if len(why.looks) > 2 else 1
    rows = -(-len(why.looks) // columns)
    words = _WORDS * min(rows, 2) / 2
    specs = why.result.study.catalog.specs
    images, captions = [], []
    for number, look in enumerate(why.looks):
        row, column = divmod(number, columns)
        place = paper | {"x": (column + 0.5) / columns, "y": 1 - (row + 1 - words) / rows}
        size = {"sizex": 0.95 / columns, "sizey": (1 - words) / rows, "sizing": "contain"}
        anchor = {"xanchor": "center", "yanchor": "bottom"}
        images.append(place | size | anchor | {"source": data_uri(look.picture)})
        names = " ".join(look.kernels)
        if len(names) > _LETTERS // columns:
            names = " ".join(dict.fromkeys(specs[kernel].group for kernel in look.kernels))
        kernels = escape(short(names, _LETTERS // columns))
        # Side by side, whole titles would run into each other.
        title = look.title if columns == 1 else look.title.removeprefix("the ").removeprefix("its ")
        captions.append(
            place
            | {"text": f"{title}<br><span style='color:{MUTED}'>{kernels}</span>"}
            | {"hovertext": "<br>".join(map(escape, look.kernels)), "font": {"size": 10}}
            | {"xanchor": "center", "yanchor": "top", "showarrow": False}
        )
    pairs = [(look.title, kernel) for look in why.looks for kernel in look.kernels]
    meta = for_print(
        pd.DataFrame(pairs, columns=["picture", "kernel"]), aspect=0.85 * rows / columns
    )
    return figure(images=images, annotations=captions, meta=meta, **frame)


def evidence_figure(why: Explanation) -> go.Figure:
    """Draw how much each kernel favours the winning class over its rival.

    A bar to the right favours the winner. With many kernels, the smallest are summed as one.

    Parameters
    ----------
    why : Explanation
        What `explain` or `explain_pixel` returned.

    Returns
    -------
    plotly.graph_objects.Figure
        A bar for each kernel.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench import Study, explain
    >>> from workbench.plots.why import evidence_figure
    >>> why = explain(Study("digits").run(), 0)
    >>> (bars,) = evidence_figure(why).data
    >>> bool(np.isclose(sum(bars.x), why.evidence.sum()))
    True
    """
    if why.evidence.empty:
        return notice("There is nothing to compare.")
    evidence = _largest(why.evidence.to_frame()).iloc[:, 0]
    rival, voted = (escape(short(each, 11)) for each in (why.rival, why.voted))
    reach = 1.05 * (evidence.abs().max() or 1)
    sides = {"tickvals": [-reach / 2, reach / 2], "ticktext": [f"← {rival}", f"{voted} →"]}
    axis = sides | {"range": [-reach, reach], "showgrid": False, "tickangle": 0}
    listed = why.evidence.rename_axis("kernel").to_frame(f"for {why.voted} over {why.rival}")
    # The axis has no numbers, and print has no hover.
    rows = [f"{kernel} ({signed(each, 2)})" for kernel, each in evidence.items()]
    bars = _bars(why, evidence, f"for {voted}") | {"meta": {"rows": rows}}
    return _by_kernel(why, [bars], evidence.index, axis, listed)


def decision_figure(why: Explanation) -> go.Figure:
    """Draw what each kernel adds to the decision values of the winning and the rival class.

    The caption gives each class's baseline, and the decision value that the kernels take it to.

    Parameters
    ----------
    why : Explanation
        What `explain` or `explain_pixel` returned, for a model made of SVMs.

    Returns
    -------
    plotly.graph_objects.Figure
        Filled bars for the winning class and hollow ones for its rival.

    Raises
    ------
    WorkbenchError
        If the model votes, and so has no decision values.

    Examples
    --------
    >>> from workbench import Study, explain
    >>> from workbench.plots.why import decision_figure
    >>> why = explain(Study("digits").run(), 0)
    >>> [bars.name for bars in decision_figure(why).data] == [why.voted, why.rival]
    True
    """
    decisions = [why.decision(why.voted), why.decision(why.rival)]
    whole = pd.concat([each.by_kernel for each in decisions], axis=1)
    table = _largest(whole)
    if table.empty:
        return notice("No kernel is on.")
    winner, rival = (_bars(why, table[each.label], escape(each.label)) for each in decisions)
    rival["marker"] = {"color": "white", "line": {"color": rival["marker"]["color"], "width": 1.2}}
    letters = 7 if has_pictures(why.result.samples) else 11
    key = "<br>".join(
        f"{mark} {escape(short(each.label, letters))} "
        f"{signed(each.baseline, 2)} → {signed(each.value, 2)}"
        for mark, each in zip("■□", decisions, strict=True)
    )
    axis = {"nticks": 4, "tickangle": 0, "title": {"text": key, "font": {"color": INK, "size": 10}}}
    baselines = pd.DataFrame({each.label: each.baseline for each in decisions}, ["(baseline)"])
    listed = long_form(pd.concat([baselines, whole]), "kernel", "class", "adds")
    return _by_kernel(why, [winner, rival], table.index, axis, listed)


def _largest(table: pd.DataFrame) -> pd.DataFrame:
    """A screenful of kernels in their usual order, with the idle and the smallest summed as one."""
    sizes = table.abs().max(axis=1)
    kept = table.index.isin(sizes[sizes > 0].nlargest(_MOST_ROWS - 1).index)
    if np.count_nonzero(~kept) <= 1:
        return table
    rest = table[~kept].sum().to_frame(f"({(~kept).sum()} others)").T
    return pd.concat([table[kept], rest])


def _bars(why: Explanation, values: pd.Series, name: str) -> dict[str, Any]:
    colours = kernel_colours(why.result, why.level)
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "x": values.tolist(),
        "y": list(range(len(values))),
        "meta": {"rows": list(values.index)},
        "marker": {"color": [colours.get(kernel, GREY) for kernel in values.index]},
        "hovertext": [f"{escape(kernel)}: {each:+.3g}" for kernel, each in values.items()],
        "hoverinfo": "text",
    }


def _by_kernel(
    why: Explanation,
    bars: list[dict[str, Any]],
    kernels: pd.Index,
    axis: dict[str, Any],
    listed: pd.DataFrame,
) -> go.Figure:
    # Without pictures beside it, the figure has room for longer names.
    names = tick_names(why.result, why.level, 13 if has_pictures(why.result.samples) else 20)
    return figure(
        bars,
        xaxis=axis | {"zeroline": True, "zerolinecolor": INK, "fixedrange": True},
        yaxis=rows_axis([escape(names.get(kernel, kernel)) for kernel in kernels]),
        bargap=0.25 if len(kernels) > 4 else 0.6,
        showlegend=False,
        margin={"l": 4, "r": 4, "t": 2, "b": 4},
        meta=for_print(listed),
    )
