"""What is kept of each photograph: its segments, and how they meet the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

import cv2
import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.data.dataset import BACKGROUND, VOID, TrueObject, Truth
from workbench.data.truths import window
from workbench.vision.histograms import count_bins
from workbench.vision.regions import cell_boxes, union_boxes
from workbench.vision.resize import resize
from workbench.vision.segments import FINE, Segmentation, segment
from workbench.vision.segments.segmentation import working_image

VERSION = 3
"""Of the segments and the choice of items: change it when they change."""


@dataclass(frozen=True)
class ImageSegmentation:
    """A photograph's segmentation, measured in the pixels of the original."""

    working: Segmentation
    """The superpixels and segments themselves, at working size."""
    size: Array
    """Height and width."""
    areas: Array
    """Of each superpixel."""
    boxes: Array
    """Of each superpixel: left, top, right and bottom."""
    segment_areas: Array
    segment_boxes: Array
    is_fine: bool = False

    def shared_areas(self) -> Array:
        """(n_segments, n_segments) pixels in common."""
        members = self.working.members.astype(np.float32)
        return (members * self.areas) @ members.T

    def working_image(self, image: Array) -> Array:
        """The photograph, at the size at which it was segmented."""
        return resize(image, *self.working.superpixels.shape)

    def full_size(self, values: Array) -> Array:
        """Paint one value for each superpixel over the original's pixels."""
        return values[resize_labels(self.working.superpixels, self.size)]


@dataclass(frozen=True)
class SegmentTruth:
    """The truth about a photograph's segments. Background, if there is any, is the last class."""

    counts: Array
    """(n_superpixels, n_classes) pixels of the original."""
    boxes_only: bool
    segment_labels: Array
    """The class that covers more than half of each segment, or -1."""
    segment_objects: Array
    """Likewise, the object."""
    labels: Array
    """Of each true object, as are the following."""
    boxes: Array
    """x, y, width and height."""
    difficult: Array
    best_segments: Array
    """The segment that matches the object best."""
    shapes_digest: str
    """A hash of where the objects lie, whatever their classes. Their vectors are filed under it."""
    covered: csr_array
    """(n_objects, n_superpixels) pixels that an object has in a superpixel."""
    has_masks: bool
    """Whether every object is known by its mask, and none by its box alone."""


def segment_image(image: Array, segmenter: str) -> ImageSegmentation:
    """Segment an RGB image of any size."""
    segmentation = segment(working_image(image, segmenter), segmenter)
    members = segmentation.members
    cells = resize_labels(segmentation.superpixels, image.shape[:2]).astype(np.int32)
    # A superpixel of an enlarged image may hold no original pixel, yet needs some weight.
    areas = np.bincount(cells.ravel(), minlength=members.shape[1]).clip(0.01).astype(np.float32)
    boxes = cell_boxes(cells, len(areas))
    size = np.array(image.shape[:2])
    return ImageSegmentation(
        segmentation,
        size,
        areas,
        boxes,
        members @ areas,
        union_boxes(boxes, members),
        segmenter in FINE,
    )


def segment_truth(segmentation: ImageSegmentation, truth: Truth, n_classes: int) -> SegmentTruth:
    """Lay a photograph's truth over its segments. `n_classes` counts background too."""
    cells = resize_labels(segmentation.working.superpixels, segmentation.size).astype(np.int32)
    members, n_cells = csr_array(segmentation.working.members), len(segmentation.areas)
    labels = class_map(truth, n_classes)
    counts = count_bins(cells, labels - VOID, n_cells, n_classes + 1)[:, 1:]
    covered = np.zeros((n_cells, len(truth.objects)), np.float32)
    for column, each in zip(covered.T, truth.objects, strict=True):
        column[:] = np.bincount(_under(cells, each), minlength=n_cells)
    shared = members @ covered
    unions = segmentation.segment_areas[:, None] + covered.sum(axis=0) - shared
    return SegmentTruth(
        counts=counts,
        boxes_only=truth.boxes_only,
        segment_labels=majority(members @ counts, segmentation.segment_areas),
        segment_objects=majority(shared, segmentation.segment_areas),
        labels=np.array([each.label for each in truth.objects], np.int64),
        boxes=np.array([each.box for each in truth.objects], float).reshape(-1, 4),
        difficult=np.array([each.difficult for each in truth.objects], bool),
        best_segments=(shared / unions).argmax(axis=0),
        shapes_digest=_shapes_digest(truth.objects),
        covered=csr_array(covered.T),
        has_masks=not truth.boxes_only and all(each.mask is not None for each in truth.objects),
    )


def class_map(truth: Truth, n_classes: int) -> Array:
    """The true labels, with background as the last class and VOID for the rest."""
    return np.where(truth.labels == BACKGROUND, n_classes - 1, truth.labels).astype(np.int32)


def object_mask(true_object: TrueObject, size: Sequence[int] | Array) -> Array:
    """The object on a whole image. One known only by its box fills that box."""
    mask = np.zeros(tuple(size), bool)
    mask[window(true_object.box)] = True if true_object.mask is None else true_object.mask
    return mask


def working_mask(true_object: TrueObject, segmentation: ImageSegmentation) -> Array:
    """The object at working size. However small it is, it keeps a pixel."""
    height, width = segmentation.working.superpixels.shape
    whole = object_mask(true_object, segmentation.size).astype(np.float32)
    cover = cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)
    return cover >= min(0.5, cover.max())


def resize_labels(labels: Array, size: Sequence[int] | Array) -> Array:
    """A map of labels at another height and width. Each pixel takes the nearest label."""
    rows, columns = (
        (2 * np.arange(new) + 1) * old // (2 * new)
        for old, new in zip(labels.shape, size, strict=True)
    )
    return labels if labels.shape == tuple(size) else labels[rows][:, columns]


def _shapes_digest(objects: Sequence[TrueObject]) -> str:
    digest = sha256()
    for each in objects:
        mask = b"" if each.mask is None else np.packbits(each.mask).tobytes()
        digest.update(np.array([*each.box, len(mask)], float).tobytes() + mask)
    return digest.hexdigest()


def _under(cells: Array, true_object: TrueObject) -> Array:
    within = cells[window(true_object.box)]
    return within.ravel() if true_object.mask is None else within[true_object.mask]


def majority(shares: Array, areas: Array) -> Array:
    """For each row of pixel counts, the column that covers more than half of its area, or -1."""
    return np.column_stack([areas / 2, shares]).argmax(axis=1) - 1
