"""Local features drawn from the training images, to learn words and axes from."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.base.threads import parallel_map
from workbench.vision.descriptor import ImageReader


def draw_features(
    images: Sequence[ImageReader],
    extract: Callable[[Array], Array],
    seed: int,
    progress: Progress,
    *,
    n_images: int,
    per_image: int,
) -> Array:
    """(n, d): random features of random images. `extract` gives an image's as (..., d)."""
    chosen = np.random.default_rng(seed).permutation(len(images))[:n_images].tolist()

    def draw(index: int) -> Array:
        features = extract(images[index]())
        features = features.reshape(-1, features.shape[-1])
        return features[np.random.default_rng([seed, index]).permutation(len(features))[:per_image]]

    return np.concatenate(parallel_map(draw, chosen, progress, "Learning vocabularies"))
