"""Spatial relations between regions: which classes lie above, below, inside or around which."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array

RELATIONS = ("above", "below", "inside", "around")

_CONTAINED = 0.85  # of a box's area
_PSEUDO_COUNT = 2.0


@dataclass(frozen=True)
class Relations:
    counts: Array
    """(4, n_classes, n_classes): [r, c, d] counts objects of class c in relation r to one of d."""

    @property
    def potentials(self) -> Array:
        """How much likelier a relation is for a pair of classes than in general, as a logarithm.

        Whether the pair occurs at all is left to the co-occurrence model.
        """
        overall = (self.counts.sum(axis=(1, 2), keepdims=True) + 1) / (self.counts.sum() + 4)
        smoothed = self.counts + _PSEUDO_COUNT * len(RELATIONS) * overall
        return np.log(smoothed / smoothed.sum(axis=0) / overall)

    def revise(self, probabilities: Array, boxes: Array, areas: Array, strength: float) -> Array:
        """One mean-field step, in which each segment hears the others in proportion to area."""
        linked = relate(boxes) == np.arange(len(RELATIONS))[:, None, None]
        heard = linked.astype(np.float32) @ (probabilities * (areas / areas.sum())[:, None])
        potentials = self.potentials * (1 - np.eye(self.counts.shape[1]))
        revised = probabilities * np.exp(strength * (heard @ potentials.transpose(0, 2, 1)).sum(0))
        return (revised / revised.sum(axis=1, keepdims=True)).astype(probabilities.dtype)


def relate(boxes: Array) -> Array:
    """(n, n) indices into RELATIONS, of row to column, for corner boxes (n, 4). -1 is none."""
    left, top, right, bottom = boxes.T.astype(np.float32)
    widths = np.minimum.outer(right, right) - np.maximum.outer(left, left)
    heights = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
    areas = (right - left) * (bottom - top)
    inside = widths.clip(0) * heights.clip(0) >= _CONTAINED * areas[:, None]
    higher = np.less.outer(top + bottom, top + bottom)
    return np.select([inside & inside.T, inside, inside.T, higher, higher.T], [-1, 2, 3, 0, 1], -1)


def fit_relations(images: Iterable[tuple[Array, Array]], n_classes: int) -> Relations:
    """Count the relations among each image's objects, given as labels and corner boxes."""
    counts = np.zeros((len(RELATIONS), n_classes, n_classes), np.int64)
    for labels, boxes in images:
        relation = relate(boxes)
        first, second = np.nonzero(relation >= 0)
        np.add.at(counts, (relation[first, second], labels[first], labels[second]), 1)
    return Relations(counts)
