"""Dense SIFT at two scales: words inside a region, and a VLAD of its neighbourhood.

References
----------
D. Lowe, "Distinctive image features from scale-invariant keypoints", International Journal of
Computer Vision 60(2), 91-110, 2004.

H. Jégou, M. Douze, C. Schmid and P. Pérez, "Aggregating local descriptors into a compact
image representation", CVPR, 2010.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress
from workbench.vision.descriptor import Descriptor, FeatureOptions, ImageReader, KernelSpec
from workbench.vision.projection import fit_projection, project
from workbench.vision.regional.words import PAPER_WORDS, STEP, sample_local
from workbench.vision.regions import Regions, on_grid
from workbench.vision.sift import dense_sift
from workbench.vision.vocabulary import assign_words, fit_vocabulary, sum_by_word

_PATCHES = (12, 24)
_WORDS = 800
_AXES = 48  # principal components, with which words are as good as with all 128
_VLAD_CENTRES = _VLAD_AXES = 32


def _local(lab: Array, root: bool) -> Array:
    grey = lab[..., 0] / 100
    scales = [dense_sift(grey, patch=patch, step=STEP, root=root) for patch in _PATCHES]
    return np.stack(scales, axis=2)


def fit(images: Sequence[ImageReader], options: FeatureOptions, progress: Progress) -> Arrays:
    """Learn SIFT's principal axes, its words, and the centres of the VLAD."""
    n_words = PAPER_WORDS if options.paper else _WORDS
    local = partial(_local, root=not options.paper)  # RootSIFT is younger than the paper
    samples = sample_local(local, images, n_words, options.seed, progress)
    projection = fit_projection(samples, 128 if options.paper else _AXES)
    points = project(samples, projection)
    plain = {"plain": np.ones(1, bool)} if options.paper else {}
    return {
        **projection,
        **plain,
        "words": fit_vocabulary(points, n_words, options.seed),
        "centres": fit_vocabulary(points[:, :_VLAD_AXES], _VLAD_CENTRES, options.seed),
    }


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """Each region's histogram of SIFT words, and the VLAD of its neighbourhood."""
    points = project(_local(regions.lab, root="plain" not in fitted).reshape(-1, 128), fitted)
    words = assign_words(points, fitted["words"])
    return {
        "sift": regions.histograms(words, len(fitted["words"]), STEP),
        "surround": _neighbourhood_vlads(regions, points[:, :_VLAD_AXES], fitted["centres"]),
    }


def _neighbourhood_vlads(regions: Regions, points: Array, centres: Array) -> Array:
    """VLAD (Jégou et al., 2010): how the descriptors stray from their nearest centres."""
    nearest, n_cells = assign_words(points, centres), regions.members.shape[1]
    slots = np.repeat(on_grid(regions.cells, STEP), len(_PATCHES)) * len(centres) + nearest
    by_cell = sum_by_word(points - centres[nearest], slots, n_cells * len(centres))
    sums = regions.neighbourhood_members().astype(np.float32) @ by_cell.reshape(n_cells, -1)
    roots = np.sign(sums) * np.sqrt(np.abs(sums))
    return roots / np.maximum(np.linalg.norm(roots, axis=1, keepdims=True), 1e-9)


SIFT = Descriptor(
    "sift",
    (
        KernelSpec(
            "sift", "app", "chi2", "Texture: SIFT words inside the segment.", segments="large"
        ),
        KernelSpec(
            "surround",
            "ri",
            "gaussian",
            "What is nearby: SIFT pooled over an enlarged box around the segment.",
            in_paper=False,
            segments="large",
        ),
    ),
    describe,
    fit,
    version="2",
    fit_version=2,
)
