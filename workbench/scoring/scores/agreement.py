"""Scores of the labels that also count false alarms: F1, and Matthews' correlation (MCC).

Conventions
-----------
- The mean of F1 is over the classes that the test items show.
- The overall MCC is Gorodkin's, of the whole confusion matrix. A class's is against the rest.
- A model that always gives one answer has an MCC of 0. Test items of one class have none.

References
----------
J. Gorodkin, "Comparing two K-category assignments by a K-category correlation coefficient",
Computational Biology and Chemistry 28, 2004.
"""

import numpy as np

from workbench.base.arrays import Array
from workbench.scoring.counts import Counts
from workbench.scoring.score import Score
from workbench.scoring.tally import ratio


def _f1(counts: Counts) -> Array:
    return ratio(2 * counts.right, np.where(counts.total > 0, counts.total + counts.predicted, 0))


def _mcc_of_each_class(counts: Counts) -> Array:
    total, predicted = counts.total, counts.predicted
    n = total.sum(axis=1, keepdims=True)
    covariance = n * counts.right - total * predicted
    return _correlation(covariance, total * (n - total), predicted * (n - predicted))


def _mcc(counts: Counts) -> Array:
    total, predicted = counts.total, counts.predicted
    n = total.sum(axis=1, keepdims=True)
    answers = np.hstack([predicted, n - predicted.sum(axis=1, keepdims=True)])  # none is one too
    terms = n * counts.right - total * predicted, total * (n - total), answers * (n - answers)
    return _correlation(*(each.sum(axis=1) for each in terms))


def _correlation(covariance: Array, of_truth: Array, of_answers: Array) -> Array:
    """From a covariance and the two variances."""
    found = ratio(covariance, np.sqrt(np.maximum(of_truth * of_answers, 0)))
    return np.where((of_truth > 0) & (of_answers <= 0), 0.0, found.clip(-1, 1))


F1 = Score(
    "f1",
    "F1",
    "The harmonic mean of a class's precision and recall, averaged over the classes.",
    task="classify",
    tally="items",
    by_class=_f1,
    has_tile=False,
)
MCC = Score(
    "mcc",
    "MCC",
    "Matthews' correlation of the labels with the truth: 1 if all are right, and 0 for guessing.",
    task="classify",
    tally="items",
    by_class=_mcc_of_each_class,
    overall=_mcc,
    rests_on="pairs",
    worst=-1,
    has_tile=False,
)
