"""Step 4 of the paper: merge the segments that the pair SVM takes for one object."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress
from workbench.base.threads import parallel_map
from workbench.cache import MEMORY, cache_key, stored
from workbench.cache.packing import pack, unpack
from workbench.learn.pairs import PairSvm, SegmentPairs, fit_pair_svm, geometric_mean
from workbench.learn.superseded import padded_geometric_mean
from workbench.study.kernel_features import KernelFeatures, features_from
from workbench.study.learners import Model, predict
from workbench.study.samples import SegmentSamples
from workbench.study.samples.segmentation import ImageSegmentation
from workbench.study.samples.vector_cache import Describer, Subject, describe_missing, read_vectors
from workbench.study.settings import Settings
from workbench.vision.regions import Regions

PAIR_KERNELS = ("boundary", "gist")
"""The pair SVM reads these only while they are switched on, or context would leak."""

_VERSION = 2
_EXAMPLES = 1000  # of each kind
_RULES = {"paper": (0.0, "single"), "default": (1.0, "average")}  # the margin and the linkage


@dataclass(frozen=True)
class Merger:
    """The pair SVM, the kernels that it reads, and the rule that joins pairs into objects."""

    svm: PairSvm
    kernels: tuple[str, ...]
    margin: float
    linkage: str
    keeps_disjoint_votes: bool = False
    """False only in runs saved before that was mended."""

    def owners(self, segmentation: ImageSegmentation, vectors: Mapping[str, Any]) -> Array:
        """For each segment, the number of its merged object, or -1 if it stays alone."""
        everything = np.arange(len(segmentation.segment_areas))
        pairs = _pairs(segmentation, everything, [vectors[name] for name in self.kernels])
        objects = self.svm.objects(pairs, self.margin, self.linkage)
        merged = np.bincount(objects) > 1
        return np.where(merged, np.cumsum(merged) - 1, -1)[objects]

    def smoothed(self, votes: Array, owners: Array, object_votes: Array) -> Array:
        """The segments' votes after equation 18. `owners` gives their rows of `object_votes`."""
        mean = geometric_mean if self.keeps_disjoint_votes else padded_geometric_mean
        result = votes.copy()
        result[owners >= 0] = mean(votes[owners >= 0], object_votes[owners[owners >= 0]])
        return result


@dataclass(frozen=True)
class Merged:
    """The test split's merged objects."""

    merger: Merger
    owners: Array
    """For each test item, its row in `vectors`, or -1."""
    vectors: dict[str, Any]

    def smooth(
        self, votes: Array, rows: slice, model: Model, kernels: Mapping[str, KernelFeatures]
    ) -> Array:
        """The `votes` of some consecutive test items, after equation 18."""
        owners = self.owners[rows]
        if owners.max() < 0:
            return votes
        objects = slice(owners[owners >= 0].min(), owners.max() + 1)
        features = features_from(
            {name: kernel.basis for name, kernel in kernels.items()},
            {name: self.vectors[name][objects] for name in kernels},
            objects.stop - objects.start,
        )
        return self.merger.smoothed(votes, owners - objects.start, predict(model, features))


def merged_regions(image: Array, segmentation: ImageSegmentation, owners: Array) -> Regions:
    """The working image, with a region for each object that `owners` numbers."""
    members = segmentation.working.members
    unions = np.array([members[owners == owner].any(axis=0) for owner in range(owners.max() + 1)])
    return Regions(segmentation.working_image(image), segmentation.working.superpixels, unions)


def merged_for(samples: SegmentSamples, settings: Settings, progress: Progress) -> Merged:
    """Learn which segments belong together, merge the test split's, and describe the unions."""
    kernels = tuple(name for name in PAIR_KERNELS if name in settings.kernels)
    inputs = [samples.vectors_key(name, settings) for name in kernels]
    key = cache_key("merges", _VERSION, samples.key, inputs, _RULES[settings.descriptors])

    def load() -> Merged:
        merge = partial(_merge, samples, kernels, settings, progress)
        return unpack(Merged, stored(key, merge))

    merges = MEMORY.get(key, load, progress)
    describers = samples.describers(settings.base_kernels, settings, progress)
    describe = partial(_describe, samples, merges.owners, describers, progress)
    vectors = MEMORY.get((key, *describers), describe, progress)
    return Merged(merges.merger, merges.owners, vectors)


