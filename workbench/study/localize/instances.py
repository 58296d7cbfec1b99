"""Objects of one class that touch, told apart by the boxes that their segments predict.

Within each connected region of a class, the predicted boxes gather around a few modes. Each mode
is an object, and takes the superpixels whose own prediction it matches best.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array
from workbench.base.threads import parallel_map
from workbench.scoring.detection import box_iou, shared_areas
from workbench.study.localize.objects import (
    FRAGMENT_POWER,
    SURE,
    Detections,
    components,
    membership,
)
from workbench.study.localize.superpixel_batch import SuperpixelBatch

# A class holds a superpixel if it has this share of the leading class's belief. Where it holds
# none of a region at the first share, the second gives a guess that ranks low.
_RIVALRY = (0.5, 0.15)
_SMALLEST_SHARE = 0.002  # of the photograph
_SAME_OBJECT, _STRAY = 0.5, 0.1  # IoUs between a mode and a predicted box
_SHARPNESS = 3
_LEAST_FILL = 0.12  # a further mode needs this share of its box to have voted for it
_COVERED = 0.85
_MOST_MODES, _MOST_SEEDS = 20, 200
_PREDICTED_SHARE = 0.3  # of an object's box. The rest is the box around its superpixels


@dataclass(frozen=True)
class _Instance:
    label: int
    box: Array
    score: float
    superpixels: Array


def objects_by_instance(
    batch: SuperpixelBatch, probabilities: Array, beliefs: Array, boxes: Array, background: int
) -> Detections:
    """Part the regions of each class into objects, and rank those.

    Parameters
    ----------
    batch : SuperpixelBatch
        The photographs' superpixels and segments.
    probabilities : ndarray of shape (n_segments, n_classes)
        Each segment's distribution over the classes.
    beliefs : ndarray of shape (n_superpixels, n_classes)
        Each superpixel's, with rows that sum to 1.
    boxes : ndarray of shape (n_segments, 4)
        The corners that each segment predicts for its object.
    background : int
        The class that is never an object, or -1.

    Returns
    -------
    Detections
        An object's score is its mean belief, times the IoU between its predicted box and the box
        of its superpixels. It is lowered for one that is small beside the rest of its class.
    """
    say = np.ones(len(boxes)) if background < 0 else 1.001 - probabilities[:, background]
    corners = batch.cover @ (boxes * say[:, None]) / (batch.cover @ say)[:, None]
    predicted = _sized(corners).astype(np.float32)
    starts = np.searchsorted(batch.images, np.arange(len(batch.segmentations) + 1))

    def find(image: int) -> list[_Instance]:
        own = slice(starts[image], starts[image + 1])
        return list(_instances(batch, image, own, beliefs[own], predicted[own], background))

    by_image = parallel_map(find, range(len(batch.segmentations)))
    found = [each for instances in by_image for each in instances]
    parts = [each.superpixels for each in found]
    owners = np.repeat(np.arange(len(found)), list(map(len, parts)))
    return Detections(
        np.repeat(np.arange(len(by_image)), list(map(len, by_image))),
        np.array([each.label for each in found], np.int64),
        np.array([each.box for each in found], float).reshape(-1, 4).round(1),
        np.array([each.score for each in found], float),
        membership(owners, np.concatenate([starts[:0], *parts]), (len(found), len(beliefs))),
    )


def _instances(
    batch: SuperpixelBatch,
    image: int,
    own: slice,
    beliefs: Array,
    predicted: Array,
    background: int,
) -> Iterator[_Instance]:
    areas, corners, edges = (
        batch.areas[own],
        batch.boxes[own],
        batch.segmentations[image].working.edges,
    )
    smallest, standing = _SMALLEST_SHARE * areas.sum(), beliefs / beliefs.max(axis=1, keepdims=True)
    for label in np.flatnonzero(areas @ (standing >= _RIVALRY[-1]) >= smallest).tolist():
        if label == background:
            continue
        belief, masses = beliefs[:, label], areas * beliefs[:, label]
        regions = list(_regions(standing[:, label], edges, areas, smallest))
        whole = sum(masses[region].sum() for region in regions)
        for region in regions:
            modes = _modes(predicted[region], masses[region])
            matches = box_iou(modes[:, None], predicted[region])
            for number, mode in enumerate(modes):
                part = region[(matches.argmax(axis=0) == number) & (matches[number] > _STRAY)]
                if areas[part].sum() < smallest:
                    continue
                mass = masses[part].sum()
                confidence = mass / areas[part].sum()
                sure = corners[part[belief[part] >= SURE * confidence]]
                seen = _sized(np.r_[sure[:, :2].min(axis=0), sure[:, 2:].max(axis=0)])
                score = confidence * box_iou(seen, mode) * (mass / whole) ** FRAGMENT_POWER
                box = _PREDICTED_SHARE * mode + (1 - _PREDICTED_SHARE) * seen
                yield _Instance(label, box, float(score), own.start + part)


def _regions(standing: Array, edges: Array, areas: Array, smallest: float) -> Iterator[Array]:
    """The superpixels of each connected region that a class holds, or else comes near to."""
    is_taken = np.zeros(len(areas), bool)
    for share in _RIVALRY:
        held = standing >= share
        regions = components(edges[held[edges].all(axis=1)], len(areas))
        for region in np.flatnonzero(np.bincount(regions, areas * held) >= smallest):
            members = np.flatnonzero(regions == region)
            if not is_taken[members].any():
                is_taken[members] = True
                yield members


def _modes(boxes: Array, masses: Array) -> Array:
    """(n_modes, 4): the boxes on which most of the weight agrees, the strongest first."""
    seeds = np.arange(len(boxes))[:: 1 + len(boxes) // _MOST_SEEDS]
    likeness = box_iou(boxes[seeds, None], boxes) ** _SHARPNESS
    modes: list[Array] = []
    is_open = np.ones(len(boxes), bool)
    while is_open[seeds].any() and len(modes) < _MOST_MODES:
        best = np.where(is_open[seeds], likeness @ (masses * is_open), -1).argmax()
        weights = likeness[best] * masses * is_open + 1e-12
        mode = weights @ boxes / weights.sum()
        agree = is_open & (box_iou(mode, boxes) > _SAME_OBJECT)
        agree[seeds[best]] = True
        is_open &= ~agree
        if not modes or masses[agree].sum() > _LEAST_FILL * mode[2:].prod():
            modes.append(mode)
    for number in reversed(range(1, len(modes))):
        if _lies_between(modes[number], np.delete(modes, number, axis=0)):
            del modes[number]
    return np.array(modes)


def _lies_between(mode: Array, others: Array) -> bool:
    """Segments on the seam of two objects predict the mean of their boxes, where nothing is."""
    covered = np.sort(shared_areas(mode, others))[::-1] / max(mode[2:].prod(), 1e-9)
    return bool(covered[0] < _COVERED <= covered[:2].sum())


def _sized(corners: Array) -> Array:
    """Corner boxes (..., 4) as x, y, width and height."""
    return np.concatenate([corners[..., :2], corners[..., 2:] - corners[..., :2]], axis=-1)
