"""A few of a data set's photographs, each under its mask or with its class."""

from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.palette import class_colours
from workbench.data import Dataset, SceneSet, ViewSet
from workbench.data.dataset import VOID, Photo, Scene
from workbench.plots.style import data_uri

_SCENES, _PHOTOS = 4, 8
_SIDE = 360
_TINT = 0.5


class Preview(NamedTuple):
    """A picture as a data URI, the words under it, and its photograph's name."""

    picture: str
    caption: str
    name: str


def previews_of(dataset: Dataset, turn: int) -> list[Preview]:
    """Photographs from all over the set. Each `turn` gives the next ones, and skips bad files."""
    if isinstance(dataset, ViewSet) or not len(dataset):
        return []
    is_scenes = isinstance(dataset, SceneSet)
    order = np.arange(len(dataset))
    if not isinstance(dataset, SceneSet):
        order = np.argsort(dataset.labels, kind="stable")
    parts = np.array_split(order, min(len(order), _SCENES if is_scenes else _PHOTOS))
    previews = []
    for item in (part[turn % len(part)] for part in parts):
        photo = dataset.photos[item]
        caption = (
            photo.name if isinstance(dataset, SceneSet) else dataset.classes[dataset.labels[item]]
        )
        with suppress(WorkbenchError):
            picture = _picture(photo, class_colours(dataset.classes))
            previews.append(Preview(data_uri(picture), caption, photo.name))
    return previews


def _picture(photo: Photo, colours: Array) -> Array:
    """Classes are tinted, void is hatched, and background is left as it is."""
    pixels = photo.read()
    size = [max(1, round(n * _SIDE / max(pixels.shape[:2]))) for n in pixels.shape[1::-1]]
    picture = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    if not isinstance(photo, Scene):
        return picture
    labels: Array = cv2.resize(photo.truth().labels, size, interpolation=cv2.INTER_NEAREST_EXACT)
    shown = labels >= 0
    picture[shown] = (1 - _TINT) * picture[shown] + _TINT * colours[labels[shown]]
    stripes = np.add(*np.indices(labels.shape)) % 10 < 4
    picture[(labels == VOID) & stripes] //= 3
    picture[(labels == VOID) & stripes] += 90
    picture[:-1][labels[:-1] != labels[1:]] = 255
    picture[:, :-1][labels[:, :-1] != labels[:, 1:]] = 255
    return picture
