"""What stands along an axis: numbers or names, and its title."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import isotonic_regression

from workbench.base.arrays import Array
from workbench.export.figures.axes import Axis
from workbench.export.figures.lettering import (
    NORMAL,
    PIXEL,
    Label,
    boxes_of,
    overlaps,
)
from workbench.export.figures.markup import Run, literal, parsed
from workbench.export.figures.numerals import round_numbers, within, written
from workbench.export.figures.spec import title_of
from workbench.export.figures.vocabulary import unprintable

TICK = 2.0

_GAP = 3.5  # between numbers or names that stand side by side
_SPACING = {"x": 38, "y": 26}  # between numbers, roughly
_STANDOFF = 3.5  # half a line, so that the two axes' numbers pass each other at the corner
_LEADER = 5.0
_MOST_LINES = 4
_UPRIGHT_LENGTHS = (50, 70, 100)


@dataclass
class Ticks:
    """`places` are along the axis, on the page. A leader joins one to a name that had to move."""

    places: list[float] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    leaders: list[Array] = field(default_factory=list)


def has_room_for_names(axis: Axis) -> bool:
    """Whether an axis's names fit along it, those of columns standing upright if need be."""
    return sum(label.depth for label in axis.names.values()) <= axis.length + 0.01


def ticks_of(axis: Axis, anchor: Axis, numbered: bool = False) -> Ticks:
    """The ticks and the title of an axis, beside the axis that it stands on.

    `numbered` counts the names from 1, in place of writing them. Otherwise, of more names than
    fit, every so many are written.
    """
    if not axis.is_visible:
        return Ticks()
    side = _Side(axis, anchor)
    if numbered:
        places, count = list(axis.names), len(axis.names)
        counts = {1, *round_numbers(0, count, int(axis.length / 14))} & {*range(1, count + 1)}
        ticks = _thinned(side, [(places[int(n) - 1], written(n)) for n in sorted(counts)])
    elif axis.names:
        ticks = _named(side)
    else:
        ticks = _thinned(side, _numbers(axis))
        if not axis.layout.get("showticklabels", True):
            ticks.labels = []
    if title := title_of(axis.layout):
        label = Label(parsed(title), NORMAL, upright=axis.letter == "y")
        reach = np.abs(boxes_of(ticks.labels)[:, side.crosswise :: 2] - side.edge).max(initial=0)
        middle = (axis.start + axis.stop) / 2
        ticks.labels.append(side.put(label.wrapped(max(axis.length, 60)), middle, reach + 3))
    return ticks


def edge_of(axis: Axis, anchor: Axis) -> tuple[float, int]:
    """Where an axis runs on the page, and the direction in which its ticks point."""
    is_far = axis.layout.get("side") in ("top", "right")
    outwards = 1 if is_far == (axis.letter == "y") else -1
    return anchor.stop if is_far else anchor.start, outwards


class _Side:
    def __init__(self, axis: Axis, anchor: Axis) -> None:
        self.axis, self.crosswise = axis, int(axis.letter == "x")
        self.edge, self.outwards = edge_of(axis, anchor)
        self.standoff = max(_STANDOFF, 1 + PIXEL * axis.layout.get("ticklabelstandoff", 0))

    def point(self, place: float, distance: float) -> tuple[float, float]:
        out = self.edge + self.outwards * distance
        return (place, out) if self.crosswise else (out, place)

    def put(self, label: Label, place: float, distance: float) -> Label:
        near = (1 - self.outwards) / 2
        if label.upright == bool(self.crosswise):  # it points at the axis
            label = replace(label, align=1 - near if label.upright else near)
        return label.at(*self.point(place, distance), *((0.5, near) if self.crosswise else (near,)))


def _named(side: _Side) -> Ticks:
    axis = side.axis
    places = axis(list(axis.names))
    labels = [list(axis.names.values())[index] for index in places.argsort()]
    places.sort()
    if not has_room_for_names(axis):
        step = int(np.ceil(len(labels) * max(label.depth for label in labels) / axis.length))
        places, labels = places[::step], labels[::step]
    if axis.letter == "x":
        labels = _as_columns(labels, np.diff(places).min(initial=axis.length))
        if not labels[0].upright:
            pairs = zip(labels, places, strict=True)
            return Ticks(list(places), [side.put(*pair, side.standoff) for pair in pairs])
    spread = _spread(places, np.array([label.depth for label in labels]), axis)
    pairs = zip(labels, spread, strict=True)
    if np.abs(spread - places).max() < 1:
        return Ticks(list(places), [side.put(*pair, side.standoff) for pair in pairs])
    leaders = [
        np.array([side.point(place, 0), side.point(moved, side.standoff + _LEADER - 1)])
        for place, moved in zip(places, spread, strict=True)
    ]
    return Ticks(list(places), [side.put(*p, side.standoff + _LEADER) for p in pairs], leaders)


