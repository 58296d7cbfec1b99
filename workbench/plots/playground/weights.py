"""The lessons on kernel weights: noise, the path of C, and weights for each point."""

import numpy as np
import plotly.graph_objects as go

from workbench.base.palette import PALETTE
from workbench.plots.playground import marks
from workbench.plots.printing import for_print, long_form
from workbench.plots.style import ACCENT, GOOD, INK, MUTED, figure
from workbench.teaching import LocalWeights, NoiseTrial, SkmPath
from workbench.teaching.local import BY_KERNEL, BY_POINT

_KERNEL_COLOURS = [PALETTE[name] for name in ("slate", "yellow", "sky", "sage")]
_SHARE = {"tickformat": ".0%", "hoverformat": ".1%"}
_C_AXIS = marks.axis("C", type="log", dtick=1, tickformat="~g", hoverformat=".3g")


def noise_space_figure(trial: NoiseTrial, model: str = "MKLMNN") -> go.Figure:
    """Draw the held-out points as one model places them, despite the noise kernels.

    Parameters
    ----------
    trial : NoiseTrial
        The fitted models, from `noise_trial`.
    model : {"MKLMNN", "Average kernel"}, default="MKLMNN"
        Whose space to draw.

    Returns
    -------
    plotly.graph_objects.Figure
        A dot for each held-out point, in the colour of its class.

    Examples
    --------
    >>> from workbench import noise_trial
    >>> from workbench.plots.playground import noise_space_figure
    >>> trial = noise_trial()
    >>> (dots,) = noise_space_figure(trial, "Average kernel").data
    >>> len(dots.x) == len(trial.toy.held_points)
    True
    """
    points, labels = trial.spaces[model], trial.toy.held_labels
    meta = for_print(marks.listed(points, labels))
    return marks.plane([marks.dots(points, labels, 6, opacity=0.8)], 1.08 * points, meta=meta)


def noise_weights_figure(trial: NoiseTrial) -> go.Figure:
    """Draw how each model shares its weight between the signal and the noise kernels.

    Parameters
    ----------
    trial : NoiseTrial
        The fitted models, from `noise_trial`.

    Returns
    -------
    plotly.graph_objects.Figure
        For each model, a bar for each kernel.

    Examples
    --------
    >>> from workbench import noise_trial
    >>> from workbench.plots.playground import noise_weights_figure
    >>> trial = noise_trial()
    >>> [bars.name for bars in noise_weights_figure(trial).data]
    ['Average kernel', 'MKLMNN', 'SKM']
    """
    bars = [
        {"type": "bar", "x": weights.index.tolist(), "y": weights.tolist(), "name": model}
        | {"marker": {"color": colour}, "texttemplate": "%{y:.0%}", "textposition": "outside"}
        for (model, weights), colour in zip(
            trial.weights.items(), ("#c3c9d4", INK, "#22a7bd"), strict=True
        )
    ]
    shares = marks.axis("share of the weight", range=[0, 1.15], **_SHARE)
    meta = for_print(long_form(trial.weights, "kernel", "model", "share"))
    return figure(bars, yaxis=shares, xaxis={"fixedrange": True}, legend=marks.LEGEND, meta=meta)


def skm_regions_figure(path: SkmPath, step: int = -1) -> go.Figure:
    """Draw SKM's decision regions at one value of C.

    The regions are paler inside the margin, and the support vectors are ringed.

    Parameters
    ----------
    path : SkmPath
        SKM at each value of C, from `skm_path`.
    step : int, default=-1
        Which value of C to show, by its place on the path. The default is the largest.

    Returns
    -------
    plotly.graph_objects.Figure
        The boundary, the support vectors and the training points, over the regions.

    Examples
    --------
    >>> from workbench import skm_path
    >>> from workbench.plots.playground import skm_regions_figure
    >>> path = skm_path()
    >>> [each.name for each in skm_regions_figure(path).data[:2]]
    ['decision boundary', 'support vector']
    """
    decisions, toy = path.decisions[step], path.toy
    confidence = 0.25 + 1.25 * np.minimum(np.abs(decisions), 1)
    border = {
        "type": "contour",
        "x": path.grid.xs.tolist(),
        "y": path.grid.ys.tolist(),
        "z": decisions.astype(float).round(3).tolist(),
        "contours": {"start": 0, "end": 0, "size": 1, "coloring": "none"},
        "line": {"color": INK, "width": 1.5},
        "name": "decision boundary",
        "hoverinfo": "skip",
    }
    support = marks.rings(toy.points[path.support[step]], "support vector", 11)
    drawn = [border, support | {"opacity": 0.5}, marks.dots(toy.points, toy.labels, 8)]
    painted = marks.regions(path.grid, (decisions > 0).astype(int), confidence)
    listed = marks.listed(toy.points, toy.labels)
    listed["support vector"] = listed.index.isin(listed.index[path.support[step]])
    return marks.plane(drawn, path.grid.points, images=[painted], meta=for_print(listed))


def path_figure(path: SkmPath, step: int = -1) -> go.Figure:
    """Draw each kernel's weight η as C grows.

    Parameters
    ----------
    path : SkmPath
        SKM at each value of C, from `skm_path`.
    step : int, default=-1
        Which value of C to mark, by its place on the path. The default is the largest.

    Returns
    -------
    plotly.graph_objects.Figure
        A stacked area for each kernel.

    Examples
    --------
    >>> from workbench import skm_path
    >>> from workbench.plots.playground import path_figure
    >>> path = skm_path()
    >>> areas = path_figure(path).data
    >>> len(areas), round(sum(area.y[-1] for area in areas), 3)
    (4, 1.0)
    """
    areas = marks.curves(path.weights, _KERNEL_COLOURS, stackgroup="η", line={"width": 0})
    for area, colour in zip(areas, _KERNEL_COLOURS, strict=True):
        area["fillcolor"] = colour
    return figure(
        areas,
        xaxis=_C_AXIS,
        yaxis=marks.axis("η", range=[0, 1], **_SHARE),
        shapes=[marks.cursor(path.weights.index[step])],
        legend=marks.LEGEND | {"traceorder": "normal"},
        meta=for_print(long_form(path.weights, "C", "kernel", "η")),
        hovermode="x unified",
    )


