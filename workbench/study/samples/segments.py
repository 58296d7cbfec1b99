"""Segments as items: true objects and clean automatic ones for training, and all for testing."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.cache import cache_key
from workbench.cache.memory import SHARED
from workbench.data import SceneSet, Split
from workbench.data.dataset import Scene
from workbench.study.samples.described import DescribedSamples, naming_every_bad_file
from workbench.study.samples.segment_items import fine_items, large_items, training_segments
from workbench.study.samples.segmentation import VERSION as VERSION
from workbench.study.samples.segmentation import (
    ImageSegmentation,
    SegmentTruth,
    working_mask,
)
from workbench.study.samples.segmentation_cache import segmentation_key, segmented_scenes
from workbench.study.samples.vector_cache import Subject
from workbench.study.settings import Settings
from workbench.vision.descriptor import ImageReader
from workbench.vision.regions import Regions, with_masks
from workbench.vision.segments import FINE
from workbench.vision.segments.segmentation import working_image


@dataclass(frozen=True, eq=False)
class SegmentSamples(DescribedSamples):
    """The segments of a `SceneSet`'s photographs under one split.

    The training items are a sample of the automatic segments that lie mostly in one class and,
    unless the regions are fine, the true objects. The test items are all the automatic segments
    of the test photographs, whose truth serves only to score them. `samples_for` makes one.

    Parameters
    ----------
    key : str
        A hash of the data set and of the settings that chose the items.
    dataset : SceneSet
        The photographs and their truth.
    split : Split
        Which photographs are trained on, and which are tested.
    classes : tuple of str
        The data set's classes, and then background if it has any.
    items : Items
        The training segments, and then the test segments, photograph by photograph.
    segmenter : {"varied", "ncuts", "stable", "fine", "finer"}
        How the photographs were segmented.
    segmentations : dict of int to ImageSegmentation
        Each photograph's segments, by its index in the data set.
    truths : dict of int to SegmentTruth
        How those segments meet the truth, by the same index.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.study.samples import samples_for
    >>> study = Study("scenes")
    >>> samples = samples_for(study.dataset, study.settings())
    >>> photo = samples.split.test[0]
    >>> segments = samples.items.segments[samples.span(photo)]
    >>> segments[:3].tolist(), samples.test_rows(photo) == slice(0, len(segments))
    ([0, 1, 2], True)
    >>> len(samples.regions(photo, segments[:3]))
    3
    >>> round(float(samples.pixel_shares().sum()), 3)
    1.0
    """

    dataset: SceneSet = field(metadata=SHARED)
    segmenter: str
    segmentations: dict[int, ImageSegmentation]
    truths: dict[int, SegmentTruth]
    batch_size = 48

    @classmethod
    def build(
        cls, key: str, dataset: SceneSet, split: Split, settings: Settings, progress: Progress
    ) -> "SegmentSamples":
        """Segment the photographs, or find them in the cache, and choose the items.

        Parameters
        ----------
        key : str
            A hash of the other arguments, under which later stages are cached.
        dataset : SceneSet
            The photographs and their truth.
        split : Split
            Which photographs are trained on, and which are tested.
        settings : Settings
            Gives the segmenter, the seed and how many automatic segments are trained on.
        progress : callable
            Is told the stage and the fraction done.

        Returns
        -------
        SegmentSamples
            Its vectors are made only when they are asked for.

        Raises
        ------
        WorkbenchError
            If a file can't be read, or the training photographs show fewer than two classes.
        """
        photos, n_classes = np.union1d(split.train, split.test).tolist(), len(classes_of(dataset))
        scenes = [dataset.photos[photo] for photo in photos]
        with naming_every_bad_file(dataset, progress):
            found = segmented_scenes(scenes, n_classes, settings.segmenter, progress)
        segmentations = {p: each.segmentation for p, each in zip(photos, found, strict=True)}
        truths = {photo: each.truth for photo, each in zip(photos, found, strict=True)}
        return cls.of_scenes(key, dataset, split, settings, segmentations, truths)

    @classmethod
    def of_scenes(
        cls,
        key: str,
        dataset: SceneSet,
        split: Split,
        settings: Settings,
        segmentations: dict[int, ImageSegmentation],
        truths: dict[int, SegmentTruth],
    ) -> "SegmentSamples":
        """Choose the items of photographs that are already segmented.

        Parameters
        ----------
        key : str
            A hash of the other arguments, under which later stages are cached.
        dataset : SceneSet
            The photographs and their truth.
        split : Split
            Which photographs are trained on, and which are tested.
        settings : Settings
            Gives the seed and how many segments are trained on.
        segmentations : dict of int to ImageSegmentation
            Each photograph's segments, by its index in the data set.
        truths : dict of int to SegmentTruth
            How those segments meet the truth, by the same index.

        Returns
        -------
        SegmentSamples
            As `build` gives it.
        """
        classes = classes_of(dataset)
        if settings.is_fine:
            items = fine_items(segmentations, truths, split, dataset.has_background, settings)
        else:
            items = large_items(truths, split, len(classes), dataset.has_background, settings)
        items = replace(items, groups=dataset.groups[items.origins])
        return cls(key, dataset, split, classes, items, settings.segmenter, segmentations, truths)

    @property
    def is_fine(self) -> bool:
        """Whether the segments are a hierarchy that reaches down to the superpixels."""
        return self.segmenter in FINE

    def span(self, photo: int) -> slice:
        """Find a photograph's items, which lie together.

        Parameters
        ----------
        photo : int
            The photograph's index in the data set.

        Returns
        -------
        slice
            Into `items`. It is empty if the photograph has none.
        """
        return self._spans.get(int(photo), slice(0, 0))

    def test_rows(self, photo: int) -> slice:
        """Find a test photograph's items among the test items.

        Parameters
        ----------
        photo : int
            The photograph's index in the data set.

        Returns
        -------
        slice
            Into an array with one row for each test item, such as a result's `probabilities`.
        """
        span = self.span(photo)
        return slice(span.start - self.items.n_train, span.stop - self.items.n_train)

    def pixel_shares(self) -> Array:
        """Measure how common each class is in the training photographs.

        Returns
        -------
        ndarray of shape (n_classes,)
            Each class's share of the labelled pixels. A class that is never seen gets 1, so that
            dividing by its share doesn't favour it.
        """
        pixels = self._training_pixels
        return np.where(pixels > 0, pixels / pixels.sum(), 1.0)

    def subject(self, photo: int) -> Regions:
        # The working image, with a region for each item.
        return self.regions(photo, self.items.segments[self.span(photo)])

    def regions(self, photo: int, segments: Array) -> Regions:
        """Read a photograph, and mark some of its segments on it.

        Parameters
        ----------
        photo : int
            The photograph's index in the data set.
        segments : ndarray of shape (n_regions,)
            Numbered as in `Items.segments`. True objects, which are negative, must come first.

        Returns
        -------
        Regions
            The image at working size, with one region for each of `segments`.
        """
        return _regions(self.dataset.photos[photo], self.segmentations[photo], segments)

    def vocabulary_reader(self, photo: int) -> ImageReader:
        # The image at working size.
        return lambda: working_image(self.dataset.photos[photo].read(), self.segmenter)

    def _vocabulary_size(self) -> object:
        return self.is_fine and self.segmenter

    def _cached_subject(self, photo: int) -> Subject:
        truth, span = self.truths[photo], self.span(photo)
        segments, chosen, shapes = self.items.segments[span], None, ""
        if span.start < self.items.n_train and not self.is_fine:
            # Which segments are drawn depends on every other mask, so all that could be are kept.
            drawn, segments = segments, training_segments(truth)
            chosen, shapes = (segments[:, None] == drawn).any(axis=1), truth.shapes_digest
        scene, segmentation = self.dataset.photos[photo], self.segmentations[photo]
        return regions_subject(scene, segmentation, self.segmenter, segments, chosen, shapes)

    @cached_property
    def _training_pixels(self) -> Array:
        return np.add.reduce([self.truths[each].counts.sum(axis=0) for each in self.split.train])

    @cached_property
    def _spans(self) -> dict[int, slice]:
        origins = self.items.origins
        starts = np.flatnonzero(np.diff(origins, prepend=-1)).tolist()
        stops = [*starts[1:], len(origins)]
        return dict(zip(origins[starts].tolist(), map(slice, starts, stops), strict=True))


def classes_of(dataset: SceneSet) -> tuple[str, ...]:
    """The data set's classes, and then background if it has any."""
    return dataset.classes + ("background",) * dataset.has_background


def regions_subject(
    scene: Scene,
    segmentation: ImageSegmentation,
    segmenter: str,
    segments: Array | None = None,
    chosen: Array | None = None,
    shapes: str = "",
) -> Subject:
    """Some segments of a photograph, or all. True objects come with a hash of their `shapes`."""
    segments = np.arange(len(segmentation.segment_areas)) if segments is None else segments
    key = cache_key("regions", segmentation_key(scene, segmenter), shapes, segments.tobytes())
    return Subject(key, partial(_regions, scene, segmentation, segments), chosen)


def _regions(scene: Scene, segmentation: ImageSegmentation, segments: Array) -> Regions:
    objects = scene.truth().objects if (segments < 0).any() else ()
    masks = [working_mask(objects[-1 - each], segmentation) for each in segments[segments < 0]]
    members = segmentation.working.members[segments[segments >= 0]]
    cells = with_masks(segmentation.working.superpixels, members, masks)
    return Regions(segmentation.working_image(scene.read()), *cells)
