"""Fisher vectors (Perronnin, Sánchez and Mensink, 2010): how features differ from their words.

Words take the place of a Gaussian mixture: each feature belongs wholly to its nearest. Position is
appended to the features, which records the layout in far fewer numbers than a pyramid would.
"""

from collections.abc import Sequence

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress
from workbench.vision.descriptor import Descriptor, FeatureOptions, ImageReader, KernelSpec
from workbench.vision.sift import dense_sift
from workbench.vision.vocabulary import assign_words, fit_vocabulary, sum_by_word
from workbench.vision.whole.local import (
    fit_projection,
    positions,
    project,
    sample_features,
    working_grey,
)

_DIMENSIONS = 40
_WORDS = 256
_POSITION_WEIGHT = 1.0
_VARIANCE_FLOOR = 1e-4
_SCALES = ((300, 16, 4), (150, 12, 3), (150, 16, 3))
"""The image's longest side, the patch and the step."""
_KERNEL = KernelSpec(
    "fisher",
    "fisher",
    "linear",
    "How SIFT features and their positions differ from the typical ones (a Fisher vector).",
)


def _extract(image: Array) -> Array:
    """(n, 130): SIFT, then position."""
    parts = []
    for longest, patch, step in _SCALES:
        sift = dense_sift(working_grey(image, longest), patch=patch, step=step)
        parts.append(np.hstack([sift.reshape(-1, 128), positions(sift.shape[0], sift.shape[1])]))
    return np.concatenate(parts)


def _reduce(features: Array, projection: Arrays) -> Array:
    return np.hstack([project(features[:, :128], projection), _POSITION_WEIGHT * features[:, 128:]])


def _fit(images: Sequence[ImageReader], options: FeatureOptions, progress: Progress) -> Arrays:
    samples = sample_features(images, _extract, options.seed, progress)
    projection = fit_projection(samples[:, :128], _DIMENSIONS)
    points = _reduce(samples, projection)
    centres = fit_vocabulary(points, _WORDS, options.seed)
    words = assign_words(points, centres)
    counts = np.maximum(np.bincount(words, minlength=_WORDS), 1)[:, None]
    variances = sum_by_word((points - centres[words]) ** 2, words, _WORDS) / counts
    deviations = np.sqrt(variances + _VARIANCE_FLOOR).astype(np.float32)
    return projection | {"centres": centres, "deviations": deviations}


def fisher_vector(points: Array, centres: Array, deviations: Array) -> Array:
    """(1, 2 × words × d): gradients by each word's mean and deviation, rooted, of unit length."""
    words = assign_words(points, centres)
    scores = (points - centres[words]) / deviations[words]
    by_mean = sum_by_word(scores, words, len(centres))
    by_deviation = sum_by_word((scores**2 - 1) / 2**0.5, words, len(centres))
    gradients = np.hstack([by_mean, by_deviation])
    rooted = np.sign(gradients) * np.sqrt(np.abs(gradients))
    # Scaling each word by the root of its length keeps frequent words from dominating.
    rooted /= np.sqrt(np.linalg.norm(rooted, axis=1, keepdims=True)) + 1e-12
    return rooted.reshape(1, -1) / (np.linalg.norm(rooted) + 1e-12)


def _describe(image: Array, fitted: Arrays, options: FeatureOptions) -> Arrays:
    points = _reduce(_extract(image), fitted)
    return {_KERNEL.name: fisher_vector(points, fitted["centres"], fitted["deviations"])}


FISHER = Descriptor("fisher", (_KERNEL,), _describe, _fit)
