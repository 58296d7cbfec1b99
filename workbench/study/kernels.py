"""The stage that turns the items' vectors into kernels, which are kept on disk."""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.base.threads import blocks, parallel_map
from workbench.cache import MEMORY, cache_key, is_stored, stored
from workbench.cache.packing import pack, unpack
from workbench.learn.basis import kernel_basis
from workbench.learn.checks import feature_variance, kernel_warning
from workbench.learn.columns.kernel import ColumnKernel
from workbench.learn.similarity import Vectors
from workbench.study.catalog import Catalog
from workbench.study.kernel_features import RANK, Basis, KernelFeatures
from workbench.study.samples import SampleSet
from workbench.study.samples.strokes import StrokeSamples
from workbench.study.samples.vector_cache import batch_progress
from workbench.study.settings import Settings

_VERSION = 1
_BLOCK = 128


def kernels_for(
    samples: SampleSet, settings: Settings, progress: Progress
) -> dict[str, KernelFeatures]:
    """The kernels that are on. A linear learner gets dot products of the same vectors."""
    specs, similarities = Catalog(samples.dataset).specs, similarities_for(samples, settings)
    items = samples.items
    common = samples.content_key, items.digest(), items.n_train, settings.of_stages("split")
    options = _VERSION, settings.compress, settings.sigma
    ranks = {name: specs[name].rank or RANK for name in similarities}
    keys = {
        name: cache_key(
            "kernel", common, options, name, samples.vectors_key(name, settings), kind, ranks[name]
        )
        for name, kind in similarities.items()
    }

    described: list[str] = []

    def load(name: str, number: int) -> KernelFeatures:
        if name not in described and not is_stored(keys[name]):
            described[:] = [each for each in list(keys)[number:] if not is_stored(keys[each])]
            samples.describe(described, settings, progress)
        report = batch_progress(progress, "Computing kernels", number, len(keys))
        kernel = name, similarities[name], ranks[name]
        build = partial(_build, keys[name], samples, *kernel, settings, report)
        return unpack(KernelFeatures, stored(keys[name], build))

    return {
        name: MEMORY.get(key, partial(load, name, number), progress)
        for number, (name, key) in enumerate(keys.items())
    }


def similarities_for(samples: SampleSet, settings: Settings) -> dict[str, str]:
    """How each kernel that is on compares its vectors."""
    specs = Catalog(samples.dataset).specs
    similarities = {name: specs[name].similarity for name in settings.base_kernels}
    if not settings.learner.linear:
        return similarities
    if "precomputed" in similarities.values():
        title = settings.learner.title
        raise WorkbenchError(f"{title} needs features, but these kernels are precomputed.")
    return dict.fromkeys(similarities, "dot")


def fit_axes(
    key: str, samples: SampleSet, name: str, similarity: str, rank: int, settings: Settings
) -> KernelFeatures:
    """A kernel with its landmarks and principal axes, and no item placed on them yet."""
    kernel, gram = samples.fit_kernel(samples.items.landmarks, name, similarity, settings)
    # In a wide view all rows are about equally far apart, and a usual bandwidth is not at fault.
    is_usual = isinstance(kernel, ColumnKernel) and settings.sigma is None
    warning = kernel_warning(name, gram, allow_identity=is_usual)
    projection = kernel_basis(gram, rank, seed=settings.seed)
    basis = Basis(kernel, projection, gram.mean(axis=0) @ projection)
    unlabelled = basis.coordinates(gram) if isinstance(samples, StrokeSamples) else None
    return KernelFeatures(
        key, basis, feature_variance(gram), warning, projection[:0], None, unlabelled
    )


def _build(
    key: str,
    samples: SampleSet,
    name: str,
    similarity: str,
    rank: int,
    settings: Settings,
    progress: Progress,
) -> Arrays:
    items = samples.items
    progress("", 0.0)
    axes = fit_axes(key, samples, name, similarity, rank, settings)
    basis, projection = axes.basis, axes.basis.projection
    coordinates = np.empty((len(items), projection.shape[1]), np.float32)
    rows = None if settings.compress else np.empty((len(items), len(projection)), np.float32)

    def fill(indices: Array, vectors: Vectors, block: slice) -> None:
        exact, coordinates[indices[block]] = basis.transform(vectors[block])
        if rows is not None:
            rows[indices[block]] = exact

    done = 0
    for indices, vectors in samples.vectors(name, settings):
        parallel_map(partial(fill, indices, vectors), blocks(len(indices), _BLOCK))
        done += len(indices)
        progress("", done / len(items))
    return pack(replace(axes, coordinates=coordinates, rows=rows))
