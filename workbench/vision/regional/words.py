"""Bags of visual words: what the SIFT, self-similarity and colour descriptors share."""

from collections.abc import Callable, Sequence

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.vision.colour import to_lab
from workbench.vision.descriptor import ImageReader
from workbench.vision.sampling import draw_features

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
    n_images = min(len(images), _SAMPLED_IMAGES)
    quota = min(_SAMPLES_A_WORD * n_words, _MOST_SAMPLES) // n_images + 1

    def extract(image: Array) -> Array:
        return local(to_lab(image))

    return draw_features(images, extract, seed, progress, n_images=n_images, per_image=quota)
