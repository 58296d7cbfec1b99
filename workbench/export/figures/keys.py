"""What hovering tells on the screen, below the panels: colour bars and a legend."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from workbench.export.figures.canvas import Box, Canvas
from workbench.export.figures.colours import Scale, rgba, scale_of
from workbench.export.figures.lettering import NORMAL, Label, boxes_of, name_label, overlaps
from workbench.export.figures.markup import literal, parsed, plain
from workbench.export.figures.numerals import round_numbers, written
from workbench.export.figures.spec import (
    Part,
    Spec,
    has_words,
    is_array,
    is_seen,
    meta_of,
    title_of,
)
from workbench.export.figures.traces import fill_of, line_of, markers_of, mode_of
from workbench.plots.style import MUTED

Swatch = Callable[[Canvas, float, float], None]
"""Draws a sample of a trace around a point."""

_GAP = 5.0
_BETWEEN = 9.0  # entries
_BAR_LENGTH, _BAR_DEPTH = 110.0, 4.0
_POINT = 3.5


@dataclass
class Keys:
    """Grows downwards from `bottom`, between `left` and `right`."""

    left: float
    right: float
    bottom: float
    labels: list[Label] = field(default_factory=list)
    marks: list[Callable[[Canvas], None]] = field(default_factory=list)

    def add_colour_bars(self, spec: Spec) -> None:
        """One for each scale, unless the figure has a legend for its colours."""
        if isinstance(spec.meta.get("legend"), dict):
            return
        scales = list(dict.fromkeys(scale for _, scale in _scales(spec)))
        if own_scales(spec):
            for title in dict.fromkeys(scale.title for scale in scales if scale.title):
                self.add_words(f"Colours: {title}")
            return
        room = self.right - self.left
        in_a_row = max(int(room / _BAR_LENGTH), 1)
        for first in range(0, len(scales), in_a_row):
            row, top = scales[first : first + in_a_row], self.bottom + _GAP
            share = min(room / len(row), _BAR_LENGTH + 30)
            for number, scale in enumerate(row):
                middle = self.left + room / 2 + (number - (len(row) - 1) / 2) * share
                below = self.add_colour_bar(scale, middle, top, share - 22)
                if scale.title:
                    label = Label(literal(scale.title), NORMAL).wrapped(share - 6)
                    self._write(label.at(middle, below + 1, 0.5, 0))

    def add_words(self, words: str) -> None:
        """A paragraph."""
        label = Label(literal(words)).wrapped(self.right - self.left)
        self._write(label.at((self.left + self.right) / 2, self.bottom + 3, 0.5, 0))

    def add_legend(self, spec: Spec) -> None:
        """The traces' names, and the classes that points are coloured by."""
        if entries := _entries(spec):
            has_lines = any(map(_is_line, spec.traces))
            title = title_of(spec.layout.get("legend", {}))
            self.add_list(title, entries, 15 if has_lines else 8)

    def add_list(
        self, title: str, entries: list[tuple[Label, Swatch | None]], indent: float
    ) -> None:
        """Entries in one row if they fit, and otherwise in columns."""
        room, top = self.right - self.left, self.bottom + _GAP
        labels = [replace(label.wrapped(room - indent), align=0) for label, _ in entries]
        lengths = np.array([indent + label.length + _BETWEEN for label in labels])
        for rows in range(1, len(labels) + 1):
            widths = np.maximum.reduceat(lengths, np.arange(0, len(labels), rows))
            if widths.sum() - _BETWEEN <= room:
                break
        lefts = self.left + (room - widths.sum() + _BETWEEN) / 2 + widths.cumsum() - widths
        if title:
            heading = Label(parsed(title), NORMAL).wrapped(room)
            top = self._write(heading.at(self.left + room / 2, top, 0.5, 0)) + 1
        for number, (label, (_, swatch)) in enumerate(zip(labels, entries, strict=True)):
            left = lefts[number // rows]
            y = self.labels[-1].box[3] + 1 if number % rows else top
            self._write(label.at(left + indent, y, 0, 0))
            if swatch:
                self.marks.append(partial(_at, swatch, left + indent / 2 - 1.5, y + 3.5))

    def _write(self, label: Label) -> float:
        self.labels.append(label)
        self.bottom = max(self.bottom, label.box[3])
        return label.box[3]

    def add_colour_bar(self, scale: Scale, middle: float, top: float, length: float) -> float:
        """Level, above its numbers. An end that some values pass is pointed. Gives its bottom."""
        left, right = middle - length / 2 + _POINT, middle + length / 2 - _POINT
        bottom, kept, places = top + _BAR_DEPTH, list[Label](), []
        for value in round_numbers(scale.low, scale.high, 5 if length > 60 else 3):
            x = left + (right - left) * (value - scale.low) / (scale.high - scale.low)
            label = Label(literal(written(value, scale.form))).at(x, bottom + 2, 0.5, 0)
            if not overlaps(np.add(label.box, [-2, 0, 2, 0]), boxes_of(kept)).any():
                kept.append(label)
                places.append(x)
        self.marks.append(partial(_draw_bar, scale, (left, top, right, bottom), places))
        return max(map(self._write, kept), default=bottom)


def own_scales(spec: Spec) -> list[tuple[Part, Scale]]:
    """The traces of several panels that each have their own scale, and so their own colour bar."""
    scales = _scales(spec)
    panels = {(trace["xaxis"], trace["yaxis"]) for trace, _ in scales}
    return scales if len(panels) == len(scales) and len({s for _, s in scales}) > 1 else []


def _scales(spec: Spec) -> list[tuple[Part, Scale]]:
    return [(e, scale) for e in spec.traces if is_seen(e) and (scale := scale_of(spec, e))]


def _at(swatch: Swatch, x: float, y: float, canvas: Canvas) -> None:
    swatch(canvas, x, y)


def _draw_bar(scale: Scale, box: Box, ticks: list[float], canvas: Canvas) -> None:
    left, top, right, bottom = box
    colours = scale(np.linspace(scale.low, scale.high, 512))
    canvas.picture(np.stack([colours, colours]), box)
    canvas.boxes(box, "none", MUTED, 0.3)
    for x, tip, end in ((left, -_POINT, 0), (right, _POINT, -1)):
        if scale.beyond[end]:
            corners = np.array([(x, top), (x + tip, (top + bottom) / 2), (x, bottom)])
            canvas.area([corners], colours[end])
    for x in ticks:
        canvas.line([x, x], [bottom, bottom + 1.5], MUTED, 0.4)


def _entries(spec: Spec) -> list[tuple[Label, Swatch | None]]:
    told = spec.meta.get("legend")
    traces = [trace for trace in spec.traces if is_seen(trace) and len(trace["x"])]
    named = [
        trace
        for trace in traces
        if trace.get("name") and trace.get("showlegend", True) and trace["type"] != "heatmap"
    ]
    if told is None and not spec.layout.get("showlegend", len(traces) > 1):
        named = []
    if isinstance(told, dict) and spec.layout.get("showlegend") is False:
        named = []
    entries: dict[str, tuple[Label, Swatch | None]] = {}
    for trace in named:
        full = meta_of(trace).get("name")
        label = name_label(full) if full else Label(parsed(trace["name"]))
        entries.setdefault(full or trace["name"], (label, partial(_sample, spec, trace)))
    colours = told if isinstance(told, dict) else {} if named else _hovered(traces)
    patches = [(name_label(name), partial(_patch, colour)) for name, colour in colours.items()]
    return [*entries.values(), *patches]


def _hovered(traces: list[Part]) -> dict[str, str]:
    """The colour of each name that dots show on hover, if names and colours go together."""
    found = defaultdict(set)
    for trace in traces:
        colours = trace.get("marker", {}).get("color")
        names = trace.get("hovertext" if "hovertext" in trace else "text", "")
        if mode_of(trace) == "markers" and has_words(colours) and is_array(names):
            for name, colour in zip(names, colours, strict=False):
                found[name].add(colour)
    is_key = len(found) == len(set().union(*found.values())) == sum(map(len, found.values()))
    return {plain(name): found[name].pop() for name in sorted(found, key=str)} if is_key else {}


def _is_line(trace: Part) -> bool:
    return "lines" in mode_of(trace) or trace["type"] == "contour"


def _patch(colour: str, canvas: Canvas, x: float, y: float) -> None:
    canvas.boxes([x - 2.5, y - 2.5, x + 2.5, y + 2.5], [rgba(colour)], MUTED, 0.15)


def _sample(spec: Spec, trace: Part, canvas: Canvas, x: float, y: float) -> None:
    square, mode = [x - 2.5, y - 2.5, x + 2.5, y + 2.5], mode_of(trace)
    if fill := fill_of(spec, trace):
        canvas.boxes(square, [fill], MUTED, 0.15)
    elif _is_line(trace):
        canvas.line([x - 6, x + 6], [y, y], **line_of(spec, trace))
    if trace["type"] == "bar" or "markers" in mode:
        symbols, sizes, fills, rims, widths = markers_of(spec, trace)
        if len(np.unique(fills, axis=0)) > 1 and widths[0]:  # the rim is what they share
            fills[0] = rgba("white")
        if trace["type"] == "bar":
            canvas.boxes(square, fills[:1], rims[:1], widths[0])
        else:
            canvas.dots([[x, y]], symbols[0], min(sizes[0], 5), fills[:1], rims[:1], widths[0])
