"""Step 4 of the paper: merge the segments that the pair SVM takes for one object."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress
from workbench.base.threads import blocks, parallel_map
from workbench.learn.pairs import Pairs, PairSvm, fit_pair_svm, geometric_mean
from workbench.learn.superseded import padded_geometric_mean
from workbench.study.cache import MEMORY, cache_key, stored
from workbench.study.cache.packing import pack, unpack
from workbench.study.localize.outline import Outline, working_image
from workbench.study.models import Model, predict
from workbench.study.settings import Settings
from workbench.study.sources import SegmentSource
from workbench.study.sources.described import Describer, batch_progress
from workbench.study.sources.source import stack_rows
from workbench.study.spaces import Space, features_from
from workbench.vision.regions import Regions

PAIR_KERNELS = ("boundary", "gist")
"""The pair SVM reads these only while they are switched on, or context would leak."""

_VERSION = 2
_EXAMPLES = 1000  # of each kind
_RULES = {"paper": (0.0, "single"), "default": (1.0, "average")}  # the margin and the linkage


@dataclass(frozen=True)
class Merger:
    svm: PairSvm
    kernels: tuple[str, ...]
    margin: float
    linkage: str
    keeps_disjoint_votes: bool = False
    """False only in runs saved before that was mended."""

    def owners(self, outline: Outline, vectors: Mapping[str, Any]) -> Array:
        """For each segment, the number of its merged object, or -1 if it stays alone."""
        everything = np.arange(len(outline.segment_areas))
        pairs = _pairs(outline, everything, [vectors[name] for name in self.kernels])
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

    def smooth(self, votes: Array, rows: slice, model: Model, spaces: Mapping[str, Space]) -> Array:
        """The `votes` of some consecutive test items, after equation 18."""
        owners = self.owners[rows]
        if owners.max() < 0:
            return votes
        objects = slice(owners[owners >= 0].min(), owners.max() + 1)
        features = features_from(
            {name: space.basis for name, space in spaces.items()},
            {name: self.vectors[name][objects] for name in spaces},
            objects.stop - objects.start,
        )
        return self.merger.smoothed(votes, owners - objects.start, predict(model, features))


def merged_regions(image: Array, outline: Outline, owners: Array) -> Regions:
    members = outline.segmentation.members
    unions = np.array([members[owners == owner].any(axis=0) for owner in range(owners.max() + 1)])
    return Regions(working_image(image), outline.segmentation.superpixels, unions)


def merged_for(source: SegmentSource, settings: Settings, progress: Progress) -> Merged:
    kernels = tuple(name for name in PAIR_KERNELS if name in settings.kernels)
    inputs = [source.vectors_key(name, settings) for name in kernels]
    key = cache_key("merges", _VERSION, source.key, inputs, _RULES[settings.descriptors])

    def load() -> Merged:
        merge = partial(_merge, source, kernels, settings, progress)
        return unpack(Merged, stored(key, merge))

    merges = MEMORY.get(key, load, progress)
    describers = source.describers(settings.base_kernels, settings, progress)
    describe = partial(_describe, source, merges.owners, describers, progress)
    vectors = MEMORY.get((key, *describers), describe, progress)
    return Merged(merges.merger, merges.owners, vectors)


def _merge(
    source: SegmentSource, kernels: tuple[str, ...], settings: Settings, progress: Progress
) -> Arrays:
    everything = np.arange(len(source.items))
    vectors = {name: source.vectors_of(everything, name, settings) for name in kernels}
    svm = _fit(source, list(vectors.values()), settings)
    merger = Merger(svm, kernels, *_RULES[settings.descriptors], keeps_disjoint_votes=True)

    def owners_in(photo: int) -> Array:
        span = source.span(photo)
        return merger.owners(source.outlines[photo], {n: v[span] for n, v in vectors.items()})

    by_photo = parallel_map(owners_in, source.split.test.tolist(), progress, "Merging segments")
    firsts = np.cumsum([0, *(each.max() + 1 for each in by_photo)])
    owners = [np.where(a >= 0, a + first, -1) for a, first in zip(by_photo, firsts, strict=False)]
    return pack(Merged(merger, np.concatenate(owners), {}))


def _fit(source: SegmentSource, vectors: Sequence[Array], settings: Settings) -> PairSvm:
    """As many pairs from one object as from two, drawn evenly from the training images."""
    rng = np.random.default_rng(settings.seed)
    quota = -(-_EXAMPLES // len(source.split.train))
    examples, same = [], []
    for photo in source.split.train.tolist():
        span = source.span(photo)
        segments = source.items.segments[span]
        automatic = np.flatnonzero(segments >= 0)
        rows = [each[span][automatic] for each in vectors]
        pairs = _pairs(source.outlines[photo], segments[automatic], rows)
        objects = source.answers[photo].segment_objects[segments[automatic]]
        together = (objects[pairs.first] == objects[pairs.second]) & (objects[pairs.first] >= 0)
        count = min(quota, int(together.sum()), int((~together).sum()))
        chosen = [rng.permutation(np.flatnonzero(kind))[:count] for kind in (together, ~together)]
        examples.append(pairs.vectors(np.concatenate(chosen)))
        same.append(together[np.concatenate(chosen)])
    images = np.repeat(source.split.train, list(map(len, same)))
    is_tuned = settings.descriptors == "paper"  # the default margin of 1 suits the untuned SVM
    return fit_pair_svm(np.vstack(examples), np.concatenate(same), images if is_tuned else None)


def _pairs(outline: Outline, segments: Array, context: Sequence[Array]) -> Pairs:
    """The pairs among `segments` that touch or overlap, the larger segment first."""
    cut = outline.segmentation
    members, areas = cut.members[segments].astype(np.float32), outline.segment_areas[segments]
    shared = outline.shared_areas()[np.ix_(segments, segments)]
    borders = members[:, cut.edges[:, 0]] @ members[:, cut.edges[:, 1]].T
    ranks = np.argsort(np.argsort(-areas, kind="stable"))
    first, second = np.nonzero((borders + borders.T + shared > 0) & np.less.outer(ranks, ranks))
    centres = (outline.boxes[:, :2] + outline.boxes[:, 2:]) / 2 / outline.size[::-1]
    geometry = [members @ (centres.clip(0, 1) * outline.areas[:, None]) / areas[:, None]]
    geometry.append(cut.partition_sizes[segments, None] / 10)
    features = np.hstack([*map(np.sqrt, context), *geometry]).astype(np.float32)
    overlaps = shared[first, second, None] / np.column_stack([areas[first], areas[second]])
    return Pairs(features, first, second, overlaps)


def _describe(
    source: SegmentSource, owners: Array, describers: dict[str, Describer], progress: Progress
) -> dict[str, Any]:
    """The merged objects' vectors, cached by their masks."""
    masks = {}
    for photo in source.split.test.tolist():
        own = owners[source.test_rows(photo)]
        if own.max() >= 0:
            masks[photo] = np.where(own >= 0, own - own[own >= 0].min(), -1)
    batches = [list(masks)[block] for block in blocks(len(masks), source.batch_size)]

    def describe(describer: Describer, photos: list[int], report: Progress) -> Arrays:
        def one(photo: int) -> dict[str, Any]:
            image = source.dataset.photos[photo].read()
            return describer(merged_regions(image, source.outlines[photo], masks[photo]))

        rows = parallel_map(one, photos, report)
        return pack({name: stack_rows([each[name] for each in rows]) for name in rows[0]})

    parts: dict[str, list[Any]] = {}
    work = [(name, photos) for name in describers for photos in batches]
    for number, (name, photos) in enumerate(work):
        content = [(source.subject_key(photo), masks[photo].tobytes()) for photo in photos]
        report = batch_progress(progress, "Describing merged segments", number, len(work))
        compute = partial(describe, describers[name], photos, report)
        arrays = stored(cache_key("merged", name, content), compute)
        for kernel, rows in unpack(dict[str, Any], arrays).items():
            parts.setdefault(kernel, []).append(rows)
    return {kernel: stack_rows(rows) for kernel, rows in parts.items()}
