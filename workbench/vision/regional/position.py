"""Where a region lies in the picture, and how large it is."""

import numpy as np

from workbench.base.arrays import Arrays
from workbench.vision.descriptor import Descriptor, FeatureOptions, KernelSpec
from workbench.vision.regions import Regions


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """Each region's centre, corners and size, relative to the image."""
    height, width = regions.cells.shape
    corners = regions.boxes / (width, height, width, height)
    size = np.sqrt(regions.areas / regions.cells.size)
    # Height counts double: a mirrored scene is as likely as the original, an upturned one isn't.
    parts = [regions.centres * (1, 2), corners * (0.5, 1, 0.5, 1), 2 * size[:, None]]
    return {"position": np.hstack(parts).astype(np.float32)}


POSITION = Descriptor(
    "position",
    (
        KernelSpec(
            "position",
            "ri",
            "gaussian",
            "The segment's place and size.",
            in_paper=False,
            segments="large",
        ),
    ),
    describe,
)
