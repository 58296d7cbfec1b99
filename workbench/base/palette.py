"""One colour for each class, the same on every screen and in every file."""

import colorsys

import numpy as np

from workbench.base.arrays import Array

_FIRST = (
    *("3b82c4", "4caf50", "e8743b", "9b59b6", "d6b21f", "d93f4c", "1f7a5c"),
    *("f08bc0", "8c5a3c", "22b8cf", "2d3f9e", "a6ce39", "b0217b", "f5b971"),
    *("6b7f99", "7fd6b4", "8a8a1c", "b7a3f0", "8f1d1d", "93c9f5", "4a3b52"),
)
_GOLDEN_TURN = 0.381966


def class_colours(count: int) -> Array:
    """(count, 3) uint8 RGB. A class's colour doesn't depend on how many classes there are."""
    colours = [tuple(bytes.fromhex(code)) for code in _FIRST[:count]]
    for index in range(len(colours), count):
        hue, lightness = index * _GOLDEN_TURN % 1, (0.36, 0.5, 0.66)[index % 3]
        colours.append(tuple(round(255 * c) for c in colorsys.hls_to_rgb(hue, lightness, 0.62)))
    return np.array(colours, np.uint8).reshape(-1, 3)
