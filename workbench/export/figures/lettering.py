"""Text on the page: its size, its lines and its box. Lengths are points, and y runs down."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from unicodedata import combining

import numpy as np
from matplotlib import get_data_path
from matplotlib.ft2font import FT2Font, LoadFlags

from workbench.base.arrays import Array
from workbench.export.figures.markup import Line, Run, literal
from workbench.export.figures.spec import Part
from workbench.plots.style import INK

PIXEL = 0.6
"""The points that a pixel of the screen becomes: a column is then a figure of 420 pixels."""
SMALL, NORMAL, LARGE = 6.0, 7.0, 8.0
LEADING = 1.15

_MOST_LETTERS = 60  # of a name
_WORD = re.compile(r"[^ _:/-]*[ _:/-]+|[^ _:/-]+")
_TOUCHING = 0.3  # boxes have some air in them
_STEP = 2.0  # by which a name is moved, until it is clear of others
_MOVES = np.array(
    sorted(
        ((_STEP * x, _STEP * y) for x in range(-20, 21, 2) for y in range(-20, 21)),
        key=lambda move: np.hypot(1.5 * move[0], move[1]),
    )
)


@dataclass(frozen=True)
class Label:
    """A text whose box has the point `x`, `y` at the fractions `across` and `down` of it.

    An `upright` one reads upwards. `align` places its lines, from 0 for flush left to 1.
    """

    lines: tuple[Line, ...]
    size: float = SMALL
    colour: str = INK
    x: float = 0
    y: float = 0
    across: float = 0.5
    down: float = 0.5
    align: float = 0.5
    upright: bool = False
    background: str | None = None
    border: str | None = None
    pad: float = 0

    @cached_property
    def length(self) -> float:
        """Of the longest line."""
        return max(line_length(line, self.size) for line in self.lines)

    @cached_property
    def longest_word(self) -> float:
        """The least room in which no word is broken."""
        runs = (run for line in self.lines for run in line)
        words = (replace(run, text=w.rstrip()) for run in runs for w in _WORD.findall(run.text))
        return max((line_length([word], self.size) for word in words), default=0)

    @property
    def depth(self) -> float:
        """Of all lines together."""
        return LEADING * self.size * len(self.lines)

    @cached_property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        sides = self.length + 2 * self.pad, self.depth + 2 * self.pad
        width, height = sides[::-1] if self.upright else sides
        left, top = self.x - self.across * width, self.y - self.down * height
        return left, top, left + width, top + height

    @property
    def text(self) -> str:
        """The letters alone."""
        return " ".join("".join(run.text for run in line) for line in self.lines)

    def at(self, x: float, y: float, across: float = 0.5, down: float = 0.5) -> "Label":
        """The same text elsewhere."""
        return replace(self, x=x, y=y, across=across, down=down)

    def wrapped(self, room: float) -> "Label":
        """With its lines broken to fit a length, between words if that is enough."""
        if self.length <= room:
            return self
        lines = (part for line in self.lines for part in _broken(line, self.size, room))
        return replace(self, lines=tuple(lines))

    def cut(self, room: float) -> "Label":
        """With an ellipsis in the middle of each line that is longer than `room`."""
        return replace(self, lines=tuple(_cut(line, self.size, room) for line in self.lines))


def name_label(name: str) -> Label:
    """A user's name for something. A very long one is cut in the middle, as ends often differ."""
    half = _MOST_LETTERS // 2
    return Label(literal(name if len(name) <= _MOST_LETTERS else f"{name[:half]}…{name[-half:]}"))


def size_of(font: Part, pixels: float = 12) -> float:
    """A font's size in print, to the half point."""
    return min(max(round(2 * PIXEL * font.get("size", pixels)) / 2, SMALL), LARGE)


def run_size(run: Run, size: float) -> float:
    """Subscripts are smaller, but stay legible."""
    return SMALL if run.rise else size


