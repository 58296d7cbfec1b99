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
from workbench.plots.photograph import stretched, tinted
from workbench.plots.style import data_uri

_SCENES, _PHOTOS = 4, 8
_SIDE = 360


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
            picture = _picture(photo, class_colours(dataset.classes or ("",)))
            previews.append(Preview(data_uri(picture), caption, photo.name))
    return previews


def _picture(photo: Photo, colours: Array) -> Array:
    """Classes are tinted, void is hatched, and background is left as it is."""
    pixels = photo.read()
    size = [max(1, round(n * _SIDE / max(pixels.shape[:2]))) for n in pixels.shape[1::-1]]
    picture = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    if not isinstance(photo, Scene):
        return picture
    labels = stretched(photo.truth().labels, picture)
    is_hatched = (labels == VOID) & (np.add(*np.indices(labels.shape)) % 10 < 4)
    picture[is_hatched] = picture[is_hatched] // 3 + 90
    return tinted(picture, np.maximum(labels, -1), colours, outlined=labels)
