"""The room that the panels take on the page, and how tall they should be."""

from dataclasses import dataclass, field

import numpy as np

from workbench.export.figures.axes import Axis, panels_of
from workbench.export.figures.spec import Spec

_TALLEST = 400  # for panels whose shape is given: a page must also hold a caption
_ROOMY_ROW = 13


@dataclass
class Frame:
    """Plotly's paper, with its top at 0.

    Labels don't shrink with the figure as the gutters between panels do. `gutters` therefore has
    extra room for each direction, by the fraction of the paper before which it is put in.
    """

    left: float
    right: float
    height: float = 0
    gutters: dict[str, dict[float, float]] = field(default_factory=lambda: {"x": {}, "y": {}})

    @property
    def width(self) -> float:
        """Without the extra room, as `height` is."""
        return self.right - self.left - sum(self.gutters["x"].values())

    def place(self, letter: str, fraction: float, is_end: bool = False) -> float:
        """Where a fraction of the paper lies. The end of a panel stays before a gutter there."""
        gutters, reach = self.gutters[letter], fraction + (-1e-6 if is_end else 1e-6)
        extra = sum(room for before, room in gutters.items() if before <= reach)
        if letter == "x":
            return self.left + fraction * self.width + extra
        return (1 - fraction) * self.height + sum(gutters.values()) - extra

    def hold(self, axes: dict[str, Axis]) -> None:
        """Put the axes on the page. Of two with a common scale, the longer is shortened."""
        for axis in axes.values():
            axis.start = self.place(axis.letter, axis.domain[0])
            axis.stop = self.place(axis.letter, axis.domain[1], is_end=True)
            axis.room = axis.start, axis.stop
        for x, y, shape in _shaped(axes):
            share = shape * x.length / y.length
            axis, share = (y, share) if share < 1 else (x, 1 / share)
            cut = (1 - share) * (axis.stop - axis.start) / 2
            axis.start, axis.stop = axis.start + cut, axis.stop - cut
            if axis.is_visible or axis.layout.get("constrain") == "domain":
                axis.room = axis.start, axis.stop


def least_height(axes: dict[str, Axis]) -> float:
    """The height at which every row's name has room."""
    fixed = {y.name for _, y, _ in _shaped(axes)}
    rows = [a for a in axes.values() if a.letter == "y" and a.names and a.name not in fixed]
    return max((_room_for_names(axis) / _share(axis) for axis in rows), default=0)


def natural_height(spec: Spec, axes: dict[str, Axis], width: float) -> float:
    """The height that suits the panels at a width."""
    usual, panels = min(0.7 * width, 110 + 0.22 * width), panels_of(spec, axes)
    tallest = min(1.3 * width, max(_TALLEST, 0.8 * width))
    if "aspect" in spec.meta:
        return min(spec.meta["aspect"] * width, tallest)
    if shaped := _shaped(axes):
        height = max(shape * width * _share(x) / _share(y) for x, y, shape in shaped)
        return height if len(shaped) > 1 else min(height, tallest)
    if not panels:
        return usual if spec.layout["images"] else 30
    x, y = panels[0]
    if len(panels) > 1 and y.domain != (0, 1):
        return 1.25 * usual
    is_square = x.has_cells and len(x.names) == len(y.names) > 0
    if is_square or not (x.is_visible or y.is_visible):
        return min(width * _share(x) * (1 if is_square else 0.9), tallest)
    if y.names and y.span < 2 * len(y.names):
        if any(trace["type"] == "heatmap" and len(trace["z"]) > y.span for trace in spec.traces):
            return 1.25 * usual
        lanes = sum(trace["type"] == "bar" and trace["xaxis"] == x.name for trace in spec.traces)
        is_grouped = lanes > 1 and spec.layout.get("barmode", "group") == "group"
        return min(max(y.span * _ROOMY_ROW * (1.35 if is_grouped else 1), 30), 1.5 * usual)
    return usual if len(panels) == 1 else min(usual, max(1.1 * width * _share(x), 90))


def _share(axis: Axis) -> float:
    return axis.domain[1] - axis.domain[0]


def _room_for_names(axis: Axis) -> float:
    depths = np.array([label.depth for label in axis.names.values()])
    steps = np.diff(list(axis.names))
    if len(steps) and np.ptp(steps) < 1e-6 and axis.span < 2 * steps.sum() + 2:
        return float((depths[1:] + depths[:-1]).max() / 2 * axis.span / steps[0])
    return 1.1 * float(depths.sum())  # they are spread out, with leaders


def _shaped(axes: dict[str, Axis]) -> list[tuple[Axis, Axis, float]]:
    """Pairs of axes with a common scale, and their height over their width."""
    pairs = []
    for axis in axes.values():
        other = axes.get(axis.layout.get("scaleanchor", ""))
        if other and other.letter != axis.letter:
            ratio = axis.layout.get("scaleratio", 1) * axis.span / other.span
            pairs.append((other, axis, ratio) if axis.letter == "y" else (axis, other, 1 / ratio))
    return pairs
