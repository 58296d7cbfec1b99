"""Detection as COCO scores it. The results equal those of `pycocotools.cocoeval.COCOeval`.

Conventions
-----------
- Detections are judged at ten IoUs, from 0.5 to 0.95. Taken by falling score, each claims the
  unclaimed object of its class that it overlaps most, if the IoU is at least that.
- A difficult object is a crowd. It is claimed only as a last resort, by any number of detections,
  which are then ignored. Its overlap is the share of the detection that lies within it.
- Only the 100 best detections of a class in an image count. Equal scores keep their order.
- Average precision (AP) is the mean of the best precision at 101 levels of recall.

References
----------
T.-Y. Lin and others, "Microsoft COCO: common objects in context", European Conference on Computer
Vision, 2014.
"""

from collections.abc import Callable

import numpy as np
from numba import njit

from workbench.base.arrays import Array
from workbench.scoring.detection import IGNORED, RIGHT, WRONG, Boxes, shared_areas

IOUS = np.linspace(0.5, 0.95, 10)

_RECALL_LEVELS = np.linspace(0, 1, 101)
_MOST_DETECTIONS = 100

Overlaps = Callable[[Array, Array], tuple[Array, Array, Array]]
"""From paired indices of detections and objects: the area in common, and the area of each."""


def coco_outcomes(
    found: Boxes, scores: Array, truth: Boxes, crowds: Array, overlaps: Overlaps | None = None
) -> Array:
    """Judge each detection against the true objects, at each of `IOUS`.

    Parameters
    ----------
    found, truth : Boxes
        The detections and the true objects.
    scores : ndarray of shape (n_found,)
        Each detection's confidence.
    crowds : ndarray of bool, of shape (n_truth,)
        The objects that count neither as found nor as missed.
    overlaps : callable, optional
        Measures masks. By default the boxes are compared.

    Returns
    -------
    ndarray of shape (n_found, 10)
        `RIGHT`, `WRONG` or `IGNORED`.
    """
    n_labels = max(found.labels.max(initial=0), truth.labels.max(initial=0)) + 1
    kinds, true_kinds = (
        each.images.astype(np.int64) * n_labels + each.labels for each in (found, truth)
    )
    ranked = np.lexsort((-scores, kinds))
    places = np.arange(len(ranked)) - np.searchsorted(kinds[ranked], kinds[ranked])
    ranked = ranked[places < _MOST_DETECTIONS]
    by_kind = np.lexsort((crowds, true_kinds))
    first, last = (
        np.searchsorted(true_kinds[by_kind], kinds[ranked], s) for s in ("left", "right")
    )
    starts = np.r_[0, np.cumsum(last - first)]
    detections = np.repeat(ranked, last - first)
    objects = by_kind[np.arange(starts[-1]) + np.repeat(first - starts[:-1], last - first)]
    if overlaps is None:
        boxes, true_boxes = found.boxes[detections], truth.boxes[objects]
        shared = shared_areas(boxes, true_boxes)
        own, true = boxes[:, 2:].prod(axis=1), true_boxes[:, 2:].prod(axis=1)
    else:
        shared, own, true = overlaps(detections, objects)
    ious = shared / np.maximum(np.where(crowds[objects], own, own + true - shared), 1e-12)
    outcomes = np.full((len(scores), len(IOUS)), IGNORED, np.int8)
    claims = np.full((len(ranked), len(IOUS)), WRONG, np.int8)
    claimed = np.zeros((len(IOUS), len(crowds)), bool)
    _claim(starts, objects, ious.astype(float), np.array(crowds, bool), IOUS, claimed, claims)
    outcomes[ranked] = claims
    return outcomes


def coco_average_precisions(
    outcomes: Array, images: Array, weights: Array, n_objects: Array
) -> Array:
    """One class's AP on several draws of the images, averaged over some IoUs.

    Parameters
    ----------
    outcomes : ndarray of shape (n_found, n_ious)
        As from `coco_outcomes`, by falling score.
    images : ndarray of shape (n_found,)
        Each detection's image.
    weights : ndarray of shape (n_images, n_draws)
        How often each image counts in each draw.
    n_objects : ndarray of shape (n_draws,)
        How many objects there are to find in each draw.

    Returns
    -------
    ndarray of shape (n_draws,)
        From 0 to 1, or NaN for a draw with no object.
    """
    by_iou, by_draw = np.array(outcomes.T, order="C"), np.array(weights.T, float, order="C")
    counts, sums = np.array(n_objects, float), np.zeros(len(by_draw))
    curve = np.empty((2, len(images)))
    _sum_precisions(
        by_iou, np.array(images, np.int64), by_draw, counts, _RECALL_LEVELS, curve, sums
    )
    return sums / (len(by_iou) * len(_RECALL_LEVELS))


@njit(cache=True, nogil=True)
def _claim(
    starts: Array,
    objects: Array,
    ious: Array,
    crowds: Array,
    least: Array,
    is_claimed: Array,
    outcomes: Array,
) -> None:
    """Each detection has a stretch of pairs, in which the crowds come last."""
    for level in range(len(least)):
        for detection in range(len(outcomes)):
            best, bar = -1, least[level]
            for pair in range(starts[detection], starts[detection + 1]):
                candidate = objects[pair]
                if best >= 0 and crowds[candidate] and not crowds[best]:
                    break
                if ious[pair] >= bar and (crowds[candidate] or not is_claimed[level, candidate]):
                    best, bar = candidate, ious[pair]
            if best >= 0:
                is_claimed[level, best] = True
                outcomes[detection, level] = IGNORED if crowds[best] else RIGHT


@njit(cache=True, nogil=True)
def _sum_precisions(
    outcomes: Array,
    images: Array,
    weights: Array,
    n_objects: Array,
    levels: Array,
    curve: Array,
    sums: Array,
) -> None:
    recalls, precisions = curve[0], curve[1]
    for draw in range(len(weights)):
        if n_objects[draw] == 0:
            sums[draw] = np.nan
            continue
        for verdicts in outcomes:
            hits, right, made = 0, 0.0, 0.0
            for detection in range(len(images)):
                weight = weights[draw, images[detection]] * (verdicts[detection] != IGNORED)
                made += weight
                if verdicts[detection] == RIGHT and weight > 0:
                    right += weight
                    recalls[hits], precisions[hits] = right / n_objects[draw], right / made
                    hits += 1
            best = 0.0
            for level in range(len(levels) - 1, -1, -1):
                while hits and recalls[hits - 1] >= levels[level]:
                    hits -= 1
                    best = max(best, precisions[hits])
                sums[draw] += best
