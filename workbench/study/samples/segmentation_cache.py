"""Segmentations on disk: each under its photograph's pixels, and its truth apart from it.

Those small entries spare the work when something changes. A run holds all its segmentations for
as long as it lives, so it reads them from a copy in larger entries, which are memory-mapped.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from workbench.base.arrays import Arrays
from workbench.base.progress import Progress
from workbench.base.threads import blocks, parallel_stream
from workbench.cache import cache_key, read_entry, stored, write_entry
from workbench.cache.array_file import deflated, inflated
from workbench.cache.packing import pack, unpack
from workbench.data.dataset import Photo, Scene
from workbench.study.samples.segmentation import (
    VERSION,
    ImageSegmentation,
    SegmentTruth,
    segment_image,
    segment_truth,
)
from workbench.study.samples.vector_cache import batch_progress

Record = TypeVar("Record")

_BATCH = 48
_TRUTH_VERSION = 2


@dataclass(frozen=True)
class SegmentedScene:
    """A photograph's segments, and the truth about them."""

    segmentation: ImageSegmentation
    truth: SegmentTruth


def segmentation_key(photo: Photo, segmenter: str) -> str:
    """The key of a photograph's segmentation, in which its name and its labels play no part."""
    return cache_key("segmentation", VERSION, photo.pixel_fingerprint, segmenter)


def segmented_scenes(
    scenes: Sequence[Scene], n_classes: int, segmenter: str, progress: Progress
) -> list[SegmentedScene]:
    """Segment those of the scenes whose pixels are new, and read the rest."""
    found: list[SegmentedScene] = []
    batches = [scenes[block] for block in blocks(len(scenes), _BATCH)]
    for number, batch in enumerate(batches):
        content = [(scene.pixel_fingerprint, scene.fingerprint) for scene in batch]
        key = cache_key("segmented-scenes", VERSION, _TRUTH_VERSION, content, n_classes, segmenter)
        report = batch_progress(progress, "Segmenting images", number, len(batches))
        gather = partial(_gather, batch, n_classes, segmenter, report)
        found += unpack(tuple[SegmentedScene, ...], stored(key, gather))
    return found


def segmentation_of(photo: Photo, segmenter: str) -> ImageSegmentation:
    """One photograph's segmentation, from the cache or into it."""
    key = segmentation_key(photo, segmenter)
    if (segmentation := _read(ImageSegmentation, key)) is None:
        segmentation = segment_image(photo.read(), segmenter)
        write_entry(key, deflated(pack(segmentation)))
    return segmentation


def _gather(scenes: Sequence[Scene], n_classes: int, segmenter: str, progress: Progress) -> Arrays:
    def complete(scene: Scene) -> tuple[SegmentedScene, dict[str, Arrays]]:
        new = {}
        key = segmentation_key(scene, segmenter)
        if (segmentation := _read(ImageSegmentation, key)) is None:
            segmentation = segment_image(scene.read(), segmenter)
            new[key] = deflated(pack(segmentation))
        key = cache_key("segment-truth", _TRUTH_VERSION, key, scene.fingerprint, n_classes)
        if (truth := _read(SegmentTruth, key)) is None:
            truth = segment_truth(segmentation, scene.truth(), n_classes)
            new[key] = deflated(pack(truth))
        return SegmentedScene(segmentation, truth), new

    found = []
    progress("", 0.0)
    for each, new in parallel_stream(complete, scenes):
        for key, arrays in new.items():
            write_entry(key, arrays)
        found.append(each)
        progress("", len(found) / len(scenes))
    return pack(tuple(found))


def _read(kind: type[Record], key: str) -> Record | None:
    arrays = read_entry(key)
    return None if arrays is None else unpack(kind, inflated(arrays))
