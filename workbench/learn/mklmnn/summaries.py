"""Figures that say what a learned metric relies on."""

from collections.abc import Sequence

import numpy as np

from workbench.base.arrays import Array


def distance_shares(parts: Sequence[Array]) -> Array:
    """Each kernel's share (m,) of the mean squared distance, from its part (n, d) of the embedding.

    Unlike the diagonal of W, this means the same for both structures and for any rank.
    """
    variances = np.array([part.var(axis=0, dtype=np.float64).sum() for part in parts])
    return variances / variances.sum() if variances.any() else np.full(len(parts), 1 / len(parts))
