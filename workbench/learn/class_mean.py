"""Deciding and comparing for the class mean, in which a rare class counts as much as any other."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from workbench.base.arrays import Array
from workbench.learn.calibration import UNFITTED, class_scores

_OFFSET_COST = 0.005
_UNEVEN = 1.25
_STANDARD_ERRORS = 2


class ClassMeanFit(NamedTuple):
    """What `fit_for_class_mean` finds."""

    offsets: Array
    """To be added to the decisions: (n_classes,), or (1,) for two classes."""
    temperature: float
    losses: Array
    """Each item's log loss."""


def is_uneven(y: Array) -> bool:
    """Whether the classes of the indices `y` differ enough in size for that to sway an SVM."""
    counts = np.unique(y, return_counts=True)[1]
    return bool(counts.max() > _UNEVEN * counts.min())


def even_weights(y: Array) -> Array:
    """Weights of items that sum to 1, and to the same for every class among the indices `y`."""
    counts = np.bincount(y)
    return 1 / (np.count_nonzero(counts) * counts[y])


def fit_for_class_mean(decisions: Array, y: Array) -> ClassMeanFit:
    """Shift held-out `decisions` to predict the classes `y` as if all were equally common.

    The likeliest class under that prior is the one that gives the best class-mean accuracy. Class
    weights alone don't get there: an SVM that fits every training item is not moved by them.
    """
    scores = class_scores(decisions)
    present, y, counts = np.unique(y, return_inverse=True, return_counts=True)
    offsets, known, count = np.zeros(scores.shape[1]), scores[:, present], len(present)
    if count < 2 or not (spread := known.std()):
        return ClassMeanFit(offsets[: decisions.shape[1]], UNFITTED, np.zeros(len(y)))
    weights, doubt = even_weights(y), 0.5 / (counts[y, None] + 2)
    targets = np.where(np.eye(count, dtype=bool)[y], 1 - doubt, doubt / (count - 1))
    known = known / spread

    def losses(line: Array) -> Array:
        logits = line[0] * known + line[1:]
        return logsumexp(logits, axis=1) - np.vecdot(logits, targets)

    def objective(line: Array) -> tuple[float, Array]:
        errors = weights[:, None] * (softmax(line[0] * known + line[1:], axis=1) - targets)
        pull = _OFFSET_COST * line[1:]
        gradient = np.r_[np.sum(errors * known), errors.sum(axis=0) + pull]
        return weights @ losses(line) + pull @ line[1:] / 2, gradient

    start, bounds = np.r_[1.0, np.zeros(count)], [(0.05, None)] + [(None, None)] * count
    line = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    temperature = float(spread / line[0])
    offsets[present] = temperature * line[1:]
    offsets = np.diff(offsets) if decisions.shape[1] == 1 else offsets
    return ClassMeanFit(offsets, temperature, losses(line))


def sure_gain(gains: Array, y: Array, standard_errors: float = _STANDARD_ERRORS) -> float:
    """The class mean of the items' `gains`, less what luck could have given.

    On a few hundred items, the best of many candidates is otherwise mostly luck.
    """
    weights = even_weights(y)
    mean = weights @ gains
    return float(mean - standard_errors * np.linalg.norm(weights * (gains - mean)))
