"""Many photographs' superpixels as one graph, so that a whole split is labelled in one go."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.study.cache.memory import SHARED
from workbench.study.localize.outline import Outline

_SMALL_SEGMENT_POWER = 0.75


@dataclass(frozen=True)
class Sheet:
    outlines: Sequence[Outline] = field(metadata=SHARED)
    segment_spans: list[slice]
    """Each photograph's rows among all segments."""
    images: Array
    """For each superpixel, its photograph's place in `outlines`."""
    areas: Array
    boxes: Array
    edges: Array
    bonds: csr_array
    cover: csr_array
    """(n_superpixels, n_segments): each segment's say on a superpixel. Small ones have more."""

    @classmethod
    def of(cls, outlines: Sequence[Outline]) -> "Sheet":
        cuts = [each.segmentation for each in outlines]
        sizes = [len(each.areas) for each in outlines]
        firsts = np.cumsum([0, *sizes])
        starts = np.cumsum([0, *(len(each.segment_areas) for each in outlines)])
        edges = np.vstack([cut.edges + first for cut, first in zip(cuts, firsts, strict=False)])
        bonds = np.concatenate([cut.bonds for cut in cuts])
        one_way = csr_array((bonds, edges.T), shape=(firsts[-1], firsts[-1]))

        holders = np.vstack(
            [cut.partitions.T + start for cut, start in zip(cuts, starts, strict=False)]
        )
        segment_areas = np.concatenate([each.segment_areas for each in outlines])
        say = (segment_areas**-_SMALL_SEGMENT_POWER)[holders]
        say /= say.sum(axis=1, keepdims=True)
        pointers = np.arange(0, holders.size + 1, holders.shape[1])
        return cls(
            outlines=outlines,
            segment_spans=list(map(slice, starts[:-1].tolist(), starts[1:].tolist())),
            images=np.repeat(np.arange(len(outlines)), sizes),
            areas=np.concatenate([each.areas for each in outlines]),
            boxes=np.vstack([each.boxes for each in outlines]),
            edges=edges,
            bonds=one_way + one_way.T,
            cover=csr_array((say.ravel(), holders.ravel(), pointers), (firsts[-1], starts[-1])),
        )
