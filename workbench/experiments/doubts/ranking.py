"""How much a label is doubted, from 0 to 1. docs/mending.md has the measurements behind these."""

from collections.abc import Sequence

import numpy as np

from workbench.base.arrays import Array
from workbench.experiments.doubts.regions import Region

_THIN = 0.03
"""A region's doubt is halved if its `radius` is this share of the photograph's longer side."""


def item_doubts(probabilities: Array, labels: Array) -> Array:
    """The probability that an item has any class but its label."""
    return 1 - probabilities[np.arange(len(labels)), labels]


def region_doubts(regions: Sequence[Region], usual: Array) -> Array:
    """The suggestion's lead over the label, discounted for slivers and for usual confusions."""

    def doubt(region: Region) -> float:
        right, confused = usual[region.label, [region.label, region.suggested]]
        thickness = region.radius / (region.radius + _THIN)
        return (region.probability - region.belief) * thickness * right / (right + confused)

    return np.array([doubt(each) for each in regions], float)


def usual_beliefs(by_photo: Sequence[Array], n_classes: int) -> Array:
    """The mean of some photographs' `class_beliefs`, with one more in which nothing is known."""
    return np.nanmean([np.full((n_classes, n_classes), 1 / n_classes), *by_photo], axis=0)
