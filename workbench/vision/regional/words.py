"""Appearance as bags of words: SIFT, self-similarity and colour."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress
from workbench.base.threads import parallel_map
from workbench.vision.colour import MARGINAL_BINS, marginal_bins, to_lab
from workbench.vision.descriptor import Descriptor, FeatureOptions, ImageReader, KernelSpec
from workbench.vision.histograms import normalised
from workbench.vision.regions import Regions, on_grid
from workbench.vision.self_similarity import dense_self_similarity
from workbench.vision.sift import dense_sift
from workbench.vision.vocabulary import assign_words, fit_vocabulary

_STEP = 4
_SAMPLED_IMAGES = 100
_SAMPLES_A_WORD = 40


@dataclass(frozen=True)
class _Words:
    """A local descriptor, dense on a grid over an L*a*b* image, and its vocabulary's size."""

    local: Callable[[Array], Array]
    size: int
    paper_size: int

    def fit(
        self, images: Sequence[ImageReader], options: FeatureOptions, progress: Progress
    ) -> Arrays:
        size = self.paper_size if options.paper else self.size
        chosen = np.random.default_rng(options.seed).permutation(len(images))[:_SAMPLED_IMAGES]
        quota = _SAMPLES_A_WORD * min(size, 2000) // len(chosen) + 1

        def sample(index: int) -> Array:
            dense = self.local(to_lab(images[index]()))
            flat = dense.reshape(-1, dense.shape[-1])
            return flat[np.random.default_rng([options.seed, index]).permutation(len(flat))[:quota]]

        samples = parallel_map(sample, chosen.tolist(), progress, "Learning vocabularies")
        return {"words": fit_vocabulary(np.vstack(samples), size, options.seed)}

    def assign(self, regions: Regions, fitted: Arrays) -> tuple[Array, int]:
        return assign_words(self.local(regions.lab), fitted["words"]), len(fitted["words"])


def _two_scale_sift(lab: Array) -> Array:
    grey = lab[..., 0] / 100
    return np.stack([dense_sift(grey, patch=patch, step=_STEP) for patch in (12, 24)], axis=2)


def _self_similarity(lab: Array) -> Array:
    return dense_self_similarity(lab, step=_STEP)


def _chroma_first(lab: Array) -> Array:
    return on_grid(lab, 2) * np.array([0.5, 1, 1], np.float32)


_SIFT = _Words(_two_scale_sift, 800, 5000)
_SSIM = _Words(_self_similarity, 300, 5000)
_COLOUR = _Words(_chroma_first, 128, 1)


def _describe_sift(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    words, size = _SIFT.assign(regions, fitted)
    return {
        "sift": regions.histograms(words, size, _STEP),
        "surround": regions.histograms(words, size, _STEP, around=True),
    }


def _describe_ssim(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    return {"ssim": regions.histograms(*_SSIM.assign(regions, fitted), _STEP)}


def _describe_colour(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    marginals = regions.histograms(marginal_bins(regions.lab), MARGINAL_BINS)
    if options.paper:
        return {"color": marginals}
    joint = regions.histograms(*_COLOUR.assign(regions, fitted), step=2)
    return {"color": normalised(np.hstack([marginals, joint]))}


SIFT = Descriptor(
    "sift",
    (
        KernelSpec("sift", "app", "chi2", "Texture: SIFT words inside the segment."),
        KernelSpec(
            "surround",
            "ri",
            "chi2",
            "What is nearby: SIFT words in an enlarged box around the segment.",
            in_paper=False,
        ),
    ),
    _describe_sift,
    _SIFT.fit,
)
SSIM = Descriptor(
    "ssim",
    (KernelSpec("ssim", "app", "chi2", "Pattern: how patches resemble their own surroundings."),),
    _describe_ssim,
    _SSIM.fit,
)
COLOR = Descriptor(
    "color",
    (KernelSpec("color", "app", "chi2", "Colour: L*a*b* histograms of the segment."),),
    _describe_colour,
    _COLOUR.fit,
)
