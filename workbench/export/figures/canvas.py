"""The sheet that Matplotlib draws on. Lengths are points, and y runs down."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import count
from threading import Lock
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform, TransformedBbox

from workbench.base.arrays import Array
from workbench.export.figures.colours import CLEAR, rgba
from workbench.export.figures.lettering import LEADING, Label, line_length, run_size
from workbench.export.figures.vocabulary import DASHES, STEPS, SYMBOLS

Box = Sequence[float]
"""Left, top, right and bottom."""

_SETTINGS = {
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],  # an SVG's reader may lack the first
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "workbench",
    "pdf.fonttype": 42,
    "image.composite_image": False,
    "path.snap": False,
}
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_BASELINE = 0.85  # below the top of a line, in ems
_RISE = 0.22
_LOCK = Lock()


@contextmanager
def print_settings() -> Iterator[None]:
    """Matplotlib's settings and fonts belong to the process, so one figure is drawn at a time."""
    with _LOCK, matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


class Canvas:
    """What is drawn later lies on top."""

    def __init__(self, width: float, top: float, bottom: float) -> None:
        self._figure = Figure((width / 72, (bottom - top) / 72), dpi=72)
        self._sheet = self._figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(bottom, top))
        self._sheet.set_axis_off()
        self._order = count()
        self._clip: Box | None = None

    @contextmanager
    def within(self, box: Box | None) -> Iterator[None]:
        """Cut off what is drawn outside a box."""
        self._clip = box
        yield
        self._clip = None

    def line(
        self, x: Any, y: Any, colour: Any, width: float, dash: str = "solid", shape: str = "linear"
    ) -> None:
        """A line that breaks at NaN."""
        if width:
            line = Line2D(x, y, color=colour, linewidth=width, drawstyle=STEPS[shape])
            line.set(linestyle=DASHES[dash], solid_capstyle="butt")
            self._add(self._sheet.add_line(line))

    def area(self, rings: Sequence[Array], colour: Any) -> None:
        """A filled outline (n, 2). One that runs the other way within it is a hole."""
        paths = [Path(np.vstack([ring, ring[:1]]), closed=True) for ring in rings if len(ring)]
        patch = PathPatch(Path.make_compound_path(*paths), facecolor=colour, linewidth=0)
        self._add(self._sheet.add_artist(patch))

    def boxes(self, boxes: Any, fills: Any, rims: Any = CLEAR, width: Any = 0) -> None:
        """Rectangles (n, 4)."""
        corners = np.reshape(boxes, (-1, 4))[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
        shapes = PolyCollection([*corners], facecolors=fills, edgecolors=rims, linewidths=width)
        self._add(self._sheet.add_collection(shapes, autolim=False))

    def dots(
        self, points: Any, symbol: str, sizes: Any, fills: Any, rims: Any = CLEAR, width: Any = 0
    ) -> None:
        """Markers at points (n, 2)."""
        marker = MarkerStyle(SYMBOLS[symbol])
        dots = PathCollection(
            [marker.get_path().transformed(marker.get_transform())],
            np.square(np.atleast_1d(sizes)),
            offsets=points,
            offset_transform=self._sheet.transData,
            transform=IdentityTransform(),
            facecolors=fills,
            edgecolors=rims,
            linewidths=width,
        )
        self._add(self._sheet.add_collection(dots, autolim=False))

    def contours(self, x: Array, y: Array, z: Array, levels: Array, **line: Any) -> None:
        """The lines on which a grid's values are at each level."""
        look = {"colors": [line["colour"]], "linewidths": line["width"]}
        self._add(self._sheet.contour(x, y, z, levels, linestyles=[DASHES[line["dash"]]], **look))

    def picture(self, pixels: Array, box: Box) -> None:
        """An image with all its pixels, however small it is drawn."""
        left, top, right, bottom = box
        extent = left, right, bottom, top
        self._add(self._sheet.imshow(pixels, extent=extent, aspect="auto", interpolation="none"))

    def write(self, label: Label) -> None:
        """A line in one style is anchored as it is aligned, so another font keeps it in place."""
        left, top, _, bottom = label.box
        if label.background or label.border:
            fill, rim = (rgba(each or "none") for each in (label.background, label.border))
            self.boxes(label.box, [fill], [rim], 0.5)
        for number, line in enumerate(label.lines):
            align = label.align if len(line) == 1 else 0
            pen = label.pad + label.align * (label.length - line_length(line, label.size))
            for run in line:
                length = line_length([run], label.size)
                ahead = pen + align * length
                below = label.pad + label.size * (number * LEADING + _BASELINE - _RISE * run.rise)
                pen += length
                text = self._sheet.text(
                    *(
                        (left + below, bottom - ahead)
                        if label.upright
                        else (left + ahead, top + below)
                    ),
                    run.text,
                    size=run_size(run, label.size),
                    color=rgba(run.colour or label.colour),
                    weight="bold" if run.bold else "normal",
                    style="oblique" if run.italic else "normal",
                    ha=("left", "center", "right")[round(2 * align)],
                    rotation=90 * label.upright,
                    rotation_mode="anchor",
                    fontfeatures=["-liga"],  # so that "fi" can be searched for
                )
                self._add(text)

    def file(self, kind: str) -> bytes:
        """As SVG or PDF, without the date."""
        content = BytesIO()
        self._figure.savefig(content, format=kind, metadata=_METADATA[kind])
        return content.getvalue()

    def _add(self, artist: Artist) -> None:
        artist.set(zorder=next(self._order), clip_on=self._clip is not None)
        if self._clip is not None:
            box = Bbox.from_extents(*self._clip)
            artist.set_clip_path(None)
            artist.set_clip_box(TransformedBbox(box, self._sheet.transData))
