"""What the estimators accept as kernels and labels, and what they say about the rest."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.linalg import eigvalsh

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import blocks, parallel_map

# Noise allowed in an entry, relative to the largest: that of a matrix saved with three decimals.
_ROUNDING = 1e-3
# A kernel is constant if its variance is below this share of its mean diagonal.
_CONSTANT = 1e-6
# A kernel is nearly the identity if a typical item's nearest neighbour is at this share of the
# mean squared distance, or farther.
_ISOLATED = 0.95
_SAMPLE_SIZE = 192
_KRYLOV_STEPS = 12


class KernelWarning(UserWarning):
    """A kernel can be used, but is unlikely to help."""


def as_kernels(K: Any) -> tuple[tuple[str, ...], list[Array]]:
    """Names and C-contiguous (n, n_train) matrices from a list, dict or (n, n_train, m) array.

    A two-dimensional array is one kernel. Unnamed kernels are called K0, K1 and so on.
    float32 is kept and other types become float64; a matrix already in that form isn't copied.
    """
    if isinstance(K, Mapping):
        names, given = tuple(map(str, K)), list(K.values())
    else:
        given = list(K) if isinstance(K, Sequence) else _unstack(np.asarray(K))
        names = tuple(f"K{index}" for index in range(len(given)))
    if not given:
        raise WorkbenchError("No kernel was given: at least one is needed.")
    return names, [_as_matrix(name, matrix) for name, matrix in zip(names, given, strict=True)]


def check_training_kernels(names: Sequence[str], matrices: Sequence[Array], n_labels: int) -> None:
    """Refuse what is not a kernel among `n_labels` items, and warn of kernels that can't help."""
    check_shapes(names, matrices, (n_labels, n_labels), "a row and a column for each label")
    named = list(zip(names, matrices, strict=True))
    for name, doubt in zip(
        names, parallel_map(lambda pair: doubt_about(*pair), named), strict=True
    ):
        if doubt:
            warnings.warn(f"Kernel {name!r} {doubt}", KernelWarning, stacklevel=3)


def check_query_kernels(K: Any, fitted_names: Sequence[str], n_train: int) -> list[Array]:
    """The (n, n_train) matrices of `K` in the fitted order: by name for a dict, else as given."""
    names, matrices = as_kernels(K)
    if isinstance(K, Mapping):
        if sorted(names) != sorted(fitted_names):
            raise WorkbenchError(f"Expected the kernels {list(fitted_names)}, got {list(names)}.")
        matrices = [matrices[names.index(name)] for name in fitted_names]
    elif len(matrices) != len(fitted_names):
        raise WorkbenchError(
            f"Expected {len(fitted_names)} kernels, {list(fitted_names)}, got {len(matrices)}."
        )
    shape = (len(matrices[0]), n_train)
    check_shapes(fitted_names, matrices, shape, "a column for each training item")
    for name, matrix in zip(fitted_names, matrices, strict=True):
        check_finite(name, matrix)
    return matrices


def check_shapes(
    names: Sequence[str], matrices: Sequence[Array], shape: tuple[int, int], meaning: str
) -> None:
    """Refuse a matrix of another shape. `meaning` tells the user why that one is expected."""
    for name, matrix in zip(names, matrices, strict=True):
        if matrix.shape != shape:
            raise WorkbenchError(
                f"Kernel {name!r} has shape {matrix.shape}; expected {shape}, {meaning}. "
                "A kernel holds similarities between items, not their features."
            )


def check_finite(name: str, matrix: Array) -> None:
    """Refuse NaN and infinity, giving the place of the first."""
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise WorkbenchError(
            f"Kernel {name!r} holds NaN or infinity, first at row {row}, column {column}."
        )


def encode_labels(y: Any) -> tuple[Array, Array]:
    """The sorted distinct labels, and each item's index among them."""
    labels = np.asarray(y)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise WorkbenchError(f"Expected one label for each item, got shape {labels.shape}.")
    if np.any(labels != labels):
        raise WorkbenchError("The labels hold NaN: every training item needs a class.")
    try:
        classes, indices = np.unique(labels, return_inverse=True)
    except TypeError as error:
        raise WorkbenchError("The labels are of mixed types, or some are missing.") from error
    if len(classes) < 2:
        found = f"only one class, {classes.tolist()[0]!r}" if len(classes) else "no class"
        raise WorkbenchError(f"The labels hold {found}; at least two are needed.")
    return classes, indices


