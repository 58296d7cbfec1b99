"""COCO's three ways to write a mask: polygons, run lengths, and run lengths packed in a string."""

from typing import Any

import numpy as np
from pycocotools import mask as coco

from workbench.base.arrays import Array
from workbench.data.json_fields import coordinates
from workbench.data.truths import Shape


def decode_segmentation(segmentation: Any, shape: Shape) -> Array:
    """A boolean mask of the given shape. Raises ValueError if the segmentation is unsound."""
    if not isinstance(segmentation, dict):
        segmentation = _polygon_runs(segmentation, shape)
        if segmentation is None:
            return np.zeros(shape, bool)
    if tuple(map(int, segmentation["size"])) != shape:
        raise ValueError(f"its mask's size is {segmentation['size']}, not {list(shape)}")
    counts = segmentation["counts"]
    runs = np.array(_unpack(counts) if isinstance(counts, str) else counts, np.int64)
    if runs.sum(dtype=np.float64) != shape[0] * shape[1] or runs.min() < 0:
        raise ValueError("its run lengths don't add up to the image's size")
    # Runs go down the columns, and start with background.
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(shape[::-1]).T


def _polygon_runs(polygons: list[Any], shape: Shape) -> dict[str, Any] | None:
    if not isinstance(polygons[0], list):  # one polygon, without the list around it
        polygons = [polygons]
    outlines = [coordinates(polygon, shape) for polygon in polygons]
    areas = [outline.ravel().tolist() for outline in outlines if len(outline) >= 3]
    if not areas:
        return None
    merged = coco.merge(coco.frPyObjects(areas, *shape))
    return {"size": merged["size"], "counts": merged["counts"].decode()}


def _unpack(text: str) -> list[int]:
    """Run lengths from their string, unpacked here so that their total can be checked.

    A character, less 48, holds five bits of a signed number and a sixth that says more follow.
    From the fourth run on, the number is the difference from the run before last.
    """
    runs: list[int] = []
    number = shift = 0
    for character in text:
        bits = ord(character) - 48
        number |= (bits & 31) << shift
        shift += 5
        if not 0 <= bits < 64 or shift > 64:
            raise ValueError("its string of run lengths is damaged")
        if not bits & 32:
            number -= (1 << shift) if bits & 16 else 0
            runs.append(number + (runs[-2] if len(runs) > 2 else 0))
            number = shift = 0
    return runs
