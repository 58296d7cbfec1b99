"""Objects, from the label map or from overlapping segments."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from workbench.base.arrays import Array
from workbench.scoring.detection import Boxes
from workbench.study.localize.labelling import LabelMap
from workbench.study.localize.superpixel_batch import SuperpixelBatch

SMALLEST_SHARE = 0.004
"""A region of the label map is no object if it covers less of its photograph."""
SAME_OBJECT_IOU = 0.9

SURE = 0.85  # of the region's mean confidence
FRAGMENT_POWER = 0.3


@dataclass(frozen=True)
class Detections(Boxes):
    """The objects that were found in some photographs.

    Attributes
    ----------
    images : ndarray of shape (n_objects,)
        Each object's photograph, by its place among those that were labelled.
    labels : ndarray of shape (n_objects,)
        Class indices.
    boxes : ndarray of shape (n_objects, 4)
        x, y, width and height, in pixels of the original photograph.
    scores : ndarray of shape (n_objects,)
        Confidences from 0 to 1, by which average precision ranks the objects.
    members : sparse array of shape (n_objects, n_superpixels), optional
        The objects' masks: true for their superpixels, numbered through all the photographs.
    """

    scores: Array
    members: csr_array | None = None

    def where(self, kept: Array) -> "Detections":
        """The objects that a boolean mask, or an array of indices, picks out."""
        columns = self.images[kept], self.labels[kept], self.boxes[kept], self.scores[kept]
        return Detections(*columns, None if self.members is None else self.members[kept])


def objects_by_vote(batch: SuperpixelBatch, painted: LabelMap) -> Detections:
    """Connected regions of one label, boxed without their unsure fringes.

    The score is the mean confidence, lowered for a region that is small beside the rest of its
    class in the picture: that is most often a fragment.
    """
    first, second = batch.edges.T
    joined = batch.edges[painted.labels[first] == painted.labels[second]]
    regions = components(joined, len(batch.areas))
    areas = np.bincount(regions, batch.areas)
    confidences = np.bincount(regions, batch.areas * painted.confidences) / areas
    images, labels = _one_each(regions, batch.images), _one_each(regions, painted.labels)
    sure = painted.confidences >= SURE * confidences[regions]
    boxes = _united(regions[sure], batch.boxes[sure])
    kin = images * (labels.max() + 1) + labels
    shares = areas / np.bincount(batch.images, batch.areas)[images]
    scores = confidences * (areas / np.bincount(kin, areas)[kin]) ** FRAGMENT_POWER
    members = membership(regions, np.arange(len(regions)), (len(areas), len(regions)))
    found = Detections(images, labels, boxes, scores, members)
    return found.where((shares >= SMALLEST_SHARE) & (boxes[:, 2] > 0))


def objects_by_overlap(batch: SuperpixelBatch, probabilities: Array) -> Detections:
    """Find objects as the MKLMNN paper does: segments of one label that nearly coincide are one.

    Two segments are joined if they have the same likeliest class, and their intersection is at
    least 0.9 of their union. A segment that joins no other is an object by itself.

    Parameters
    ----------
    batch : SuperpixelBatch
        The photographs' segments.
    probabilities : ndarray of shape (n_segments, n_classes)
        Each segment's distribution over the classes.

    Returns
    -------
    Detections
        An object's box surrounds its segments, and its score is that of the surest of them.

    References
    ----------
    B. McFee, C. Galleguillos and G. Lanckriet, "Contextual Object Localization With Multiple Kernel
    Nearest Neighbor", IEEE Transactions on Image Processing, 2011.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.study.localize.objects import objects_by_overlap
    >>> result = Study("scenes").run()
    >>> scene = result.scene(result.samples.split.test[0])
    >>> found = objects_by_overlap(scene.batch, scene.steps["vote"])
    >>> found.boxes.shape[1], len(found.boxes) < len(scene.steps["vote"])
    (4, True)
    """
    labels = probabilities.argmax(axis=1)
    links = []
    for segmentation, span in zip(batch.segmentations, batch.segment_spans, strict=True):
        shared, areas = segmentation.shared_areas(), segmentation.segment_areas
        coincide = shared >= SAME_OBJECT_IOU * (areas[:, None] + areas - shared)
        links.append(
            np.argwhere(coincide & np.equal.outer(labels[span], labels[span])) + span.start
        )
    objects = components(np.vstack(links), len(labels))
    scores = np.zeros(objects.max() + 1)
    np.maximum.at(scores, objects, probabilities.max(axis=1))
    sizes = [span.stop - span.start for span in batch.segment_spans]
    images = _one_each(objects, np.repeat(np.arange(len(sizes)), sizes))
    boxes = _united(objects, np.vstack([each.segment_boxes for each in batch.segmentations]))
    superpixels, segments = batch.cover.tocoo().coords
    members = membership(objects[segments], superpixels, (len(scores), len(batch.areas)))
    found = Detections(images, _one_each(objects, labels), boxes, scores, members)
    return found.where(boxes[:, 2] > 0)


def membership(objects: Array, superpixels: Array, shape: tuple[int, int]) -> csr_array:
    """`Detections.members`, from pairs of an object and one of its superpixels."""
    return csr_array((np.ones(len(objects), bool), (objects, superpixels)), shape)


def components(links: Array, count: int) -> Array:
    """Number the connected sets among `count` nodes, given the (n_links, 2) pairs that touch."""
    graph = coo_array((np.ones(len(links), bool), links.T), shape=(count, count))
    return connected_components(graph, directed=False)[1]


def _one_each(owners: Array, values: Array) -> Array:
    """The value that each owner's parts share."""
    shared = np.zeros(owners.max() + 1, np.int64)
    shared[owners] = values
    return shared


def _united(owners: Array, corners: Array) -> Array:
    """Each owner's box around its parts' corner boxes, as x, y, width and height."""
    order = np.argsort(owners, kind="stable")
    starts = np.searchsorted(owners[order], np.arange(owners.max() + 1))
    lows = np.minimum.reduceat(corners[order, :2], starts)
    return np.hstack([lows, np.maximum.reduceat(corners[order, 2:], starts) - lows])
