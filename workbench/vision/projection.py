"""Principal components of local features."""

import numpy as np

from workbench.base.arrays import Array, Arrays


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
