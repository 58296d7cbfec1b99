"""Bootstrap intervals over test images, with room for a kind of image that they missed.

A draw takes as many images as there are, with replacement. The draws depend only on the seed and
the number of images, so runs on the same test images see the same draws, and any sum or
difference of their resampled scores is paired.

Draws alone can't hold a mistake that the test images lack, so ten right of ten would get [1, 1].
Each draw is therefore joined by one unseen image, with the Beta(1, n) share that one of n + 1
has in the Bayesian bootstrap. It gets the worst possible score for the low end, and the best for
the high end. Clopper and Pearson's exact interval arises in the same way, and is what this gives
for a count that is all right or all wrong.
"""

from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.scoring.detection import IGNORED, RIGHT, last_of_ties
from workbench.scoring.scorecard import ClassifyScorecard, LocalizeScorecard, Scorecard, Tally

DRAWS = 1000
LEVEL = 0.95
FEWEST_IMAGES = 5
"""With fewer there is no interval: four images all move the same way by chance one time in 8."""

_CELLS_AT_ONCE = 2_000_000
_CLASS_MEANS = ("accuracy", "class_pixel_accuracy", "ap", "recall")


@dataclass(frozen=True)
class Interval:
    """Scalars for an overall score, and (n_classes,) arrays by class. Unknown ends are NaN."""

    value: Array
    low: Array
    high: Array


@dataclass(frozen=True)
class Intervals:
    overall: dict[str, Interval]
    by_class: dict[str, Interval]


@dataclass(frozen=True)
class Resampled:
    """Each metric on the test images as they are, in row 0, and then on every draw.

    Take differences of these, and not of their arrays, so that the sizes are kept.

    Attributes
    ----------
    overall : dict of str to ndarray
        By metric, (1 + draws,).
    by_class : dict of str to ndarray
        By metric, (1 + draws, n_classes).
    sizes, class_sizes : dict of str to ndarray
        By metric, how many images of equal weight a score rests on: a scalar, and (n_classes,).
        Without one, a metric has the plain percentile interval, or none if its draws are all equal.
    signed : bool
        These are differences, from -1 to 1. Scores lie between 0 and 1.
    """

    overall: Arrays
    by_class: Arrays
    sizes: Arrays = field(default_factory=dict)
    class_sizes: Arrays = field(default_factory=dict)
    signed: bool = False

    def __add__(self, other: "Resampled") -> "Resampled":
        return self._with(other, np.add)

    def __sub__(self, other: "Resampled") -> "Resampled":
        return replace(self._with(other, np.subtract), signed=True)

    def times(self, factor: float | Array) -> "Resampled":
        """Scaled by one number, or by one for each row."""
        return self._with(self, lambda scores, _: (scores.T * factor).T)

    def only(self, metric: str, label: int | None = None) -> "Resampled":
        """One score by itself.

        Parameters
        ----------
        metric : str
            The metric's name.
        label : int, optional
            A class's index. By default the score is the overall one.

        Returns
        -------
        Resampled
            Its `overall` holds that score alone, under the metric's name.
        """
        if label is None:
            scores, size = self.overall[metric], self.sizes.get(metric)
        else:
            scores, size = self.by_class[metric][:, label], self.class_sizes.get(metric)
            size = None if size is None else size[label]
        return Resampled(
            {metric: scores}, {}, {} if size is None else {metric: size}, {}, self.signed
        )

    def no_change(self) -> "Resampled":
        """This run's difference from itself, which no unseen image could move.

        Returns
        -------
        Resampled
            Zeros, whose intervals are [0, 0].
        """
        sizes, class_sizes = (
            {name: np.full(scores.shape[1:], np.inf) for name, scores in each.items()}
            for each in (self.overall, self.by_class)
        )
        return replace(self - self, sizes=sizes, class_sizes=class_sizes)

    def intervals(self, level: float = LEVEL) -> Intervals:
        """Every score with its interval.

        Parameters
        ----------
        level : float
            The confidence level.

        Returns
        -------
        Intervals
            Overall and by class.
        """
        worst = -1 if self.signed else 0

        def of(scores: Arrays, sizes: Arrays) -> dict[str, Interval]:
            return {name: _interval(scores[name], sizes.get(name), worst, level) for name in scores}

        return Intervals(of(self.overall, self.sizes), of(self.by_class, self.class_sizes))

    def _with(self, other: "Resampled", combine: Callable[[Array, Array], Array]) -> "Resampled":
        def paired(own: Arrays, others: Arrays, how: Callable[[Array, Array], Array]) -> Arrays:
            return {name: how(own[name], others[name]) for name in own if name in others}

        return Resampled(
            paired(self.overall, other.overall, combine),
            paired(self.by_class, other.by_class, combine),
            paired(self.sizes, other.sizes, np.minimum),
            paired(self.class_sizes, other.class_sizes, np.minimum),
            self.signed or other.signed,
        )


