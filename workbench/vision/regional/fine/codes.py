"""Dense SIFT, softly assigned to words, and pooled within a small region and around it.

A patch's code says how far it resembles each word beyond a threshold. Only the codes' leading
principal components are kept, which can be taken before pooling, as both are linear.

References
----------
A. Coates and A. Y. Ng, "The importance of encoding versus training with sparse coding and vector
quantization", International Conference on Machine Learning, 2011.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress
from workbench.base.threads import blocks
from workbench.vision.colour import to_lab
from workbench.vision.descriptor import Descriptor, FeatureOptions, ImageReader
from workbench.vision.pooling import GridMeans, region_means
from workbench.vision.projection import fit_projection, project
from workbench.vision.regional.fine.windows import WINDOWS, as_rows, fine_kernel, softly_normalised
from workbench.vision.regional.words import STEP, sample_local
from workbench.vision.regions import Regions
from workbench.vision.sampling import draw_features
from workbench.vision.sift import dense_sift
from workbench.vision.vocabulary import fit_vocabulary

_PATCHES = (12, 24)
_WORDS = 512
_SIFT_AXES, _CODE_AXES, _LAYOUT_AXES = 64, 96, 24
_ACTIVE = 0.05  # the share of patches that pass a word's threshold
_POOLED = 6  # the codes' axes are those of their means over this many patches a side
_BLOCK = 512


def fit(images: Sequence[ImageReader], options: FeatureOptions, progress: Progress) -> Arrays:
    """Learn SIFT's axes, the words with their thresholds, and the axes of the codes."""
    samples = sample_local(_local, images, _WORDS, options.seed, progress)
    fitted = _half_whitening(samples, _SIFT_AXES)
    points = project(samples, fitted)
    words = fit_vocabulary(softly_normalised(points, 1e-3), _WORDS, options.seed)
    fitted["words"] = np.ascontiguousarray(softly_normalised(words, 1e-6).T)
    fitted["thresholds"] = np.quantile(points @ fitted["words"], 1 - _ACTIVE, axis=0).astype("f4")

    def pooled_codes(image: Array) -> Array:
        local = _local(to_lab(image))
        codes = _codes(local, fitted).reshape(*local.shape[:2], -1)
        means = [cv2.blur(each, (_POOLED, _POOLED)) for each in np.array_split(codes, 8, axis=2)]
        return np.dstack([each[::3, ::3] for each in means])

    codes = draw_features(images, pooled_codes, options.seed, progress, n_images=30, per_image=300)
    return fitted | {"code_axes": _half_whitening(codes, _CODE_AXES)["axes"]}


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """The mean code in each region, in two boxes around it, and on a grid around it."""
    local = _local(regions.lab)
    patches, axes = local.reshape(-1, local.shape[2]), fitted["code_axes"]
    codes = [_codes(patches[block], fitted) @ axes for block in blocks(len(patches), _BLOCK)]
    planes = np.concatenate(codes).reshape(*local.shape[:2], -1)

    whole = GridMeans(planes, STEP)
    leading = GridMeans(np.ascontiguousarray(planes[..., :_LAYOUT_AXES]), STEP)
    sources = {"fine-surround": whole, "fine-scene": whole, "fine-layout": leading}
    return {"fine-sift": as_rows(region_means(regions, planes, STEP))} | {
        name: as_rows(WINDOWS[name].means(source, regions)) for name, source in sources.items()
    }


def _local(lab: Array) -> Array:
    grey = lab[..., 0] / 100
    return np.dstack([dense_sift(grey, patch=patch, step=STEP) for patch in _PATCHES])


def _codes(patches: Array, fitted: Arrays) -> Array:
    codes = project(patches, fitted) @ fitted["words"]
    codes -= fitted["thresholds"]
    return np.maximum(codes, 0, out=codes)


def _half_whitening(samples: Array, n_axes: int) -> Arrays:
    """Principal axes, each divided by the root of its spread, so that the first don't rule."""
    projection = fit_projection(samples, n_axes)
    spreads = project(samples, projection).std(axis=0)
    return projection | {"axes": projection["axes"] / np.sqrt(spreads + 1e-4)}


CODES = Descriptor(
    "fine-codes",
    (
        fine_kernel("fine-sift", "app", "Pattern: SIFT words within the region."),
        fine_kernel("fine-surround", "ri", "What is nearby: SIFT words in a box around it."),
        fine_kernel("fine-scene", "ri", "What is further off: SIFT words in a wide box."),
        fine_kernel("fine-layout", "ri", "What lies on each side: SIFT words on a grid."),
    ),
    describe,
    fit,
)
