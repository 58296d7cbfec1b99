"""What the fine kernels share: their declaration, and the windows that they look through."""

from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array
from workbench.vision.descriptor import KernelSpec
from workbench.vision.pooling import GridMeans
from workbench.vision.regions import Regions

SIDE = 480
"""The windows' sizes are in pixels of an image whose longest side is this."""

_RANK = 64


@dataclass(frozen=True)
class Window:
    """A grid of cells around a region, which grow with the region's box."""

    rows: int
    columns: int
    width: float
    """Of a cell, around a region of no size."""
    height: float
    growth: float
    """The share of the box's width and height that is added to a cell's."""

    def boxes(self, regions: Regions) -> Array:
        """(n_regions, 4): the whole window's corners, which may lie outside the image."""
        lows, highs = regions.boxes[:, :2], regions.boxes[:, 2:]
        least = np.array([self.width, self.height]) * max(regions.cells.shape) / SIDE
        reach = (least + self.growth * (highs - lows)) * (self.columns, self.rows) / 2
        centres = regions.centres * regions.cells.shape[::-1]
        return np.hstack([centres - reach, centres + reach])

    def means(self, planes: GridMeans, regions: Regions) -> Array:
        """(n_regions, rows, columns, d): the planes' mean in each cell."""
        return planes(self.boxes(regions), self.rows, self.columns).astype(np.float32)


WINDOWS = {
    "fine-ring": Window(3, 3, 3, 3, 0.5),
    "fine-hog": Window(5, 5, 5, 5, 0.2),
    "fine-column": Window(5, 3, 6, 20, 0.3),
    "fine-grid": Window(3, 3, 56, 56, 0.55),
    "fine-surround": Window(1, 1, 32, 32, 1.0),
    "fine-scene": Window(1, 1, 110, 110, 1.0),
    "fine-layout": Window(3, 3, 32, 32, 0.55),
}
"""By kernel. The others describe the region itself."""


def fine_kernel(name: str, group: str, summary: str, rank: int = _RANK) -> KernelSpec:
    """Declare a Gaussian kernel for fine regions."""
    return KernelSpec(name, group, "gaussian", summary, in_paper=False, segments="fine", rank=rank)


def softly_normalised(vectors: Array, faint: float) -> Array:
    """Unit length along the last axis, except that what is shorter than `faint` stays short."""
    return vectors / np.sqrt(np.vecdot(vectors, vectors) + faint**2)[..., None]


def as_rows(*parts: Array) -> Array:
    """Arrays (n_regions, ...) side by side, in half precision: a data set has a million rows."""
    return np.hstack([each.reshape(len(each), -1) for each in parts], dtype=np.float16)
