"""A frozen network's patch tokens, pooled over each region and over the ring around it.

References
----------
M. Oquab and others, "DINOv2: learning robust visual features without supervision",
Transactions on Machine Learning Research, 2024. It is the default network.
"""

import cv2
import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.vision import network
from workbench.vision.descriptor import Descriptor, FeatureOptions, KernelSpec
from workbench.vision.regions import Regions

_LONGEST_SIDE = 448
_STEP = 3


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """The network's mean token inside each region, and in the ring around it."""
    _, tokens = network.image_tokens(
        regions.image, options.deep_model, _LONGEST_SIDE, any_type=True
    )
    return {
        "deep-segment": _pooled(tokens, regions.masks(_STEP)),
        "deep-around": _pooled(tokens, regions.rings(_STEP)),
    }


def _pooled(tokens: Array, masks: Array) -> Array:
    """The direction of the tokens' mean, each weighted by how much of its patch a mask covers."""
    rows, columns, depth = tokens.shape
    cover = np.array(
        [
            cv2.resize(mask.astype(np.float32), (columns, rows), interpolation=cv2.INTER_AREA)
            for mask in masks
        ]
    )
    sums = cover.reshape(len(masks), -1) @ tokens.reshape(-1, depth)
    return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)


DEEP = Descriptor(
    "deep",
    (
        KernelSpec(
            "deep-segment",
            "deep",
            "gaussian",
            "A network's tokens inside the segment.",
            segments="large",
        ),
        KernelSpec(
            "deep-around",
            "deep",
            "gaussian",
            "A network's tokens just outside it.",
            segments="large",
        ),
    ),
    describe,
    network.fit,
    unavailable=network.unavailable,
    fit_version=2,
)
