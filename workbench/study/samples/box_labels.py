"""Labels to train on, for the fine regions of a photograph that is annotated with boxes alone."""

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.study.samples.segmentation import ImageSegmentation, SegmentTruth, majority

_OBJECT, _BACKGROUND = 0.9, 0.7  # the shares enclosed above which, and below which, it is sure


def labels_within_boxes(segmentation: ImageSegmentation, truth: SegmentTruth) -> Array:
    """Each segment's class, or -1, once the background that a box takes in is left out.

    Background runs on past a box, and an object doesn't. So a superpixel is judged by how much of
    the segments above it, at every level, lies in boxes.
    """
    cut = segmentation.working
    members = csr_array(cut.members)
    outside = members @ truth.counts[:, -1] / segmentation.segment_areas
    enclosed = 1 - outside[cut.partitions].mean(axis=0)
    counts = truth.counts * (enclosed >= _OBJECT)[:, None]
    counts[:, -1] = np.where(enclosed < _BACKGROUND, truth.counts.sum(axis=1), truth.counts[:, -1])
    return majority(members @ counts, segmentation.segment_areas)
