"""What a layout puts on and around its panels: annotations, shapes and images."""

from base64 import b64decode
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from workbench.export.figures.axes import Axis, reference
from workbench.export.figures.canvas import Box, Canvas
from workbench.export.figures.colours import rgba
from workbench.export.figures.frame import Frame
from workbench.export.figures.lettering import PIXEL, SMALL, Label, boxes_of, clear_of, size_of
from workbench.export.figures.markup import parsed
from workbench.export.figures.numerals import within
from workbench.export.figures.spec import Part
from workbench.export.figures.vocabulary import unprintable
from workbench.plots.style import INK

_ANCHORS = {"left": 0, "top": 0, "center": 0.5, "middle": 0.5, "right": 1, "bottom": 1}
_NARROW = 130  # a panel whose title is written small
_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 121))


@dataclass(frozen=True)
class Notes:
    """Places things by an axis or by the paper."""

    frame: Frame
    axes: dict[str, Axis]

    def is_in_range(self, note: Part) -> bool:
        """As on the screen, an annotation is hidden with the part of an axis that it is on."""
        for letter in "xy":
            if axis := self.axes.get(reference(note, letter)):
                place = axis.number(note.get(letter, np.mean(axis.ends)))
                if not len(within(np.array([place]), *sorted(axis.ends))):
                    return False
        return True

    def label(self, note: Part, others: list[Label], room: float) -> Label:
        """An annotation, no longer than `room`. One among the data gives way to `others`."""
        font = note.get("font", {})
        across, down = (self._anchor(note, letter) for letter in "xy")
        x, y = (self._tail(note, letter) for letter in "xy")
        label = Label(
            parsed(note.get("text", "")),
            size_of(font),
            font.get("color", INK),
            align=_ANCHORS[note["align"]] if "align" in note else across,
            upright=bool(note.get("textangle")),
            background=note.get("bgcolor"),
            border=note.get("bordercolor") if note.get("borderwidth", 1) else None,
            pad=PIXEL * note.get("borderpad", 1),
        ).at(x + PIXEL * note.get("xshift", 0), y - PIXEL * note.get("yshift", 0), across, down)
        room = min(room, self._room(note)) - 2 * label.pad
        if not label.upright:
            label = replace(label, size=SMALL if room < _NARROW else label.size).wrapped(room)
        if reference(note, "y") == "paper" and note.get("y", 0.5) <= 0 and down == 0:
            return replace(label, y=boxes_of(others)[:, 3].max(initial=label.y) + 2)  # a caption
        if not self._is_among_data(note):
            return label
        is_beside = across != 0.5 and not label.background  # such as the number after a bar
        return clear_of(label, others, None if is_beside else self._clip(note))

    def draw_leader(self, canvas: Canvas, note: Part, label: Label) -> None:
        """The line from an annotation to its point, if it has one or had to leave its point."""
        is_centred = (label.across, label.down) == (0.5, 0.5) and self._is_among_data(note)
        if note.get("showarrow", True) or is_centred:
            x, y = (self._place(note, letter, note.get(letter, 0.5)) for letter in "xy")
            near_x, near_y = np.clip([x, y], label.box[:2], label.box[2:])
            width = PIXEL * note.get("arrowwidth", 1)
            if (near_x, near_y) != (x, y):
                canvas.line([x, near_x], [y, near_y], rgba(note.get("arrowcolor", INK)), width)

    def draw_shape(self, canvas: Canvas, shape: Part) -> None:
        """A line, a rectangle or an ellipse."""
        (x0, x1), (y0, y1) = (self._shape_ends(shape, letter) for letter in "xy")
        x, y = np.array([[x0, x1, x1, x0, x0, x1], [y0, y0, y1, y1, y0, y0]])
        if shape["type"] == "line":
            x, y = np.array([[x0, x1], [y0, y1]])
        elif shape["type"] == "circle":
            x, y = x0 + (x1 - x0) * (1 + _CIRCLE.real) / 2, y0 + (y1 - y0) * (1 + _CIRCLE.imag) / 2
        line, fade = shape.get("line", {}), np.array([1, 1, 1, shape.get("opacity", 1)])
        width = PIXEL * line.get("width", 2)
        with canvas.within(np.add(self._clip(shape), np.array([-1, -1, 1, 1]) * width / 2)):
            if "fillcolor" in shape:
                canvas.area([np.column_stack([x, y])], fade * rgba(shape["fillcolor"]))
            canvas.line(x, y, fade * rgba(line.get("color", INK)), width, line.get("dash", "solid"))

    def draw_image(self, canvas: Canvas, image: Part) -> None:
        """Upright, whichever way its axes run."""
        head, _, data = image.get("source", "").partition(";base64,")
        if head not in ("data:image/png", "data:image/jpeg", "data:image/gif", "data:image/webp"):
            raise unprintable("an image that is a link or a drawing, and not embedded pixels")
        pixels = np.array(Image.open(BytesIO(b64decode(data))).convert("RGBA"))
        pixels[..., 3] = pixels[..., 3] * image.get("opacity", 1)
        corner, size = np.zeros(2), np.zeros(2)
        for index, letter in enumerate("xy"):
            start = image.get(letter, 0)
            corner[index] = self._place(image, letter, start)
            size[index] = abs(self._length(image, letter, image.get(f"size{letter}", 0)))
        if image.get("sizing", "contain") == "contain":
            size = np.array(pixels.shape[1::-1]) * (size / pixels.shape[1::-1]).min()
        corner -= size * [_ANCHORS[image.get(f"{letter}anchor", "top")] for letter in "xy"]
        if size.all():
            with canvas.within(self._clip(image)):
                canvas.picture(pixels, [*corner, *(corner + size)])

    def _is_among_data(self, note: Part) -> bool:
        return all(reference(note, letter) in self.axes for letter in "xy")

    def _place(self, part: Part, letter: str, value: Any) -> float:
        """As in Plotly, only shapes give true values on a logarithmic axis, and not exponents."""
        name = reference(part, letter)
        if name == "paper":
            return self.frame.place(letter, value)
        axis = self.axes[name.split()[0]]
        if name.endswith("domain"):
            return axis.start + value * (axis.stop - axis.start)
        value = axis.number(value)
        return float(axis(value) if "type" in part else axis.place(value))

    def _tail(self, note: Part, letter: str) -> float:
        """Where an annotation's text is."""
        head = self._place(note, letter, note.get(letter, 0.5))
        if not note.get("showarrow", True):
            return head
        if note.get(f"a{letter}ref", "pixel") != "pixel":
            return self._place(note, letter, note[f"a{letter}"])
        return head + PIXEL * note.get(f"a{letter}", -10 if letter == "x" else -30)

    def _length(self, part: Part, letter: str, size: float) -> float:
        if reference(part, letter) == "paper":
            return size * (self.frame.width if letter == "x" else self.frame.height)
        return self._place(part, letter, size) - self._place(part, letter, 0)

    def _shape_ends(self, shape: Part, letter: str) -> list[float]:
        ends = shape[f"{letter}0"], shape[f"{letter}1"]
        if shape.get(f"{letter}sizemode") != "pixel":
            return [self._place(shape, letter, end) for end in ends]
        anchor = self._place(shape, letter, shape[f"{letter}anchor"])
        return [anchor + PIXEL * end * (1 if letter == "x" else -1) for end in ends]

    def _clip(self, part: Part) -> Box:
        (left, right), (top, bottom) = (
            sorted((axis.start, axis.stop)) if axis else (-1e5, 1e5)
            for axis in (self.axes.get(reference(part, letter)) for letter in "xy")
        )
        return left, top, right, bottom

    def _anchor(self, note: Part, letter: str) -> float:
        """Unless told, one on the paper hangs from the side that it is nearest to."""
        if (anchor := note.get(f"{letter}anchor", "auto")) != "auto":
            return _ANCHORS[anchor]
        if reference(note, letter) in self.axes or note.get("showarrow", True):
            return 0.5
        third = min(max(int(3 * note.get(letter, 0.5)), 0), 2) / 2
        return third if letter == "x" else 1 - third

    def _room(self, note: Part) -> float:
        """The title of one panel among several keeps to that panel's width."""
        name, x = reference(note, "x"), note.get("x", 0.5)
        columns = [a for a in self.axes.values() if a.letter == "x" and a.domain != (0, 1)]
        for axis in columns:
            is_over = name == "paper" and axis.domain[0] <= x < axis.domain[1]
            if is_over or name == f"{axis.name} domain":
                return max((axis.domain[1] - axis.domain[0]) * self.frame.width + 4, 24)
        return np.inf
