"""Percentile bootstrap intervals over test images.

A draw takes as many images as there are, with replacement. The draws depend only on the seed and
the number of images, so runs on the same test images see the same draws, and any sum or
difference of their resampled scores is paired.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.scoring.detection import IGNORED, RIGHT
from workbench.scoring.scorecard import ClassifyScorecard, LocalizeScorecard, Scorecard, Tally

DRAWS = 1000
LEVEL = 0.95
FEWEST_IMAGES = 5
"""With fewer there is no interval: four images all move the same way by chance one time in 8."""

_CELLS_AT_ONCE = 2_000_000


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
    """Each metric on the test images as they are, in row 0, and then on every draw."""

    overall: Arrays
    """(1 + draws,)"""
    by_class: Arrays
    """(1 + draws, n_classes)"""

    def __add__(self, other: "Resampled") -> "Resampled":
        return self._with(other, np.add)

    def __sub__(self, other: "Resampled") -> "Resampled":
        return self._with(other, np.subtract)

    def times(self, factor: float | Array) -> "Resampled":
        """Scaled by one number, or by one for each row."""
        return self._with(self, lambda scores, _: (scores.T * factor).T)

    def intervals(self, level: float = LEVEL) -> Intervals:
        return Intervals(
            {name: _interval(scores, level) for name, scores in self.overall.items()},
            {name: _interval(scores, level) for name, scores in self.by_class.items()},
        )

    def _with(self, other: "Resampled", combine: Callable[[Array, Array], Array]) -> "Resampled":
        return Resampled(
            {name: combine(own, other.overall[name]) for name, own in self.overall.items()},
            {name: combine(own, other.by_class[name]) for name, own in self.by_class.items()},
        )


def intervals(
    scorecard: Scorecard, *, level: float = LEVEL, draws: int = DRAWS, seed: int = 0
) -> Intervals:
    """Every score with its interval, overall and by class."""
    return resample(scorecard, draws, seed).intervals(level)


def paired_intervals(
    a: Scorecard, b: Scorecard, *, level: float = LEVEL, draws: int = DRAWS, seed: int = 0
) -> Intervals:
    """The change from `a` to `b`, which must score the same images in the same order."""
    if type(a) is not type(b) or not np.array_equal(_truth(a), _truth(b)):
        raise WorkbenchError("These scores come from different test images, so can't be paired.")
    return (resample(b, draws, seed) - resample(a, draws, seed)).intervals(level)


def resample(scorecard: Scorecard, draws: int = DRAWS, seed: int = 0) -> Resampled:
    """What `scorecard.metrics(weights)` and `.by_class(weights)` give, for all draws at once."""
    if isinstance(scorecard, ClassifyScorecard):
        overall, by_class = _resample_items(scorecard, draws, seed)
        shown = {"accuracy": scorecard.items.total}
    else:
        overall, by_class = _resample_scenes(scorecard, draws, seed)
        shown = dict.fromkeys(by_class, scorecard.objects)
        shown["class_pixel_accuracy"] = scorecard.pixels.total
        shown["segment_accuracy"] = scorecard.segments.total
    for name, scores in by_class.items():
        scores[1:, np.count_nonzero(shown[name], axis=0) < FEWEST_IMAGES] = np.nan
    if len(scorecard) < FEWEST_IMAGES:
        for scores in overall.values():
            scores[1:] = np.nan
    return Resampled(overall, by_class)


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


def _resample_scenes(card: LocalizeScorecard, draws: int, seed: int) -> tuple[Arrays, Arrays]:
    labels = card.found.labels
    guesses = np.where(card.outcomes == IGNORED, -1, labels)
    found = Tally.count(
        card.found.images, guesses, np.where(card.outcomes == RIGHT, labels, -1), card.objects.shape
    )
    tallies = (card.pixels, card.segments, found)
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
        **{name: _class_mean(by_class[name]) for name in ("class_pixel_accuracy", "ap", "recall")},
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
        found = counted[right].cumsum(axis=0)
        precision = found / counted.cumsum(axis=0)[right].clip(1)
        recall = found / objects.clip(1)
        best = [precision.max(axis=0, where=recall >= level / 10, initial=0) for level in range(11)]
        return np.where(objects > 0, np.mean(best, axis=0), np.nan)

    blocks = []
    for weights in image_weights(len(card), draws, seed, at_once):
        classes = zip(by_label, card.objects.T @ weights, strict=True)
        blocks.append(np.column_stack([average(own, weights, count) for own, count in classes]))
    return np.vstack(blocks)


def _interval(scores: Array, level: float) -> Interval:
    """Draws that miss a class altogether say nothing about it, and are left out."""
    drawn = scores[1:]
    unknown = np.isnan(drawn).all(axis=0) | np.isnan(scores[0])
    ends = np.nanquantile(np.where(unknown, 0, drawn), [(1 - level) / 2, (1 + level) / 2], axis=0)
    low, high = np.where(unknown, np.nan, ends)
    return Interval(scores[0].copy(), low, high)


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
