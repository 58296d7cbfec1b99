"""The bootstrap over test images.

Conventions
-----------
- A draw takes as many images as there are, with replacement. An image's items stay together.
- The draws depend only on the seed and the number of images, so runs on the same test images see
  the same draws, and any sum or difference of their resampled scores is paired.
- A score has no interval if fewer than `FEWEST_IMAGES` images show what it counts.
- A score rests on Kish's effective number of images, which is lower where a few of them hold most
  of its counts. `workbench.scoring.interval` widens the interval by that number.

References
----------
B. Efron and R. J. Tibshirani, "An Introduction to the Bootstrap", Chapman and Hall, 1993.

L. Kish, "Survey Sampling", Wiley, 1965.
"""

from collections.abc import Iterator
from dataclasses import astuple

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.scoring.interval import LEVEL, Interval, Intervals
from workbench.scoring.resampled import Resampled
from workbench.scoring.score import Score
from workbench.scoring.scorecard import ClassifyScorecard, Scorecard
from workbench.scoring.tally import Tally, ratio

__all__ = ["Interval", "Intervals", "Resampled", "intervals", "paired_intervals", "resample"]

DRAWS = 1000
FEWEST_IMAGES = 5
"""With fewer there is no interval: four images all move the same way by chance one time in 8."""

_CELLS_AT_ONCE = 2_000_000