def path_accuracy_figure(path: SkmPath, step: int = -1) -> go.Figure:
    """Draw SKM's accuracy as C grows.

    Where the accuracy on the training points rises and the held-out one doesn't, it overfits.

    Parameters
    ----------
    path : SkmPath
        SKM at each value of C, from `skm_path`.
    step : int, default=-1
        Which value of C to mark, by its place on the path. The default is the largest.

    Returns
    -------
    plotly.graph_objects.Figure
        A line for the training points and one for the held-out points.

    Examples
    --------
    >>> from workbench import skm_path
    >>> from workbench.plots.playground import path_accuracy_figure
    >>> path = skm_path()
    >>> [line.name for line in path_accuracy_figure(path).data]
    ['training', 'held-out']
    """
    return figure(
        marks.curves(path.accuracies, [MUTED, GOOD]),
        xaxis=_C_AXIS,
        yaxis=marks.axis("accuracy", **_SHARE),
        meta=for_print(long_form(path.accuracies, "C", "points", "accuracy")),
        shapes=[marks.cursor(path.weights.index[step])],
        legend=marks.LEGEND,
        hovermode="x unified",
    )


def patchwork_figure(lesson: LocalWeights, model: str = BY_POINT) -> go.Figure:
    """Draw the patchwork's training points over one model's decision regions.

    Parameters
    ----------
    lesson : LocalWeights
        The fitted models, from `local_weights`.
    model : str, default="A weight for each point"
        A key of `lesson.regions`.

    Returns
    -------
    plotly.graph_objects.Figure
        A dot for each training point, with the regions as the background.

    Examples
    --------
    >>> from workbench import local_weights
    >>> from workbench.plots.playground import patchwork_figure
    >>> lesson = local_weights()
    >>> (dots,) = patchwork_figure(lesson, "One weight a kernel").data
    >>> len(dots.x) == len(lesson.toy.points)
    True
    """
    painted = marks.regions(lesson.grid, lesson.regions[model], 1.4)
    drawn = [marks.dots(lesson.toy.points, lesson.toy.labels, 8)]
    meta = for_print(marks.listed(lesson.toy.points, lesson.toy.labels))
    return marks.plane(drawn, lesson.grid.points, images=[painted], meta=meta)


def point_weights_figure(lesson: LocalWeights) -> go.Figure:
    """Draw which kernel each point of the patchwork relies on.

    A point has a stroke along each kernel that it gives weight, longer for more weight.

    Parameters
    ----------
    lesson : LocalWeights
        The fitted models, from `local_weights`.

    Returns
    -------
    plotly.graph_objects.Figure
        The training points, and a trace of strokes for each kernel.

    Examples
    --------
    >>> from workbench import local_weights
    >>> from workbench.plots.playground import point_weights_figure
    >>> lesson = local_weights()
    >>> [strokes.name for strokes in point_weights_figure(lesson).data[1:]]
    ['upright kernel', 'level kernel']
    """
    points, weights = lesson.toy.points, lesson.point_weights
    drawn = [marks.dots(points, lesson.toy.labels, 5, opacity=0.5)]
    pairs = np.arange(2 * len(points)).reshape(2, -1).T
    for kernel, direction, colour in zip(
        weights, np.eye(2)[::-1], _KERNEL_COLOURS[2:], strict=True
    ):
        lengths = 0.25 * np.sqrt(weights[kernel].to_numpy() / weights.max(axis=None))
        ends = np.vstack([points + sign * lengths[:, None] * direction for sign in (-1, 1)])
        drawn.append(marks.links(ends, pairs[lengths > 0], colour, 3, name=f"{kernel} kernel"))
    listed = marks.listed(points, lesson.toy.labels).join(weights.add_prefix("weight in "))
    return marks.plane(drawn, lesson.grid.points, meta=for_print(listed))


def mixes_figure(lesson: LocalWeights) -> go.Figure:
    """Draw the held-out accuracy of every mix of the patchwork's two kernels.

    A level line gives the accuracy with a weight for each point, for comparison.

    Parameters
    ----------
    lesson : LocalWeights
        The fitted models, from `local_weights`.

    Returns
    -------
    plotly.graph_objects.Figure
        Both lines, against the upright kernel's share of the mix.

    Examples
    --------
    >>> from workbench import local_weights
    >>> from workbench.plots.playground import mixes_figure
    >>> lesson = local_weights()
    >>> [line.name for line in mixes_figure(lesson).data]
    ['One weight a kernel', 'A weight for each point']
    """
    table = lesson.mixes[["held-out"]].set_axis([BY_KERNEL], axis=1)
    table[BY_POINT] = lesson.accuracies[BY_POINT]
    return figure(
        marks.curves(table, [MUTED, ACCENT]),
        xaxis=marks.axis("the upright kernel's share", **_SHARE),
        yaxis=marks.axis("held-out accuracy", **_SHARE),
        shapes=[marks.cursor(lesson.mix)],
        meta=for_print(long_form(table, "upright share", "model", "held-out accuracy")),
        legend=marks.LEGEND,
        hovermode="x unified",
    )
