"""The regions of one photograph whose label a prediction disputes."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np
from scipy import ndimage

from workbench.base.arrays import Array
from workbench.data.dataset import VOID, Box, Truth
from workbench.data.project.boxes import boxes_in
from workbench.data.truths import connected_objects, window
from workbench.study.samples.segmentation import class_map, resize_labels

_MOSTLY_WRONG = 0.25
"""A true region is doubted as a whole if the prediction agrees on less than this share of it."""
_LEAST_PIXELS = 20  # at working size
_SLIVER = 0.008  # a part's radius, as a share of the longer side
_IN_A_BOX = 0.5  # the share of a box that its object is taken to fill
_Candidate = tuple[int, Array, bool, Box | None]
"""A true class, a mask at working size, whether that is a whole true region, and its box if any."""


@dataclass(frozen=True)
class Prediction:
    """What a judge makes of a photograph, at working size. Background is the last class."""

    superpixels: Array
    beliefs: Array
    """(n_superpixels, n_classes) probabilities."""
    labels: Array
    """Each superpixel's class in the label map."""


@dataclass(frozen=True)
class Region:
    """Connected pixels of one true class that a model calls something else."""

    photo: int
    label: int
    suggested: int
    belief: float
    """The mean probability of `label` over the region."""
    probability: float
    """That of `suggested`."""
    radius: float
    """Of the largest disc that fits in it, as a share of the photograph's longer side."""
    is_whole: bool
    """Whether it is all of a true region, and not a part of one."""
    boxes_only: bool
    """Whether its photograph is annotated with boxes, and has no masks."""
    true_box: Box | None
    """The annotated box that it is, if it is one. `box` bounds the part of that which shows."""
    box: tuple[int, int, int, int]
    """x, y, width and height, in the photograph's own pixels."""
    pixels: int
    shape: tuple[int, int]
    """The photograph's height and width."""
    packed: bytes
    """The mask within the box, compressed: a list may hold thousands, of large photographs."""

    def mask(self) -> Array:
        """The region on the whole photograph."""
        _, _, width, height = self.box
        bits = np.unpackbits(np.frombuffer(zlib.decompress(self.packed), np.uint8))
        whole = np.zeros(self.shape, bool)
        whole[window(self.box)] = bits[: width * height].reshape(height, width)
        return whole


def disputed_regions(
    photo: int, truth: Truth, prediction: Prediction, has_background: bool
) -> list[Region]:
    """True regions that the model rejects whole, and the thick parts that it rejects of others."""
    n_classes = prediction.beliefs.shape[1]
    full = class_map(truth, n_classes)
    labels = resize_labels(full, prediction.superpixels.shape)
    background = n_classes - 1 if has_background else None
    found = []
    boxed = [each.label for each in boxes_in(truth)]
    candidates = chain(
        _boxes(truth, labels),
        _candidates(np.where(np.isin(labels, boxed), VOID, labels), prediction),
    )
    for label, mask, is_whole, true_box in candidates:
        beliefs = _mean_beliefs(prediction, mask, background if true_box else None)
        suggested, radius = int(beliefs.argmax()), _radius(mask)
        if beliefs[suggested] <= beliefs[label] or (radius < _SLIVER and not is_whole):
            continue
        # A whole region keeps its true outline, so that mending it leaves no rim behind.
        reach = ndimage.binary_dilation(mask, np.ones((3, 3))) if is_whole else mask
        exact = _filled(true_box, full.shape) if true_box else resize_labels(reach, full.shape)
        exact = exact & (full == label)
        x, y, width, height = cv2.boundingRect(exact.astype(np.uint8))
        if width:
            found.append(
                Region(
                    photo=photo,
                    label=label,
                    suggested=suggested,
                    belief=float(beliefs[label]),
                    probability=float(beliefs[suggested]),
                    radius=radius,
                    is_whole=is_whole,
                    boxes_only=truth.boxes_only,
                    true_box=true_box,
                    box=(x, y, width, height),
                    pixels=int(np.count_nonzero(exact)),
                    shape=full.shape,
                    packed=zlib.compress(np.packbits(exact[y : y + height, x : x + width]).data, 1),
                )
            )
    return found


def class_beliefs(truth: Truth, prediction: Prediction) -> Array:
    """(n_classes, n_classes): the mean beliefs over each true class. NaN for one that is absent."""
    n_superpixels, n_classes = prediction.beliefs.shape
    labels = resize_labels(class_map(truth, n_classes), prediction.superpixels.shape)
    known = labels >= 0
    cells = labels[known] * n_superpixels + prediction.superpixels[known]
    counts = np.bincount(cells, minlength=n_classes * n_superpixels).reshape(n_classes, -1)
    totals = counts.sum(axis=1, keepdims=True)
    return counts @ prediction.beliefs / np.where(totals > 0, totals, np.nan)


def _boxes(truth: Truth, labels: Array) -> Iterator[_Candidate]:
    """Each box by itself, even where two touch. It takes in background, so no part is blamed."""
    boxes = (each for each in boxes_in(truth) if not each.difficult)
    scale = np.tile(np.divide(labels.shape, truth.labels.shape)[::-1], 2)
    for label, box in dict.fromkeys((each.label, each.box) for each in boxes):
        x, y, width, height = box * scale
        mask = _filled((x, y, width, height), labels.shape) & (labels == label)
        if np.count_nonzero(mask) >= _LEAST_PIXELS:
            yield label, mask, True, box


def _filled(box: Box, shape: tuple[int, ...]) -> Array:
    mask = np.zeros(shape, bool)
    mask[window(box)] = True
    return mask


def _candidates(labels: Array, prediction: Prediction) -> Iterator[_Candidate]:
    predicted = prediction.labels[prediction.superpixels]
    for label, region in _regions(labels):
        if np.mean(predicted[region] == label) < _MOSTLY_WRONG:
            yield label, region, True, None
            continue
        for _, part in _regions(np.where(region & (predicted != label), predicted, -1)):
            yield label, part, False, None


def _regions(labels: Array) -> Iterator[tuple[int, Array]]:
    for each in connected_objects(labels, _LEAST_PIXELS):
        mask = np.zeros(labels.shape, bool)
        mask[window(each.box)] = each.mask
        yield each.label, mask


def _mean_beliefs(prediction: Prediction, mask: Array, without: int | None) -> Array:
    """Over the mask, or over the half of it that looks least like the class `without`."""
    cells = prediction.superpixels[mask]
    if without is not None:
        order = np.argsort(prediction.beliefs[cells, without], kind="stable")
        cells = cells[order[: round(_IN_A_BOX * len(cells))]]
    return np.bincount(cells, minlength=len(prediction.beliefs)) @ prediction.beliefs / len(cells)


def _radius(mask: Array) -> float:
    distances = cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 3)
    return float(distances.max()) / max(mask.shape)