def resample(scorecard: Scorecard, draws: int = DRAWS, seed: int = 0) -> Resampled:
    """Compute every score on the test images, and on many bootstrap draws of them.

    Parameters
    ----------
    scorecard : Scorecard
        A run's counts for each test image: `Result.scorecard`.
    draws : int, default=1000
        How many draws to make.
    seed : int, default=0
        The seed of the draws.

    Returns
    -------
    Resampled
        The draws of a score that rests on fewer than `FEWEST_IMAGES` images are NaN.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.scoring.bootstrap import resample
    >>> from workbench.scoring.scorecard import ClassifyScorecard, Tally
    >>> truth, predicted = np.arange(20) % 2, np.zeros(20, int)
    >>> card = ClassifyScorecard(Tally.count(np.arange(20), truth, predicted, (20, 2)))
    >>> drawn = resample(card, draws=100)
    >>> drawn.overall["accuracy"].shape, drawn.by_class["accuracy"].shape
    ((101,), (101, 2))
    >>> drawn.by_class["accuracy"][0].tolist()
    [1.0, 0.0]
    """
    n_images, scores = len(scorecard), scorecard.declared_scores
    blocks = image_weights(n_images, draws, seed, 1 + _CELLS_AT_ONCE // n_images)
    overall, by_class = scorecard.evaluate(blocks)
    sizes, class_sizes = {}, {}
    for score in scores:
        tally = getattr(scorecard, score.tally)
        sizes[score.name], of_classes, showing = _support(score, tally)
        if n_images < FEWEST_IMAGES:
            overall[score.name][1:] = np.nan
        if score.name in by_class:
            class_sizes[score.name] = of_classes
            by_class[score.name][1:, showing < FEWEST_IMAGES] = np.nan
    worst = {score.name: score.worst for score in scores if score.worst}
    return Resampled(overall, by_class, sizes, class_sizes, worst=worst)


def intervals(
    scorecard: Scorecard, *, level: float = LEVEL, draws: int = DRAWS, seed: int = 0
) -> Intervals:
    """Give every score of a run its confidence interval.

    Parameters
    ----------
    scorecard : Scorecard
        A run's counts for each test image: `Result.scorecard`.
    level : float, default=0.95
        The confidence level.
    draws : int, default=1000
        How many draws to make.
    seed : int, default=0
        The seed of the draws.

    Returns
    -------
    Intervals
        Overall and by class.

    Examples
    --------
    Ten right of ten doesn't show that a model is never wrong.

    >>> import numpy as np
    >>> from workbench.scoring.bootstrap import intervals
    >>> from workbench.scoring.scorecard import ClassifyScorecard, Tally
    >>> total = np.ones((10, 1), int)
    >>> found = intervals(ClassifyScorecard(Tally(total, total))).overall["accuracy"]
    >>> print(f"{found.value:.2f} [{found.low:.2f}, {found.high:.2f}]")
    1.00 [0.69, 1.00]
    """
    return resample(scorecard, draws, seed).intervals(level)


def paired_intervals(
    a: Scorecard,
    b: Scorecard,
    *,
    level: float = LEVEL,
    draws: int = DRAWS,
    seed: int = 0,
    same_run: bool | None = None,
) -> Intervals:
    """The change from one run to another.

    Parameters
    ----------
    a, b : Scorecard
        Of the same images in the same order.
    level : float, default=0.95
        The confidence level.
    draws : int, default=1000
        How many draws to make.
    seed : int, default=0
        The seed of the draws.
    same_run : bool, optional
        Whether they are one run, whose change is exactly nothing. Two runs that merely agree on
        these images may differ on others. By default they are one if they are one object, or
        agree down to their detections' confidences.

    Returns
    -------
    Intervals
        Of b − a, overall and by class.

    Raises
    ------
    WorkbenchError
        If the test images differ.

    Examples
    --------
    Mending six mistakes in twenty items, and making none, is a clear gain.

    >>> import numpy as np
    >>> from workbench.scoring.bootstrap import paired_intervals
    >>> from workbench.scoring.scorecard import ClassifyScorecard, Tally
    >>> total = np.ones((20, 1), int)
    >>> a = ClassifyScorecard(Tally(total * (np.arange(20) >= 6)[:, None], total))
    >>> b = ClassifyScorecard(Tally(total, total))
    >>> gain = paired_intervals(a, b).overall["accuracy"]
    >>> print(f"{gain.value:.1f}", gain.low > 0)
    0.3 True
    """
    if type(a) is not type(b) or not np.array_equal(_truth(a), _truth(b)):
        raise WorkbenchError("These scores come from different test images, so can't be paired.")
    before = resample(a, draws, seed)
    if _is_same_run(a, b) if same_run is None else same_run:
        return before.no_change().intervals(level)
    return (resample(b, draws, seed) - before).intervals(level)


def image_weights(n_images: int, draws: int, seed: int, at_once: int) -> Iterator[Array]:
    """How often each image counts: all ones, and then the draws, in blocks (n_images, at_once)."""
    rng = np.random.default_rng(seed)
    yield np.ones((n_images, 1))
    for done in range(0, draws, at_once):
        drawn = [rng.integers(n_images, size=n_images) for _ in range(min(at_once, draws - done))]
        yield np.column_stack([np.bincount(each, minlength=n_images) for each in drawn]) * 1.0


def _support(score: Score, tally: Tally) -> tuple[Array, Array, Array]:
    """The effective number of images overall and by class, and how many show each class."""
    own, showing = tally.total, np.count_nonzero(tally.total, axis=0)
    class_mean = score.overall is None
    if score.rests_on != "pairs":
        counted = getattr(tally, score.rests_on)
        counted = own if counted is None else counted
        return _size(_image_shares(counted, class_mean)), _size(counted), showing
    # An item is in a pair with every item on the other side.
    rest = own.sum(axis=1, keepdims=True) - own
    pairs = own * rest.sum(axis=0) + rest * own.sum(axis=0)
    showing = np.minimum(showing, np.count_nonzero(rest, axis=0))
    return _size(_image_shares(pairs, class_mean)), _size(pairs), showing


def _image_shares(totals: Array, class_mean: bool) -> Array:
    """(n_images,) weights in an overall score, from the counts (n_images, n_classes) under it."""
    return (totals / totals.sum(axis=0).clip(1) if class_mean else totals).sum(axis=1)


def _size(weights: Array) -> Array:
    """Kish's effective number of images, from their weights along the first axis."""
    weights = weights.astype(float)
    return np.fmax(ratio(weights.sum(axis=0) ** 2, np.square(weights).sum(axis=0)), 1)


def _is_same_run(a: Scorecard, b: Scorecard) -> bool:
    if a is b or isinstance(a, ClassifyScorecard) or not len(a.scores):
        return a is b
    return all(map(np.array_equal, _leaves(astuple(a)), _leaves(astuple(b))))


def _leaves(nested: tuple) -> list[Array]:
    return [leaf for part in nested for leaf in (part if isinstance(part, tuple) else [part])]


def _truth(scorecard: Scorecard) -> Array:
    if isinstance(scorecard, ClassifyScorecard):
        return scorecard.items.total
    return np.stack([scorecard.pixels.total, scorecard.objects])
