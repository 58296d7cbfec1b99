"""PHOG (Bosch et al., 2007): the outline and inner edges of a region, laid out over its box.

References
----------
A. Bosch, A. Zisserman and X. Muñoz, "Representing shape with a spatial pyramid kernel",
International Conference on Image and Video Retrieval, 2007.
"""

import cv2
import numpy as np
from numba import njit

from workbench.base.arrays import Array, Arrays
from workbench.vision.descriptor import Descriptor, FeatureOptions, KernelSpec
from workbench.vision.histograms import normalised
from workbench.vision.regions import Regions

_ORIENTATIONS = 8  # over 360°
_FINEST = 8  # cells a side


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """Each region's edge directions, on grids of 8, 4, 2 and 1 cells a side over its box."""
    lightness = cv2.GaussianBlur(regions.lab[..., 0], (0, 0), 1.0)
    strength, angle = cv2.cartToPolar(
        cv2.Sobel(lightness, cv2.CV_32F, 1, 0), cv2.Sobel(lightness, cv2.CV_32F, 0, 1)
    )
    bins = (angle * (_ORIENTATIONS / (2 * np.pi)) + 0.5).astype(np.int32) % _ORIENTATIONS
    level = np.zeros((len(regions), _FINEST, _FINEST, _ORIENTATIONS), np.float32)
    columns = np.zeros(bins.shape[1], np.int32)
    _count_edges(regions.cells, regions.members, regions.boxes, bins, strength, columns, level)
    levels = [level]
    while level.shape[1] > 1:
        side = level.shape[1] // 2
        level = level.reshape(-1, side, 2, side, 2, _ORIENTATIONS).sum(axis=(2, 4))
        levels.append(level)
    return {"phog": normalised(np.hstack([each.reshape(len(regions), -1) for each in levels]))}


@njit(cache=True, nogil=True)
def _count_edges(
    cells: Array,
    members: Array,
    boxes: Array,
    bins: Array,
    strength: Array,
    columns: Array,
    counts: Array,
) -> None:
    """Indices are unsigned, which spares each look-up a check for a negative one."""
    for region in range(len(members)):
        left, top = boxes[region, 0], boxes[region, 1]
        right, bottom = boxes[region, 2], boxes[region, 3]
        for x in range(left, right):
            columns[x] = (x - left) * _FINEST // (right - left)
        for y in range(top, bottom):
            row = (y - top) * _FINEST // (bottom - top)
            for place in range(left, right):
                at = np.uint32(place)
                if members[region, np.uint32(cells[y, at])]:
                    column, direction = np.uint32(columns[at]), np.uint32(bins[y, at])
                    counts[region, row, column, direction] += strength[y, at]


PHOG = Descriptor(
    "phog",
    (
        KernelSpec(
            "phog",
            "app",
            "chi2",
            "Shape: edge directions on a pyramid over the segment.",
            segments="large",
        ),
    ),
    describe,
)
