"""What the families share before pooling: the working image, samples to fit on, and PCA."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress
from workbench.base.threads import parallel_map
from workbench.vision.descriptor import ImageReader
from workbench.vision.resize import to_working_size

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
    chosen = np.random.default_rng(seed).permutation(len(images))[:_IMAGES].tolist()

    def sample(index: int) -> Array:
        features = extract(images[index]())
        features = features.reshape(-1, features.shape[-1])
        order = np.random.default_rng([seed, index]).permutation(len(features))
        return features[order[: _SAMPLES // len(chosen)]]

    return np.concatenate(parallel_map(sample, chosen, progress, "Sampling local features"))


def fit_projection(samples: Array, dimensions: int) -> Arrays:
    """PCA of (n, d) samples: their `mean` (d,) and leading `axes` (d, dimensions)."""
    mean = samples.mean(axis=0, dtype=np.float64)
    centred = samples - mean
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :dimensions]
    # An eigenvector's sign is arbitrary, and would move the bins from one machine to the next.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(dimensions)])
    return {"mean": mean.astype(np.float32), "axes": axes.astype(np.float32)}


def project(features: Array, projection: Arrays) -> Array:
    """Features (..., d) as rows (n, dimensions)."""
    axes = projection["axes"]
    return features.reshape(-1, len(axes)) @ axes - projection["mean"] @ axes


def positions(rows: int, cols: int) -> Array:
    """(rows * cols, 2): the y and x of each point of a grid, within 0..1 across the image."""
    indices = np.indices((rows, cols)).reshape(2, -1).T
    return ((indices + 0.5) / (rows, cols)).astype(np.float32)