def _as_columns(labels: list[Label], pitch: float) -> list[Label]:
    """Level if a few lines hold each. Otherwise upright, and as short as the pitch allows."""
    room = pitch - _GAP / 2
    if all(label.longest_word <= room for label in labels):
        level = [label.wrapped(room) for label in labels]
        if all(len(label.lines) <= _MOST_LINES for label in level):
            return level
    for length in _UPRIGHT_LENGTHS:
        broken = [label.wrapped(max(length, label.longest_word)) for label in labels]
        if all(label.depth <= room for label in broken):
            return [replace(label, upright=True) for label in broken]
    return [replace(label, upright=True) for label in labels]


def _spread(places: Array, depths: Array, axis: Axis) -> Array:
    """The nearest places at which names don't touch."""
    packed = depths.cumsum() - depths / 2
    low, high = sorted((axis.start, axis.stop))
    slack = isotonic_regression(places - packed).x
    past = 0 if axis.has_cells else 0.5  # a matrix may have its title right above it
    return packed + slack.clip(low - past * depths[0], high + past * depths[-1] - depths.sum())


def _thinned(side: _Side, ticks: list[tuple[float, str | Label]]) -> Ticks:
    """Without the numbers that would run into an earlier one."""
    kept = Ticks()
    for value, text in ticks:
        place = float(side.axis(value))
        label = text if isinstance(text, Label) else Label(literal(text))
        label = side.put(label, place, side.standoff)
        roomy = np.add(label.box, [-_GAP, 0, _GAP, 0])
        if not overlaps(roomy, boxes_of(kept.labels)).any():
            kept.places.append(place)
            kept.labels.append(label)
    return kept


def _numbers(axis: Axis) -> list[tuple[float, str | Label]]:
    layout, (low, high) = axis.layout, sorted(axis.ends)
    values = np.asarray(layout["tickvals"], float) if "tickvals" in layout else _values(axis)
    texts = layout.get("ticktext") if "tickvals" in layout else None
    ticks: list[tuple[float, str | Label]] = []
    for index in np.argsort(values):
        value, form = float(values[index]), layout.get("tickformat", "")
        if not len(within(axis.scaled([value]), low, high)):
            continue
        if texts is not None and index < len(texts):
            ticks.append((value, Label(parsed(texts[index]))))
        elif axis.is_log and not form and abs(power := np.log10(value)) > 3 and power % 1 == 0:
            ticks.append((value, Label(((Run("10"), Run(written(power), rise=1)),), NORMAL)))
        else:
            text = written(value, _fine_enough(form, values))
            ticks.append(
                (value, layout.get("tickprefix", "") + text + layout.get("ticksuffix", ""))
            )
    return ticks


def _fine_enough(form: str, values: Array) -> str:
    """Ticks at 97.5% must not read as 98%."""
    is_whole = np.allclose(100 * values, np.round(100 * values), rtol=0, atol=1e-6)
    return "~%" if form == ".0%" and not is_whole else form


def _values(axis: Axis) -> Array:
    low, high = sorted(axis.ends)
    most = min(axis.layout.get("nticks") or 99, max(round(axis.length / _SPACING[axis.letter]), 2))
    step = axis.layout.get("dtick")
    if isinstance(step, str):
        raise unprintable(f"dtick = {step!r}")
    if axis.is_log and high - low < 1.5:
        decades = 10.0 ** np.arange(np.floor(low), high + 1)
        values = within(np.outer(decades, [1, 2, 5]).ravel(), 10**low, 10**high)
        return values if len(values) > 1 else round_numbers(10**low, 10**high, most)
    if axis.is_log:
        step = step or np.ceil((high - low) / (most + 2))
    if not step or (high - low) / step > axis.length:
        return round_numbers(low, high, most + 1)
    values = step * np.arange(np.floor(low / step), high / step + 1)
    return 10.0**values if axis.is_log else values
