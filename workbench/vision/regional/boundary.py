"""Pixel interactions: boundary support, the colours just outside a region (equations 21, 22).

References
----------
B. McFee, C. Galleguillos and G. Lanckriet, "Contextual object localization with multiple
kernel nearest neighbor", IEEE Transactions on Image Processing, 2011.
"""

import numpy as np

from workbench.base.arrays import Arrays
from workbench.vision.colour import MARGINAL_BINS, marginal_bins
from workbench.vision.descriptor import Descriptor, FeatureOptions, KernelSpec
from workbench.vision.histograms import count_bins, normalised
from workbench.vision.regions import Regions, on_grid

_STEP = 3


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """Describe the colours in a ring just outside each region.

    Parameters
    ----------
    regions : Regions
        An image and its regions.
    fitted : dict
        Unused, since this descriptor learns nothing.
    options : FeatureOptions
        Unused.

    Returns
    -------
    dict
        Under "boundary", an array (n_regions, 48) of 16 bins for each of L*, a* and b*. A row
        sums to 1, or is zero if the region leaves no ring.

    Examples
    --------
    A black square has only white around it, which falls in the last bin of L*.

    >>> import numpy as np
    >>> from workbench.vision.descriptor import FeatureOptions
    >>> from workbench.vision.regional.boundary import describe
    >>> from workbench.vision.regions import Regions
    >>> cells = np.pad(np.zeros((12, 12), int), 12, constant_values=1)
    >>> image = np.dstack([255 * cells] * 3).astype(np.uint8)
    >>> regions = Regions(image, cells, np.array([[True, False]]))
    >>> int(describe(regions, {}, FeatureOptions())["boundary"][0, :16].argmax())
    15
    """
    rings = regions.rings(_STEP).reshape(len(regions), -1).astype(np.float32)
    samples = np.arange(rings.shape[1])
    bins = marginal_bins(on_grid(regions.lab, _STEP))
    return {"boundary": normalised(rings @ count_bins(samples, bins, len(samples), MARGINAL_BINS))}


BOUNDARY = Descriptor(
    "boundary",
    (
        KernelSpec(
            "boundary",
            "pi",
            "chi2",
            "The colours in a ring just outside the segment.",
            segments="large",
        ),
    ),
    describe,
)
