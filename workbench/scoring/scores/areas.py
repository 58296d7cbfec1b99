"""Scores of the probabilities, at every threshold: the ROC area and average precision.

Conventions
-----------
- `workbench.scoring.ranking` orders the items, for each class against the rest.
- The ROC area is the share of pairs of a positive and a negative that are in the right order. A
  tie counts as half.
- Average precision is the mean, over the positives, of the precision at each one's probability.
  It is not interpolated, as the AP of boxes is.
- Both are means over the classes that the test items show, and NaN without probabilities.
"""

import numpy as np

from workbench.base.arrays import Array
from workbench.scoring.counts import Counts
from workbench.scoring.score import Score


def _areas(counts: Counts) -> tuple[Array, Array]:
    ranking = counts.scorecard.ranking
    if ranking is None:
        return np.full(counts.total.shape, np.nan), np.full(counts.total.shape, np.nan)
    return ranking.areas(counts.weights, counts.total)


ROC_AUC = Score(
    "roc_auc",
    "ROC area",
    "How often an item of a class gets more of its probability than another item does, averaged "
    "over the classes. Guessing gets half.",
    task="classify",
    tally="items",
    by_class=lambda counts: counts.shared(_areas)[0],
    rests_on="pairs",
)
AVERAGE_PRECISION = Score(
    "average_precision",
    "Avg. precision",
    "The area under a class's precision-recall curve, averaged over the classes.",
    task="classify",
    tally="items",
    by_class=lambda counts: counts.shared(_areas)[1],
    has_tile=False,
)
