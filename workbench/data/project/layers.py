"""Paint as runs of pixels, so that a stroke costs by its own size and not by its photograph's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from workbench.base.arrays import Array
from workbench.data.dataset import TrueObject
from workbench.data.truths import Shape

UNPAINTED = -3
"""Where what lies beneath shows. The eraser paints VOID, which hides it."""
_BEYOND = 2**63 - 1


@dataclass(frozen=True, eq=False)
class Layer:
    """A label for each pixel, in reading order. Neighbouring runs differ."""

    shape: Shape
    starts: Array
    labels: Array

    @classmethod
    def of_runs(cls, shape: Shape, starts: Array, labels: Array) -> "Layer":
        """Drop the empty runs, and join the equal ones."""
        is_filled = np.diff(starts, append=shape[0] * shape[1]) > 0
        starts, labels = starts[is_filled], labels[is_filled].astype(np.int16)
        is_new = np.append(True, labels[1:] != labels[:-1])
        return cls(shape, starts[is_new].astype(np.int64), labels[is_new])

    @classmethod
    def of_edges(cls, shape: Shape, edges: Array, label: int) -> "Layer":
        """One label, from the first edge to the second, from the third to the fourth, and so on."""
        labels = np.where(np.arange(len(edges) + 1) % 2, label, UNPAINTED)
        return cls.of_runs(shape, np.append(0, edges), labels)

    @classmethod
    def of_pixels(cls, labels: Array) -> "Layer":
        """The runs of a label map."""
        flat = labels.ravel()
        starts = np.append(0, np.flatnonzero(flat[1:] != flat[:-1]) + 1)
        return cls.of_runs(labels.shape, starts, flat[starts])

    def under(self, top: "Layer") -> "Layer":
        """This layer with another painted over it."""
        starts, labels = _merged(self.starts, self.labels, top.starts, top.labels)
        return Layer(self.shape, starts.copy(), labels.copy())

    def pixels(self, unpainted: int = UNPAINTED) -> Array:
        """(height, width) int16."""
        labels = np.where(self.labels == UNPAINTED, np.int16(unpainted), self.labels)
        lengths = np.diff(self.starts, append=self.shape[0] * self.shape[1])
        return np.repeat(labels, lengths).reshape(self.shape)

    def classes(self) -> tuple[int, ...]:
        """The classes that show."""
        return tuple(np.unique(self.labels[self.labels >= 0]).tolist())

    def objects(self) -> Iterator[TrueObject]:
        """Each 8-connected region of one class, by class and then from the top."""
        height, width = self.shape
        starts = np.union1d(self.starts, np.arange(height) * width)
        labels, lengths = self._at(starts), np.diff(starts, append=height * width)
        for label in self.classes():
            rows, left = np.divmod(starts[labels == label], width)
            right = left + lengths[labels == label]
            regions = _regions(rows, left, right, width)
            order = np.argsort(regions, kind="stable")
            for own in np.split(order, np.flatnonzero(np.diff(regions[order])) + 1):
                yield _object(label, rows[own], left[own], right[own])

    def _at(self, pixels: Array) -> Array:
        return self.labels[np.searchsorted(self.starts, pixels, "right") - 1]


def flattened(layers: Sequence[Layer]) -> Layer:
    """Layers painted in order. Halving keeps most merges small."""
    half = len(layers) // 2
    return flattened(layers[:half]).under(flattened(layers[half:])) if half else layers[0]


@njit(cache=True, nogil=True)
def _merged(
    starts: Array, labels: Array, top_starts: Array, top_labels: Array
) -> tuple[Array, Array]:
    """The runs that show when one layer lies on another."""
    most = len(starts) + len(top_starts)
    new_starts, new_labels = np.empty(most, np.int64), np.empty(most, np.int16)
    below = above = count = 0
    while below + above < most:
        start = min(
            starts[below] if below < len(starts) else _BEYOND,
            top_starts[above] if above < len(top_starts) else _BEYOND,
        )
        below += below < len(starts) and starts[below] == start
        above += above < len(top_starts) and top_starts[above] == start
        label = labels[below - 1] if top_labels[above - 1] == UNPAINTED else top_labels[above - 1]
        if count == 0 or label != new_labels[count - 1]:
            new_starts[count], new_labels[count] = start, label
            count += 1
    return new_starts[:count], new_labels[:count]


def _ranges(first: Array, counts: Array) -> tuple[Array, Array]:
    """`counts[i]` numbers from each `first[i]`: the `i` of each, and the numbers."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (first - np.cumsum(counts) + counts)[owners]


def _regions(rows: Array, left: Array, right: Array, width: int) -> Array:
    """A number for each run, shared by those that touch."""
    stride = width + 2  # so that the end of a row doesn't touch the start of the next
    starts, ends = rows * stride + left, rows * stride + right
    first = np.searchsorted(ends, starts + stride)
    above, below = _ranges(first, np.searchsorted(starts, ends + stride, "right") - first)
    touching = coo_array((np.ones(len(above), bool), (above, below)), (len(rows), len(rows)))
    return connected_components(touching, directed=False)[1]


def _object(label: int, rows: Array, left: Array, right: Array) -> TrueObject:
    x, y = int(left.min()), int(rows[0])
    width, height = int(right.max()) - x, int(rows[-1]) + 1 - y
    edges = (np.column_stack([left, right]) - x + (rows[:, None] - y) * width).ravel()
    lengths = np.diff(edges, prepend=0, append=width * height)
    mask = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(height, width)
    return TrueObject(label, (x, y, width, height), mask)