def _merge(
    samples: SegmentSamples, kernels: tuple[str, ...], settings: Settings, progress: Progress
) -> Arrays:
    everything = np.arange(len(samples.items))
    vectors = {name: samples.vectors_of(everything, name, settings) for name in kernels}
    svm = _fit(samples, list(vectors.values()), settings)
    merger = Merger(svm, kernels, *_RULES[settings.descriptors], keeps_disjoint_votes=True)

    def owners_in(photo: int) -> Array:
        span = samples.span(photo)
        return merger.owners(samples.segmentations[photo], {n: v[span] for n, v in vectors.items()})

    by_photo = parallel_map(owners_in, samples.split.test.tolist(), progress, "Merging segments")
    firsts = np.cumsum([0, *(each.max() + 1 for each in by_photo)])
    owners = [np.where(a >= 0, a + first, -1) for a, first in zip(by_photo, firsts, strict=False)]
    return pack(Merged(merger, np.concatenate(owners), {}))


def _fit(samples: SegmentSamples, vectors: Sequence[Array], settings: Settings) -> PairSvm:
    """As many pairs from one object as from two, drawn evenly from the training images."""
    rng = np.random.default_rng(settings.seed)
    quota = -(-_EXAMPLES // len(samples.split.train))
    examples, same = [], []
    for photo in samples.split.train.tolist():
        span = samples.span(photo)
        segments = samples.items.segments[span]
        automatic = np.flatnonzero(segments >= 0)
        rows = [each[span][automatic] for each in vectors]
        pairs = _pairs(samples.segmentations[photo], segments[automatic], rows)
        objects = samples.truths[photo].segment_objects[segments[automatic]]
        together = (objects[pairs.first] == objects[pairs.second]) & (objects[pairs.first] >= 0)
        count = min(quota, int(together.sum()), int((~together).sum()))
        chosen = [rng.permutation(np.flatnonzero(kind))[:count] for kind in (together, ~together)]
        examples.append(pairs.vectors(np.concatenate(chosen)))
        same.append(together[np.concatenate(chosen)])
    images = np.repeat(samples.split.train, list(map(len, same)))
    is_tuned = settings.descriptors == "paper"  # the default margin of 1 suits the untuned SVM
    return fit_pair_svm(np.vstack(examples), np.concatenate(same), images if is_tuned else None)


def _pairs(
    segmentation: ImageSegmentation, segments: Array, context: Sequence[Array]
) -> SegmentPairs:
    """The pairs among `segments` that touch or overlap, the larger segment first."""
    cut = segmentation.working
    members, areas = cut.members[segments].astype(np.float32), segmentation.segment_areas[segments]
    shared = segmentation.shared_areas()[np.ix_(segments, segments)]
    borders = members[:, cut.edges[:, 0]] @ members[:, cut.edges[:, 1]].T
    ranks = np.argsort(np.argsort(-areas, kind="stable"))
    first, second = np.nonzero((borders + borders.T + shared > 0) & np.less.outer(ranks, ranks))
    centres = (segmentation.boxes[:, :2] + segmentation.boxes[:, 2:]) / 2 / segmentation.size[::-1]
    geometry = [members @ (centres.clip(0, 1) * segmentation.areas[:, None]) / areas[:, None]]
    geometry.append(cut.partition_sizes[segments, None] / 10)
    features = np.hstack([*map(np.sqrt, context), *geometry]).astype(np.float32)
    overlaps = shared[first, second, None] / np.column_stack([areas[first], areas[second]])
    return SegmentPairs(features, first, second, overlaps)


def _describe(
    samples: SegmentSamples, owners: Array, describers: dict[str, Describer], progress: Progress
) -> dict[str, Any]:
    """The merged objects' vectors, filed for each photograph under its pixels and its merges."""

    def regions(photo: int, own: Array) -> Regions:
        image = samples.dataset.photos[photo].read()
        return merged_regions(image, samples.segmentations[photo], own)

    subjects = []
    for photo in samples.split.test.tolist():
        own = owners[samples.test_rows(photo)]
        if own.max() >= 0:
            own = np.where(own >= 0, own - own[own >= 0].min(), -1)
            key = cache_key("merged", samples.subject_key(photo), own.tobytes())
            subjects.append(Subject(key, partial(regions, photo, own)))
    if not subjects:
        return {}
    describe_missing(list(describers.values()), subjects, progress, "Describing merged segments")
    return {
        spec.name: read_vectors(describer, subjects, spec.name)
        for describer in describers.values()
        for spec in describer.descriptor.kernels
    }
