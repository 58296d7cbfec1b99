"""An image with the regions to be described: what a localize descriptor is given."""

import cv2
import numpy as np
from scipy import ndimage

from workbench.base.arrays import Array
from workbench.vision.colour import to_lab
from workbench.vision.histograms import count_bins, normalised

RING_WIDTH = 20
"""Boundary support reaches this far, in pixels of a 320-pixel image."""

_MASKS_AT_ONCE = 5  # each doubles the numbers of the cells, until they are numbered anew


class Regions:
    """Overlapping regions of one image, each a union of the cells of one partition.

    Histograms are counted once for each cell and then added up, so a hundred regions cost
    little more than one. `len(regions)` is the number of regions.

    Parameters
    ----------
    image : ndarray of shape (height, width, 3)
        RGB as uint8, at working size.
    cells : ndarray of shape (height, width)
        The cell that holds each pixel, numbered from 0. Superpixels are the usual cells.
    members : ndarray of shape (n_regions, n_cells)
        True where a region includes a cell. Every region must have at least one pixel.

    Attributes
    ----------
    image, cells, members : ndarray
        As given.
    lab : ndarray of shape (height, width, 3)
        The image in L*a*b*, as float32.
    boxes : ndarray of shape (n_regions, 4)
        Left, top, right and bottom in whole pixels, the last two exclusive.
    areas : ndarray of shape (n_regions,)
        How many pixels each region has.
    centres : ndarray of shape (n_regions, 2)
        The x and y of each centre of mass, as fractions of the width and the height.

    Examples
    --------
    The cells are an image's left and right halves. The regions are the left half, and both.

    >>> import numpy as np
    >>> from workbench.vision.regions import Regions
    >>> cells = np.tile([0, 0, 1, 1], (2, 1))
    >>> members = np.array([[True, False], [True, True]])
    >>> regions = Regions(np.zeros((2, 4, 3), np.uint8), cells, members)
    >>> regions.boxes.tolist()
    [[0, 0, 2, 2], [0, 0, 4, 2]]
    >>> regions.histograms(cells, n_bins=2).tolist()
    [[1.0, 0.0], [0.5, 0.5]]
    >>> regions.rings()[0, 0].tolist()
    [False, False, True, False]
    """

    def __init__(self, image: Array, cells: Array, members: Array) -> None:
        self.image = image
        self.lab = to_lab(image)
        self.cells = np.ascontiguousarray(cells, np.int32)
        self.members = np.ascontiguousarray(members, bool)
        self.boxes = union_boxes(cell_boxes(self.cells, members.shape[1]), self.members)
        cell_areas, self._cell_centres = cell_moments(self.cells, members.shape[1])
        self.areas = self.members @ cell_areas
        moments = self.members @ (self._cell_centres * cell_areas[:, None])
        self.centres = moments / self.areas[:, None] / cells.shape[::-1]

    def __len__(self) -> int:
        return len(self.members)

    def masks(self, step: int = 1) -> Array:
        """Mark the pixels of each region.

        Parameters
        ----------
        step : int, default=1
            Only every `step`-th pixel is used, down and across.

        Returns
        -------
        ndarray of shape (n_regions, rows, columns)
            True inside the region. `rows` is height / `step`, rounded up, and `columns` likewise.
        """
        return np.take(self.members, on_grid(self.cells, step), axis=1)

    def histograms(self, bins: Array, n_bins: int, step: int = 1) -> Array:
        """Count, for each region, how often each bin occurs among its pixels.

        Parameters
        ----------
        bins : ndarray of shape (rows, columns) or (rows, columns, k)
            The bin, or the k bins, of each pixel that is used, such as its visual word.
        n_bins : int
            The length of a histogram.
        step : int, default=1
            Only every `step`-th pixel is used, down and across.

        Returns
        -------
        ndarray of shape (n_regions, n_bins)
            Float32 rows that sum to 1. A region that holds none of the pixels used gets zeros.
        """
        counts = count_bins(on_grid(self.cells, step), bins, self.members.shape[1], n_bins)
        return normalised(self.members.astype(np.float32) @ counts)

    def neighbourhood_members(self) -> Array:
        """Find the cells of each region's neighbourhood.

        Returns
        -------
        ndarray of shape (n_regions, n_cells)
            Like `members`, with the cells added whose centres lie in the box of `neighbourhoods`.
        """
        left, top, right, bottom = self.neighbourhoods().T[..., None]
        x, y = self._cell_centres.T
        return self.members | ((left <= x) & (x <= right) & (top <= y) & (y <= bottom))

    def rings(self, step: int = 1) -> Array:
        """Mark the pixels just outside each region, up to a sixteenth of the image's longer side.

        Parameters
        ----------
        step : int, default=1
            Only every `step`-th pixel is used, down and across.

        Returns
        -------
        ndarray of shape (n_regions, rows, columns)
            True in the ring, on the grid of `masks`.
        """
        radius = max(1, round(RING_WIDTH * max(self.cells.shape) / 320 / step))
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
        masks = self.masks(step)
        grown = [cv2.dilate(mask.view(np.uint8), disc).view(bool) for mask in masks]
        return np.array(grown) & ~masks

    def neighbourhoods(self) -> Array:
        """Grow each region's box about its centre, to take in its surroundings.

        The factor is the larger of √(image width / box width) and √(image height / box height),
        so a small region looks proportionally further.

        Returns
        -------
        ndarray of shape (n_regions, 4)
            Left, top, right and bottom, clipped to the image.

        References
        ----------
        B. McFee, C. Galleguillos and G. Lanckriet, "Contextual object localization with multiple
        kernel nearest neighbor", IEEE Transactions on Image Processing, 2011. Equation 23.
        """
        size = np.array(self.cells.shape[::-1])
        extents = self.boxes[:, 2:] - self.boxes[:, :2]
        factors = np.sqrt(size / extents).max(axis=1, keepdims=True)
        margins = np.rint(extents * (factors - 1) / 2).astype(np.int32)
        return np.hstack(
            [(self.boxes[:, :2] - margins).clip(0), np.minimum(self.boxes[:, 2:] + margins, size)]
        )


def on_grid(pixels: Array, step: int) -> Array:
    """The pixels on which dense descriptors of this step are centred."""
    if step == 1:
        return pixels
    rows, columns = (
        np.minimum(np.arange(0, length, step) + step // 2, length - 1)
        for length in pixels.shape[:2]
    )
    return pixels[rows][:, columns]


def cell_boxes(cells: Array, n_cells: int) -> Array:
    """(n_cells, 4) corners. A cell with no pixel gets a box that widens no union."""
    boxes = np.tile(np.array([2**30, 2**30, 0, 0], np.int32), (n_cells, 1))
    for cell, extent in enumerate(ndimage.find_objects(cells + 1, n_cells)):
        if extent:
            rows, columns = extent
            boxes[cell] = columns.start, rows.start, columns.stop, rows.stop
    return boxes


def cell_moments(cells: Array, n_cells: int) -> tuple[Array, Array]:
    """Each cell's area (n_cells,) and centre (n_cells, 2), x first, in pixels."""
    flat = cells.ravel()
    areas = np.bincount(flat, minlength=n_cells).astype(float)
    sums = [np.bincount(flat, axis.ravel(), n_cells) for axis in np.indices(cells.shape)[::-1]]
    return areas, np.stack(sums, axis=1) / np.maximum(areas, 1)[:, None] + 0.5


def union_boxes(boxes: Array, members: Array) -> Array:
    """(n_regions, 4): the box around each region, from its cells' `boxes` (n_cells, 4)."""
    regions, cells = np.nonzero(members)
    lows, highs = np.full((2, len(members)), 2**30, np.int32), np.zeros((2, len(members)), np.int32)
    for axis in range(2):
        np.minimum.at(lows[axis], regions, boxes[cells, axis])
        np.maximum.at(highs[axis], regions, boxes[cells, axis + 2])
    return np.column_stack([*lows, *highs])


def with_masks(cells: Array, members: Array, masks: list[Array]) -> tuple[Array, Array]:
    """Split the cells along `masks`, and put those first among the regions."""
    refined = cells.astype(np.int64)
    for first in range(0, len(masks), _MASKS_AT_ONCE):
        for mask in masks[first : first + _MASKS_AT_ONCE]:
            refined *= 2
            refined += mask
        refined = (np.cumsum(np.bincount(refined.ravel()) > 0) - 1)[refined]
    a_pixel = np.zeros(refined.max() + 1, np.int64)
    a_pixel[refined.ravel()] = np.arange(refined.size)
    rows = [mask.ravel()[a_pixel] for mask in masks]
    return refined, np.vstack([*rows, members[:, cells.ravel()[a_pixel]]])
