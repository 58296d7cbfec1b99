"""Bags of visual words: what the SIFT, self-similarity and colour descriptors share."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.base.threads import parallel_map
from workbench.vision.colour import to_lab
from workbench.vision.descriptor import ImageReader

STEP = 4
"""Pixels between local descriptors."""
PAPER_WORDS = 5000

_SAMPLED_IMAGES = 100
_SAMPLES_A_WORD = 40
_MOST_SAMPLES = 80_000


def sample_local(
    local: Callable[[Array], Array],
    images: Sequence[ImageReader],
    n_words: int,
    seed: int,
    progress: Progress,
) -> Array:
    """Enough of the dense descriptors that `local` makes of L*a*b* images to learn words from."""
    chosen = np.random.default_rng(seed).permutation(len(images))[:_SAMPLED_IMAGES]
    quota = min(_SAMPLES_A_WORD * n_words, _MOST_SAMPLES) // len(chosen) + 1

    def sample(index: int) -> Array:
        dense = local(to_lab(images[index]()))
        flat = dense.reshape(-1, dense.shape[-1])
        return flat[np.random.default_rng([seed, index]).permutation(len(flat))[:quota]]

    return np.vstack(parallel_map(sample, chosen.tolist(), progress, "Learning vocabularies"))
