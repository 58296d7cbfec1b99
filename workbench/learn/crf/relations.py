"""Spatial relations between regions: which classes lie above, below, inside or around which."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.base.arrays import Array

RELATIONS = ("above", "below", "inside", "around")
"""The relations that one box can have to another, in the order of `Relations.counts`."""

_CONTAINED = 0.85  # of a box's area
_PSEUDO_COUNT = 2.0
_MOST_SEGMENTS, _SPEAKERS = 256, 32


@dataclass(frozen=True)
class Relations:
    """How often the objects of each class lie above, below, inside or around those of another.

    `fit_relations` makes one from the training images.

    Attributes
    ----------
    counts : ndarray of shape (4, n_classes, n_classes)
        Entry [r, c, d] counts the objects of class c in the relation `RELATIONS[r]` to one of
        class d.

    Examples
    --------
    Sky (class 0) has always been above water (class 1), so an undecided segment over water
    leans towards sky.

    >>> import numpy as np
    >>> from workbench.learn.crf import fit_relations
    >>> boxes = np.array([[0, 0, 10, 5], [0, 5, 10, 10]])
    >>> relations = fit_relations([(np.array([0, 1]), boxes)] * 20, n_classes=2)
    >>> votes = np.array([[0.5, 0.5], [0.0, 1.0]])
    >>> relations.revise(votes, boxes, np.array([50, 50]), strength=1.0).round(2).tolist()
    [[0.57, 0.43], [0.0, 1.0]]
    """

    counts: Array

    @property
    def potentials(self) -> Array:
        """How much likelier a relation is for a pair of classes than in general, as a logarithm.

        Whether the pair occurs at all is left to the co-occurrence model. The shape is that
        of `counts`.
        """
        overall = (self.counts.sum(axis=(1, 2), keepdims=True) + 1) / (self.counts.sum() + 4)
        smoothed = self.counts + _PSEUDO_COUNT * len(RELATIONS) * overall
        return np.log(smoothed / smoothed.sum(axis=0) / overall)

    def revise(self, probabilities: Array, boxes: Array, areas: Array, strength: float) -> Array:
        """Take one mean-field step, in which each segment hears the others in proportion to area.

        Of more than 256 segments, only the 32 largest are heard.

        Parameters
        ----------
        probabilities : ndarray of shape (n_segments, n_classes)
            The label distributions of one image's segments.
        boxes : ndarray of shape (n_segments, 4)
            Each segment's left, top, right and bottom.
        areas : ndarray of shape (n_segments,)
            The segments' sizes, in any unit.
        strength : float
            A factor on the potentials. At 0 nothing changes.

        Returns
        -------
        ndarray of shape (n_segments, n_classes)
            The revised distributions.
        """
        is_many = len(areas) > _MOST_SEGMENTS
        speakers = np.argsort(-areas, kind="stable")[:_SPEAKERS] if is_many else slice(None)
        linked = _links(boxes, boxes[speakers])
        say = areas[speakers] / areas[speakers].sum()
        heard = linked.astype(np.float32) @ (probabilities[speakers] * say[:, None])
        revised = probabilities * np.exp(strength * (heard @ self._between_classes).sum(0))
        return (revised / revised.sum(axis=1, keepdims=True)).astype(probabilities.dtype)

    @cached_property
    def _between_classes(self) -> Array:
        """The potentials by relation, speaker and hearer. A class says nothing of itself."""
        return (self.potentials * (1 - np.eye(self.counts.shape[1]))).transpose(0, 2, 1)


def relate(boxes: Array, others: Array | None = None) -> Array:
    """(n, m) indices into RELATIONS, of corner boxes to `others` or to themselves. -1 is none."""
    linked = _links(boxes, boxes if others is None else others)
    return np.where(linked.any(axis=0), linked.argmax(axis=0), -1)


def _links(boxes: Array, others: Array) -> Array:
    """(4, n, m): whether each relation holds. At most one does."""
    left, top, right, bottom = boxes.T.astype(np.float32, order="C")[..., None]
    lefts, tops, rights, bottoms = others.T.astype(np.float32, order="C")
    shared = np.maximum(np.minimum(right, rights) - np.maximum(left, lefts), 0)
    shared *= np.maximum(np.minimum(bottom, bottoms) - np.maximum(top, tops), 0)
    inside = shared >= _CONTAINED * ((right - left) * (bottom - top))
    around = shared >= _CONTAINED * ((rights - lefts) * (bottoms - tops))
    apart, level, levels = ~(inside | around), top + bottom, tops + bottoms
    above, below = apart & (level < levels), apart & (level > levels)
    return np.array([above, below, inside & ~around, around & ~inside])


def fit_relations(images: Iterable[tuple[Array, Array]], n_classes: int) -> Relations:
    """Count the spatial relations among the objects of each training image.

    A box is inside another that covers at least 85% of it. Otherwise the box with the higher
    centre is above. Two boxes that are each inside the other have no relation.

    Parameters
    ----------
    images : iterable of (labels, boxes)
        For each image, its objects' class indices, of shape (n_objects,), and their left, top,
        right and bottom, of shape (n_objects, 4).
    n_classes : int
        The number of classes, including any that no image shows.

    Returns
    -------
    Relations
        The counts, which can revise the votes in a new image.

    References
    ----------
    C. Galleguillos, A. Rabinovich and S. Belongie, "Object categorization using co-occurrence,
    location and appearance", CVPR, 2008.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.crf import RELATIONS, fit_relations
    >>> grass, cow = [0, 0, 100, 100], [40, 40, 60, 60]
    >>> relations = fit_relations([(np.array([0, 1]), np.array([grass, cow]))], n_classes=2)
    >>> dict(zip(RELATIONS, relations.counts[:, 1, 0].tolist()))
    {'above': 0, 'below': 0, 'inside': 1, 'around': 0}
    """
    counts = np.zeros((len(RELATIONS), n_classes, n_classes), np.int64)
    for labels, boxes in images:
        relation = relate(boxes)
        first, second = np.nonzero(relation >= 0)
        np.add.at(counts, (relation[first, second], labels[first], labels[second]), 1)
    return Relations(counts)
