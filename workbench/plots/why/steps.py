"""What happened to a label after the kernels had spoken."""

from typing import Any

import plotly.graph_objects as go

from workbench.inspection.explain import Explanation
from workbench.inspection.explain.scene import LABEL_MAP
from workbench.inspection.explain.summary import percent
from workbench.plots.printing import SCREEN_ONLY, for_print, long_form
from workbench.plots.style import INK, escape, figure, notice, short
from workbench.plots.why.parts import GREY, HIDDEN, class_colours_of, crops, rows_axis, tint

_MOST_CLASSES = 5
_LEAST_SHARE = 0.02
_ROWS = 7  # a tall figure keeps bars as thin as so many would be
_ROOM_FOR_A_NAME, _ROOM_FOR_A_SHARE = 0.17, 0.38


def steps_figure(why: Explanation) -> go.Figure:
    """Draw the classes' probabilities after each step, such as the vote and the CRF.

    Parameters
    ----------
    why : Explanation
        What `explain` or `explain_pixel` returned.

    Returns
    -------
    plotly.graph_objects.Figure
        A stacked bar for each step. With only one step, a bar for each likely class.

    Examples
    --------
    >>> from workbench import Study, explain_pixel
    >>> from workbench.plots.why import steps_figure
    >>> result = Study("scenes").run()
    >>> why = explain_pixel(result, int(result.samples.split.test[0]), x=120, y=150)
    >>> list(steps_figure(why).layout.yaxis.ticktext)
    ['vote', 'CRF', 'pooled', 'balanced', 'refined']
    """
    steps = why.steps.drop(LABEL_MAP) if why.is_of_pixel else why.steps  # it names the leader
    peaks = steps.max().nlargest(_MOST_CLASSES)
    likely = peaks.index[peaks >= _LEAST_SHARE]
    named = list(dict.fromkeys([why.voted, *likely, why.called, why.rival]))
    if len(steps) == 1:
        return _one_step(why, named)
    colours = class_colours_of(why.result)
    stacks = [(label, steps[label], colours[label]) for label in named]
    stacks.append(("others", steps.drop(columns=named).sum(axis=1), GREY))
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": escape(label),
            "x": shares.tolist(),
            "marker": {"color": tint(colour, 0.45), "line": {"color": "white", "width": 1}},
            "text": [_in_place(label, share) for share in shares],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"size": 10.5, "color": INK},
            "hovertext": [escape(f"{label}: {percent(share)}") for share in shares],
            "hoverinfo": "text",
        }
        for label, shares, colour in stacks
    ]
    is_svm = why.has_reasons and why.result.settings.reads("C")
    vote = "vote" if why.is_vote else "SVMs" if is_svm else "learner"
    names = [{"crf": "CRF", "vote": vote}.get(step, step) for step in steps.index]
    return figure(
        bars,
        barmode="stack",
        bargap=0.14,
        showlegend=False,
        margin={"l": 4, "r": 0, "t": 0, "b": 0},
        xaxis=HIDDEN | {"range": [0, 1]},
        yaxis=rows_axis(names, _ROWS * why.influences.empty),
        meta=for_print(long_form(steps.set_axis(names), "step", "class", "probability"), True),
    )


def influences_figure(why: Explanation, most: int = 4) -> go.Figure:
    """Draw how the objects in the photograph moved this label, through the CRF.

    A bar is the probability that a class would lose if the object were left out, in points.

    Parameters
    ----------
    why : Explanation
        What `explain` or `explain_pixel` returned.
    most : int, default=4
        How many objects to show, the strongest first.

    Returns
    -------
    plotly.graph_objects.Figure
        Bars for the two classes at stake, beside each object's picture. Their `customdata` is the
        object's item. If no CRF ran, the figure says so.

    Examples
    --------
    >>> from workbench import Study, explain_pixel
    >>> from workbench.plots.why import influences_figure
    >>> result = Study("scenes").run()
    >>> why = explain_pixel(result, int(result.samples.split.test[0]), x=120, y=150)
    >>> len(influences_figure(why, most=2).layout.images)
    2
    """
    table = why.influences.head(most)
    if table.empty:
        return notice("No CRF ran on this item.")
    colours, items = class_colours_of(why.result), table.index.tolist()
    objects, labels = (
        why.objects.loc[items],
        [*dict.fromkeys([why.called, why.voted, why.rival])][:2],
    )
    in_full = objects["class"].mask(objects["own"], "own object").tolist()
    names = [escape(short(name, 13)) for name in in_full]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": escape(short(label, 12)),
            "x": (100 * table[label]).tolist(),
            "customdata": items,
            "meta": {"name": f"adds to {label}", "rows": in_full},
            "marker": {"color": colours[label]},
            "hovertemplate": f"%{{x:+.1f}} points for {escape(label)}<extra></extra>",
        }
        for label in labels
    ]
    targets: dict[str, Any] = {
        "type": "bar",
        "orientation": "h",
        "x": [1] * len(items),
        "xaxis": "x2",
    }
    targets |= {"customdata": items, "marker": {"color": "white"}, "hoverinfo": "none"}
    reach = max(5, 105 * table[labels].abs().max(axis=None))
    places = {item: (0.5, row) for row, item in enumerate(items)}
    key = "  ".join(
        f"<span style='color:{colours[label]}'>■</span> {escape(short(label, 12))}"
        for label in labels
    )
    caption = {"text": f"adds to  {key}", "showarrow": False, "font": {"size": 10.5}}
    listed = table[labels].add_prefix("adds to ").rename_axis("item")
    listed.insert(0, "object", in_full)
    above = {"xref": "paper", "yref": "paper", "x": 1, "y": 1, "yanchor": "bottom"}
    return figure(
        [*bars, targets | {"width": 0.95, "offset": -0.475}],
        images=crops(why.result, places, xref="x2", yref="y", sizex=1, sizey=0.92),
        annotations=[caption | above | {"name": SCREEN_ONLY}],
        showlegend=False,
        margin={"l": 4, "r": 0, "t": 16, "b": 0},
        xaxis={
            "domain": [0.2, 1],
            "range": [-reach, reach],
            "fixedrange": True,
            "nticks": 4,
            "tickangle": 0,
        }
        | {"zeroline": True, "zerolinecolor": INK, "ticksuffix": "%"},
        xaxis2=HIDDEN | {"domain": [0, 0.18], "range": [0, 1]},
        yaxis=rows_axis(names, most) | {"anchor": "x2"},
        meta=for_print(listed, legend=True, aspect=0.16 * len(items)),
    )


def _in_place(label: str, share: float) -> str:
    if share < _ROOM_FOR_A_NAME:
        return ""
    name = short(label, round(36 * share))
    return escape(f"{name} {percent(share)}" if share >= _ROOM_FOR_A_SHARE else name)


def _one_step(why: Explanation, labels: list[str]) -> go.Figure:
    shares, colours = why.probabilities[labels], class_colours_of(why.result)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares.tolist(),
        "marker": {"color": [colours[label] for label in labels]},
        "text": [escape(percent(share)) for share in shares],
        "textposition": "outside",
        "textfont": {"size": 11},
        "hoverinfo": "skip",
    }
    marks = {label: " ✓" * (label == why.truth) for label in labels}
    names = [escape(short(label, 14)) + mark for label, mark in marks.items()]
    return figure(
        [bars | {"meta": {"rows": [label + mark for label, mark in marks.items()]}}],
        xaxis=HIDDEN | {"range": [0, 1.3]},
        yaxis=rows_axis(names, _ROWS),
        bargap=0.3,
        meta=for_print(why.probabilities.rename_axis("class").to_frame("probability")),
    )
