"""Small pictures of doubted items and regions."""

import cv2
import numpy as np

from workbench.base.arrays import Array
from workbench.data.dataset import Photo
from workbench.experiments.doubts.regions import Region
from workbench.plots.style import data_uri
from workbench.vision.resize import resize

_ITEM_SIDE, _CROP_SIDE = 320, 152
_MARGIN = 0.2  # around a region, as a share of its box
_LEAST_VIEW = 0.2  # of the photograph's longer side: a small region means little on its own
_OUTSIDE_BRIGHTNESS = 0.6


def item_picture(photo: Photo) -> str:
    """A whole photograph. A small one is left for the browser to enlarge."""
    pixels = photo.read()
    if max(pixels.shape[:2]) <= _ITEM_SIDE:
        return data_uri(pixels, lossless=max(pixels.shape[:2]) <= _ITEM_SIDE // 4)
    return data_uri(_fitted(pixels, _ITEM_SIDE))


def region_picture(photo: Photo, region: Region) -> str:
    """A region, outlined, amid its dimmed surroundings."""
    x, y, width, height = region.box
    side = max((1 + 2 * _MARGIN) * max(width, height), _LEAST_VIEW * max(region.shape))
    view = _span(y + height / 2, side, region.shape[0]), _span(x + width / 2, side, region.shape[1])
    picture = _fitted(photo.read()[view], _CROP_SIDE)
    inside = _fitted(region.mask()[view].astype(np.float32), _CROP_SIDE) >= 0.4
    picture = (picture * np.where(inside, 1, _OUTSIDE_BRIGHTNESS)[..., None]).astype(np.uint8)
    grown = cv2.dilate(inside.astype(np.uint8), np.ones((3, 3), np.uint8), iterations=2)
    picture[(grown > 0) & ~inside] = 255
    return data_uri(picture)


def _span(middle: float, length: float, limit: int) -> slice:
    start = round(max(min(middle - length / 2, limit - length), 0))
    return slice(start, start + max(round(length), 1))


def _fitted(image: Array, side: int) -> Array:
    scale = side / max(image.shape[:2])
    return resize(image, *(max(1, round(length * scale)) for length in image.shape[:2]))
