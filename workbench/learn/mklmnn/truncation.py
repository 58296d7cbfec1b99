"""A learned space without its narrowest dimensions, in which neighbours are quicker to find."""

from collections.abc import Sequence

import numpy as np

from workbench.base.arrays import Array


def widest_columns(
    factors: Sequence[Array], coordinates: Sequence[Array], most: int | None
) -> list[Array]:
    """Each kernel's factor L, with at most `most` columns among them all.

    A factor is turned to the principal axes of its kernel's items, which changes no distance. The
    axes of least variance are then dropped, so each kernel still has a W of its own.
    """
    if most is None or sum(each.shape[1] for each in factors) <= most:
        return list(factors)
    spectra = []
    for factor, points in zip(factors, coordinates, strict=True):
        placed = points @ factor
        placed -= placed.mean(axis=0)
        spectra.append(np.linalg.eigh(placed.T @ placed))
    variances = np.concatenate([values for values, _ in spectra])
    is_kept = np.argsort(np.argsort(-variances, kind="stable")) < most
    by_kernel = np.split(is_kept, np.cumsum([each.shape[1] for each in factors])[:-1])
    return [
        factor @ axes[:, kept]
        for factor, (_, axes), kept in zip(factors, spectra, by_kernel, strict=True)
    ]
