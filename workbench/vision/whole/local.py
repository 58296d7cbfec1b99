"""What the families share before pooling: the working image, samples and positions."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.vision.descriptor import ImageReader
from workbench.vision.resize import to_working_size
from workbench.vision.sampling import draw_features

WORKING_SIZE = 300
"""The longest side in pixels, which is that of a typical Caltech-101 image."""
_IMAGES = 200
_SAMPLES = 30_000


def working_grey(image: Array, longest: int = WORKING_SIZE) -> Array:
    """uint8 RGB of any size to float32 grey in 0..1."""
    grey = cv2.cvtColor(to_working_size(image, longest), cv2.COLOR_RGB2GRAY)
    return grey / np.float32(255)


def sample_features(
    images: Sequence[ImageReader],
    extract: Callable[[Array], Array],
    seed: int,
    progress: Progress,
) -> Array:
    """(n, d) local features, drawn evenly from some of the images. `extract` gives (..., d)."""
    n_images = min(len(images), _IMAGES)
    return draw_features(
        images, extract, seed, progress, n_images=n_images, per_image=_SAMPLES // n_images
    )


def positions(rows: int, cols: int) -> Array:
    """(rows * cols, 2): the y and x of each point of a grid, within 0..1 across the image."""
    indices = np.indices((rows, cols)).reshape(2, -1).T
    return ((indices + 0.5) / (rows, cols)).astype(np.float32)
