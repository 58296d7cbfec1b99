"""The pixels that a stroke or a fill covers, as the edges of their runs in reading order."""

from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.project.layers import ranges
from workbench.data.truths import Shape

_FARTHEST = 1e6
_SLACK = 1e-9  # a centre at exactly the radius is painted, however the rounding falls


def checked_stroke(points: Any, radius: Any) -> tuple[Array, float]:
    """A stroke's points as an (n, 2) array, and its radius."""
    try:
        line, reach = np.array(points, np.float64), float(radius)
    except (TypeError, ValueError):
        raise WorkbenchError("A stroke takes (x, y) points and a radius, as numbers.") from None
    if line.ndim != 2 or line.shape[1] != 2 or not len(line):
        raise WorkbenchError("A stroke takes one or more points, as [(x, y), ...].")
    if not (np.abs(line) <= _FARTHEST).all():
        raise WorkbenchError(f"A stroke's points must lie within {_FARTHEST:,.0f} pixels of 0.")
    if not 0 <= reach <= _FARTHEST:
        raise WorkbenchError(f"A radius is from 0 to {_FARTHEST:,.0f} pixels, not {radius}.")
    return line, reach


def stroke_edges(points: Array, radius: float, shape: Shape) -> Array:
    """The pixels whose centres are within a radius of a polyline, and those under its points."""
    height, width = shape
    rows, left, right = _spans(points, radius + _SLACK, height)
    x, y = np.floor(points).T
    rows, left, right = np.append(rows, y), np.append(left, x), np.append(right, x + 1)
    left, right = left.clip(0, width), right.clip(0, width)
    kept = (left < right) & (rows >= 0) & (rows < height)
    if not kept.any():
        return np.zeros(0, np.int64)
    starts, ends = ((rows * width + side)[kept].astype(np.int64) for side in (left, right))
    starts, ends = np.sort(starts), np.sort(ends)
    is_gap = starts[1:] > ends[:-1]
    return np.column_stack([starts[np.append(True, is_gap)], ends[np.append(is_gap, True)]]).ravel()


def mask_edges(mask: Array) -> Array:
    """The edges of a boolean mask's runs."""
    return np.flatnonzero(np.diff(mask.ravel(), prepend=False, append=False))


def _spans(points: Array, radius: float, height: int) -> tuple[Array, Array, Array]:
    """For each segment and each row that it reaches: the row, its first column, and its last + 1.

    What a segment covers is convex, and is bounded by two circles and two straight edges. So a row
    is covered between the outermost of its crossings with those.
    """
    a, b = points, np.vstack([points[1:], points[-1:]])
    top = np.ceil(np.minimum(a, b)[:, 1] - radius - 0.5).clip(0, height).astype(np.int64)
    bottom = np.floor(np.maximum(a, b)[:, 1] + radius + 0.5).clip(0, height).astype(np.int64)
    segments, rows = ranges(top, bottom - top)
    (ax, ay), (bx, by), y = a[segments].T, b[segments].T, rows + 0.5
    dx, dy, crossings = bx - ax, by - ay, []
    with np.errstate(all="ignore"):  # NaN stands for no crossing
        for x, rise in ((ax, y - ay), (bx, y - by)):
            half = np.sqrt(radius * radius - rise * rise)
            crossings += [x - half, x + half]
        scale = radius / np.sqrt(dx * dx + dy * dy)
        for side in (scale, -scale):
            along = (y - ay - side * dx) / dy
            is_crossed = (along >= 0) & (along <= 1)
            crossings.append(np.where(is_crossed, ax - side * dy + along * dx, np.nan))
    return rows, np.ceil(np.fmin.reduce(crossings) - 0.5), np.floor(np.fmax.reduce(crossings) + 0.5)
