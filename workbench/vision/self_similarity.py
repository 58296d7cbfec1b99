"""Local self-similarity (Shechtman and Irani, 2007): where nearby does this patch recur?

It is computed at half resolution, where a 3 × 3 patch is compared with all within ten pixels.

References
----------
E. Shechtman and M. Irani, "Matching local self-similarities across images and videos", CVPR,
2007.
"""

import cv2
import numba
import numpy as np

from workbench.base.arrays import Array
from workbench.vision.sift import grid_centres

_ANGLES = 10
_RING_EDGES = (1.5, 3.2, 5.7, 10.1)
_RADIUS = int(_RING_EDGES[-1])
_BINS = _ANGLES * (len(_RING_EDGES) - 1)
_NOISE = 50.0
"""A patch's summed squared Lab difference that is put down to noise."""


def dense_self_similarity(lab: Array, *, step: int) -> Array:
    """Describe the surroundings of every `step`-th pixel, on the grid of `dense_sift`.

    `lab` is (H, W, 3) with L in 0..100. The result is float32 (rows, cols, 30): for three rings,
    inner first, and ten directions, clockwise from rightward, how well the best patch there
    matches the central one. The best bin is 1, so a flat region is all ones.
    """
    margin = _RADIUS + step // 4 + 2
    padded = np.pad(lab, ((2 * margin,) * 2, (2 * margin,) * 2, (0, 0)), mode="reflect")
    half = cv2.pyrDown(padded.astype(np.float32, copy=False))
    planes = np.ascontiguousarray(half.transpose(2, 0, 1))
    ys = grid_centres(lab.shape[0], step) // 2 + margin
    xs = grid_centres(lab.shape[1], step) // 2 + margin

    distances = np.full((len(ys), _BINS + 1, len(xs)), np.inf, np.float32)
    distances[:, _BINS] = _NOISE
    _compare_patches(planes, ys, xs.astype(np.uint64), _log_polar_shifts(), distances)

    best, variance = distances[:, :_BINS], distances[:, _BINS:]
    similarity = np.exp((best.min(axis=1, keepdims=True) - best) / variance)
    return np.ascontiguousarray(similarity.transpose(0, 2, 1))


def _log_polar_shifts() -> Array:
    """Rows of (dy, dx, bin). The shifts inside the first ring share one extra bin."""
    dy, dx = np.mgrid[-_RADIUS : _RADIUS + 1, -_RADIUS : _RADIUS + 1].reshape(2, -1)
    radius = np.hypot(dy, dx)
    ring = np.digitize(radius, _RING_EDGES) - 1
    degrees = np.rint(np.degrees(np.arctan2(dy, dx))).astype(np.int64) % 360
    bins = np.where(ring < 0, _BINS, ring * _ANGLES + degrees * _ANGLES // 360)
    return np.column_stack([dy, dx, bins])[(radius > 0) & (radius < _RING_EDGES[-1])]


@numba.njit(cache=True, nogil=True, fastmath={"contract", "reassoc"})
def _compare_patches(planes: Array, ys: Array, xs: Array, shifts: Array, out: Array) -> None:
    """Keep each bin's smallest patch distance, but the extra bin's largest: the local variance."""
    width = planes.shape[2] - 2 * _RADIUS
    columns = np.empty(planes.shape[2], np.float32)
    inner = columns[_RADIUS:]
    one = np.uint64(1)
    for row in range(len(ys)):
        for shift in range(len(shifts)):
            dy, dx, slot = shifts[shift, 0], shifts[shift, 1], shifts[shift, 2]
            for x in range(width):
                inner[x] = 0
            for channel in range(3):
                for y in range(ys[row] - 1, ys[row] + 2):
                    here = planes[channel, y, _RADIUS:]
                    there = planes[channel, y + dy, _RADIUS + dx :]
                    for x in range(width):
                        inner[x] += (here[x] - there[x]) ** 2
            for col in range(len(xs)):
                distance = columns[xs[col] - one] + columns[xs[col]] + columns[xs[col] + one]
                kept = out[row, slot, col]
                out[row, slot, col] = max(kept, distance) if slot == _BINS else min(kept, distance)
