"""Fitted models. Each built-in one is linear in its kernels, up to a final vote or softmax."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress, silent
from workbench.base.threads import blocks, parallel_map
from workbench.learn import calibration
from workbench.learn.nearest import EXACT_VOTERS, SEARCH_EFFORT, NeighbourIndex
from workbench.learn.vote import Vote
from workbench.study.kernel_features import FeatureBatch

_BLOCK = 1024


@dataclass(frozen=True)
class Encoder:
    """One matrix for each kernel, from its rows or its leading coordinates to the outputs."""

    maps: dict[str, Array]
    on_rows: bool
    summed: bool
    """The kernels' parts are added up. Otherwise they are laid side by side."""

    @property
    def axes(self) -> int | None:
        """How many leading coordinates it reads; None if it reads rows."""
        return None if self.on_rows else max(map(len, self.maps.values()), default=None)

    def parts(self, features: FeatureBatch, block: slice = slice(None)) -> dict[str, Array]:
        """Each kernel's own term of the outputs, for a block of the items."""
        inputs = features.rows if self.on_rows else features.coordinates
        return {
            name: np.asarray(inputs[name])[block, : len(each)] @ each
            for name, each in self.maps.items()
        }

    def __call__(self, features: FeatureBatch) -> Array:
        def encode(block: slice) -> Array:
            parts = list(self.parts(features, block).values())
            return np.add.reduce(parts) if self.summed else np.hstack(parts)

        if not self.maps:
            return np.zeros((features.count, 1), np.float32)
        if features.count <= _BLOCK:
            return encode(slice(None))
        return np.concatenate(parallel_map(encode, blocks(features.count, _BLOCK)))


@dataclass(frozen=True)
class Convergence:
    """The solver's path. For one SVM a class, it is that of the class with the widest gap."""

    objectives: Array
    gaps: Array
    tol: float

    @property
    def gap(self) -> float:
        """The relative duality gap at which the solver stopped."""
        return float(self.gaps[-1])


@dataclass(frozen=True)
class _Encoded:
    encoder: Encoder
    convergence: Convergence | None


@dataclass(frozen=True)
class VoteModel(Vote, _Encoded):
    """A space in which the training items vote on their neighbours' labels.

    Attributes
    ----------
    encoder : Encoder
        From the kernels' rows or coordinates to that space.
    convergence : Convergence or None
        The solver's path, or None if nothing was learned.
    voters, voter_labels, class_weights, n_votes, temperature, floor
        As in `workbench.learn.vote.Vote`, whose methods take the vote.
    diagonals : dict of str to ndarray of shape (n_fitted,), optional
        For a diagonal W: each kernel's weights over the fitted items.
    effort : float, default=0.12
        Among more than 6,000 voters, only this share of their clusters is searched.

    Examples
    --------
    >>> from workbench import Study
    >>> model = Study("digits").run(model="average", kernels="ink", n_train=5).model
    >>> len(model.voters), model.probabilities(model.voters[:3]).shape
    (50, (3, 10))
    """

    diagonals: dict[str, Array] | None = None
    effort: float = SEARCH_EFFORT

    @cached_property
    def index(self) -> NeighbourIndex:
        """The voters, laid out for a search that is approximate among very many."""
        return NeighbourIndex(self.voters, self.effort if len(self.voters) > EXACT_VOTERS else 1)


@dataclass(frozen=True)
class MarginModel:
    """An SVM for each class against the rest, each on its own weighted sum of the m kernels.

    Two classes need one SVM only, for which the second class is positive. So `n_problems` is 1 for
    two classes, and otherwise their number.

    Attributes
    ----------
    encoder : Encoder
        From the kernels' rows or coordinates to the decision values, less the intercept.
    convergence : Convergence or None
        The solver's path, if there was one.
    intercept : ndarray of shape (n_problems,)
        The constant term of each decision value.
    temperature : float
        The scale by which decision values become probabilities.
    dual_coef : ndarray of shape (n_problems, n_fitted)
        α·y for each fitted item. It is zero unless the item is a support vector.
    kernel_weights : ndarray of shape (n_problems, m)
        The kernels' weights η.
    mixing : ndarray of shape (n_problems, m)
        The coefficient of each unscaled kernel in the sum.

    Examples
    --------
    >>> from workbench import Study
    >>> result = Study("digits").run()
    >>> result.model.kernel_weights.shape
    (10, 6)
    >>> result.model.probabilities(result.outputs(slice(0, 3))).shape
    (3, 10)
    """

    encoder: Encoder
    convergence: Convergence | None
    intercept: Array
    temperature: float
    dual_coef: Array
    kernel_weights: Array
    mixing: Array

    def probabilities(self, outputs: Array) -> Array:
        """Turn the encoder's outputs into probabilities.

        Parameters
        ----------
        outputs : ndarray of shape (n_items, n_problems)
            Decision values, less the intercept.

        Returns
        -------
        ndarray of shape (n_items, n_classes)
            Each row sums to 1.
        """
        return calibration.probabilities(outputs + self.intercept, self.temperature)


@dataclass(frozen=True)
class ClassifierModel:
    """A user's fitted classifier. Its inside is unknown, so nothing splits by kernel.

    Parameters
    ----------
    encoder : Encoder
        To the kernels' leading coordinates as they were given, for the embedding alone.
    estimator : classifier
        The fitted copy of what `add_learner` was given.
    classify : callable
        From a `FeatureBatch` to probabilities of shape (n, n_classes).
    kernel_weights : ndarray of shape (n_classes, m), or None
        The estimator's `kernel_weights_`, if it has such.
    convergence : None
        No duality gap is known.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from workbench import Study, add_learner, remove_learner
    >>> add_learner("bayes", GaussianNB(), on="features")
    >>> Study("digits").run(model="bayes").model.estimator
    GaussianNB()
    >>> remove_learner("bayes")
    """

    encoder: Encoder
    estimator: Any
    classify: Callable[[FeatureBatch], Array]
    kernel_weights: Array | None
    convergence: None = None


Model = VoteModel | MarginModel | ClassifierModel
"""Any kind of model that a learner's fit returns."""


def predict(model: Model, features: FeatureBatch, progress: Progress = silent) -> Array:
    """Apply a fitted model to some items.

    Parameters
    ----------
    model : VoteModel, MarginModel or ClassifierModel
        What a learner fitted.
    features : FeatureBatch
        The items' kernel rows or coordinates, as `features_of` gives them.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    ndarray of shape (n_items, n_classes)
        Probabilities as float32, before any smoothing or CRF.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.study.kernel_features import features_of
    >>> from workbench.study.learners import predict
    >>> result = Study("digits").run()
    >>> features = features_of(result.kernels, result.samples.items.test)
    >>> probabilities = predict(result.model, features)
    >>> probabilities.shape, round(float(probabilities[0].sum()), 3)
    ((539, 10), 1.0)
    """

    def vote(block: slice) -> Array:
        part = replace(
            features,
            count=block.stop - block.start,
            coordinates={name: each[block] for name, each in features.coordinates.items()},
            rows={name: each[block] for name, each in features.rows.items() if each is not None},
        )
        if isinstance(model, ClassifierModel):
            return model.classify(part).astype(np.float32)
        return model.probabilities(model.encoder(part)).astype(np.float32)

    if isinstance(model, VoteModel):
        _ = model.index  # laid out on all cores, before they are shared out
    # A search among many voters is quicker for many items at once.
    size = max(2 * _BLOCK, min(features.count // 16, 16 * _BLOCK))
    return np.concatenate(parallel_map(vote, blocks(features.count, size), progress, "Voting"))
