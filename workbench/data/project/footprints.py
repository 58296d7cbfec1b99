"""The pixels that a stroke or a fill covers, as the edges of their runs in reading order."""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from numba import njit

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.truths import Shape

_FARTHEST = 1e6
_SLACK = 1e-9  # a centre at exactly the radius is painted, however the rounding falls


def checked_stroke(points: Any, radius: Any) -> tuple[Array, float]:
    """A stroke's points as an (n, 2) array, and its radius."""
    try:
        line, reach = np.array(points, np.float64, order="C"), float(radius)
    except (TypeError, ValueError):
        raise WorkbenchError("A stroke takes (x, y) points and a radius, as numbers.") from None
    if line.ndim != 2 or line.shape[1] != 2 or not len(line):
        raise WorkbenchError("A stroke takes one or more points, as [(x, y), ...].")
    if not (np.abs(line) <= _FARTHEST).all():
        raise WorkbenchError(f"A stroke's points must lie within {_FARTHEST:,.0f} pixels of 0.")
    if not 0 <= reach <= _FARTHEST:
        raise WorkbenchError(f"A radius is from 0 to {_FARTHEST:,.0f} pixels, not {radius}.")
    return line, reach


def checked_box(box: Any) -> list[float]:
    """A box's x, y, width and height."""
    with suppress(TypeError, ValueError):
        sides = np.array(box, np.float64)
        if sides.shape == (4,) and np.isfinite(sides).all():
            return sides.tolist()
    raise WorkbenchError(f"A box is four numbers, as (x, y, width, height), not {box!r}.")


def stroke_edges(points: Array, radius: float, shape: Shape) -> Array:
    """The pixels whose centres are within a radius of a polyline, and those under its points."""
    height, width = shape
    height = min(height, max(int(points[:, 1].max() + radius) + 2, 0))  # no lower row is reached
    spans = np.empty((2 * height, 2), np.int64)
    while (count := _spans(points, radius + _SLACK, height, width, spans)) > len(spans):
        spans = np.empty((count, 2), np.int64)
    x, y = np.floor(points).astype(np.int64).T
    under = (y * width + x)[(x >= 0) & (x < width) & (y >= 0) & (y < height)]
    starts, ends = (np.sort(np.concatenate([spans[:count, n], under + n])) for n in (0, 1))
    if not len(starts):
        return starts
    is_gap = starts[1:] > ends[:-1]
    return np.column_stack([starts[np.append(True, is_gap)], ends[np.append(is_gap, True)]]).ravel()


def mask_edges(mask: Array) -> Array:
    """The edges of a boolean mask's runs."""
    return np.flatnonzero(np.diff(mask.ravel(), prepend=False, append=False))


@njit(cache=True, nogil=True)
def _spans(points: Array, radius: float, height: int, width: int, out: Array) -> int:
    """Count the runs that the segments cover, and write as many as fit to `out`. Some overlap.

    A row holds its last run back while later segments extend it, which leaves few to sort.
    """
    held, count = np.zeros((height, 2), np.int64), 0
    for n in range(len(points)):
        ax, ay = points[n, 0], points[n, 1]
        bx, by = points[min(n + 1, len(points) - 1), 0], points[min(n + 1, len(points) - 1), 1]
        top = max(math.ceil(min(ay, by) - radius - 0.5), 0)
        for row in range(top, min(math.floor(max(ay, by) + radius + 0.5), height)):
            low, high = _crossings(ax, ay, bx, by, radius, row + 0.5)
            if low > high:
                continue
            left, right = max(math.ceil(low - 0.5), 0), min(math.floor(high + 0.5), width)
            if left >= right:
                continue
            if held[row, 1] and left <= held[row, 1] and held[row, 0] <= right:
                left, right = min(left, held[row, 0]), max(right, held[row, 1])
            elif held[row, 1]:
                if count < len(out):
                    out[count, 0] = row * width + held[row, 0]
                    out[count, 1] = row * width + held[row, 1]
                count += 1
            held[row, 0], held[row, 1] = left, right
    for row in range(height):
        if held[row, 1]:
            if count < len(out):
                out[count, 0] = row * width + held[row, 0]
                out[count, 1] = row * width + held[row, 1]
            count += 1
    return count


@njit(cache=True, nogil=True)
def _crossings(
    ax: float, ay: float, bx: float, by: float, radius: float, y: float
) -> tuple[float, float]:
    """Where a line at height y enters and leaves what a segment covers, or (inf, -inf).

    That shape is convex, and is bounded by two circles and two straight edges.
    """
    low, high, dx, dy = math.inf, -math.inf, bx - ax, by - ay
    for x, rise in ((ax, y - ay), (bx, y - by)):
        square = radius * radius - rise * rise
        if square >= 0:
            low, high = min(low, x - math.sqrt(square)), max(high, x + math.sqrt(square))
    if dy * dy > 0:
        scale = radius / math.sqrt(dx * dx + dy * dy)
        for side in (scale, -scale):
            along = (y - ay - side * dx) / dy
            if 0 <= along <= 1:
                x = ax - side * dy + along * dx
                low, high = min(low, x), max(high, x)
    return low, high
