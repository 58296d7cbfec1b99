"""Counting bins by region."""

import numpy as np

from workbench.base.arrays import Array


def count_bins(
    owners: Array, bins: Array, n_owners: int, n_bins: int, weights: Array | None = None
) -> Array:
    """(n_owners, n_bins) counts. `bins` has the shape of `owners`, or one more axis."""
    cells = owners.reshape(-1, 1) * n_bins + bins.reshape(owners.size, -1)
    flat_weights = None if weights is None else weights.ravel()
    counts = np.bincount(cells.ravel(), flat_weights, minlength=n_owners * n_bins)
    return counts.reshape(n_owners, n_bins).astype(np.float32)


def normalised(histograms: Array) -> Array:
    """Rows that add up to one. An empty row stays empty."""
    totals = histograms.sum(axis=-1, keepdims=True)
    return (histograms / np.maximum(totals, 1e-12)).astype(np.float32, copy=False)