def line_length(line: Iterable[Run], size: float) -> float:
    """How far a line advances the pen."""
    return sum(
        run_size(run, size) * sum(_advance(letter, run.bold, run.italic) for letter in run.text)
        for run in line
    )


def missing_letters(labels: Iterable[Label]) -> str:
    """Those that the font lacks, each once."""
    runs = (run for label in labels for line in label.lines for run in line)
    lacking = (
        letter
        for run in runs
        for letter in run.text
        if not _font(run.bold, run.italic).get_char_index(ord(letter))
    )
    return "".join(dict.fromkeys(lacking))


def boxes_of(labels: Sequence[Label]) -> Array:
    """Shape (n, 4)."""
    return np.array([label.box for label in labels]).reshape(-1, 4)


def overlaps(box: Array, boxes: Array) -> Array:
    """Which of the `boxes` (n, 4) a box runs into, or each of several (k, 1, 4)."""
    shared = np.minimum(boxes[:, 2:], box[..., 2:]) - np.maximum(boxes[:, :2], box[..., :2])
    return np.asarray(shared.min(axis=-1) > _TOUCHING)


def clear_of(label: Label, others: Sequence[Label], panel: Sequence[float] | None) -> Label:
    """At the nearest free place, and within a panel's box if one is given."""
    box, taken = np.array(label.box), boxes_of(others)
    lowest, highest = (
        (-np.inf, np.inf) if panel is None else (panel[:2] - box[:2], panel[2:] - box[2:])
    )
    moves = np.clip(_MOVES, lowest, highest)
    for tries in np.split(moves, [1, 100]):  # most labels stay, or move a little
        is_free = ~overlaps(box + np.tile(tries, 2)[:, None], taken).any(axis=1)
        if is_free.any():
            x, y = tries[is_free.argmax()]
            return replace(label, x=label.x + x, y=label.y + y)
    return label


@cache
def _font(bold: bool, italic: bool) -> FT2Font:
    style = "Bold" * bold + "Oblique" * italic
    name = f"DejaVuSans-{style}.ttf" if style else "DejaVuSans.ttf"
    return FT2Font(str(Path(get_data_path(), "fonts", "ttf", name)))


@cache
def _advance(letter: str, bold: bool, italic: bool) -> float:
    """In ems. A letter that the font lacks gets the room of a Chinese one."""
    font = _font(bold, italic)
    if not (index := font.get_char_index(ord(letter))):
        return 0 if combining(letter) else 1.05
    font.set_size(100, 72)
    return font.load_glyph(index, LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


def _cut(line: Line, size: float, room: float) -> Line:
    letters = [replace(run, text=letter) for run in line for letter in run.text]
    kept, count = letters, min(len(letters), _MOST_LETTERS + 1)
    while count > 2 and line_length(kept, size) > room:
        count -= 1
        kept = [
            *letters[: count - count // 2],
            replace(line[0], text="…"),
            *letters[-(count // 2) :],
        ]
    return _joined(kept)


def _broken(line: Line, size: float, room: float) -> list[Line]:
    pieces = []
    for run in line:
        for word in _WORD.findall(run.text):
            fits = line_length([replace(run, text=word.rstrip())], size) <= room
            pieces += [replace(run, text=each) for each in ([word] if fits else word)]
    rows, used = [list[Run]()], 0.0
    for piece in pieces:
        if used and used + line_length([replace(piece, text=piece.text.rstrip())], size) > room:
            rows, used = [*rows, []], 0.0
        rows[-1].append(piece)
        used += line_length([piece], size)
    return [_joined(row) for row in rows]


def _joined(pieces: list[Run]) -> Line:
    runs = [
        replace(style, text="".join(piece.text for piece in same))
        for style, same in groupby(pieces, lambda piece: replace(piece, text=""))
    ]
    return (*runs[:-1], *(replace(last, text=last.text.rstrip()) for last in runs[-1:]))
