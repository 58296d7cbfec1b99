"""A saved model and its data, made into a full result again.

The model never enters the cache, where it would be served to others as if freshly trained.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from uuid import uuid4

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.base.threads import parallel_map, parallel_stream
from workbench.cache.packing import pack
from workbench.learn.basis import kernel_basis
from workbench.persistence.saved.capture import without_axes
from workbench.persistence.saved.recognizer import Recognizer, describe, merge
from workbench.study.kernel_features import RANK, KernelFeatures, features_from, features_of
from workbench.study.kernels import kernels_for
from workbench.study.learners import predict
from workbench.study.localize.smoothing import Merged, Merger, merged_for
from workbench.study.pipeline import scored
from workbench.study.results import ClassifyResult, LocalizeResult, Result
from workbench.study.samples import SampleSet, SegmentSamples
from workbench.study.samples.described import DescribedSamples, Describer
from workbench.study.samples.sample_set import Vectors, stack_rows
from workbench.study.settings import Settings
from workbench.study.stages import Stages
from workbench.study.study import Study


def reopened(
    fitted: Recognizer,
    settings: Settings,
    study: Study,
    samples: SampleSet,
    describers: list[Describer],
    progress: Progress,
) -> Result:
    """Score a saved model on the samples that it was trained with."""
    kernels = kernels_for(samples, settings, progress)
    # On another machine, rounding can give other vocabularies and axes than the model's own.
    as_cached = _has_saved_bases(fitted, kernels) and _has_saved_vocabularies(
        fitted, settings, samples
    )
    if not as_cached:
        kernels = _in_saved_bases(fitted, settings, samples, kernels, describers, progress)
    common: dict[str, Any] = {"study": study, "settings": settings, "samples": samples}
    common |= {"kernels": kernels, "model": fitted.model}
    result: Result = ClassifyResult(**common)
    if isinstance(samples, SegmentSamples) and fitted.postprocessor is not None:
        merged = None
        if fitted.merger is not None:
            merged = merged_for(samples, settings, progress) if as_cached else None
            if merged is None or not _equal(merged.merger, fitted.merger):
                merged = _merged_by(fitted.merger, samples, describers, progress)
        result = LocalizeResult(postprocessor=fitted.postprocessor, merged=merged, **common)
    votes = predict(fitted.model, features_of(kernels, samples.items.test), progress)
    return scored(result, votes, Stages(progress))


def _equal(first: Any, second: Any) -> bool:
    a, b = pack(first), pack(second)
    return a.keys() == b.keys() and all(np.array_equal(a[name], b[name]) for name in a)


def _has_saved_bases(fitted: Recognizer, kernels: Mapping[str, KernelFeatures]) -> bool:
    bases = {name: kernel.basis for name, kernel in kernels.items()}
    if not fitted.needs_axes:
        bases = {name: without_axes(basis) for name, basis in bases.items()}
    return _equal(bases, fitted.bases)


def _has_saved_vocabularies(fitted: Recognizer, settings: Settings, samples: SampleSet) -> bool:
    if not isinstance(samples, DescribedSamples):
        return True
    current = samples.describers(settings.base_kernels, settings).values()
    saved = fitted.descriptors
    return all(_equal(each.fitted, saved[each.descriptor.name].fitted) for each in current)


def _in_saved_bases(
    fitted: Recognizer,
    settings: Settings,
    samples: SampleSet,
    kernels: Mapping[str, KernelFeatures],
    describers: list[Describer],
    progress: Progress,
) -> dict[str, KernelFeatures]:
    bases, count = fitted.bases, len(samples.items)
    coordinates, rows = {}, {}
    for name, basis in bases.items():
        coordinates[name] = np.empty((count, basis.projection.shape[1]), np.float32)
        if not settings.compress:
            rows[name] = np.empty((count, len(basis.projection)), np.float32)
    done = 0
    for indices, vectors in _saved_vectors(fitted, settings, samples, describers):
        features = features_from(bases, vectors, len(indices))
        for name in bases:
            coordinates[name][indices] = features.coordinates[name]
        for name in rows:
            rows[name][indices] = features.rows[name]
        done += len(indices)
        progress("Describing the data as the saved run does", done / count)

    def kernel(name: str) -> KernelFeatures:
        basis, placed = bases[name], coordinates[name]
        if not fitted.needs_axes:  # its axes were not saved, and are only for show
            gram = rows[name][samples.items.landmarks]
            projection = kernel_basis(gram, RANK, seed=settings.seed)
            basis = replace(basis, projection=projection, centre=gram.mean(axis=0) @ projection)
            placed = rows[name] @ projection - basis.centre
        parts = {"basis": basis, "coordinates": placed, "rows": rows.get(name)}
        return replace(kernels[name], key=uuid4().hex, **parts)  # type: ignore[arg-type]

    return {name: kernel(name) for name in bases}


def _saved_vectors(
    fitted: Recognizer, settings: Settings, samples: SampleSet, describers: list[Describer]
) -> Iterator[tuple[Array, Mapping[str, Vectors]]]:
    """Items' indices and their vectors for every kernel, a few at a time."""
    if isinstance(samples, DescribedSamples):
        photos = samples.photos()
        described = parallel_stream(lambda p: describe(describers, samples.subject(p)), photos)
        for photo, vectors in zip(photos, described, strict=True):
            yield samples.items_of(np.array([photo])), vectors
        return
    names = list(fitted.bases)
    for batches in zip(*(samples.vectors(name, settings) for name in names), strict=True):
        yield batches[0][0], {name: rows for name, (_, rows) in zip(names, batches, strict=True)}


def _merged_by(
    merger: Merger, samples: SegmentSamples, describers: list[Describer], progress: Progress
) -> Merged:
    def merge_photo(photo: int) -> tuple[Array, dict[str, Vectors]]:
        image = samples.dataset.photos[photo].read()
        vectors = describe(describers, samples.subject(photo))
        return merge(merger, image, samples.segmentations[photo], vectors, describers)

    owners, parts, count = [], [], 0
    photos = samples.split.test.tolist()
    for own, vectors in parallel_map(merge_photo, photos, progress, "Merging segments"):
        owners.append(np.where(own >= 0, own + count, -1))
        count += own.max() + 1
        if vectors:
            parts.append(vectors)
    names = parts[0] if parts else ()
    stacked = {name: stack_rows([each[name] for each in parts]) for name in names}
    return Merged(merger, np.concatenate(owners), stacked)
