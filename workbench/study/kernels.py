"""The stage that turns the items' vectors into kernels, which are kept on disk."""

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
from workbench.study.catalog import Catalog
from workbench.study.kernel_features import RANK, Basis, KernelFeatures
from workbench.study.samples import SampleSet
from workbench.study.samples.sample_set import Vectors
from workbench.study.samples.vector_cache import batch_progress
from workbench.study.settings import Settings

_VERSION = 1
_BLOCK = 128


def kernels_for(
    samples: SampleSet, settings: Settings, progress: Progress
) -> dict[str, KernelFeatures]:
    """The kernels that are on. A linear learner gets dot products of the same vectors."""
    specs = Catalog(samples.dataset).specs
    similarities = {name: specs[name].similarity for name in settings.base_kernels}
    if settings.learner.linear:
        if "precomputed" in similarities.values():
            title = settings.learner.title
            raise WorkbenchError(f"{title} needs features, but these kernels are precomputed.")
        similarities = dict.fromkeys(similarities, "dot")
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
    kernel, gram = samples.fit_kernel(items.landmarks, name, similarity, settings)
    # In a wide view all rows are about equally far apart, and a usual bandwidth is not at fault.
    is_usual = isinstance(kernel, ColumnKernel) and settings.sigma is None
    warning = kernel_warning(name, gram, allow_identity=is_usual)
    projection = kernel_basis(gram, rank, seed=settings.seed)
    basis = Basis(kernel, projection, gram.mean(axis=0) @ projection)
    coordinates = np.empty((len(items), projection.shape[1]), np.float32)
    rows = None if settings.compress else np.empty((len(items), len(gram)), np.float32)

    def fill(indices: Array, vectors: Vectors, block: slice) -> None:
        exact, coordinates[indices[block]] = basis.transform(vectors[block])
        if rows is not None:
            rows[indices[block]] = exact

    done = 0
    for indices, vectors in samples.vectors(name, settings):
        parallel_map(partial(fill, indices, vectors), blocks(len(indices), _BLOCK))
        done += len(indices)
        progress("", done / len(items))
    return pack(KernelFeatures(key, basis, feature_variance(gram), warning, coordinates, rows))
