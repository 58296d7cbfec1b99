"""MKLMNN: a metric for each kernel (McFee, Galleguillos and Lanckriet 2011, Algorithm 3)."""

from functools import partial
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.threads import parallel_map
from workbench.cache import MEMORY
from workbench.learn.basis import kernel_basis
from workbench.learn.mklmnn import MetricStep
from workbench.learn.mklmnn.inputs import TrainingKernels
from workbench.learn.mklmnn.truncation import widest_columns
from workbench.study.kernel_features import RANK
from workbench.study.learners.learner import Learner
from workbench.study.learners.metric import (
    METRIC_OPTIONS,
    STRUCTURE,
    Metric,
    diagonal_root,
    learn_metric,
)
from workbench.study.learners.model import Encoder, VoteModel
from workbench.study.learners.training import Training
from workbench.study.options import Option

N_AXES = Option(
    "n_axes",
    RANK,
    "Leading principal components of each kernel that a full W acts on. Fewer is quicker.",
    positive=True,
    bounds=(0, RANK),
    for_preview=partial(min, 32),
)

N_DIMENSIONS = Option(
    "n_dimensions",
    None,
    "The most dimensions that a full W's space keeps, the widest first. Fewer vote more quickly.",
    kind=int,
    positive=True,
    for_preview=lambda most: most and min(most, 32),
)


def _fit(
    training: Training, *, structure: str, n_axes: int, n_dimensions: int | None, **options: Any
) -> VoteModel:
    if structure == "diagonal":
        return _fit_diagonal(training, **options)
    if training.is_preview:
        training, _ = training.subsample()
    elif training.exact and n_axes < RANK:
        return _fit_on_rows(training, n_axes, n_dimensions, **options)
    kernels, fitted = training.kernels, training.items.fitted
    shrink = {name: np.float32(scale**-0.5) for name, scale in training.scales.items()}

    def project_each(step: MetricStep) -> Metric:
        factors = widest_columns(step.factors, coordinates, n_dimensions)
        maps = {name: each * shrink[name] for name, each in zip(kernels, factors, strict=True)}
        return Encoder(maps, on_rows=False, summed=False), None

    coordinates = [kernels[name].coordinates[fitted, :n_axes] * shrink[name] for name in kernels]
    return learn_metric(training, coordinates, False, project_each, **options)


def _fit_on_rows(
    training: Training, rank: int, n_dimensions: int | None, **options: Any
) -> VoteModel:
    """Find each exact kernel's axes at this rank, as the estimator does.

    Eigenvectors are found approximately, so the first few of the stored axes differ from these.
    """
    names, seed, grams = tuple(training.kernels), training.settings.seed, training.grams()

    def basis(index: int) -> Array:
        key = training.kernels[names[index]].key, "basis", rank, seed
        # Not computed within `get`, whose waiting would hold up the pool's threads.
        known = MEMORY.peek(key)
        found = kernel_basis(grams[index], rank, seed=seed) if known is None else known
        return MEMORY.get(key, lambda: found)

    bases = parallel_map(basis, range(len(names)), training.progress, "Finding the kernels' axes")
    items, normalize = np.arange(len(training.labels)), training.settings.normalize
    kernels = TrainingKernels(names, grams, items, normalize, rank, seed, bases)

    def project_each(step: MetricStep) -> Metric:
        factors = widest_columns(step.factors, kernels.coordinates, n_dimensions)
        maps = dict(zip(names, kernels.maps(factors), strict=True))
        return Encoder(maps, on_rows=True, summed=False), None

    return learn_metric(training, kernels.coordinates, False, project_each, **options)


def _fit_diagonal(whole: Training, **options: Any) -> VoteModel:
    training, kept = whole.subsample()
    kernels, scales, fitted = training.kernels, training.scales, training.items.fitted

    def weigh_points(step: MetricStep) -> Metric:
        maps = {
            name: kernels[name].expansion(fitted, diagonal_root(weights) / scales[name])
            for name, weights in zip(kernels, step.weights, strict=True)
        }
        diagonals = dict(zip(kernels, whole.scatter(step.weights, kept), strict=True))
        return Encoder(maps, training.exact, summed=False), diagonals

    grams = [kernel.gram(fitted) / scales[name] for name, kernel in kernels.items()]
    return learn_metric(training, grams, True, weigh_points, **options)


MKLMNN = Learner(
    "mklmnn",
    "MKLMNN",
    _fit,
    reads=(STRUCTURE, N_AXES, N_DIMENSIONS, *METRIC_OPTIONS),
    needs_gram=lambda settings: settings.structure == "diagonal",
)