def intervals(
    scorecard: Scorecard, *, level: float = LEVEL, draws: int = DRAWS, seed: int = 0
) -> Intervals:
    """Every score with its interval, overall and by class."""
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
    level : float
        The confidence level.
    draws, seed : int
        How many draws to make, and their seed.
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
    """
    if type(a) is not type(b) or not np.array_equal(_truth(a), _truth(b)):
        raise WorkbenchError("These scores come from different test images, so can't be paired.")
    before = resample(a, draws, seed)
    if _is_same_run(a, b) if same_run is None else same_run:
        return before.no_change().intervals(level)
    return (resample(b, draws, seed) - before).intervals(level)


def resample(scorecard: Scorecard, draws: int = DRAWS, seed: int = 0) -> Resampled:
    """What `scorecard.metrics(weights)` and `.by_class(weights)` give, for all draws at once.

    Parameters
    ----------
    scorecard : Scorecard
        A run's counts for each test image.
    draws, seed : int
        How many draws to make, and their seed.

    Returns
    -------
    Resampled
        The draws of a score that rests on fewer than `FEWEST_IMAGES` images are NaN.
    """
    if isinstance(scorecard, ClassifyScorecard):
        overall, by_class = _resample_items(scorecard, draws, seed)
        shown = counted = dict.fromkeys(overall, scorecard.items.total)
    else:
        overall, by_class = _resample_scenes(scorecard, draws, seed)
        shown = dict.fromkeys(overall, scorecard.objects)
        shown["pixel_accuracy"] = shown["class_pixel_accuracy"] = scorecard.pixels.total
        shown["segment_accuracy"] = scorecard.segments.total
        counted = shown | {"precision": _detections(scorecard).total}
    for name, scores in by_class.items():
        scores[1:, np.count_nonzero(shown[name], axis=0) < FEWEST_IMAGES] = np.nan
    if len(scorecard) < FEWEST_IMAGES:
        for scores in overall.values():
            scores[1:] = np.nan
    sizes = {name: _size(_image_shares(counted[name], name in _CLASS_MEANS)) for name in overall}
    return Resampled(overall, by_class, sizes, {name: _size(counted[name]) for name in by_class})


def image_weights(n_images: int, draws: int, seed: int, at_once: int) -> Iterator[Array]:
    """How often each image counts: all ones, and then the draws, in blocks (n_images, at_once)."""
    rng = np.random.default_rng(seed)
    yield np.ones((n_images, 1))
    for done in range(0, draws, at_once):
        drawn = [rng.integers(n_images, size=n_images) for _ in range(min(at_once, draws - done))]
        yield np.column_stack([np.bincount(each, minlength=n_images) for each in drawn]) * 1.0


def _resample_items(card: ClassifyScorecard, draws: int, seed: int) -> tuple[Arrays, Arrays]:
    right, total = _summed([card.items.right, card.items.total], draws, seed)
    by_class = _ratio(right, total)
    overall = {"accuracy": _class_mean(by_class), "overall_accuracy": _pooled(right, total)}
    return overall, {"accuracy": by_class}


def _detections(card: LocalizeScorecard) -> Tally:
    labels = card.found.labels
    guesses = np.where(card.outcomes == IGNORED, -1, labels)
    return Tally.count(
        card.found.images, guesses, np.where(card.outcomes == RIGHT, labels, -1), card.objects.shape
    )


def _resample_scenes(card: LocalizeScorecard, draws: int, seed: int) -> tuple[Arrays, Arrays]:
    tallies = (card.pixels, card.segments, _detections(card))
    counts = [each for tally in tallies for each in (tally.right, tally.total)]
    *sums, objects = _summed([*counts, card.objects], draws, seed)
    pixels, segments, detections = sums[0:2], sums[2:4], sums[4:6]
    by_class = {
        "class_pixel_accuracy": _ratio(*pixels),
        "ap": _average_precisions(card, draws, seed),
        "recall": _ratio(detections[0], objects),
        "precision": _ratio(*detections),
        "segment_accuracy": _ratio(*segments),
    }
    overall = {
        "pixel_accuracy": _pooled(*pixels),
        **{name: _class_mean(by_class[name]) for name in by_class if name in _CLASS_MEANS},
        "precision": _pooled(*detections),
        "segment_accuracy": _pooled(*segments),
    }
    return overall, by_class


def _summed(counts: list[Array], draws: int, seed: int) -> list[Array]:
    """Counts (n_images, n_classes) summed over each draw's images: (1 + draws, n_classes)."""
    n_images = len(counts[0])
    sparse = [csr_array(each.T).astype(float) for each in counts]  # an image shows few classes
    blocks = image_weights(n_images, draws, seed, 1 + _CELLS_AT_ONCE // n_images)
    sums = [[each @ weights for each in sparse] for weights in blocks]
    return [np.hstack(parts).T for parts in zip(*sums, strict=True)]


def _average_precisions(card: LocalizeScorecard, draws: int, seed: int) -> Array:
    """(1 + draws, n_classes). Precision peaks only at right detections, so only they are read."""
    ranked = np.argsort(-card.scores, kind="stable")
    ranked = ranked[card.outcomes[ranked] != IGNORED]
    by_label = [ranked[card.found.labels[ranked] == each] for each in range(card.objects.shape[1])]
    at_once = 1 + _CELLS_AT_ONCE // max(len(card), *map(len, by_label))

    def average(own: Array, weights: Array, objects: Array) -> Array:
        counted, right = weights[card.found.images[own]], card.outcomes[own] == RIGHT
        read = last_of_ties(card.scores[own])[right]
        found = counted[right].cumsum(axis=0)[right.cumsum()[read] - 1]
        precision = found / counted.cumsum(axis=0)[read].clip(1)
        recall = found / objects.clip(1)
        best = [precision.max(axis=0, where=recall >= level / 10, initial=0) for level in range(11)]
        return np.where(objects > 0, np.mean(best, axis=0), np.nan)

    blocks = []
    for weights in image_weights(len(card), draws, seed, at_once):
        classes = zip(by_label, card.objects.T @ weights, strict=True)
        blocks.append(np.column_stack([average(own, weights, count) for own, count in classes]))
    return np.vstack(blocks)


def _image_shares(totals: Array, class_mean: bool) -> Array:
    """(n_images,) weights in an overall score, from the counts (n_images, n_classes) under it."""
    return (totals / totals.sum(axis=0).clip(1) if class_mean else totals).sum(axis=1)


def _size(weights: Array) -> Array:
    """Kish's effective number of images, from their weights along the first axis."""
    weights = weights.astype(float)
    return np.fmax(_ratio(weights.sum(axis=0) ** 2, np.square(weights).sum(axis=0)), 1)


def _interval(scores: Array, size: Array | None, worst: float, level: float) -> Interval:
    """Draws that miss a class altogether say nothing about it, and are left out."""
    unknown = np.isnan(scores[1:]).all(axis=0) | np.isnan(scores[0])
    drawn, tail = np.where(unknown, 0, scores[1:]), (1 - level) / 2
    unseen: Array | float = 0.0
    if size is not None and len(drawn):
        # The draws come in random order, so Beta(1, n)'s quantiles can stand for its samples.
        unseen = 1 - np.power.outer(np.linspace(0, 1, len(drawn)), 1 / size)
    low = np.nanquantile(drawn + unseen * (worst - drawn), tail, axis=0)
    high = np.nanquantile(drawn + unseen * (1 - drawn), 1 - tail, axis=0)
    if size is None:
        unknown |= low == high
    low, high = np.where(unknown, np.nan, [low, high])
    return Interval(scores[0].copy(), low, high)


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


def _ratio(part: Array, whole: Array) -> Array:
    return part / np.where(whole > 0, whole, np.nan)


def _pooled(part: Array, whole: Array) -> Array:
    return _ratio(part.sum(axis=1), whole.sum(axis=1))


def _class_mean(scores: Array) -> Array:
    return _pooled(np.nan_to_num(scores), ~np.isnan(scores))
