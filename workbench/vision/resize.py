"""Bringing images of any size to the size at which they are described."""

import cv2
import numpy as np

from workbench.base.arrays import Array


def to_working_size(image: Array, longest: int, shortest: int = 32) -> Array:
    """Resize (H, W, ...) so that no side exceeds `longest` or falls below `shortest`.

    An image within both limits keeps its size. The aspect ratio is kept unless the limits
    conflict, as they do for a thin strip, which is stretched across.
    """
    sides = np.array(image.shape[:2])
    scale = min(longest / sides.max(), max(1.0, shortest / sides.min()))
    height, width = np.maximum(np.rint(sides * scale), shortest).astype(int).tolist()
    return resize(image, height, width)


def resize(image: Array, height: int, width: int) -> Array:
    """Average over areas along a side that shrinks; interpolate cubically along one that grows."""
    shrunk = (min(height, image.shape[0]), min(width, image.shape[1]))
    if shrunk != image.shape[:2]:
        image = cv2.resize(image, shrunk[::-1], interpolation=cv2.INTER_AREA)
    if shrunk != (height, width):
        image = cv2.resize(image, (width, height), interpolation=cv2.INTER_CUBIC)
    return np.ascontiguousarray(image)
