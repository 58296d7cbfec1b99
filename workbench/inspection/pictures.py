"""The pixels behind items: photographs at working size, masks and thumbnails."""

from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array
from workbench.cache.memory import MemoryCache
from workbench.study.samples import SampleSet, SegmentSamples
from workbench.study.samples.segmentation import (
    class_map,
    resize_labels,
    working_mask,
)
from workbench.vision.resize import resize
from workbench.vision.segments import FINE
from workbench.vision.segments.segmentation import working_image

_OUTSIDE_BRIGHTNESS = 0.35
_MARGIN = 0.12


@dataclass(frozen=True)
class _Shown:
    image: Array
    labels: Array | None
    masks: list[Array]


def has_pictures(samples: SampleSet) -> bool:
    """Whether the data has photographs to show. Most tables have none."""
    return bool(samples.dataset.photos)


def photograph(samples: SampleSet, photo: int) -> Array:
    """A photograph at working size, by its index in the data set."""
    return _shown(samples, photo).image


def true_labels(samples: SegmentSamples, photo: int) -> Array:
    """The truth at working size: class indices, and -1 where it is unknown."""
    return np.asarray(_shown(samples, photo).labels)


def item_mask(samples: SegmentSamples, item: int) -> Array:
    """A segment's boolean mask over its photograph at working size."""
    photo, segment = int(samples.items.origins[item]), int(samples.items.segments[item])
    if segment < 0:
        return _shown(samples, photo).masks[-1 - segment]
    cut = samples.segmentations[photo].working
    return (cut.partitions == segment).any(axis=0)[cut.superpixels]


def thumbnail(samples: SampleSet, item: int, side: int = 64) -> Array:
    """An RGB picture of an item, at most `side` pixels long. A segment's outside is dimmed."""
    image = photograph(samples, int(samples.items.origins[item]))
    if isinstance(samples, SegmentSamples):
        mask = item_mask(samples, item)
        window = tuple(map(_extent, np.nonzero(mask)))
        brightness = np.where(mask[window], 1, _OUTSIDE_BRIGHTNESS)[..., None]
        image = (image[window] * brightness).astype(np.uint8)
    return _fitted(image, side)


def photo_thumbnail(samples: SampleSet, photo: int, side: int = 112) -> Array:
    """A whole photograph, at most `side` pixels long."""
    key = samples.dataset.fingerprint, photo, side
    return _PICTURES.get(key, lambda: _fitted(samples.dataset.photos[photo].read(), side))


def _fitted(image: Array, side: int) -> Array:
    scale = side / max(image.shape[:2])
    return resize(image, *(max(1, round(length * scale)) for length in image.shape[:2]))


def _extent(places: Array) -> slice:
    first, last = places.min(), places.max()
    margin = round(_MARGIN * (last - first)) + 2
    return slice(max(0, first - margin), last + margin + 1)


def _shown(samples: SampleSet, photo: int) -> _Shown:
    segmenter = samples.segmenter if isinstance(samples, SegmentSamples) else "varied"

    def read() -> _Shown:
        image = working_image(samples.dataset.photos[photo].read(), segmenter)
        if not isinstance(samples, SegmentSamples):
            return _Shown(image, None, [])
        truth = samples.dataset.photos[photo].truth()
        labels = resize_labels(class_map(truth, len(samples.classes)), image.shape[:2])
        objects = () if segmenter in FINE else truth.objects  # no items among fine regions
        return _Shown(
            image, labels, [working_mask(each, samples.segmentations[photo]) for each in objects]
        )

    return _PICTURES.get((samples.dataset.fingerprint, photo, segmenter), read)


# Apart from the main cache, so that browsing a gallery never pushes out a model.
_PICTURES = MemoryCache(64 * 2**20)
