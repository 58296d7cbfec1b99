"""Means of dense features over boxes, and over regions."""

import cv2
import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.vision.regions import Regions, on_grid


class GridMeans:
    """Planes (height, width, d), summed once so that their mean over any box takes four look-ups.

    `step` is how many pixels of the image one of their own stands for.
    """

    def __init__(self, planes: Array, step: int = 1) -> None:
        self._sums, self._step = cv2.integral(planes, sdepth=cv2.CV_64F), step

    def __call__(self, boxes: Array, rows: int, columns: int) -> Array:
        """(n_boxes, rows, columns, d): the means on a grid over each corner box.

        A cell that lies outside the image repeats the image's edge.
        """
        sums, boxes = self._sums, boxes / self._step

        def cuts(low: Array, high: Array, count: int, limit: int) -> tuple[Array, Array]:
            lines = np.rint(np.linspace(low, high, count + 1, axis=1)).astype(int)
            starts = lines[:, :-1].clip(0, limit - 1)
            return starts, lines[:, 1:].clip(starts + 1, limit)

        across = cuts(boxes[:, 0], boxes[:, 2], columns, sums.shape[1] - 1)
        down = cuts(boxes[:, 1], boxes[:, 3], rows, sums.shape[0] - 1)
        (left, right), (top, bottom) = (x[:, None] for x in across), (y[..., None] for y in down)
        totals = sums[bottom, right] - sums[top, right] - sums[bottom, left]
        totals += sums[top, left]
        return totals / ((bottom - top) * (right - left))[..., None]


def region_means(regions: Regions, planes: Array, step: int) -> Array:
    """(n_regions, d): the mean in each region of planes that have every `step`-th pixel."""
    return sampled_pixels(regions, step) @ planes.reshape(-1, planes.shape[2])


def sampled_pixels(regions: Regions, step: int) -> csr_array:
    """(n_regions, n_sampled) weights that average every `step`-th pixel of each region.

    A region too thin to hold one of them takes the one at its centre.
    """
    cells = on_grid(regions.cells, step)
    pixels = np.arange(cells.size + 1, dtype=np.int32)
    shape = cells.size, regions.members.shape[1]
    owners = csr_array((np.ones(cells.size, np.float32), cells.ravel(), pixels), shape)
    inside = csr_array(regions.members) @ owners.T
    if len(thin := np.flatnonzero(np.diff(inside.indptr) == 0)):
        columns, rows = (regions.centres[thin] * cells.shape[::-1]).astype(int).T
        centres = thin, rows * cells.shape[1] + columns
        inside += csr_array((np.ones(len(thin), np.float32), centres), inside.shape)
    counts = np.diff(inside.indptr)
    inside.data /= np.repeat(counts, counts)
    return inside
