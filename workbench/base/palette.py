"""One colour for each class, the same on every screen and in every file."""

import colorsys
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count

import numpy as np

from workbench.base.arrays import Array

_FIRST = (
    *("3b82c4", "4caf50", "e8743b", "9b59b6", "d6b21f", "d93f4c", "1f7a5c"),
    *("f08bc0", "8c5a3c", "22b8cf", "2d3f9e", "a6ce39", "b0217b", "f5b971"),
    *("6b7f99", "7fd6b4", "8a8a1c", "b7a3f0", "8f1d1d", "93c9f5", "4a3b52"),
)
# Places in _FIRST. A red sky would read as a mistake.
_NATURAL = {
    "sky": 19, "water": 0, "sea": 0, "grass": 1, "tree": 6, "pine": 6,
    "road": 14, "sand": 13, "sun": 4, "cloud": 17, "building": 5, "barn": 5,
}  # fmt: skip
_GOLDEN_TURN = 0.381966
_LIKE_HUES = 0.11  # of a turn


def class_colours(classes: Sequence[str]) -> Array:
    """(n, 3) uint8 RGB. Scenery gets its own hue, and the rest get other hues first."""
    return _colours(tuple(classes)).copy()


def are_class_colours(colours: Array) -> bool:
    """Whether these (n, 3) colours are the palette's, in whatever order a release dealt them."""
    dealt = {tuple(each) for each in colours.tolist()}
    return dealt <= {_colour(place) for place in range(len(_FIRST) + len(colours))}


@lru_cache(32)
def _colours(classes: tuple[str, ...]) -> Array:
    claims = {_NATURAL.get(name.casefold()): index for index, name in enumerate(classes)}
    natural = {index: place for place, index in claims.items() if place is not None}
    first = sorted(
        range(len(_FIRST)), key=lambda place: any(_are_alike(place, n) for n in natural.values())
    )
    free = (place for place in chain(first, count(len(_FIRST))) if place not in claims)
    places = [natural[index] if index in natural else next(free) for index in range(len(classes))]
    return np.array([_colour(place) for place in places], np.uint8).reshape(-1, 3)


def _are_alike(place: int, other: int) -> bool:
    turn = abs(colorsys.rgb_to_hsv(*_colour(place))[0] - colorsys.rgb_to_hsv(*_colour(other))[0])
    return min(turn, 1 - turn) < _LIKE_HUES


def _colour(place: int) -> tuple[int, ...]:
    if place < len(_FIRST):
        return tuple(bytes.fromhex(_FIRST[place]))
    hue, lightness = place * _GOLDEN_TURN % 1, (0.36, 0.5, 0.66)[place % 3]
    return tuple(round(255 * each) for each in colorsys.hls_to_rgb(hue, lightness, 0.62))