def encode_groups(groups: Any, n_items: int) -> Array:
    """Each item's group as an index (n,). Without groups, every item is its own."""
    if groups is None:
        return np.arange(n_items)
    if np.shape(groups) != (n_items,):
        raise WorkbenchError(f"groups has shape {np.shape(groups)}; expected {(n_items,)}.")
    return np.unique(np.asarray(groups), return_inverse=True)[1]


def feature_variance(K: Array) -> float:
    """The items' total variance in the feature space of a square kernel; 1 if there is none."""
    return _variance(K) or 1.0


def _variance(K: Array) -> float:
    diagonal = float(K.diagonal().mean(dtype=np.float64))
    variance = diagonal - float(K.mean(dtype=np.float64))
    return variance if variance > _CONSTANT * abs(diagonal) else 0.0


def _unstack(stack: Array) -> list[Array]:
    if stack.ndim not in (2, 3):
        raise WorkbenchError(
            f"Expected kernels of shape (n, n_train, m), a list or a dict; got shape {stack.shape}."
        )
    return list(np.moveaxis(np.atleast_3d(stack), 2, 0))


def _as_matrix(name: str, given: Any) -> Array:
    try:
        matrix = np.asarray(given)
        dtype = np.float32 if matrix.dtype == np.float32 else np.float64
        matrix = np.ascontiguousarray(matrix, dtype=dtype)
    except (TypeError, ValueError) as error:
        raise WorkbenchError(f"Kernel {name!r} is not a dense matrix of numbers.") from error
    if matrix.ndim != 2:
        raise WorkbenchError(f"Kernel {name!r} has shape {matrix.shape}; expected (n, n_train).")
    return matrix


def doubt_about(name: str, K: Array) -> str:
    """Raise for a square matrix that is no kernel; return any lesser doubt about it."""
    check_finite(name, K)
    noise = _ROUNDING * max(float(K.max()), -float(K.min()))
    asymmetry = _asymmetry(K)
    if asymmetry > noise:
        raise WorkbenchError(
            f"Kernel {name!r} is not symmetric: K[i, j] and K[j, i] differ by {asymmetry:.3g}."
        )
    sample = np.random.default_rng(0).permutation(len(K))[:_SAMPLE_SIZE]
    lowest = _lowest_eigenvalue_bound(K, sample)
    if lowest < -noise * np.sqrt(len(K)):
        raise WorkbenchError(
            f"Kernel {name!r} is indefinite: it has an eigenvalue of {lowest:.3g} or less. "
            "If it holds distances, turn them into similarities, such as exp(-distance)."
        )
    variance = _variance(K)
    if variance == 0:
        return "is constant, so it carries no information."
    if _is_near_identity(K, sample, variance):
        return (
            "is nearly the identity: no item resembles another, so it can fit the training set "
            "but won't generalise. Widen its bandwidth or coarsen its bins."
        )
    return ""


def _asymmetry(K: Array) -> float:
    tiles = blocks(len(K), 256)  # a tile and its mirror image stay in the cache
    return max(
        float(np.abs(K[rows, columns] - K[columns, rows].T).max())
        for index, rows in enumerate(tiles)
        for columns in tiles[index:]
    )


def _lowest_eigenvalue_bound(K: Array, sample: Array) -> float:
    """An upper bound on the lowest eigenvalue, exact for small matrices, in O(n²).

    A principal submatrix shows a fault spread over all entries, and a Krylov space one that
    is confined to a few.
    """
    lowest = min(eigvalsh(K[np.ix_(sample, sample)])[0], K.diagonal().min())
    if len(sample) == len(K):
        return float(lowest)
    directions, images = np.zeros((2, _KRYLOV_STEPS, len(K)))
    vector = np.random.default_rng(0).standard_normal(len(K))
    for step in range(_KRYLOV_STEPS):
        for _ in range(2):  # once leaves rounding error
            vector = vector - (directions @ vector) @ directions
        length = np.linalg.norm(vector)
        if length == 0:
            break
        directions[step] = vector / length
        vector = images[step] = K @ directions[step].astype(K.dtype)
    return float(min(lowest, eigvalsh(directions @ images.T)[0]))


def _is_near_identity(K: Array, sample: Array, variance: float) -> bool:
    if len(K) < 4:  # so few items are often equally far apart by chance
        return False
    squared = K.diagonal()[sample, None] + K.diagonal() - 2 * K[sample]
    squared[np.arange(len(sample)), sample] = np.inf
    mean_squared = 2 * variance * len(K) / (len(K) - 1)
    return bool(np.median(squared.min(axis=1)) > _ISOLATED * mean_squared)
