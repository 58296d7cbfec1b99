"""The axes: their ranges, their names, and their places on the page."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.export.figures.geometry import extent
from workbench.export.figures.lettering import Label, name_label
from workbench.export.figures.markup import parsed
from workbench.export.figures.spec import OTHER, Part, Spec, along, told_names
from workbench.export.figures.vocabulary import unprintable

_PAD = 0.05  # of the range, so that no marker is cut


@dataclass
class Axis:
    """`ends` is the range from the left or the bottom, as exponents if the axis is logarithmic.

    `start` and `stop` are where those ends lie on the page, and `room` is how far marks may go.
    """

    name: str
    layout: Part
    ends: tuple[float, float] = (0, 1)
    names: dict[float, Label] = field(default_factory=dict)
    anchor: str = ""
    has_cells: bool = False
    start: float = 0
    stop: float = 1
    room: tuple[float, float] = (0, 1)

    @property
    def letter(self) -> str:
        """Either "x" or "y"."""
        return self.name[0]

    @property
    def is_log(self) -> bool:
        """Whether the scale is logarithmic."""
        return self.layout.get("type") == "log"

    @property
    def is_visible(self) -> bool:
        """Whether it has ticks, a title and a grid."""
        return bool(self.layout.get("visible", True))

    @property
    def domain(self) -> tuple[float, float]:
        """Its share of the figure, from the left or the bottom."""
        low, high = self.layout.get("domain", (0, 1))
        return low, high

    @property
    def length(self) -> float:
        """On the page."""
        return abs(self.stop - self.start)

    @property
    def span(self) -> float:
        """Of its range."""
        return abs(self.ends[1] - self.ends[0])

    def number(self, value: float | str) -> float:
        """A category's place, or any other value as it is."""
        if isinstance(place := self.layout.get("categories", {}).get(value, value), str):
            raise unprintable(f"something at {value!r}, a place that its axis lacks")
        return float(place)

    def scaled(self, values: Any) -> Array:
        """Values in the units of `ends`. On a logarithmic axis, zero lies far below the range."""
        values = np.asarray(values, float)
        return np.log10(values.clip(1e-100)) if self.is_log else values

    def place(self, scaled: Any) -> Array:
        """Where values in the units of `ends` lie on the page."""
        shares = (np.asarray(scaled, float) - self.ends[0]) / (self.ends[1] - self.ends[0])
        return self.start + shares * (self.stop - self.start)

    def __call__(self, values: Any) -> Array:
        """Where values lie on the page."""
        return self.place(self.scaled(values))


def axes_of(spec: Spec) -> dict[str, Axis]:
    """Those that anything is drawn on, each with its range and the axis that it stands on."""
    axes: dict[str, Axis] = {}
    pairs = [(trace["xaxis"], trace["yaxis"]) for trace in spec.traces]
    for key in ("images", "shapes", "annotations"):
        pairs += [(reference(each, "x"), reference(each, "y")) for each in spec.layout[key]]
    for pair in pairs:
        x, y = (name.removesuffix(" domain") for name in pair)
        for name, other in ((x, y), (y, x)):
            if name != "paper" and name not in axes:
                axes[name] = _axis(spec, name, other)
    for axis in list(axes.values()):
        if axis.anchor not in axes:
            hidden = spec.axis(axis.anchor) | {"visible": False}
            axes[axis.anchor] = Axis(axis.anchor, hidden, anchor=axis.name)
    return axes


def panels_of(spec: Spec, axes: dict[str, Axis]) -> list[tuple[Axis, Axis]]:
    """The pairs of axes that traces are drawn between."""
    pairs = dict.fromkeys((trace["xaxis"], trace["yaxis"]) for trace in spec.traces)
    return [(axes[x], axes[y]) for x, y in pairs]


def reference(part: Part, letter: str) -> str:
    """What an annotation, a shape or an image is placed by: "paper", "x2" or "x2 domain"."""
    name = part.get(f"{letter}ref", "paper" if "source" in part else letter)
    return letter + name[2:] if name.split()[0] == f"{letter}1" else name


