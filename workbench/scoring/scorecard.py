"""Scores, kept for each test image so that images can be resampled.

Class means leave out the classes that the test images don't show. A score with nothing to count
is NaN. `weights` says how often each image counts, and defaults to once.
"""

from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array
from workbench.scoring.detection import IGNORED, RIGHT, Boxes, average_precision

METRIC_TITLES = {
    "accuracy": "Class mean",
    "overall_accuracy": "Overall",
    "pixel_accuracy": "Pixels",
    "class_pixel_accuracy": "Class mean",
    "ap": "AP",
    "recall": "Recall",
    "precision": "Precision",
    "segment_accuracy": "Segments",
}


@dataclass(frozen=True)
class Tally:
    """(n_images, n_classes) counts by true class: how many were right, of how many."""

    right: Array
    total: Array

    @classmethod
    def count(
        cls, images: Array, truth: Array, predicted: Array, shape: tuple[int, int]
    ) -> "Tally":
        """From one row an item. Items whose truth is negative are left out."""
        known = truth >= 0
        cells = images[known] * shape[1] + truth[known]
        hits = cells[(truth == predicted)[known]]
        size = shape[0] * shape[1]
        return cls(*(np.bincount(each, minlength=size).reshape(shape) for each in (hits, cells)))

    def by_class(self, weights: Array) -> Array:
        return _ratio(weights @ self.right, weights @ self.total)

    def overall(self, weights: Array) -> float:
        return float(_ratio((weights @ self.right).sum(), (weights @ self.total).sum()))


@dataclass(frozen=True)
class ClassifyScorecard:
    items: Tally

    def __len__(self) -> int:
        return len(self.items.total)

    def by_class(self, weights: Array | None = None) -> dict[str, Array]:
        return {"accuracy": self.items.by_class(_or_once(weights, len(self)))}

    def metrics(self, weights: Array | None = None) -> dict[str, float]:
        return {
            "accuracy": _mean(self.by_class(weights)["accuracy"]),
            "overall_accuracy": self.items.overall(_or_once(weights, len(self))),
        }


@dataclass(frozen=True)
class LocalizeScorecard:
    pixels: Tally
    segments: Tally
    """Over the automatic segments that lie more than half in one class."""
    objects: Array
    """(n_images, n_classes) counts of the objects to be found."""
    found: Boxes
    scores: Array
    outcomes: Array

    def __len__(self) -> int:
        return len(self.objects)

    def by_class(self, weights: Array | None = None) -> dict[str, Array]:
        weights = _or_once(weights, len(self))
        objects, counted = weights @ self.objects, self._counted(weights)
        right, labels = self.outcomes == RIGHT, self.found.labels
        ranked = np.argsort(-self.scores, kind="stable")
        ap = np.full(len(objects), np.nan)
        for label in np.flatnonzero(objects):
            own = ranked[labels[ranked] == label]
            ap[label] = average_precision(
                right[own], counted[own], objects[label], self.scores[own]
            )
        hits = np.bincount(labels, right * counted, len(objects))
        return {
            "class_pixel_accuracy": self.pixels.by_class(weights),
            "ap": ap,
            "recall": _ratio(hits, objects),
            "precision": _ratio(hits, np.bincount(labels, counted, len(objects))),
            "segment_accuracy": self.segments.by_class(weights),
        }

    def metrics(self, weights: Array | None = None) -> dict[str, float]:
        weights = _or_once(weights, len(self))
        by_class, counted = self.by_class(weights), self._counted(weights)
        return {
            "pixel_accuracy": self.pixels.overall(weights),
            **{name: _mean(by_class[name]) for name in ("class_pixel_accuracy", "ap", "recall")},
            "precision": float(_ratio(counted[self.outcomes == RIGHT].sum(), counted.sum())),
            "segment_accuracy": self.segments.overall(weights),
        }

    def _counted(self, weights: Array) -> Array:
        return weights[self.found.images] * (self.outcomes != IGNORED)


Scorecard = ClassifyScorecard | LocalizeScorecard


def _or_once(weights: Array | None, count: int) -> Array:
    return np.ones(count) if weights is None else np.asarray(weights, float)


def _ratio(part: Array, whole: Array) -> Array:
    return np.divide(part, whole, out=np.full(np.shape(whole), np.nan), where=whole > 0)


def _mean(values: Array) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan
