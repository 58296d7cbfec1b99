"""A region's colour: the paper's three L*a*b* histograms, and one of joint colour words.

References
----------
B. McFee, C. Galleguillos and G. Lanckriet, "Contextual object localization with multiple
kernel nearest neighbor", IEEE Transactions on Image Processing, 2011.
"""

from collections.abc import Sequence

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress
from workbench.vision.colour import MARGINAL_BINS, marginal_bins
from workbench.vision.descriptor import Descriptor, FeatureOptions, ImageReader, KernelSpec
from workbench.vision.histograms import normalised
from workbench.vision.regional.words import sample_local
from workbench.vision.regions import Regions, on_grid
from workbench.vision.vocabulary import assign_words, fit_vocabulary

_WORDS = 128
_STEP = 2


def _local(lab: Array) -> Array:
    return on_grid(lab, _STEP) * np.array([0.5, 1, 1], np.float32)  # lighting sways L* most


def fit(images: Sequence[ImageReader], options: FeatureOptions, progress: Progress) -> Arrays:
    """Learn the colour words. The paper's settings have none."""
    if options.paper:
        return {}
    samples = sample_local(_local, images, _WORDS, options.seed, progress)
    return {"words": fit_vocabulary(samples, _WORDS, options.seed)}


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """Each region's three L*a*b* histograms, followed by that of its colour words if any."""
    marginals = regions.histograms(marginal_bins(regions.lab), MARGINAL_BINS)
    if options.paper:
        return {"color": marginals}
    joint = regions.histograms(assign_words(_local(regions.lab), fitted["words"]), _WORDS, _STEP)
    return {"color": normalised(np.hstack([marginals, joint]))}


COLOR = Descriptor(
    "color",
    (
        KernelSpec(
            "color", "app", "chi2", "Colour: L*a*b* histograms of the segment.", segments="large"
        ),
    ),
    describe,
    fit,
)
