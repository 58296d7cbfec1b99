"""One step of MKLMNN's solver: the input space, the learned space and the way to the optimum."""

import numpy as np
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.plots.playground import marks
from workbench.plots.playground.marks import Trace
from workbench.plots.printing import for_print
from workbench.plots.style import ACCENT, BAD, GOOD, figure
from workbench.teaching import SolverTrace

_ROOM = 0.6  # around the points, in margins
_CIRCLE = np.column_stack([wave(np.linspace(0, 2 * np.pi, 73)) for wave in (np.cos, np.sin)])


def input_figure(trace: SolverTrace, step: int = -1, focus: int | None = None) -> go.Figure:
    """Draw the points where they lie, over the regions that the metric would vote for.

    Green links join each point to its target neighbours, and red links to the impostors that are
    inside its margin.

    Parameters
    ----------
    trace : SolverTrace
        The solver's steps, from `trace_solver`.
    step : int, default=-1
        An index into `trace.frames`. The default is the last step.
    focus : int, optional
        The index of a training point to follow. Its links are drawn boldly.

    Returns
    -------
    plotly.graph_objects.Figure
        The plane, with the regions as its background. A dot's `customdata` is its point's index.

    Examples
    --------
    >>> from workbench import trace_solver
    >>> from workbench.plots.playground import input_figure
    >>> trace = trace_solver()
    >>> [each.name for each in input_figure(trace, focus=0).data if each.name]
    ['impostor inside the margin', 'target', 'the point followed']
    """
    painted = marks.regions(trace.grid, trace.regions(step))
    drawn = _web(trace, trace.toy.points, step, focus)
    meta = for_print(marks.listed(trace.toy.points, trace.toy.labels), legend=True)
    return marks.plane(drawn, trace.grid.points, images=[painted], showlegend=False, meta=meta)


def learned_figure(trace: SolverTrace, step: int = -1, focus: int | None = None) -> go.Figure:
    """Draw the points in the learned space, at one step of the solver.

    The solver pulls the targets in along the green links, and pushes the impostors out along the
    red ones.

    Parameters
    ----------
    trace : SolverTrace
        The solver's steps, from `trace_solver`.
    step : int, default=-1
        An index into `trace.frames`. The default is the last step.
    focus : int, optional
        The index of a training point to follow. Its margin is drawn as a band.

    Returns
    -------
    plotly.graph_objects.Figure
        The plane. A dot's `customdata` is its point's index.

    Examples
    --------
    >>> from workbench import trace_solver
    >>> from workbench.plots.playground import learned_figure
    >>> trace = trace_solver()
    >>> [each.name for each in learned_figure(trace, step=0, focus=0).data if each.name]
    ['margin', 'impostor inside the margin', 'target', 'the point followed']
    """
    frame = trace.frames[step]
    drawn = _web(trace, frame.flat, step, focus)
    if focus is not None:
        inner, outer = (
            marks.at(frame.flat[focus] + np.sqrt(frame.reach[focus] + more) * _CIRCLE)
            | {"mode": "lines", "hoverinfo": "skip", "line": {"color": colour, "width": 1}}
            for more, colour in ((0, GOOD), (1, BAD))
        )
        band = {"fill": "tonext", "fillcolor": "rgba(180, 36, 8, 0.08)", "name": "margin"}
        drawn = [inner | {"showlegend": False}, outer | band, *drawn]
    # The view never closes in beyond the last step's, so that a growing space is seen to grow.
    both = np.vstack([frame.flat, trace.frames[-1].flat])
    meta = for_print(marks.listed(frame.flat, trace.toy.labels))
    return marks.plane(drawn, np.vstack([both - _ROOM, both + _ROOM]), meta=meta)


def gap_figure(trace: SolverTrace, step: int = -1) -> go.Figure:
    """Draw the solver's progress, step by step.

    The duality gap bounds how far the objective still is from its optimum.

    Parameters
    ----------
    trace : SolverTrace
        The solver's steps, from `trace_solver`.
    step : int, default=-1
        The step to mark with a dot. The default is the last.

    Returns
    -------
    plotly.graph_objects.Figure
        Three charts: the gap, the impostors left inside a margin, and the held-out accuracy.

    Examples
    --------
    >>> from workbench import trace_solver
    >>> from workbench.plots.playground import gap_figure
    >>> trace = trace_solver()
    >>> gaps = gap_figure(trace).data[0].y
    >>> gaps[-1] < gaps[0]
    True
    """
    history = trace.history
    charts = (
        ("gap", ACCENT, marks.axis("duality gap", type="log", tickformat="~%", dtick=1)),
        ("intruders", BAD, marks.axis("impostors inside", rangemode="tozero")),
        ("accuracy", GOOD, marks.axis("held-out accuracy", tickformat=".0%")),
    )
    lines, layout, now = [], {}, history.index[step]
    for number, (column, colour, axis) in enumerate(charts, start=1):
        own = str(number) if number > 1 else ""
        axes = {"xaxis": f"x{own}", "yaxis": f"y{own}", "hoverinfo": "y"}
        lines += marks.curves(history[[column]], [colour], **axes)
        dot = {"mode": "markers", "marker": {"size": 10, "color": colour}}
        lines += marks.curves(history.loc[[now], [column]], [colour], **axes, **dot)
        domain = [(number - 1) * 0.36, (number - 1) * 0.36 + 0.28]
        layout[f"xaxis{own}"] = marks.axis("step", domain=domain, anchor=f"y{own}")
        layout[f"yaxis{own}"] = axis | {"anchor": f"x{own}"}
    titles = {column: axis["title"]["text"] for column, _, axis in charts}
    meta = for_print(history[list(titles)].rename(columns=titles))
    return figure(lines, showlegend=False, meta=meta, **layout)


def _web(trace: SolverTrace, points: Array, step: int, focus: int | None) -> list[Trace]:
    """Every point's links to its targets and intruders, faint but for those of `focus`."""
    owners = np.repeat(np.arange(len(points)), trace.targets.shape[1])
    kinds = (
        ("impostor inside the margin", trace.frames[step].intruders, BAD, 0.16),
        ("target", np.column_stack([owners, trace.targets.ravel()]), GOOD, 0.35),
    )
    drawn = []
    for name, pairs, colour, opacity in kinds:
        drawn.append(marks.links(points, pairs, colour, 1, opacity=opacity, showlegend=False))
        drawn.append(marks.links(points, pairs[pairs[:, 0] == focus], colour, 2, name=name))
    drawn.append(marks.dots(points, trace.toy.labels))
    if focus is not None:
        drawn.append(marks.rings(points[[focus]], "the point followed", 17))
    return drawn
