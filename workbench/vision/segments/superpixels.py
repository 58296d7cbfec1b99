"""SLIC superpixels (Achanta et al., 2012), compiled so that threads can share the work.

References
----------
R. Achanta, A. Shaji, K. Smith, A. Lucchi, P. Fua and S. Süsstrunk, "SLIC superpixels compared
to state-of-the-art superpixel methods", IEEE Transactions on Pattern Analysis and Machine
Intelligence 34(11), 2274-2282, 2012.
"""

import cv2
import numpy as np
from numba import njit

from workbench.base.arrays import Array

_COMPACTNESS = 12.0
_ROUNDS = 5
_CHROMA_GAIN = np.array([1.0, 1.5, 1.5], np.float32)  # shading moves L* far more than a* and b*
_USUAL_STEP, _STRIDE, _MOST_GAIN = 12.0, 6, 8.0


def with_usual_contrast(lab: Array) -> Array:
    """The image, stretched until pixels a few apart differ by as much as in a sunny street.

    Superpixels weigh colour against distance, and in a dim or faint image would be a plain grid.
    """
    lifted = np.dstack([40 * np.log(lab[..., 0] + 8), lab[..., 1:]])
    sampled = cv2.GaussianBlur(lifted, (0, 0), 1.5)[::_STRIDE, ::_STRIDE] * _CHROMA_GAIN
    step = np.linalg.norm(sampled[1:, 1:] - sampled[:-1, :-1], axis=2).mean()
    return lifted * np.float32(_USUAL_STEP / max(step, _USUAL_STEP / _MOST_GAIN))


def superpixels(lab: Array, count: int) -> Array:
    """(height, width) int32 labels from 0 of about `count` connected superpixels."""
    height, width = lab.shape[:2]
    spacing = max(2.0, np.sqrt(height * width / count))
    rows, columns = max(1, round(height / spacing)), max(1, round(width / spacing))
    colours = cv2.GaussianBlur(lab, (0, 0), 0.8) * _CHROMA_GAIN
    grid_rows = np.arange(height) * rows // height
    grid_columns = np.arange(width) * columns // width
    labels = (grid_rows[:, None] * columns + grid_columns).astype(np.int32)
    planes = np.ascontiguousarray(colours.transpose(2, 0, 1))
    for _ in range(_ROUNDS):
        sums = np.zeros((rows * columns, 6), np.float32)
        _reassign(planes, labels, float(spacing), sums, np.full(labels.shape, 1e30, np.float32))
    pieces, queue = np.full_like(labels, -1), np.empty((labels.size, 2), np.int32)
    _connect(colours, labels, int(spacing**2 / 5), pieces, queue)
    return pieces


@njit(cache=True, nogil=True, fastmath=True)
def _reassign(planes: Array, labels: Array, spacing: float, sums: Array, nearest: Array) -> None:
    """One round of k-means, in which a centre competes only for the pixels near it."""
    height, width = labels.shape
    pull = np.float32((_COMPACTNESS / spacing) ** 2)
    for y in range(height):
        for x in range(width):
            k = labels[y, x]
            for channel in range(3):
                sums[k, channel] += planes[channel, y, x]
            sums[k, 3] += y
            sums[k, 4] += x
            sums[k, 5] += 1
    for k in range(len(sums)):
        size = sums[k, 5]
        if size == 0:
            continue
        light, red, yellow = sums[k, 0] / size, sums[k, 1] / size, sums[k, 2] / size
        row, column = sums[k, 3] / size, sums[k, 4] / size
        for y in range(max(0, int(row - spacing)), min(height, int(row + spacing) + 2)):
            for x in range(max(0, int(column - spacing)), min(width, int(column + spacing) + 2)):
                distance = (
                    (planes[0, y, x] - light) ** 2
                    + (planes[1, y, x] - red) ** 2
                    + (planes[2, y, x] - yellow) ** 2
                    + pull * ((np.float32(y) - row) ** 2 + (np.float32(x) - column) ** 2)
                )
                if distance < nearest[y, x]:
                    nearest[y, x] = distance
                    labels[y, x] = k


@njit(cache=True, nogil=True)
def _connect(colours: Array, labels: Array, smallest: int, pieces: Array, queue: Array) -> None:
    """Number the connected pieces, giving each crumb to the neighbour nearest in colour."""
    height, width = labels.shape
    count = 0
    for start in range(height * width):
        top, left = divmod(start, width)
        if pieces[top, left] >= 0:
            continue
        pieces[top, left] = count
        queue[0, 0], queue[0, 1] = top, left
        head, tail, host, closest = 0, 1, -1, np.inf
        while head < tail:
            y, x = queue[head, 0], queue[head, 1]
            head += 1
            for v, u in ((y - 1, x + 0), (y + 1, x + 0), (y + 0, x - 1), (y + 0, x + 1)):
                if not (0 <= v < height and 0 <= u < width) or pieces[v, u] == count:
                    continue
                if pieces[v, u] >= 0:
                    step = 0.0
                    for channel in range(3):
                        step += (colours[v, u, channel] - colours[y, x, channel]) ** 2
                    if step < closest:
                        host, closest = pieces[v, u], step
                elif labels[v, u] == labels[top, left]:
                    pieces[v, u] = count
                    queue[tail, 0], queue[tail, 1] = v, u
                    tail += 1
        if tail < smallest and host >= 0:
            for i in range(tail):
                pieces[queue[i, 0], queue[i, 1]] = host
        else:
            count += 1
