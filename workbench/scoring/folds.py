"""Scores on the folds of a cross-validation, and intervals that allow for the folds' overlap.

Conventions
-----------
- The score is the mean over the J folds. Folds share training items, so the variance of that mean
  is taken as (1/J + n_test/n_train)·s², with Student's t on J − 1 degrees of freedom. This is
  Nadeau and Bengio's corrected resampled t.
- A fold that lacks a class has no class mean that compares with another's, and a fold of one item
  has no ROC area. If any fold lacks a class, the score is that of all folds' predictions pooled,
  and s² is the variance of the jackknife's pseudo-values, which leave out one fold at a time.
- Folds that all agree would give an interval of no width. So each end reaches at least as far as
  unseen items could move it, as in `workbench.scoring.interval`. For n items that are all right,
  that is Clopper and Pearson's exact interval.
- A few folds can agree by chance, so an accuracy's interval is at least as wide as the binomial one
  of its items.
- Runs on the same folds are paired fold by fold, so take differences before intervals.

References
----------
C. Nadeau and Y. Bengio, "Inference for the generalization error", Machine Learning 52, 2003.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri, stdtrit

from workbench.base.arrays import Array, Arrays
from workbench.base.threads import blocks
from workbench.scoring.interval import LEVEL, Interval, Intervals
from workbench.scoring.scorecard import ClassifyScorecard
from workbench.scoring.scores import SCORES
from workbench.scoring.tally import ratio

_BLOCK = 64
_SHARES = ("accuracy", "overall_accuracy")


@dataclass(frozen=True)
class FoldScores:
    """Each metric on each fold, or its pseudo-value there. Their mean is the score."""

    overall: Arrays
    """By metric, (n_folds,)."""
    by_class: Arrays
    """By metric, (n_folds, n_classes)."""
    test_ratio: float
    """A fold's test items for each of its training items."""
    class_sizes: Array
    """(n_classes,): how many independent items of each class were ever tested."""
    signed: bool = False
    """Whether these are differences of scores."""

    def __add__(self, other: "FoldScores") -> "FoldScores":
        return self._with(other, np.add)

    def __sub__(self, other: "FoldScores") -> "FoldScores":
        return replace(self._with(other, np.subtract), signed=True)

    def times(self, factor: float | Array) -> "FoldScores":
        """Scale every score by one number, or the mean scores by each of several, a row each."""
        if np.ndim(factor):
            return self._with(self, lambda scores, _: np.multiply.outer(factor, _mean(scores)))
        return self._with(self, lambda scores, _: scores * factor)

    def no_change(self) -> "FoldScores":
        """A run's difference from itself, which no unseen item could move."""
        return replace(self - self, class_sizes=np.full(len(self.class_sizes), np.inf))

    def intervals(self, level: float = LEVEL, sampled: "FoldScores | None" = None) -> Intervals:
        """Every score with its interval.

        If the scores are means of random estimates, `sampled` has a row for each of those, and the
        error of their mean is added.
        """

        def of(scores: Arrays, estimates: Arrays, size: Callable[[str], Array]) -> dict:
            found = {}
            for name, each in scores.items():
                worst = SCORES[name].worst
                bounds = (worst - 1, 1 - worst) if self.signed else (worst, 1.0)
                is_share = name in _SHARES and not self.signed
                extra = _variance(estimates[name]) / len(estimates[name]) if estimates else 0.0
                found[name] = corrected_interval(
                    each, self.test_ratio, size(name), bounds, level, extra, is_share
                )
            return found

        overall, by_class = (sampled.overall, sampled.by_class) if sampled else ({}, {})
        return Intervals(
            of(self.overall, overall, self._size),
            of(self.by_class, by_class, lambda _: self.class_sizes),
        )

    def _size(self, metric: str) -> Array:
        """How many items of equal weight a score rests on. A class mean leans on rare classes."""
        sizes = self.class_sizes[self.class_sizes > 0]
        if metric == "overall_accuracy" or np.isinf(sizes).any():
            return sizes.sum()
        return len(sizes) ** 2 / (1 / sizes).sum()

    def _with(self, other: "FoldScores", combine: Callable[[Array, Array], Array]) -> "FoldScores":
        return FoldScores(
            {name: combine(each, other.overall[name]) for name, each in self.overall.items()},
            {name: combine(each, other.by_class[name]) for name, each in self.by_class.items()},
            self.test_ratio,
            np.minimum(self.class_sizes, other.class_sizes),
            self.signed or other.signed,
        )


