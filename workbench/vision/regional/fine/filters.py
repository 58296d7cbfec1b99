"""Colour and oriented edges, pooled within a small region and on grids around it.

References
----------
N. Dalal and B. Triggs, "Histograms of oriented gradients for human detection", CVPR, 2005.
"""

import cv2
import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.vision.descriptor import Descriptor, FeatureOptions
from workbench.vision.pooling import GridMeans, region_means
from workbench.vision.regional.fine.windows import WINDOWS, as_rows, fine_kernel, softly_normalised
from workbench.vision.regions import Regions, on_grid
from workbench.vision.sift import orientation_planes

_STEP = 2
_ORIENTATIONS = 6  # over 180°
_FAINT = 0.3


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """Each region's colour, texture and place, and the colours and edges in its windows."""
    colours, responses = _colours(regions.lab), _responses(regions.lab)
    planes = np.dstack([colours, colours**2, responses, np.sqrt(responses)])
    means, squares, energy, roots = np.split(
        region_means(regions, planes, _STEP), [3, 6, 6 + responses.shape[2]], axis=1
    )
    spreads = np.sqrt((squares - means**2).clip(0))
    strength, evenness = np.log(energy + 0.05), roots / np.sqrt(energy + 0.02)
    pattern = softly_normalised(np.sqrt(energy), _FAINT)
    grids = GridMeans(np.dstack([colours, responses[..., : 2 * _ORIENTATIONS]]), _STEP)
    finest = GridMeans(np.ascontiguousarray(responses[..., :_ORIENTATIONS]), _STEP)

    def layout(name: str) -> Array:
        cells = WINDOWS[name].means(grids, regions)
        edges = np.sqrt(cells[..., 3:].clip(0))
        return as_rows(cells[..., :3] / 2, edges / 2, 2 * softly_normalised(edges, _FAINT))

    outline = np.sqrt(WINDOWS["fine-hog"].means(finest, regions).clip(0)).reshape(len(regions), -1)
    return {
        "fine-color": as_rows(means, 1.4 * spreads),
        "fine-texture": as_rows(strength / 2, 4 * pattern, 2 * evenness),
        "fine-hog": as_rows(softly_normalised(outline, 1.0)),
        **{name: layout(name) for name in ("fine-ring", "fine-column", "fine-grid")},
        "fine-position": _place(regions),
    }


def _colours(lab: Array) -> Array:
    """Most of a photograph is nearly grey, so faint tints are stretched."""
    halved = _halved(lab)
    return np.dstack([halved[..., 0] / 25, 0.8 * np.arcsinh(halved[..., 1:] / 4)])


def _responses(lab: Array) -> Array:
    """(rows, columns, 22): edges in six directions at three scales, and light and dark spots.

    They are taken of the logarithm of lightness, on which shade and dusk have less effect.
    """
    lightness = 25 * np.log(lab[..., 0] + 8)
    halved = _halved(lightness)

    def blurred(plane: Array, width: float) -> Array:
        return cv2.GaussianBlur(plane, (0, 0), width)

    def edges(plane: Array) -> Array:
        signed = orientation_planes(plane, 2 * _ORIENTATIONS)
        return signed[..., :_ORIENTATIONS] + signed[..., _ORIENTATIONS:]

    smooth = blurred(halved, 1.0)
    spots = halved - blurred(halved, 1.5), smooth - blurred(halved, 4.0)
    scales = _halved(edges(blurred(lightness, 0.6))), edges(smooth), 2 * edges(blurred(halved, 2.5))
    return np.dstack([*scales, *spots, *map(np.negative, spots)]).clip(0)


def _halved(planes: Array) -> Array:
    return on_grid(cv2.blur(planes, (_STEP, _STEP)), _STEP)


def _place(regions: Regions) -> Array:
    height, width = regions.cells.shape
    corners = regions.boxes / (width, height, width, height)
    extents = regions.boxes[:, 2:] - regions.boxes[:, :2]
    shape = np.sqrt(regions.areas / regions.cells.size), extents[:, 0] / extents[:, 1]
    # Height counts double, as in the kernel `position`.
    return as_rows(regions.centres * (1, 2), corners * (0.5, 1, 0.5, 1), *0.15 * np.log(shape))


FILTERS = Descriptor(
    "fine-filters",
    (
        fine_kernel("fine-color", "app", "Colour: its mean and spread within the region."),
        fine_kernel("fine-texture", "app", "Texture: edges and spots of three sizes."),
        fine_kernel("fine-ring", "pi", "Colours and edges in the cells that touch the region."),
        fine_kernel("fine-hog", "pi", "Shape: edge directions across the region's outline."),
        fine_kernel("fine-column", "ri", "Colours and edges above and below the region."),
        fine_kernel("fine-grid", "ri", "Layout: colours and edges on a wide grid around it."),
        fine_kernel("fine-position", "ri", "The region's place, size and proportions."),
    ),
    describe,
)
