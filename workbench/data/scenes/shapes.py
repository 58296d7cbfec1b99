"""The outlines of the things in a scene, in pixels about their centres."""

import numpy as np

from workbench.base.arrays import Array


def ellipse(x: float, y: float, across: float, down: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    return np.stack([x + across * np.cos(angles), y + down * np.sin(angles)], axis=1)


def rectangle(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def triangle(top: float, bottom: float, half_width: float) -> Array:
    return np.array([(0, top), (half_width, bottom), (-half_width, bottom)])


DISC = [ellipse(0, 0, 12, 12)]
CLOUD = [ellipse(0, 1, 32, 6), ellipse(-11, -2, 13, 6), ellipse(9, -3, 14, 7)]
PATCH = [ellipse(0, 0, 34, 24)]
SHADOW = [ellipse(0, 0, 22, 15)]
BIRD = [ellipse(0, 3, 12, 7), ellipse(8, -5, 6, 6), np.array([(-8, 4), (-16, -5), (-4, -2)])]
BEAK = [np.array([(12, -7), (18, -5), (12, -3)])]
GRAZER = [
    ellipse(0, 0, 17, 9),
    np.array([(7, -4), (13, -16), (20, -13), (16, 3)]),
    ellipse(20, -13, 8, 5),
    rectangle(-15, 0, -8, 19),
    rectangle(7, 0, 14, 19),
]
BARN_WALLS = [rectangle(-18, -10, 18, 14)]
BARN_ROOF = [triangle(-25, -10, 22)]
BARN_DOOR = [rectangle(-5, 1, 5, 14)]
PINE = [triangle(-32, -10, 11), triangle(-22, 2, 15), triangle(-11, 15, 19)]
