"""Where a model is unsure, and which photograph to paint next."""

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.study.kernel_features import FeatureBatch
from workbench.study.learners import predict
from workbench.study.live.fitting import StrokeModel
from workbench.study.samples.strokes import evenly_spaced

_REGIONS = 150  # of each photograph


def uncertainty(beliefs: Array) -> Array:
    """1 less the lead of the likeliest class over the second, for each row."""
    second, first = np.sort(beliefs / beliefs.sum(axis=1, keepdims=True), axis=1)[:, -2:].T
    return 1 - (first - second)


def by_helpfulness(fitted: StrokeModel, photos: list[int], progress: Progress) -> list[int]:
    """The photographs with much doubt, spread over many classes, come first.

    Each class adds the root of the doubt in the regions that are given to it, so a little doubt
    about a rare class outweighs more of it about the usual one.
    """
    features, worth = fitted.features, []
    for number, photo in enumerate(photos):
        progress("Ordering the photographs", number / len(photos))
        regions = evenly_spaced(
            np.arange(len(features.segmentation(photo).segment_areas)), _REGIONS
        )
        batch = FeatureBatch(len(regions), features.of_some(photo, regions), {})
        beliefs = predict(fitted.model, batch)
        doubts = np.bincount(beliefs.argmax(axis=1), uncertainty(beliefs)) / len(regions)
        worth.append(np.sqrt(doubts).sum())
    return [photos[each] for each in np.argsort(np.negative(worth), kind="stable")]