def score_folds(
    truths: Sequence[Array], probabilities: Sequence[Array], test_ratio: float, class_sizes: Array
) -> FoldScores:
    """Score each fold's predictions, (n_test, n_classes), against its true classes."""
    count = len(truths)
    if tests_every_class(truths):
        cards = map(ClassifyScorecard.of, truths, probabilities)
        rows = [card.evaluate([np.ones((len(card), 1))]) for card in cards]
        overall, by_class = (
            {name: np.concatenate([row[name] for row in part]) for name in part[0]}
            for part in zip(*rows, strict=True)
        )
        return FoldScores(overall, by_class, test_ratio, class_sizes)
    fold_of = np.repeat(np.arange(count), [len(each) for each in truths])
    card = ClassifyScorecard.of(np.concatenate(truths), np.concatenate(probabilities), fold_of)
    left_out = np.arange(-1, count)  # first none, and then each fold
    weights = (np.arange(count)[:, None] != left_out[part] for part in blocks(count + 1, _BLOCK))
    overall, by_class = (
        {name: _pseudo_values(each[0], each[1:]) for name, each in part.items()}
        for part in card.evaluate(each.astype(float) for each in weights)
    )
    return FoldScores(overall, by_class, test_ratio, class_sizes)


def tests_every_class(truths: Sequence[Array]) -> bool:
    """Whether each fold tests every class that any fold tests."""
    count = len(np.unique(np.concatenate(truths)))
    return all(len(np.unique(each)) == count for each in truths)


def corrected_interval(
    scores: Array,
    test_ratio: float,
    size: Array | float = np.inf,
    bounds: tuple[float, float] = (0.0, 1.0),
    level: float = LEVEL,
    extra_variance: Array | float = 0.0,
    is_share: bool = False,
) -> Interval:
    """The mean of some folds' scores, with Nadeau and Bengio's interval.

    Parameters
    ----------
    scores : ndarray of shape (n_folds,) or (n_folds, n_classes)
        NaN is left out. With fewer than two folds, the ends are NaN.
    test_ratio : float
        A fold's test items for each of its training items: 1/4 for five folds.
    size : float or ndarray of shape (n_classes,), optional
        How many independent items were tested. It sets the interval's least reach.
    bounds : tuple of float, default=(0, 1)
        The worst and the best value that the score can take.
    level : float, default=0.95
        The confidence level.
    extra_variance : float or ndarray of shape (n_classes,), default=0
        Of the mean, from any other source.
    is_share : bool, default=False
        Whether the score is a share of the items, whose interval is then at least the binomial one.

    Returns
    -------
    Interval

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.scoring.folds import corrected_interval
    >>> found = corrected_interval(np.array([0.7, 0.8, 0.8, 0.8, 0.9]), 1 / 4)
    >>> print(f"{found.value:.3f} [{found.low:.3f}, {found.high:.3f}]")
    0.800 [0.668, 0.932]
    """
    count, mean, tail = (~np.isnan(scores)).sum(axis=0), _mean(scores), (1 - level) / 2
    variance = (1 / np.maximum(count, 1) + test_ratio) * _variance(scores) + extra_variance
    reach = -stdtrit(np.maximum(count - 1, 1), tail) * np.sqrt(variance)
    if is_share:
        binomial = np.sqrt(np.clip(mean * (1 - mean), 0, None) / np.maximum(size, 1))
        reach = np.maximum(reach, -ndtri(tail) * binomial)
    unseen, (worst, best) = 1 - tail ** (1 / np.maximum(size, 1)), bounds
    low = mean - np.maximum(reach, unseen * (mean - worst))
    high = mean + np.maximum(reach, unseen * (best - mean))
    return Interval(mean.clip(worst, best), low.clip(worst, best), high.clip(worst, best))


def _pseudo_values(whole: Array, without: Array) -> Array:
    """Centred on the pooled score. A class that one fold alone tests has no spread to show."""
    values = whole + (len(without) - 1) * (_mean(without) - without)
    is_lone = np.isnan(without).any(axis=0)
    values = np.where(is_lone, np.nan, values)
    values[0] = np.where(is_lone, whole, values[0])
    return values


def _mean(scores: Array) -> Array:
    return ratio(np.nansum(scores, axis=0), (~np.isnan(scores)).sum(axis=0))


def _variance(scores: Array) -> Array:
    squares = np.nansum(np.square(scores - _mean(scores)), axis=0)
    return ratio(squares, (~np.isnan(scores)).sum(axis=0) - 1)
