"""One kernel over all items: its exact rows, or its principal coordinates (section II-B)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array
from workbench.cache import MEMORY
from workbench.learn.basis import project
from workbench.learn.columns.kernel import ColumnKernel
from workbench.learn.dot import dot_products
from workbench.learn.similarity import FittedKernel, Vectors

RANK = 256
"""How many principal coordinates are kept of each kernel."""


@dataclass(frozen=True)
class FeatureBatch:
    """Some items as the models read them, by kernel. Compressed kernels have no rows."""

    count: int
    coordinates: Mapping[str, Array]
    rows: Mapping[str, Array | None]


@dataclass(frozen=True)
class Basis:
    """What it takes to give new vectors their kernel values and coordinates."""

    kernel: FittedKernel | ColumnKernel | None
    """None for a precomputed kernel, whose vectors are its rows."""
    projection: Array
    centre: Array

    def transform(self, vectors: Vectors) -> tuple[Array, Array]:
        """Kernel values against the landmarks, and coordinates."""
        rows = self.rows(vectors)
        return rows, self.coordinates(rows)

    def coordinates(self, rows: Array) -> Array:
        """The coordinates that go with some kernel values."""
        return rows @ self.projection - self.centre

    def rows(self, vectors: Vectors) -> Array:
        """Kernel values against the landmarks."""
        if self.kernel is None:
            return np.asarray(vectors)
        if isinstance(self.kernel, FittedKernel) and self.kernel.similarity == "dot":
            return dot_products(vectors, self.kernel.references)
        return self.kernel.rows(vectors)


@dataclass(frozen=True)
class KernelFeatures:
    """One kernel over all the items of a run.

    Attributes
    ----------
    key : str
        Identifies these values in the cache.
    basis : Basis
        Gives new items their kernel values and coordinates.
    variance : float
        That of the landmarks in feature space. Rows and coordinates are not divided by it.
    warning : str
        Why the kernel may be of no use, or "".
    coordinates : ndarray of shape (n_items, rank)
        The items' leading principal coordinates, as in kernel PCA.
    rows : ndarray of shape (n_items, n_fitted) or None
        The exact kernel values against the fitted items. A compressed kernel has none.
    unlabelled : ndarray of shape (n_landmarks, rank), optional
        With sparse labels, the coordinates of the landmarks: a fair sample of all regions.
    """

    key: str
    basis: Basis
    variance: float
    warning: str
    coordinates: Array
    rows: Array | None
    unlabelled: Array | None = None

    def gram(self, fitted: Array) -> Array:
        """The kernel among the fitted items."""
        if self.rows is not None:
            return self.rows[: len(fitted)] if fitted[-1] < len(fitted) else self.rows[fitted]
        points = self.coordinates[fitted]
        return MEMORY.get((self.key, "gram", fitted.tobytes()), lambda: project(points, points.T))

    def expansion(self, fitted: Array, coefficients: Array) -> Array:
        """The map that gives Σᵢ K(x, xᵢ)·coefficients[i]: from rows if any, else coordinates."""
        coefficients = coefficients.astype(np.float32)
        return coefficients if self.rows is not None else self.coordinates[fitted].T @ coefficients


def features_of(
    kernels: Mapping[str, KernelFeatures], items: slice | Array, axes: int | None = None
) -> FeatureBatch:
    """Take some items' features out of a run's kernels.

    Parameters
    ----------
    kernels : mapping of str to KernelFeatures
        The kernels, by name.
    items : slice or ndarray of int
        Item indices. A slice must have both of its ends.
    axes : int, optional
        Copy only this many leading coordinates, and no rows.

    Returns
    -------
    FeatureBatch
        What a model's encoder reads.
    """
    count = items.stop - items.start if isinstance(items, slice) else len(items)
    return FeatureBatch(
        count,
        {name: kernel.coordinates[items, :axes] for name, kernel in kernels.items()},
        {name: None if axes or s.rows is None else s.rows[items] for name, s in kernels.items()},
    )


def features_from(
    bases: Mapping[str, Basis], vectors: Mapping[str, Vectors], count: int
) -> FeatureBatch:
    """The features of items that were never part of the study."""
    both = {name: basis.transform(vectors[name]) for name, basis in bases.items()}
    coordinates = {name: each[1] for name, each in both.items()}
    return FeatureBatch(count, coordinates, {name: each[0] for name, each in both.items()})
