"""Pixel interactions: boundary support, the colours just outside a region (equations 21, 22)."""

import numpy as np

from workbench.base.arrays import Arrays
from workbench.vision.colour import MARGINAL_BINS, marginal_bins
from workbench.vision.descriptor import Descriptor, FeatureOptions, KernelSpec
from workbench.vision.histograms import count_bins, normalised
from workbench.vision.regions import Regions, on_grid

_STEP = 3


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    rings = regions.rings(_STEP).reshape(len(regions), -1).astype(np.float32)
    samples = np.arange(rings.shape[1])
    bins = marginal_bins(on_grid(regions.lab, _STEP))
    return {"boundary": normalised(rings @ count_bins(samples, bins, len(samples), MARGINAL_BINS))}


BOUNDARY = Descriptor(
    "boundary",
    (KernelSpec("boundary", "pi", "chi2", "The colours in a ring just outside the segment."),),
    describe,
)
