"""Classes' names on a scatter plot: each at its densest cluster, and none on top of another."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.plots.style import INK, css_colours, escape, short

MOST_NAMES = 30
"""More names than this would hide the points of a figure as small as the app's."""

# Names are kept apart in a plot of this many pixels, and so in any larger one.
_ROOM = np.array([370.0, 270.0])
_LETTER, _PADDING, _HEIGHT = 6.2, 7.0, 17.0
_BANDWIDTH = 11.0
_JUDGED = 96  # points of a class, for its density
_HIDING = 2 * _HEIGHT  # how far a name moves rather than cover a cluster
_STEP = np.array([11.0, -9.0])  # between the places that a name tries; of two as near, the upper


def class_names(
    classes: Sequence[str], points: Array, labels: Array, ranges: Array, most: int | None
) -> list[dict[str, Any]]:
    """The annotations. `ranges` has the lowest x and y on show, and then the highest.

    Of over `most` classes, those with the densest clusters are named. Over `MOST_NAMES` names are
    laid out for a plot that is larger in proportion.
    """
    present = np.unique(labels)
    count = min(len(present), len(present) if most is None else most)
    if not count:
        return []
    room = _ROOM * np.sqrt(max(1, count / MOST_NAMES))
    scale = room / (ranges[1] - ranges[0])
    pixels = (points - ranges[0]) * scale
    peaks = np.array([_densest(pixels[labels == label]) for label in present])
    named = np.argsort(-peaks[:, 2], kind="stable")[:count]
    words = [short(classes[label]) for label in present[named]]
    halves = np.array([(_LETTER * len(each) + _PADDING, _HEIGHT) for each in words]) / 2
    anchors = peaks[named, :2]
    places = _spread(anchors, halves, peaks[named, 3] > 0, room)
    colours, notes = css_colours(classes), []
    # The longest lines first, so that they pass under the names in their way.
    for turn in np.argsort(-np.hypot(*(places - anchors).T), kind="stable"):
        label, anchor, place = present[named[turn]], anchors[turn], places[turn]
        (x, y), (ax, ay) = (np.array([anchor, place]) / scale + ranges[0]).tolist()
        note = {"text": escape(words[turn]), "font": {"size": 11, "color": INK}, "borderpad": 1}
        note |= {"bgcolor": "rgba(255,255,255,0.88)", "bordercolor": colours[label]}
        if (abs(place - anchor) <= halves[turn]).all():
            notes.append(note | {"x": ax, "y": ay, "showarrow": False})
        else:
            leader = {"showarrow": True, "arrowhead": 0, "arrowwidth": 1, "arrowcolor": INK}
            ends = {"x": x, "y": y, "ax": ax, "ay": ay, "axref": "x", "ayref": "y"}
            notes.append(note | leader | ends)
    return notes


def _densest(pixels: Array) -> tuple[float, float, float, bool]:
    """The x and y of the point with the most others around it, about what share of all those
    are, and whether their cluster is so small that a name would hide it."""
    x, y = pixels[:: -(-len(pixels) // _JUDGED)].T.astype(np.float32) / np.float32(_BANDWIDTH)
    squares = np.square(x[:, None] - x) + np.square(y[:, None] - y)
    density = np.exp(-0.5 * np.minimum(squares, 50)).mean(axis=1)
    best = density.argmax()
    within, around = (np.count_nonzero(squares[best] < radius**2) for radius in (1.5, 4))
    return x[best] * _BANDWIDTH, y[best] * _BANDWIDTH, density[best], bool(within > 0.7 * around)


def _spread(anchors: Array, halves: Array, is_small: Array, room: Array) -> Array:
    """Each name in turn takes the nearest free place, and not one that hides a cluster."""
    across, down = (np.arange(-count, count + 1) for count in np.abs(0.42 * room // _STEP))
    steps = np.stack(np.meshgrid(across, down), axis=2).reshape(-1, 2) * _STEP
    places, lengths = np.empty_like(anchors), np.hypot(*steps.T)
    for turn, (anchor, half) in enumerate(zip(anchors, halves, strict=True)):
        tries = np.clip(anchor + steps, half, room - half)
        hidden = anchors[is_small | (np.arange(len(anchors)) != turn)]
        costs = lengths + _HIDING * _meets(tries, hidden, half + 3)
        costs += 1e4 * _meets(tries, places[:turn], half + halves[:turn])
        places[turn] = tries[costs.argmin()]
    return places


def _meets(tries: Array, others: Array, reach: Array) -> Array:
    """Whether each of the tries lies within reach of any other, both across and down."""
    across, down = (
        abs(others[:, axis, None] - tries[:, axis]) < reach[..., axis, None] for axis in (0, 1)
    )
    return np.asarray((across & down).any(axis=0))
