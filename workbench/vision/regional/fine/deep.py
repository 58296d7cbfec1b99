"""A frozen network's patch tokens, interpolated to regions that may be smaller than a patch."""

import numpy as np
from scipy.sparse import csr_array, kron

from workbench.base.arrays import Array, Arrays
from workbench.vision import network
from workbench.vision.descriptor import Descriptor, FeatureOptions
from workbench.vision.pooling import sampled_pixels
from workbench.vision.regional.fine.windows import as_rows, fine_kernel, softly_normalised
from workbench.vision.regions import Regions, on_grid

_LONGEST_SIDE = 672
_SMALL_PHOTO, _SIDE_IF_SMALL = 320, 448  # enlarged further, it would only take longer
_STEP = 2


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """The direction of each region's mean token, with the tokens enlarged bilinearly."""
    side = _SIDE_IF_SMALL if max(regions.cells.shape) <= _SMALL_PHOTO else _LONGEST_SIDE
    _, tokens = network.image_tokens(regions.image, options.deep_model, side)
    down, across = map(_enlargement, tokens.shape[:2], regions.cells.shape)
    weights = sampled_pixels(regions, _STEP) @ kron(down, across, "csr")
    means = weights @ tokens.reshape(-1, tokens.shape[2])
    return {"fine-deep": as_rows(softly_normalised(means, 1e-9))}


def _enlargement(n_patches: int, n_pixels: int) -> csr_array:
    """(n_sampled, n_patches): each patch's weight in the sampled pixels along one side."""
    pixels: Array = on_grid(np.arange(n_pixels)[:, None], _STEP)
    places = ((pixels + 0.5) * n_patches / n_pixels - 0.5).clip(0, n_patches - 1)
    return csr_array((1 - np.abs(places - np.arange(n_patches))).clip(0).astype(np.float32))


DEEP = Descriptor(
    "fine-deep",
    (fine_kernel("fine-deep", "deep", "A network's tokens within the region.", rank=256),),
    describe,
    network.fit,
    unavailable=network.unavailable,
)
