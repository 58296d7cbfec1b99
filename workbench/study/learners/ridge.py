"""Kernel ridge regression, whose kernel weights are chosen on held-out photographs or rows."""

from functools import reduce

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.ridge import RidgeProblem, estimated_shares, held_out_weights
from workbench.learn.sampling import even_sample
from workbench.study.kernel_features import KernelFeatures
from workbench.study.learners.learner import Learner
from workbench.study.learners.model import Encoder, MarginModel
from workbench.study.learners.training import Training
from workbench.study.options import Option

ALPHA = Option(
    "alpha",
    0.5,
    "α: the cost of a rough fit in kernel ridge regression. More is smoother.",
    positive=True,
    bounds=(1e-4, 1e6),
    title="α, ridge cost",
    grid=(0.1, 0.5, 2.0, 10.0),
)
_WEIGHING_ITEMS = 500
_NETWORK_START = 0.65
_PRIOR_POWER = 0.75  # 1 gets the most pixels right, and 0 the best class mean
_NEVER = -1e4  # the log-odds of a class that has no training item


def _fit(whole: Training, *, alpha: float) -> MarginModel:
    everything = whole, np.arange(len(whole.labels))
    training, kept = whole.subsample() if whole.is_preview else everything
    kernels, fitted = training.kernels, training.items.fitted
    scales = np.array(list(training.scales.values()))
    problem = RidgeProblem(training.labels, training.n_classes, _item_weights(training), alpha)
    weights, temperature = _kernel_weights(training, problem, scales)
    mixing = (weights / scales).astype(np.float32)

    training.progress("Fitting the regression", 0.0)
    if training.exact:
        dual, intercept = problem.solve(reduce(np.add, map(np.multiply, training.grams(), mixing)))
    else:
        points = np.hstack([*map(np.multiply, training.coordinates(), mixing**0.5)])
        dual, intercept = problem.solve_on(points)
    scores = _of_landmarks(training, dual, mixing, intercept)
    intercept += temperature * _prior_offsets(training, problem, scores / temperature)
    if training.n_classes == 2:
        dual, intercept = np.diff(dual), np.diff(intercept)

    maps = {
        name: kernel.expansion(fitted, dual * share)
        for (name, kernel), share in zip(kernels.items(), mixing, strict=True)
    }
    return MarginModel(
        encoder=Encoder(maps, training.exact, summed=True),
        convergence=None,
        intercept=intercept,
        temperature=temperature,
        dual_coef=whole.scatter(dual.T, kept),
        kernel_weights=np.tile(weights, (len(intercept), 1)),
        mixing=np.tile(mixing, (len(intercept), 1)),
    )


def starting_weights(groups: list[str]) -> Array:
    """The weights of kernels in these groups before any label is seen: even, but for a network."""
    is_deep = np.array(groups) == "deep"
    weights = np.where(is_deep, _NETWORK_START, 1 - _NETWORK_START)
    weights /= np.bincount(is_deep)[is_deep.astype(int)]
    return weights / weights.sum()


def _item_weights(training: Training) -> Array:
    """A region that a stroke only grazes counts for less, and a rare class's items for more."""
    items, labels = training.items, training.labels
    weights = np.ones(len(labels))
    if items.painted is not None:
        weights = np.sqrt(items.painted[items.fitted].clip(max=0.5), dtype=float)
    if items.painted is not None or training.settings.balance_classes:
        weights /= np.sqrt(np.bincount(labels)[labels])
    return weights / weights.mean()


def _kernel_weights(
    training: Training, problem: RidgeProblem, scales: Array
) -> tuple[Array, float]:
    rng = np.random.default_rng(training.settings.seed)
    some = even_sample(training.labels, _WEIGHING_ITEMS, rng)
    items = training.items.fitted[some]

    def gram(kernel: KernelFeatures, scale: float) -> Array:
        if kernel.rows is not None:
            return kernel.rows[np.ix_(items, some)] / np.float32(scale)
        points = kernel.coordinates[items] * np.float32(scale**-0.5)
        return points @ points.T

    families = [training.specs[name].group for name in training.kernels]
    grams = list(map(gram, training.kernels.values(), scales))
    groups, start = training.groups[some], starting_weights(families)
    return held_out_weights(problem.of(some), grams, groups, start, families, training.progress)


def _of_landmarks(training: Training, dual: Array, mixing: Array, intercept: Array) -> Array:
    """The outputs for the unlabelled regions, which only sparse labels come with."""
    fitted = training.items.fitted
    terms = [
        kernel.unlabelled @ kernel.expansion(fitted, dual * share)
        for kernel, share in zip(training.kernels.values(), mixing, strict=True)
        if kernel.unlabelled is not None
    ]
    return np.add.reduce(terms) + intercept if terms else np.zeros((0, len(intercept)))


def _prior_offsets(training: Training, problem: RidgeProblem, unlabelled: Array) -> Array:
    """Log-odds that replace the classes' shares in training by the prior that is wanted.

    How much of a class was painted says nothing of how common it is, so that is estimated.
    """
    is_seen = problem.shares > 0
    trained, prior = np.log(problem.shares[is_seen]), training.items.prior
    if len(unlabelled):
        wanted = _PRIOR_POWER * np.log(estimated_shares(unlabelled[:, is_seen] - trained))
    elif prior is not None:
        wanted = np.log(prior[is_seen])
    else:
        wanted = np.zeros_like(trained) if training.settings.balance_classes else trained
    offsets = np.full(len(is_seen), _NEVER)
    offsets[is_seen] = wanted - trained - np.mean(wanted - trained)
    return offsets


RIDGE = Learner(
    "ridge", "Kernel ridge", _fit, (ALPHA,), needs_gram=lambda settings: not settings.compress
)
