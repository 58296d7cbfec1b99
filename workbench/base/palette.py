"""One colour for each class, the same on every screen and in every file.

They are chosen to stay apart for colour-blind readers too: see docs/colours.md.
"""

import colorsys
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from workbench.base.arrays import Array
from workbench.base.colour_vision import as_seen, ciede2000

PALETTE = {
    "blue": "#0f87f0", "orange": "#e6640f", "yellow": "#f5d205", "plum": "#692d55",
    "sky": "#69d7ff", "red": "#af0a19", "slate": "#6e738c", "sage": "#afd796",
    "green": "#0f7350", "violet": "#5a32a5", "grass": "#6ea05a", "pink": "#f591af",
    "teal": "#37b9a5", "lilac": "#af96cd", "orchid": "#a569b4", "rose": "#b96473",
    "maroon": "#871e32", "rust": "#c3461e", "sand": "#c8a587", "purple": "#8250be",
    "olive": "#bebe5a",
}  # fmt: skip
"""In the order in which they are dealt. They were fitted together, so change none alone."""

# A red sky would read as a mistake.
_NATURAL = {
    "sky": "sky", "water": "blue", "sea": "blue", "grass": "grass", "tree": "green",
    "pine": "green", "road": "slate", "sand": "sand", "sun": "yellow", "cloud": "lilac",
    "building": "red", "barn": "red",
}  # fmt: skip
_K_LIGHTNESS = 2  # a tint's lightness is partly the photograph's, so hue has to count for more
_MOST_SPREAD = 128  # further colours merely differ
_STRIDE = 0x9E3779  # odd, so that its multiples reach every 24-bit colour once
_LIGHTNESS = (30, 80)  # neither lost on white nor taken for the background's black

_EARLIER = (
    *("3b82c4", "4caf50", "e8743b", "9b59b6", "d6b21f", "d93f4c", "1f7a5c"),
    *("f08bc0", "8c5a3c", "22b8cf", "2d3f9e", "a6ce39", "b0217b", "f5b971"),
    *("6b7f99", "7fd6b4", "8a8a1c", "b7a3f0", "8f1d1d", "93c9f5", "4a3b52"),
)
_GOLDEN_TURN = 0.381966


def class_colours(classes: Sequence[str]) -> Array:
    """(n, 3) uint8 RGB, all different. Adding a class recolours others only if it is scenery."""
    return _dealt(tuple(classes)).copy()


def are_class_colours(colours: Array) -> bool:
    """Whether these (n, 3) colours are one release's palette, in whatever order it dealt them."""
    given, count = {bytes(each) for each in colours.tolist()}, len(colours)
    earlier = set(map(_earlier_colour, range(len(_EARLIER) + count)))
    return given <= earlier or given <= set(map(bytes, _sequence(count)))


@lru_cache(32)
def _dealt(classes: tuple[str, ...]) -> Array:
    colours, natural = _sequence(len(classes)), _scenery(classes)
    places = list(range(len(colours)))
    if natural:
        own = as_seen(colours[: len(PALETTE)])
        first = list(natural.values())
        places[: len(own)] = _farthest_first(own, first, len(own), _K_LIGHTNESS)
    free = iter(places[len(natural) :])
    return colours[[natural[n] if n in natural else next(free) for n in range(len(classes))]]


def _scenery(classes: Sequence[str]) -> dict[int, int]:
    """Each natural colour's place in the palette, by the first class that is named for it."""
    owners: dict[str, int] = {}
    for index, name in enumerate(classes):
        if colour := _NATURAL.get(name.casefold()):
            owners.setdefault(colour, index)
    return {index: list(PALETTE).index(colour) for colour, index in owners.items()}


def _sequence(count: int) -> Array:
    """The palette, and as many further colours as it takes to have `count`."""
    own = np.array([list(bytes.fromhex(code[1:])) for code in PALETTE.values()], np.uint8)
    if count <= len(own):
        return own
    pool = np.concatenate([own, _scattered(count + 4 * _MOST_SPREAD, own)])
    seen = as_seen(pool[: 4 * _MOST_SPREAD])
    spread = _farthest_first(seen, list(range(len(own))), min(count, _MOST_SPREAD))
    return np.concatenate([pool[spread], np.delete(pool, spread, axis=0)])[:count]


def _scattered(count: int, taken: Array) -> Array:
    """At least `count` different colours of middling lightness, from all over the RGB cube."""
    bits = np.array([16, 8, 0])
    codes = np.arange(2 * count) * _STRIDE % (1 << 24)
    codes = codes[~np.isin(codes, (taken.astype(int) << bits).sum(axis=1))]
    colours = (codes[:, None] >> bits & 255).astype(np.uint8)
    lightness = as_seen(colours)[..., 0]
    return colours[((lightness > _LIGHTNESS[0]) & (lightness < _LIGHTNESS[1])).all(axis=1)]


def _farthest_first(seen: Array, first: list[int], count: int, k_lightness: float = 1) -> list[int]:
    """`count` places: `first`, and then each time the colour that is least like any so far."""
    order, nearest = list(first), np.full(len(seen), np.inf)
    for step in range(count - 1):
        apart = ciede2000(seen, seen[order[step]], k_lightness).min(axis=1)
        nearest = np.minimum(nearest, apart)
        if step + 1 == len(order):
            order.append(int(nearest.argmax()))
    return order


def _earlier_colour(place: int) -> bytes:
    """As in the label maps that earlier releases wrote."""
    if place < len(_EARLIER):
        return bytes.fromhex(_EARLIER[place])
    hue, lightness = place * _GOLDEN_TURN % 1, (0.36, 0.5, 0.66)[place % 3]
    return bytes(round(255 * each) for each in colorsys.hls_to_rgb(hue, lightness, 0.62))
