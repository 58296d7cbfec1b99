"""The pixels behind items: photographs at working size, masks and thumbnails."""

from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array
from workbench.study.cache.memory import MemoryCache
from workbench.study.localize.outline import (
    class_map,
    resize_labels,
    working_image,
    working_mask,
)
from workbench.study.sources import SegmentSource, Source
from workbench.vision.resize import resize

_OUTSIDE_BRIGHTNESS = 0.35
_MARGIN = 0.12


@dataclass(frozen=True)
class _Shown:
    image: Array
    labels: Array | None
    masks: list[Array]


def has_pictures(source: Source) -> bool:
    return bool(source.dataset.photos)


def photograph(source: Source, photo: int) -> Array:
    """A photograph at working size, by its index in the data set."""
    return _shown(source, photo).image


def true_labels(source: SegmentSource, photo: int) -> Array:
    """The truth at working size: class indices, and -1 where it is unknown."""
    return np.asarray(_shown(source, photo).labels)


def item_mask(source: SegmentSource, item: int) -> Array:
    """A segment's boolean mask over its photograph at working size."""
    photo, segment = int(source.items.origins[item]), int(source.items.segments[item])
    if segment < 0:
        return _shown(source, photo).masks[-1 - segment]
    cut = source.outlines[photo].segmentation
    return (cut.partitions == segment).any(axis=0)[cut.superpixels]


def thumbnail(source: Source, item: int, side: int = 64) -> Array:
    """An RGB picture of an item, at most `side` pixels long. A segment's outside is dimmed."""
    image = photograph(source, int(source.items.origins[item]))
    if isinstance(source, SegmentSource):
        mask = item_mask(source, item)
        window = tuple(map(_extent, np.nonzero(mask)))
        brightness = np.where(mask[window], 1, _OUTSIDE_BRIGHTNESS)[..., None]
        image = (image[window] * brightness).astype(np.uint8)
    return _fitted(image, side)


def photo_thumbnail(source: Source, photo: int, side: int = 112) -> Array:
    """A whole photograph, at most `side` pixels long."""
    key = source.dataset.fingerprint, photo, side
    return _PICTURES.get(key, lambda: _fitted(source.dataset.photos[photo].read(), side))


def _fitted(image: Array, side: int) -> Array:
    scale = side / max(image.shape[:2])
    return resize(image, *(max(1, round(length * scale)) for length in image.shape[:2]))


def _extent(places: Array) -> slice:
    first, last = places.min(), places.max()
    margin = round(_MARGIN * (last - first)) + 2
    return slice(max(0, first - margin), last + margin + 1)


def _shown(source: Source, photo: int) -> _Shown:
    def read() -> _Shown:
        image = working_image(source.dataset.photos[photo].read())
        if not isinstance(source, SegmentSource):
            return _Shown(image, None, [])
        truth = source.dataset.photos[photo].truth()
        labels = resize_labels(class_map(truth, len(source.classes)), image.shape[:2])
        return _Shown(
            image, labels, [working_mask(o, source.outlines[photo]) for o in truth.objects]
        )

    return _PICTURES.get((source.dataset.fingerprint, photo), read)


# Apart from the main cache, so that browsing a gallery never pushes out a model.
_PICTURES = MemoryCache(64 * 2**20)
