"""Detection as VOC 2007 scores it.

Conventions
-----------
- Boxes are (x, y, width, height).
- Taken by falling score, a detection is right if the object of its class that it overlaps most has
  IoU > 0.5 and is not yet claimed. If that object is difficult, the detection is ignored.
- Average precision (AP) is the mean of the best precision at eleven levels of recall.
- Detections of equal score are accepted together, as no threshold can part them.

References
----------
M. Everingham, L. Van Gool, C. K. I. Williams, J. Winn and A. Zisserman, "The PASCAL Visual Object
Classes (VOC) Challenge", International Journal of Computer Vision 88, 2010.
"""

from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array

WRONG, RIGHT, IGNORED = 0, 1, -1

_RECALL_LEVELS = np.arange(11) / 10


@dataclass(frozen=True)
class Boxes:
    """Labelled boxes in several images. Every array has one row a box."""

    images: Array
    labels: Array
    boxes: Array


def shared_areas(first: Array, second: Array) -> Array:
    """The intersection of boxes (..., 4), broadcast against each other."""
    lows = np.maximum(first[..., :2], second[..., :2])
    highs = np.minimum(first[..., :2] + first[..., 2:], second[..., :2] + second[..., 2:])
    sides = (highs - lows).clip(0)
    return sides[..., 0] * sides[..., 1]


def box_iou(first: Array, second: Array) -> Array:
    """Intersection over union of boxes (..., 4), broadcast against each other."""
    shared = shared_areas(first, second)
    union = first[..., 2:].prod(axis=-1) + second[..., 2:].prod(axis=-1) - shared
    return shared / np.maximum(union, 1e-12)


def match(found: Boxes, scores: Array, truth: Boxes, difficult: Array) -> Array:
    """Judge each detection against the true objects.

    Parameters
    ----------
    found, truth : Boxes
        The detections and the true objects.
    scores : ndarray of shape (n_found,)
        Each detection's confidence. The more confident claims an object first.
    difficult : ndarray of bool, of shape (n_truth,)
        The objects that count neither as found nor as missed.

    Returns
    -------
    ndarray of shape (n_found,)
        `RIGHT`, `WRONG` or `IGNORED`.
    """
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
        The detections and the true objects.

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


def average_precisions(
    right: Array, weights: Array, n_objects: Array, scores: Array | None = None
) -> Array:
    """One class's AP on several draws of the images at once.

    Parameters
    ----------
    right : ndarray of bool, of shape (n_found,)
        Whether each detection is right, by falling score.
    weights : ndarray of shape (n_found, n_draws)
        How often each detection counts in each draw.
    n_objects : ndarray of shape (n_draws,)
        How many objects there are to find in each draw.
    scores : ndarray of shape (n_found,), optional
        The detections' scores, if any may be equal.

    Returns
    -------
    ndarray of shape (n_draws,)
        From 0 to 1, or NaN for a draw with no object.
    """
    # Precision peaks only at right detections, so only their thresholds are read.
    read = np.flatnonzero(right) if scores is None else last_of_ties(scores)[right]
    found = weights[right].cumsum(axis=0)[right.cumsum()[read] - 1]
    precision = found / np.maximum(weights.cumsum(axis=0)[read], 1e-12)
    recall = found / np.maximum(n_objects, 1e-12)
    reached = recall >= _RECALL_LEVELS[:, None, None]
    best = np.broadcast_to(precision, reached.shape).max(axis=1, where=reached, initial=0)
    return np.where(n_objects > 0, best.mean(axis=0), np.nan)
