"""Many photographs' superpixels as one graph, so that a whole split is labelled in one go."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.cache.memory import SHARED
from workbench.study.samples.segmentation import ImageSegmentation

_BLOCK = 6144  # superpixels, whose beliefs then stay in the processor's cache
_SMALL_SEGMENT_POWER = {False: 0.75, True: 0.4}  # among large segments, and among fine ones


@dataclass(frozen=True)
class SuperpixelBatch:
    """The superpixels and segments of several photographs, numbered through in their order.

    Attributes
    ----------
    segmentations : sequence of ImageSegmentation
        One for each photograph.
    segment_spans : list of slice
        Each photograph's rows among all segments.
    images : ndarray of shape (n_superpixels,)
        Each superpixel's photograph, by its place in `segmentations`.
    areas : ndarray of shape (n_superpixels,)
        Their sizes, in pixels.
    boxes : ndarray of shape (n_superpixels, 4)
        Their left, top, right and bottom edges.
    edges : ndarray of shape (n_edges, 2)
        The pairs of superpixels that touch.
    bonds : sparse array of shape (n_superpixels, n_superpixels)
        How strongly two neighbours are drawn to one label.
    cover : sparse array of shape (n_superpixels, n_segments)
        Each segment's say on a superpixel. Small segments have more, and a row sums to 1.
    """

    segmentations: Sequence[ImageSegmentation] = field(metadata=SHARED)
    segment_spans: list[slice]
    images: Array
    areas: Array
    boxes: Array
    edges: Array
    bonds: csr_array
    cover: csr_array

    @classmethod
    def of(cls, segmentations: Sequence[ImageSegmentation]) -> "SuperpixelBatch":
        """Join some photographs' segmentations into one graph."""
        cuts = [each.working for each in segmentations]
        sizes = [len(each.areas) for each in segmentations]
        firsts = np.cumsum([0, *sizes])
        starts = np.cumsum([0, *(len(each.segment_areas) for each in segmentations)])
        edges = np.vstack([cut.edges + first for cut, first in zip(cuts, firsts, strict=False)])
        bonds = np.concatenate([cut.bonds for cut in cuts])
        one_way = csr_array((bonds, edges.T), shape=(firsts[-1], firsts[-1]))

        holders = np.concatenate(
            [cut.partitions.T.ravel() + start for cut, start in zip(cuts, starts, strict=False)]
        )
        segment_areas = np.concatenate([each.segment_areas for each in segmentations])
        say = (segment_areas ** -_SMALL_SEGMENT_POWER[bool(segmentations[0].is_fine)])[holders]
        # A small picture has fewer levels, so the rows differ in length.
        depths = np.repeat([len(cut.partitions) for cut in cuts], sizes)
        pointers = np.r_[0, np.cumsum(depths)]
        say /= np.repeat(np.add.reduceat(say, pointers[:-1]), depths)
        return cls(
            segmentations=segmentations,
            segment_spans=list(map(slice, starts[:-1].tolist(), starts[1:].tolist())),
            images=np.repeat(np.arange(len(segmentations)), sizes),
            areas=np.concatenate([each.areas for each in segmentations]),
            boxes=np.vstack([each.boxes for each in segmentations]),
            edges=edges,
            bonds=one_way + one_way.T,
            cover=csr_array((say, holders, pointers), (firsts[-1], starts[-1])),
        )

    def blocks(self) -> list[slice]:
        """The superpixels, a few whole photographs at a time."""
        firsts = np.unique(np.searchsorted(self.images, self.images[::_BLOCK])).tolist()
        return list(map(slice, firsts, [*firsts[1:], len(self.images)]))

    def best_labels(self, pixels: Array | csr_array) -> Array:
        """The superpixels' labels if every segment were given the class that most of it shows.

        `pixels` is (n_superpixels, n_classes), and counts the true pixels.
        """
        covers = self.cover.copy() > 0  # comparing sorts a sparse matrix in place
        shown = (covers.T @ csr_array(pixels)).toarray()
        perfect = np.eye(shown.shape[1], dtype=np.float32)[shown.argmax(axis=1)]
        return (self.cover @ perfect).argmax(axis=1)
