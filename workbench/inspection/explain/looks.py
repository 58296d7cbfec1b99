"""What each kernel looked at: the photograph, dimmed outside the pixels that it describes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import cv2
import numpy as np

from workbench.base.arrays import Array
from workbench.base.read_only import ReadOnly
from workbench.inspection.pictures import item_mask, photograph
from workbench.study.results import Result
from workbench.study.samples import ImageSamples, SegmentSamples
from workbench.vision.regional.fine.windows import WINDOWS
from workbench.vision.regions import Regions

Key = TypeVar("Key")

_OUTSIDE_BRIGHTNESS = 0.4
_LINE = (255, 255, 255)
_PLACE = "its place and size"


@dataclass(frozen=True)
class Look(ReadOnly):
    """One part of a photograph, and the kernels that read it.

    Attributes
    ----------
    title : str
        Which part it is, such as "the boundary ring".
    kernels : tuple of str
        The kernels that describe it.
    mask : ndarray of shape (height, width)
        True within the part, over the photograph at working size.
    picture : ndarray of shape (rows, columns, 3)
        An RGB close-up, with the segment outlined or the grid drawn in.

    Examples
    --------
    >>> from workbench import Study, explain
    >>> looks = explain(Study("scenes").run(), 0).looks
    >>> looks[1].title, looks[1].kernels
    ('the boundary ring', ('boundary',))
    """

    title: str
    kernels: tuple[str, ...]
    mask: Array
    picture: Array


def _box_mask(region: Regions, boxes: Array) -> Array:
    left, top, right, bottom = boxes[0].clip(0).round().astype(int)
    mask = np.zeros(region.cells.shape, bool)
    mask[top:bottom, left:right] = True
    return mask


def _window_mask(kernels: tuple[str, ...], region: Regions) -> Array:
    return np.any([_box_mask(region, WINDOWS[name].boxes(region)) for name in kernels], axis=0)


_WINDOWS = {
    "the cells beside it": ("fine-ring", "fine-hog"),
    "the wider windows": ("fine-column", "fine-grid", "fine-surround", "fine-scene", "fine-layout"),
}
_PARTS: dict[str, Callable[[Regions], Array]] = {
    "the segment": lambda region: region.masks()[0],
    "the boundary ring": lambda region: region.rings()[0],
    "the enlarged box": lambda region: _box_mask(region, region.neighbourhoods()),
    _PLACE: lambda region: _box_mask(region, region.boxes),
    **{title: partial(_window_mask, kernels) for title, kernels in _WINDOWS.items()},
}
_PART_OF_GROUP = {"pi": "the boundary ring", "ri": "the enlarged box"}
_PART_OF_KERNEL = {"deep-around": "the boundary ring", "position": _PLACE, "fine-position": _PLACE}
_PART_OF_KERNEL |= {name: title for title, kernels in _WINDOWS.items() for name in kernels}


def looks_at(result: Result, item: int) -> list[Look]:
    """Empty for a table, whose views are given and not read from any picture."""
    samples, specs = result.samples, result.study.catalog.specs
    if not isinstance(samples, SegmentSamples | ImageSamples):
        return []
    image = photograph(samples, int(samples.items.origins[item]))
    groups = {name: specs[name].group for name in result.model.encoder.maps}
    if isinstance(samples, ImageSamples):
        sides = {name: _grid_side(name) for name in groups}
        return [_grid_look(image, *each) for each in sorted(_gathered(sides).items())]
    region = Regions(image, item_mask(samples, item), np.array([[False, True]]))
    parts = {
        name: _PART_OF_KERNEL.get(name) or _PART_OF_GROUP.get(group, "the segment")
        for name, group in groups.items()
    }
    return [_region_look(region, *each) for each in _gathered(parts).items()]


def _gathered(keys: dict[str, Key]) -> dict[Key, tuple[str, ...]]:
    return {key: tuple(name for name in keys if keys[name] == key) for key in keys.values()}


def _region_look(region: Regions, title: str, kernels: tuple[str, ...]) -> Look:
    mask = _PARTS[title](region)
    picture = (region.image * np.where(mask, 1, _OUTSIDE_BRIGHTNESS)[..., None]).astype(np.uint8)
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    if title == _PLACE or not mask.any():
        left, top, (height, width) = 0, 0, mask.shape
    segment, thickness = region.masks()[0], _line_width(max(width, height))
    grown = cv2.dilate(segment.astype(np.uint8), np.ones((2 * thickness + 1,) * 2, np.uint8))
    picture[(grown > 0) & ~segment] = _LINE
    margin = max(width, height) // 8 + 2
    rows = slice(max(0, top - margin), top + height + margin)
    columns = slice(max(0, left - margin), left + width + margin)
    return Look(title, kernels, mask, picture[rows, columns])


def _grid_side(kernel: str) -> int:
    """Kernels on a grid are named like `spk-4x4`."""
    grid = re.search(r"-(\d+)x\1$", kernel)
    return int(grid[1]) if grid else 1


def _grid_look(image: Array, side: int, kernels: tuple[str, ...]) -> Look:
    picture, (height, width), thickness = (
        image.copy(),
        image.shape[:2],
        _line_width(max(image.shape)),
    )
    for line in range(1, side):
        row, column = line * height // side, line * width // side
        # Edged in black, since many pictures have a white ground.
        for colour, edge in (((0, 0, 0), 1), (_LINE, 0)):
            picture[row - edge : row + thickness + edge] = colour
            picture[:, column - edge : column + thickness + edge] = colour
    title = "the whole picture" if side == 1 else f"a {side} × {side} grid"
    return Look(title, kernels, np.ones((height, width), bool), picture)


def _line_width(side: int) -> int:
    return max(1, side // 120)
