"""Each photograph's regions and their coordinates, which no stroke changes."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.base.threads import parallel_map
from workbench.cache import MEMORY, cache_key, is_stored, read_entry, stored, write_entry
from workbench.cache.packing import pack, unpack
from workbench.data import SceneSet, Split
from workbench.study.catalog import Catalog
from workbench.study.items import Items
from workbench.study.kernel_features import RANK, FeatureBatch, KernelFeatures
from workbench.study.kernels import fit_axes, similarities_for
from workbench.study.samples.segmentation import (
    VERSION,
    ImageSegmentation,
    SegmentTruth,
    segment_truth,
)
from workbench.study.samples.segmentation_cache import segmentation_key, segmentation_of
from workbench.study.samples.segments import classes_of, regions_subject
from workbench.study.samples.strokes import (
    PaintedRegions,
    StrokeSamples,
    evenly_spaced,
    painted_regions,
)
from workbench.study.samples.vector_cache import describe_missing, read_vectors
from workbench.study.settings import Settings

Value = TypeVar("Value")
_REFERENCES = 8  # few, since the first prediction waits for them


def segmentation_in(dataset: SceneSet, photo: int, segmenter: str) -> ImageSegmentation:
    """A photograph's regions."""
    scene = dataset.photos[photo]
    return _held(segmentation_key(scene, segmenter), partial(segmentation_of, scene, segmenter))


class FolderFeatures:
    """The kernels that are on, for any photograph of a folder.

    The words and the axes come from a few photographs, evenly spaced, whatever is painted on them.
    """

    def __init__(self, dataset: SceneSet, settings: Settings, progress: Progress = silent) -> None:
        self.dataset, self.settings, self._progress = dataset, settings, progress

    def segmentation(self, photo: int) -> ImageSegmentation:
        """A photograph's regions."""
        return segmentation_in(self.dataset, photo, self.settings.segmenter)

    def strokes(self, photo: int) -> tuple[SegmentTruth, PaintedRegions]:
        """How a photograph's strokes meet its regions."""

        def lay_over() -> tuple[SegmentTruth, PaintedRegions]:
            segmentation, strokes = self.segmentation(photo), self.dataset.photos[photo].truth()
            truth = segment_truth(segmentation, strokes, len(classes_of(self.dataset)))
            return truth, painted_regions(segmentation, truth)

        return _held(self._labels_key(photo), lay_over)

    @cached_property
    def references(self) -> StrokeSamples:
        """The photographs that give the words and the landmarks, without any item."""

        def readable(photo: int) -> ImageSegmentation | None:
            with suppress(WorkbenchError):  # it is reported when that photograph is opened
                return self.segmentation(photo)
            return None

        spaced = evenly_spaced(np.arange(len(self.dataset)), _REFERENCES).tolist()
        found = parallel_map(readable, spaced, self._progress, "Segmenting images")
        cuts = {photo: cut for photo, cut in zip(spaced, found, strict=True) if cut is not None}
        cuts = cuts or {spaced[0]: self.segmentation(spaced[0])}
        pixels = [(photo, self.dataset.photos[photo].pixel_fingerprint) for photo in cuts]
        key, none = cache_key("references", VERSION, pixels, self.settings.segmenter), np.arange(0)
        split, items = Split(none, none, ""), Items(none, none, none, none, 0, none, none)
        parts = self.dataset, split, classes_of(self.dataset), items, self.settings.segmenter
        return StrokeSamples(key, *parts, cuts, {}, np.array(list(cuts)))

    @cached_property
    def axes(self) -> dict[str, KernelFeatures]:
        """Each kernel that is on, with no item placed on it."""
        samples, settings, specs = self.references, self.settings, Catalog(self.dataset).specs
        similarities, progress = similarities_for(samples, settings), self._progress

        def load(key: str, number: int, kernel: tuple[str, str, int]) -> KernelFeatures:
            if not is_stored(key):
                describers = samples.describers(list(similarities), settings, progress)
                subjects = [*map(samples.whole_subject, samples.references.tolist())]
                describe_missing([*describers.values()], subjects, progress, "Describing images")
                progress("Computing kernels", number / len(similarities))
            fit = partial(fit_axes, key, samples, *kernel, settings)
            return unpack(KernelFeatures, stored(key, lambda: pack(fit())))

        found = {}
        for number, (name, similarity) in enumerate(similarities.items()):
            kernel = name, similarity, specs[name].rank or RANK
            vectors = samples.key, samples.vectors_key(name, settings)
            key = cache_key("axes", vectors, kernel, settings.sigma)
            found[name] = MEMORY.get(key, partial(load, key, number, kernel), progress)
        return found

    def is_described(self, photo: int) -> bool:
        """Whether `of` would find the photograph in the cache."""
        return all(is_stored(self._key(photo, name)) for name in self.axes)

    def of(self, photo: int) -> FeatureBatch:
        """The coordinates of all the regions of a photograph."""
        found = {name: read_entry(self._key(photo, name)) or {} for name in self.axes}
        found |= self._described(photo, [name for name, entry in found.items() if not entry])
        coordinates = {name: entry["coordinates"] for name, entry in found.items()}
        return FeatureBatch(len(self.segmentation(photo).segment_areas), coordinates, {})

    def of_some(self, photo: int, segments: Array) -> Arrays:
        """The coordinates of some regions. These stay in memory, however large the folder is."""
        keys = {name: (self._key(photo, name), segments.tobytes()) for name in self.axes}
        found = {name: MEMORY.peek(key) for name, key in keys.items()}
        if any(each is None for each in found.values()):
            found = {name: each[segments] for name, each in self.of(photo).coordinates.items()}
            for name, key in keys.items():
                MEMORY.put(key, found[name])
        return found

    def _described(self, photo: int, kernels: Sequence[str]) -> dict[str, Arrays]:
        if not kernels:
            return {}
        scene, settings, samples = self.dataset.photos[photo], self.settings, self.references
        subjects = [regions_subject(scene, self.segmentation(photo), settings.segmenter)]
        describers = [*samples.describers(kernels, settings).values()]
        describe_missing(describers, subjects, silent, "")

        def place(name: str) -> Arrays:
            (describer,) = samples.describers([name], settings).values()
            vectors = read_vectors(describer, subjects, name)
            entry = {"coordinates": self.axes[name].basis.transform(vectors)[1]}
            write_entry(self._key(photo, name), entry)
            return entry

        return {name: place(name) for name in kernels}

    def _key(self, photo: int, kernel: str) -> str:
        pixels = self.dataset.photos[photo].pixel_fingerprint
        return cache_key("coordinates", self.axes[kernel].key, pixels)

    def _labels_key(self, photo: int) -> Hashable:
        scene = self.dataset.photos[photo]
        regions = segmentation_key(scene, self.settings.segmenter)
        return "strokes", regions, scene.fingerprint, len(classes_of(self.dataset))


def _held(key: Hashable, compute: Callable[[], Value]) -> Value:
    """As `MEMORY.get`, whose few entries wouldn't do for each photograph of a folder."""
    if (found := MEMORY.peek(key)) is None:
        found = compute()
        MEMORY.put(key, found)
    return found
