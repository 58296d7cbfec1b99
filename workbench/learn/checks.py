"""What the estimators accept as kernels and labels, and what they say about the rest."""

import warnings
from collections.abc import Sequence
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
    """A kernel can be used, but is unlikely to help: it is constant, or nearly the identity.

    Examples
    --------
    >>> import warnings
    >>> import numpy as np
    >>> from workbench import SKM
    >>> with warnings.catch_warnings(record=True) as caught:
    ...     warnings.simplefilter("always")
    ...     model = SKM().fit({"flat": np.ones((4, 4))}, [0, 0, 1, 1])
    >>> caught[0].category.__name__, str(caught[0].message)
    ('KernelWarning', "Kernel 'flat' is constant, so it carries no information.")
    """


def check_training_kernels(
    names: Sequence[str], matrices: Sequence[Array], n_labels: int, landmarks: Array | None = None
) -> list[float]:
    """Refuse what is not a kernel among `n_labels` items, and warn of kernels that can't help.

    With `landmarks`, the matrices have a column for each of those items only. Each kernel's
    `feature_variance` is found on the way, and returned.
    """
    if landmarks is None:
        check_shapes(names, matrices, (n_labels, n_labels), "a row and a column for each label")
    else:
        check_shapes(names, matrices, (n_labels, len(landmarks)), "a column for each landmark")
        for name, matrix in zip(names, matrices, strict=True):
            check_finite(name, matrix)
        matrices = [matrix[landmarks] for matrix in matrices]
    named = list(zip(names, matrices, strict=True))
    found = parallel_map(lambda pair: _examine(*pair), named)
    for name, (warning, _) in zip(names, found, strict=True):
        if warning:
            warnings.warn(f"Kernel {name!r} {warning}", KernelWarning, stacklevel=4)
    return [variance or 1.0 for _, variance in found]


def check_landmarks(landmarks: Array, n_items: int) -> None:
    """Refuse anything but a list of indices below `n_items`."""
    if landmarks.ndim != 1 or landmarks.dtype.kind not in "iu" or not landmarks.size:
        raise WorkbenchError("landmarks must be a list of indices of training items.")
    if not 0 <= landmarks.min() <= landmarks.max() < n_items:
        raise WorkbenchError(f"landmarks must lie between 0 and {n_items - 1}.")


def check_shapes(
    names: Sequence[str], matrices: Sequence[Array], shape: tuple[int, int], meaning: str
) -> None:
    """Refuse a matrix of another shape. `meaning` tells the user why that one is expected."""
    for name, matrix in zip(names, matrices, strict=True):
        if matrix.shape != shape:
            check_finite(name, matrix)  # scikit-learn reports that fault first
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
    """The sorted distinct labels, and each item's index among them. Measurements are refused."""
    if y is None:
        raise WorkbenchError("Fitting requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.dtype.kind == "c":
        raise WorkbenchError("Complex data not supported: the labels must be classes.")
    if labels.ndim == 2 and labels.shape[1] == 1:
        from sklearn.utils import column_or_1d  # slow to import

        labels = column_or_1d(labels, warn=True)
    if labels.ndim != 1:
        raise WorkbenchError(f"Expected one label for each item, got shape {labels.shape}.")
    try:
        if np.any(labels != labels):
            raise WorkbenchError("The labels hold NaN: every training item needs a class.")
        classes, indices = np.unique(labels, return_inverse=True)
    except TypeError as error:
        raise WorkbenchError("The labels are of mixed types, or some are missing.") from error
    values = np.array(classes.tolist())  # which finds the numbers in an array of objects
    if values.dtype.kind in "fiu" and values.ndim == 1:
        from sklearn.utils.multiclass import check_classification_targets  # slow to import

        try:
            with np.errstate(invalid="ignore"):
                check_classification_targets(values[indices])
        except ValueError as error:
            raise WorkbenchError(
                "The labels are continuous: they look like measurements, and a classifier needs "
                "classes. Use whole numbers or names, or cut the measurements into bins."
            ) from error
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
    return _variance(K, float(K.mean(dtype=np.float64))) or 1.0


def _variance(K: Array, mean: float) -> float:
    diagonal = float(K.diagonal().mean(dtype=np.float64))
    variance = diagonal - mean
    return variance if variance > _CONSTANT * abs(diagonal) else 0.0


def kernel_warning(name: str, K: Array, allow_identity: bool = False) -> str:
    """Raise for a square matrix that is no kernel. Otherwise, say why it may not help, or ""."""
    return _examine(name, K, allow_identity)[0]


def _examine(name: str, K: Array, allow_identity: bool = False) -> tuple[str, float]:
    """`kernel_warning`, and the variance."""
    with np.errstate(invalid="ignore"):
        mean = float(K.mean(dtype=np.float64))
    if not np.isfinite(mean):
        check_finite(name, K)
    sample = np.random.default_rng(0).permutation(len(K))[:_SAMPLE_SIZE]
    _refuse_unless_kernel(name, K, sample)
    variance = _variance(K, mean)
    if variance == 0:
        return "is constant, so it carries no information.", variance
    if not allow_identity and _is_near_identity(K, sample, variance):
        return (
            "is nearly the identity: no item resembles another, so it can fit the training set "
            "but may not generalise. Widen its bandwidth or coarsen its bins, if it has any."
        ), variance
    return "", variance


def _refuse_unless_kernel(name: str, K: Array, sample: Array) -> None:
    # A kernel's largest entry is on its diagonal, so the others are read only if there is doubt.
    least_noise = _ROUNDING * float(np.abs(K.diagonal()).max())

    def is_beyond_noise(fault: float) -> bool:
        return fault > least_noise and fault > _ROUNDING * max(float(K.max()), -float(K.min()))

    asymmetry = _asymmetry(K)
    if is_beyond_noise(asymmetry):
        raise WorkbenchError(
            f"Kernel {name!r} is not symmetric: K[i, j] and K[j, i] differ by {asymmetry:.3g}."
        )
    lowest = _lowest_eigenvalue_bound(K, sample, -least_noise * np.sqrt(len(K)))
    if is_beyond_noise(-lowest / np.sqrt(len(K))):
        raise WorkbenchError(
            f"Kernel {name!r} is indefinite: it has an eigenvalue of {lowest:.3g} or less. "
            "If it holds distances, turn them into similarities, such as exp(-distance)."
        )


def _asymmetry(K: Array) -> float:
    tiles = blocks(len(K), 256)  # a tile and its mirror image stay in the cache
    return max(
        float(np.abs(K[rows, columns] - K[columns, rows].T).max())
        for index, rows in enumerate(tiles)
        for columns in tiles[index:]
    )


def _lowest_eigenvalue_bound(K: Array, sample: Array, harmless: float) -> float:
    """A bound on the lowest eigenvalue, in O(n²). For a small n it is exact below `harmless`.

    A principal submatrix shows a fault spread over all entries, and a Krylov space one that
    is confined to a few.
    """
    among, lowest = K[sample].take(sample, axis=1), K.diagonal().min()
    try:
        np.linalg.cholesky(among - harmless * np.eye(len(among)))  # far cheaper than eigenvalues
    except np.linalg.LinAlgError:
        lowest = min(lowest, eigvalsh(among)[0])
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
    diagonal = K.diagonal().copy()  # in one piece, it is read much faster
    squared = diagonal[sample, None] + diagonal - 2 * K[sample]
    squared[np.arange(len(sample)), sample] = np.inf
    mean_squared = 2 * variance * len(K) / (len(K) - 1)
    return bool(np.median(squared.min(axis=1)) > _ISOLATED * mean_squared)
