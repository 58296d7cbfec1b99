"""Segments as items, where the training photographs have only a few strokes of labels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.cache import cache_key
from workbench.data import SceneSet, Split
from workbench.learn.sampling import even_sample
from workbench.learn.similarity import FittedKernel, Vectors
from workbench.study.items import Items
from workbench.study.samples.sample_set import kernel_of
from workbench.study.samples.segment_items import automatic_rows
from workbench.study.samples.segmentation import ImageSegmentation, SegmentTruth
from workbench.study.samples.segments import SegmentSamples, classes_of, regions_subject
from workbench.study.samples.vector_cache import Subject, read_vectors
from workbench.study.settings import Settings

_LEAST_PAINTED = 0.04  # of a region's pixels
_PURITY = 0.8  # of its painted pixels, in one class
_MOST_A_CLASS = 100  # regions in one photograph: a filled sky would only repeat itself
_REFERENCES = 24
_LANDMARKS = 1000


class PaintedRegions(NamedTuple):
    """The regions of one photograph that take a stroke's class."""

    segments: Array
    labels: Array
    painted: Array
    """The share of each that lies under the stroke."""


def painted_regions(segmentation: ImageSegmentation, truth: SegmentTruth) -> PaintedRegions:
    """Those that strokes of one class cover enough of. However small a stroke is, it gets one."""
    cut, areas = segmentation.working, segmentation.segment_areas
    pixels = csr_array(cut.members) @ truth.counts
    labels, most = pixels.argmax(axis=1), pixels.max(axis=1)
    is_taken = (most >= _LEAST_PAINTED * areas) & (most >= _PURITY * pixels.sum(axis=1))

    # Background has no objects, so each class as a whole counts as a stroke too.
    strokes = csr_array(np.vstack([truth.covered.toarray(), truth.counts.T]))
    their_labels = np.concatenate([truth.labels, np.arange(pixels.shape[1])])
    smallest = cut.partitions[areas[cut.partitions].argmin(axis=0), np.arange(strokes.shape[1])]
    for label, start, stop in zip(their_labels, strokes.indptr, strokes.indptr[1:], strict=False):
        under, shared = smallest[strokes.indices[start:stop]], strokes.data[start:stop]
        is_main = shared >= shared.max(initial=0) / 2
        if not (is_taken[under] & (labels[under] == label)).any():
            is_taken[under[is_main & (labels[under] == label)]] = True

    taken = np.flatnonzero(is_taken)
    thinned = [evenly_spaced(taken[labels[taken] == each], _MOST_A_CLASS) for each in {*labels}]
    taken = np.sort(np.concatenate(thinned))
    return PaintedRegions(taken, labels[taken], most[taken] / areas[taken])


def evenly_spaced(values: Array, most: int) -> Array:
    """At most so many of the values, from the first to the last."""
    return values[np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int)]


def stroke_items(
    regions: Mapping[int, PaintedRegions],
    truths: Mapping[int, SegmentTruth],
    split: Split,
    settings: Settings,
) -> Items:
    """The painted regions of the training photographs, and all regions of the test photographs."""
    train = [
        np.column_stack([np.full(len(each.segments), photo), each.segments, each.labels])
        for photo, each in regions.items()
    ]
    test = [automatic_rows(photo, truths[photo]) for photo in split.test.tolist()]
    origins, segments, labels = np.vstack([*train, *test]).T.copy()
    painted = np.concatenate([each.painted for each in regions.values()])
    rng = np.random.default_rng(settings.seed)
    fitted = even_sample(labels[: len(painted)], settings.n_fitted, rng)
    pixels = 1 + np.add.reduce([truths[photo].counts.sum(axis=0, dtype=float) for photo in regions])
    shares = pixels / pixels.sum()
    return Items(
        origins, segments, labels, origins, len(painted), fitted, fitted[:0], shares, painted
    )


def check_sparse(settings: Settings) -> None:
    """Refuse the settings that need whole masks or labelled landmarks."""
    if not settings.compress:
        raise WorkbenchError("Sparse labels need compressed kernels. Switch compress on.")
    if settings.smoothing:
        raise WorkbenchError("Smoothing needs whole objects, not strokes. Switch it off.")


@dataclass(frozen=True, eq=False)
class StrokeSamples(SegmentSamples):
    """As `SegmentSamples`, but the kernels owe nothing to the labels.

    Their landmarks are regions drawn at random from some `references` among the photographs. So
    the axes span whole photographs and not only what was painted, and a new stroke moves none.
    """

    references: Array

    def __post_init__(self) -> None:
        if len(self.split.train):  # photographs can be described before any is painted
            super().__post_init__()

    @classmethod
    def of_scenes(
        cls,
        key: str,
        dataset: SceneSet,
        split: Split,
        settings: Settings,
        segmentations: dict[int, ImageSegmentation],
        truths: dict[int, SegmentTruth],
    ) -> "StrokeSamples":
        # The references are training photographs, so that nothing is fitted on the test split.
        regions = {p: painted_regions(segmentations[p], truths[p]) for p in split.train.tolist()}
        items = stroke_items(regions, truths, split, settings)
        items = replace(items, groups=dataset.groups[items.origins])
        parts = dataset, split, classes_of(dataset), items
        references = evenly_spaced(split.train, _REFERENCES)
        return cls(key, *parts, settings.segmenter, segmentations, truths, references)

    @cached_property
    def content_key(self) -> str:
        """A hash of the items' pixels and regions, and of the landmarks'."""
        subjects = [*self._subjects.values(), *map(self.whole_subject, self.references.tolist())]
        return cache_key("content", [subject.key for subject in subjects])

    def vocabulary_photos(self, seed: int) -> Array:
        # The same photographs give the words and the landmarks.
        return self.references

    def fit_kernel(
        self, chosen: Array, kernel: str, similarity: str, settings: Settings
    ) -> tuple[FittedKernel, Array]:
        # No item is a landmark, so none is `chosen`.
        return kernel_of(self._landmark_vectors(kernel, settings), similarity, settings)

    def _landmark_vectors(self, kernel: str, settings: Settings) -> Vectors:
        photos, rng = self.references.tolist(), np.random.default_rng(settings.seed)
        counts = [len(self.segmentations[photo].segment_areas) for photo in photos]
        drawn = [rng.permutation(count) < _LANDMARKS / len(photos) for count in counts]
        subjects = list(map(self.whole_subject, photos, drawn))
        (describer,) = self.describers([kernel], settings).values()
        return read_vectors(describer, subjects, kernel)

    def _cached_subject(self, photo: int) -> Subject:
        segmentation, segments = self.segmentations[photo], self.items.segments[self.span(photo)]
        if photo in self.references:
            return self.whole_subject(
                photo, np.isin(range(len(segmentation.segment_areas)), segments)
            )
        return regions_subject(self.dataset.photos[photo], segmentation, self.segmenter, segments)

    def whole_subject(self, photo: int, chosen: Array | None = None) -> Subject:
        """All the regions of a photograph, of which only the `chosen` are read."""
        scene, segmentation = self.dataset.photos[photo], self.segmentations[photo]
        return regions_subject(scene, segmentation, self.segmenter, chosen=chosen)
