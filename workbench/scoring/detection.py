"""Detection as VOC 2007 scores it.

Boxes are (x, y, width, height). Taken by falling score, a detection is right if the object of its
class that it overlaps most has IoU > 0.5 and is not yet claimed. If that object is difficult, the
detection is ignored. AP is the mean of the best precision at eleven levels of recall.
Detections of equal score are accepted together, as no threshold can part them.
"""

from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array

WRONG, RIGHT, IGNORED = 0, 1, -1


@dataclass(frozen=True)
class Boxes:
    """Labelled boxes in several images. Every array has one row a box."""

    images: Array
    labels: Array
    boxes: Array


def box_iou(first: Array, second: Array) -> Array:
    """Intersection over union of boxes (..., 4), broadcast against each other."""
    lows = np.maximum(first[..., :2], second[..., :2])
    highs = np.minimum(first[..., :2] + first[..., 2:], second[..., :2] + second[..., 2:])
    shared = (highs - lows).clip(0).prod(axis=-1)
    union = first[..., 2:].prod(axis=-1) + second[..., 2:].prod(axis=-1) - shared
    return shared / np.maximum(union, 1e-12)


def match(found: Boxes, scores: Array, truth: Boxes, difficult: Array) -> Array:
    """RIGHT, WRONG or IGNORED for each detection."""
    best = best_overlaps(found, truth)
    hits = np.argsort(-scores, kind="stable")
    hits = hits[best[hits] >= 0]
    outcomes = np.full(len(scores), WRONG, np.int8)
    outcomes[hits[np.unique(best[hits], return_index=True)[1]]] = RIGHT
    outcomes[hits[difficult[best[hits]]]] = IGNORED
    return outcomes


def best_overlaps(found: Boxes, truth: Boxes) -> Array:
    """The object that each detection lays claim to.

    Parameters
    ----------
    found, truth : Boxes

    Returns
    -------
    ndarray
        (n_found,): the row of `truth` in the same image and class that it overlaps most, or -1 if
        no IoU is above 0.5.
    """
    n_labels = max(found.labels.max(initial=0), truth.labels.max(initial=0)) + 1
    keys = truth.images.astype(np.int64) * n_labels + truth.labels
    by_key = np.argsort(keys, kind="stable")
    wanted = found.images.astype(np.int64) * n_labels + found.labels
    first, last = (np.searchsorted(keys[by_key], wanted, side) for side in ("left", "right"))
    best_iou, best = np.full(len(wanted), 0.5), np.full(len(wanted), -1)
    for offset in range((last - first).max(initial=0)):
        open_ = np.flatnonzero(first + offset < last)
        candidates = by_key[first[open_] + offset]
        iou = box_iou(found.boxes[open_], truth.boxes[candidates])
        better = iou > best_iou[open_]
        best_iou[open_[better]], best[open_[better]] = iou[better], candidates[better]
    return best


def last_of_ties(scores: Array) -> Array:
    """Where a threshold that accepts a detection has to stop.

    Parameters
    ----------
    scores : ndarray
        (n,), falling.

    Returns
    -------
    ndarray
        For each, the place of the last that has the same score.
    """
    return np.searchsorted(-scores, -scores, "right") - 1


def average_precision(
    right: Array, weights: Array, n_objects: float, scores: Array | None = None
) -> float:
    """One class's AP at eleven levels of recall.

    Parameters
    ----------
    right, weights : ndarray
        Whether each detection is right, and how often it counts, by falling score.
    n_objects : float
        How many objects there are to find.
    scores : ndarray, optional
        Those scores, if any may be equal.

    Returns
    -------
    float
        From 0 to 1.
    """
    read = slice(None) if scores is None else last_of_ties(scores)
    found, made = np.cumsum(right * weights)[read], np.cumsum(weights)[read]
    recall, precision = found / n_objects, found / np.maximum(made, 1e-12)
    return float(np.mean([precision[recall >= level / 10].max(initial=0) for level in range(11)]))
