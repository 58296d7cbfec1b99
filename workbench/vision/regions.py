"""An image with the regions to be described: what a localize descriptor is given."""

import cv2
import numpy as np
from scipy import ndimage

from workbench.base.arrays import Array
from workbench.vision.colour import to_lab
from workbench.vision.histograms import count_bins, normalised

RING_WIDTH = 20
"""Boundary support reaches this far, in pixels of a 320-pixel image."""


class Regions:
    """Overlapping regions of one image, each a union of the cells of one partition.

    Histograms are counted once for each cell and then added up, so a hundred regions cost
    little more than one.

    Attributes
    ----------
    image : (height, width, 3) uint8 RGB, at working size.
    lab : the same in float32 L*a*b*.
    cells : (height, width) labels from 0.
    members : (n_regions, n_cells) boolean.
    boxes : (n_regions, 4) integers: left, top, right and bottom, the last two exclusive.
    areas : (n_regions,) in pixels.
    centres : (n_regions, 2): x and y as fractions of the width and the height.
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
        """(n_regions, rows, columns) boolean masks, at every `step`-th pixel."""
        return np.take(self.members, on_grid(self.cells, step), axis=1)

    def histograms(self, bins: Array, n_bins: int, step: int = 1) -> Array:
        """Each region's normalised histogram of `bins`, given at every `step`-th pixel."""
        counts = count_bins(on_grid(self.cells, step), bins, self.members.shape[1], n_bins)
        return normalised(self.members.astype(np.float32) @ counts)

    def neighbourhood_members(self) -> Array:
        """Like `members`, with the cells whose centres lie in each region's neighbourhood."""
        boxes, centres = self.neighbourhoods()[:, None], self._cell_centres
        return self.members | ((boxes[..., :2] <= centres) & (centres <= boxes[..., 2:])).all(2)

    def rings(self, step: int = 1) -> Array:
        """(n_regions, rows, columns) masks of the pixels just outside each region."""
        radius = max(1, round(RING_WIDTH * max(self.cells.shape) / 320 / step))
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
        masks = self.masks(step)
        grown = [cv2.dilate(mask.view(np.uint8), disc).view(bool) for mask in masks]
        return np.array(grown) & ~masks

    def neighbourhoods(self) -> Array:
        """The boxes, grown about their centres by the factor of equation 23 and clipped."""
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
    inside = members[:, None, :]
    lows = np.where(inside, boxes.T[:2], 2**30).min(axis=2)
    highs = np.where(inside, boxes.T[2:], 0).max(axis=2)
    return np.hstack([lows, highs]).astype(np.int32)


def with_masks(cells: Array, members: Array, masks: list[Array]) -> tuple[Array, Array]:
    """Split the cells along `masks`, and put those first among the regions."""
    refined = cells.astype(np.int64)
    for mask in masks:
        codes = 2 * refined + mask
        refined = (np.cumsum(np.bincount(codes.ravel()) > 0) - 1)[codes]
    a_pixel = np.zeros(refined.max() + 1, np.int64)
    a_pixel[refined.ravel()] = np.arange(refined.size)
    rows = [mask.ravel()[a_pixel] for mask in masks]
    return refined, np.vstack([*rows, members[:, cells.ravel()[a_pixel]]])
