"""The layout of a page of a given width: the panels get the room that the text leaves."""

from dataclasses import replace

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.export.figures.axes import Axis, axes_of, panels_of, reference
from workbench.export.figures.frame import Frame, least_height, natural_height
from workbench.export.figures.keys import Keys, own_scales
from workbench.export.figures.lettering import (
    LARGE,
    Label,
    boxes_of,
    overlaps,
)
from workbench.export.figures.markup import literal, parsed
from workbench.export.figures.notes import Notes
from workbench.export.figures.spec import Part, Spec, is_seen, title_of
from workbench.export.figures.ticks import has_room_for_names, ticks_of
from workbench.export.figures.traces import panel_box, trace_labels

_MARGIN = 3.0
_NAMES_SHARE = 0.36  # of the width, at most
_SMALLEST_FRAME = 20
_TALLEST_PAGE = 14400  # the most that PDF allows
_ROUNDS = 12
_MILLIMETRE = 72 / 25.4


class Page:
    """Making one lays it out. `numbered` has the axes of columns that go by their rows' numbers."""

    def __init__(self, spec: Spec, width: float, height: float | None) -> None:
        self.spec, self.width, self.height = spec, width, height
        self.traces = [trace for trace in spec.traces if is_seen(trace)]
        self.axes = axes_of(spec)
        self.panels = panels_of(spec, self.axes)
        self.frame = Frame(_MARGIN, width - _MARGIN)
        self.notes = Notes(self.frame, self.axes)
        self.numbered: list[str] = []
        self.shown = [note for note in spec.layout["annotations"] if self.notes.is_in_range(note)]
        self.names = {name: list(axis.names.values()) for name, axis in self.axes.items()}
        for axis in self.axes.values():
            self._name_rows(axis, self.names[axis.name])
        self.frame.height = 100
        for _ in range(_ROUNDS):
            if height is None:
                natural = natural_height(spec, self.axes, self.frame.width)
                self.frame.height = max(natural, least_height(self.axes))
            if min(self.frame.width, self.frame.height) < _SMALLEST_FRAME:
                raise self._refusal("The figure's text leaves no room for its data")
            if self.frame.height > _TALLEST_PAGE:
                raise WorkbenchError("The figure has too many rows to name on a page of 5 metres.")
            self._arrange()
            if not self._make_room():
                break
        else:
            raise self._refusal("The figure's text doesn't fit")

    def crowded(self) -> list[Axis]:
        """The axes with more names than fit."""
        named = (axis for axis in self.axes.values() if axis.name not in self.numbered)
        return [axis for axis in named if not has_room_for_names(axis)]

    def check_room(self) -> None:
        """Refuse a page on which any two texts would run into each other."""
        if self.frame.height < least_height(self.axes) - 0.01:
            needed = self.bottom - self.top + least_height(self.axes) - self.frame.height
            raise WorkbenchError(
                f"To name every row, the figure must be {np.ceil(needed / _MILLIMETRE):.0f} mm "
                "high. Leave the height out, and it grows to that."
            )
        boxes = boxes_of(self.labels)
        for index, label in enumerate(self.labels):
            if len(hit := np.flatnonzero(overlaps(boxes[index], boxes[:index]))):
                other = self.labels[hit[0]]
                raise self._refusal(f'"{other.text}" and "{label.text}" would overlap')

    def _refusal(self, cause: str) -> WorkbenchError:
        way = 'Use width="page"' if self.width < 180 * _MILLIMETRE else "Give a greater width"
        taller = ", or a greater height" * (self.height is not None)
        return WorkbenchError(f"{cause} at {self.width / _MILLIMETRE:.0f} mm. {way}{taller}.")

    def axes_of(self, trace: Part) -> tuple[Axis, Axis]:
        """The two that a trace is drawn between."""
        return self.axes[trace["xaxis"]], self.axes[trace["yaxis"]]

    def _name_rows(self, axis: Axis, labels: list[Label]) -> None:
        if axis.letter == "y":
            wrapped = [label.wrapped(_NAMES_SHARE * self.width) for label in labels]
            axis.names = dict(zip(axis.names, wrapped, strict=True))

    def _number_crowded_columns(self) -> bool:
        """If they are the same things as the rows, which then have both numbers and names."""
        before = len(self.numbered)
        for axis in self.crowded():
            if axis.letter == "x" and self.names[axis.name] == self.names[axis.anchor]:
                self.numbered.append(axis.name)
                numbered = [
                    replace(label, lines=literal(f"{label.text} ({number})"))
                    for number, label in enumerate(self.names[axis.name], start=1)
                ]
                self._name_rows(self.axes[axis.anchor], numbered)
        return len(self.numbered) > before

    def _arrange(self) -> None:
        """Place every text for the frame as it is."""
        self.frame.hold(self.axes)
        self.ticks = {
            name: ticks_of(axis, self.axes[axis.anchor], name in self.numbered)
            for name, axis in self.axes.items()
        }
        labels = [label for ticks in self.ticks.values() for label in ticks.labels]
        for trace in self.traces:
            labels += trace_labels(self.spec, trace, *self.axes_of(trace))
        self.bars = {}
        for trace, scale in own_scales(self.spec):
            x, y = self.axes_of(trace)
            top = boxes_of(self.ticks[x.name].labels)[:, 3].max(initial=y.start) + 2
            self.bars[x.name, y.name] = bar = Keys(x.start, x.stop, top)
            bar.add_colour_bar(scale, (x.start + x.stop) / 2, top, min(x.length, 90))
            labels += bar.labels
        room, self.annotations = self.width - 2 * _MARGIN, list[Label]()
        for note in self.shown:
            self.annotations.append(self.notes.label(note, labels + self.annotations, room))
        labels = [label for label in labels + self.annotations if label.text.strip()]
        self.around = boxes = boxes_of(labels)
        top = boxes[:, 1].min(initial=0)
        if title := title_of(self.spec.layout):
            heading = Label(parsed(title), LARGE, align=0).wrapped(room)
            labels.append(heading.at(_MARGIN, top - 4, 0, 1))
            top = labels[-1].box[1]
        bottom = boxes[:, 3].max(initial=self.frame.place("y", 0))
        self.keys = Keys(_MARGIN, self.width - _MARGIN, bottom)
        for words in dict.fromkeys(map(_in_order, self.crowded())):
            self.keys.add_words(words)
        self.keys.add_colour_bars(self.spec)
        self.keys.add_legend(self.spec)
        self.labels = labels + self.keys.labels
        self.top, self.bottom = top - _MARGIN, self.keys.bottom + _MARGIN

    def _make_room(self) -> bool:
        """Change the frame for whatever doesn't fit, and say whether anything had to change."""
        frame = self.frame
        left = _MARGIN - self.around[:, 0].min(initial=_MARGIN)
        right = self.around[:, 2].max(initial=0) - (self.width - _MARGIN)
        # A little more than is needed, since what sticks out may move with the frame.
        frame.left += left + 0.5 if left > 0.01 else 0
        frame.right -= right + 0.5 if right > 0.01 else 0
        changes = [left > 0.01, right > 0.01, self._widen_gutters()]
        if self.height is not None and abs(spare := self.height - self.bottom + self.top) > 0.05:
            frame.height += spare
            changes.append(True)
        elif self.height is not None:
            self.bottom = self.top + self.height
        return any(changes) or self._number_crowded_columns()

    def _widen_gutters(self) -> bool:
        """Part the panels whose labels meet."""
        reach = []
        for x, y in self.panels:
            own = [
                label
                for axis, other in ((x, y), (y, x))
                if axis.anchor == other.name
                for label in self.ticks[axis.name].labels
            ]
            notes = zip(self.shown, self.annotations, strict=True)
            own += [label for note, label in notes if _is_title_of(note, x, y)]
            own += self.bars[x.name, y.name].labels if (x.name, y.name) in self.bars else []
            boxes = np.vstack([boxes_of(own), panel_box(x, y)])
            reach.append(np.r_[boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])
        needs: dict[tuple[str, float], float] = {}
        for (x, y), box in zip(self.panels, reach, strict=True):
            for (other_x, other_y), other in zip(self.panels, reach, strict=True):
                if other_x.domain[1] <= x.domain[0] and other_y.domain == y.domain:
                    key, need = ("x", x.domain[0]), other[2] + _MARGIN - box[0]
                elif other_y.domain[1] <= y.domain[0] and other_x.domain == x.domain:
                    key, need = ("y", y.domain[0]), box[3] + _MARGIN - other[1]
                else:
                    continue
                needs[key] = max(needs.get(key, 0), need)
        for (letter, before), need in needs.items():
            if need > 0.01:
                gutters = self.frame.gutters[letter]
                gutters[before] = gutters.get(before, 0) + need + 0.5
        return max(needs.values(), default=0) > 0.01


def _in_order(axis: Axis) -> str:
    names = ", ".join(axis.names[place].text for place in sorted(axis.names, key=axis))
    return f"{'From the left' if axis.letter == 'x' else 'From the top'}: {names}"


def _is_title_of(note: Part, x: Axis, y: Axis) -> bool:
    """Whether an annotation goes with a panel, by its axes or by standing on its top edge."""
    across, up = reference(note, "x").split()[0], reference(note, "y").split()[0]
    is_over = across == "paper" and x.domain[0] <= note.get("x", 0.5) < x.domain[1]
    is_on = up == "paper" and abs(note.get("y", 0.5) - y.domain[1]) < 0.02
    return (across == x.name or is_over) and (up == y.name or is_on)