def _axis(spec: Spec, name: str, other: str) -> Axis:
    layout, traces = spec.axis(name), spec.on(name)
    anchor = layout.get("anchor", OTHER[name[0]] if other == "paper" else other)
    if anchor == "free":
        raise unprintable("a free axis")
    axis = Axis(name, layout, anchor=anchor.removesuffix("1") if len(anchor) == 2 else anchor)
    axis.has_cells = any(trace["type"] == "heatmap" for trace in traces)
    axis.names = _names(spec, axis, traces)
    low, high = axis.ends = _range(spec, axis)
    if axis.letter == "y" and low > high and sorted(axis.names) == [*range(len(axis.names))]:
        # The screen leaves rows empty to keep bars thin. Here the figure gets shorter.
        axis.ends = (min(low, len(axis.names) - 0.5), high) if axis.names else axis.ends
    axis.names = {
        place: label
        for place, label in sorted(axis.names.items())
        if min(axis.ends) <= place <= max(axis.ends)
    }
    return axis


def _names(spec: Spec, axis: Axis, traces: list[Part]) -> dict[float, Label]:
    if not axis.is_visible or axis.is_log:
        return {}
    for trace in traces:
        # A matrix with a fixed shape is a picture. It can't grow to name its rows.
        is_picture = any("scaleanchor" in spec.axis(trace[key]) for key in ("xaxis", "yaxis"))
        if not is_picture and (names := told_names(trace, axis.letter)):
            return {place: name_label(name) for place, name in enumerate(names)}
    if not axis.layout.get("showticklabels", True):
        return {}
    pairs = zip(axis.layout.get("tickvals", ()), axis.layout.get("ticktext", ()), strict=False)
    return {float(place): Label(parsed(text)) for place, text in pairs}


def _range(spec: Spec, axis: Axis) -> tuple[float, float]:
    leader = axis.layout.get("matches", axis.name)
    layout = axis.layout | spec.axis(leader)
    given = layout.get("range", (None, None))
    if None not in list(given) and given[0] != given[1]:
        return float(given[0]), float(given[1])
    names = {trace[f"{axis.letter}axis"] for trace in spec.traces}
    linked = [name for name in names if spec.axis(name).get("matches", name) == leader]
    traces = [trace for name in linked for trace in spec.on(name)]
    low, high = _reach(axis, traces)
    placed = _placed(spec, axis)
    low, high = min([low, *placed]), max([high, *placed])
    if layout.get("rangemode") == "tozero" and not axis.is_log:
        values = np.concatenate([[0], *(extent(trace, axis.letter) for trace in traces)])
        low, high = low if values.min() < 0 else 0, max(high, 0)
    if axis.letter == "y" and axis.names and not axis.has_cells:
        low, high = min(low, min(axis.names) - 0.5), max(high, max(axis.names) + 0.5)
    if low >= high:
        low, high = low - 0.5, high + 0.5
    low, high = (high, low) if layout.get("autorange") == "reversed" else (low, high)
    return low if given[0] is None else given[0], high if given[1] is None else given[1]


def _placed(spec: Spec, axis: Axis) -> list[float]:
    """Where the shapes and the annotations on an axis are, in the units of its range."""
    letter = axis.letter
    shapes, notes = (
        [each for each in spec.layout[key] if reference(each, letter) == axis.name]
        for key in ("shapes", "annotations")
    )
    ends = [
        axis.number(shape[f"{letter}{end}"])
        for shape in shapes
        for end in "01"
        if shape.get(f"{letter}sizemode") != "pixel"
    ]
    return [*axis.scaled(ends), *(axis.number(note[letter]) for note in notes if letter in note)]


def _reach(axis: Axis, traces: list[Part]) -> tuple[float, float]:
    """What the traces cover, with room for markers and texts. Cells and areas go to the edge."""
    covered = []
    for trace in traces:
        values = extent(trace, axis.letter)
        if len(values := axis.scaled(values[values > 0] if axis.is_log else values)):
            covered.append((trace, values.min(), values.max()))
    if not covered:
        return 0, 1
    span = max(high for _, _, high in covered) - min(low for _, low, _ in covered)
    lows, highs = [], []
    for trace, low, high in covered:
        is_line = trace.get("mode") == "lines" and axis.letter == "x"
        is_tight = is_line or "z" in trace or bool(trace.get("stackgroup"))
        below = above = 0 if is_tight else _PAD * span
        if trace["type"] == "bar" and axis.letter != along(trace):
            below = above = float(np.ptp(trace["spans"][axis.letter], axis=0).max()) / 6
        elif trace["type"] == "bar":
            room = 3 * above if trace.get("textposition") == "outside" else above
            below, above = room * (low < 0 or axis.is_log), room * (high > 0 or axis.is_log)
        lows.append(low - below)
        highs.append(high + above)
    return float(min(lows)), float(max(highs))
