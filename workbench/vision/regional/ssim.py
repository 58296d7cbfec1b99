"""Words of local self-similarity (Shechtman and Irani, 2007) inside a region.

References
----------
E. Shechtman and M. Irani, "Matching local self-similarities across images and videos", CVPR,
2007.
"""

from collections.abc import Sequence
from functools import partial

from workbench.base.arrays import Arrays
from workbench.base.progress import Progress
from workbench.vision.descriptor import Descriptor, FeatureOptions, ImageReader, KernelSpec
from workbench.vision.regional.words import PAPER_WORDS, STEP, sample_local
from workbench.vision.regions import Regions
from workbench.vision.self_similarity import dense_self_similarity
from workbench.vision.vocabulary import assign_words, fit_vocabulary

_WORDS = 300
_local = partial(dense_self_similarity, step=STEP)


def fit(images: Sequence[ImageReader], options: FeatureOptions, progress: Progress) -> Arrays:
    """Learn the self-similarity words."""
    n_words = PAPER_WORDS if options.paper else _WORDS
    samples = sample_local(_local, images, n_words, options.seed, progress)
    return {"words": fit_vocabulary(samples, n_words, options.seed)}


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """Each region's histogram of self-similarity words."""
    words = assign_words(_local(regions.lab), fitted["words"])
    return {"ssim": regions.histograms(words, len(fitted["words"]), STEP)}


SSIM = Descriptor(
    "ssim",
    (
        KernelSpec(
            "ssim",
            "app",
            "chi2",
            "Pattern: how patches resemble their own surroundings.",
            segments="large",
        ),
    ),
    describe,
    fit,
)
