"""The training kernels, checked and scaled, in the forms that the solvers take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import parallel_map
from workbench.learn.basis import kernel_basis, project
from workbench.learn.checks import (
    as_kernels,
    check_finite,
    check_shapes,
    check_training_kernels,
    feature_variance,
)
from workbench.learn.mklmnn.neighbours import (
    find_neighbours,
    find_neighbours_in_kernel,
    sum_kernels,
)

Bases = Mapping[str, Array] | Sequence[Array]

# With landmarks, neighbours are sought among this many leading coordinates of each kernel.
_NEIGHBOUR_RANK = 32


@dataclass(frozen=True)
class TrainingKernels:
    """Each kernel between all n items and the landmarks, which are often all the items too."""

    names: tuple[str, ...]
    rows: list[Array]
    landmarks: Array
    normalize: bool
    rank: int
    seed: int
    given_bases: Bases | None = None

    @property
    def is_square(self) -> bool:
        return np.array_equal(self.landmarks, np.arange(len(self.rows[0])))

    @cached_property
    def among_landmarks(self) -> list[Array]:
        return self.rows if self.is_square else [rows[self.landmarks] for rows in self.rows]

    @cached_property
    def scales(self) -> list[float]:
        return [feature_variance(K) if self.normalize else 1.0 for K in self.among_landmarks]

    @cached_property
    def bases(self) -> list[Array]:
        """Projections from rows as given to coordinates in each scaled kernel's feature space."""
        if self.given_bases is None:
            bases = parallel_map(
                lambda K: kernel_basis(K, self.rank, seed=self.seed), self.among_landmarks
            )
        else:
            bases = self._in_order(self.given_bases)
        return [basis / scale**0.5 for basis, scale in zip(bases, self.scales, strict=True)]

    @cached_property
    def coordinates(self) -> list[Array]:
        return [project(rows, basis) for rows, basis in zip(self.rows, self.bases, strict=True)]

    def neighbours(
        self, labels: Array, groups: Array, *counts: int, items: slice | Array = slice(None)
    ) -> tuple[Array, Array]:
        """Targets and impostors among the `items`, in the sum of the scaled kernels."""
        if self.is_square:
            total = sum_kernels(self.rows, self.scales)[items][:, items]
            return find_neighbours_in_kernel(total, labels[items], groups[items], *counts)
        points = np.hstack([each[items, :_NEIGHBOUR_RANK] for each in self.coordinates])
        return find_neighbours(points, labels[items], groups[items], *counts)

    def _in_order(self, bases: Bases) -> list[Array]:
        if isinstance(bases, Mapping):
            bases = [bases[name] for name in self.names if name in bases]
        shapes = [np.shape(basis) for basis in bases]
        if [shape[:-1] for shape in shapes] != [self.landmarks.shape] * len(self.names):
            raise WorkbenchError(
                f"Expected a basis of shape ({len(self.landmarks)}, r) for each of "
                f"{list(self.names)}, got shapes {shapes}."
            )
        return [np.asarray(basis)[:, : self.rank] for basis in bases]


def read_kernels(
    K: Any, n_items: int, landmarks: Array | None
) -> tuple[tuple[str, ...], list[Array]]:
    """Names and checked matrices: square, or with a column for each of the `landmarks`."""
    names, matrices = as_kernels(K)
    if landmarks is None:
        check_training_kernels(names, matrices, n_items)
        return names, matrices
    if landmarks.ndim != 1 or landmarks.dtype.kind not in "iu" or not landmarks.size:
        raise WorkbenchError("landmarks must be a list of indices of training items.")
    if not 0 <= landmarks.min() <= landmarks.max() < n_items:
        raise WorkbenchError(f"landmarks must lie between 0 and {n_items - 1}.")
    check_shapes(names, matrices, (n_items, len(landmarks)), "a column for each landmark")
    for name, matrix in zip(names, matrices, strict=True):
        check_finite(name, matrix)
    check_training_kernels(names, [matrix[landmarks] for matrix in matrices], len(landmarks))
    return names, matrices


def choose_landmarks(labels: Array, count: int, seed: int = 0) -> Array:
    """Ascending indices of `count` random items, spread as evenly as the classes allow."""
    order = np.random.default_rng(seed).permutation(len(labels))
    shuffled, turns = np.asarray(labels)[order], np.empty(len(labels), int)
    for label in np.unique(shuffled):
        turns[shuffled == label] = np.arange(np.count_nonzero(shuffled == label))
    return np.sort(order[np.argsort(turns, kind="stable")[:count]])
