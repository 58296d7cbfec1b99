"""From the forms in which users hold kernels to checked matrices, in one order of items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import check_is_fitted

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.learn import checks
from workbench.learn.item_names import (
    Names,
    axis_names,
    check_distinct,
    is_default,
    item_order,
    reference_names,
    reordering,
)

_Axes = tuple[Names, Names]


class NotNumbersError(WorkbenchError, TypeError):
    """A kernel is sparse, or holds other things than numbers: a TypeError to scikit-learn."""


@dataclass(frozen=True)
class TrainingSet:
    """The arguments of an estimator's `fit`, checked and lined up."""

    names: tuple[str, ...]
    matrices: list[Array]
    """(n, n) for each kernel, or (n, n_landmarks)."""
    column_names: Names
    classes: Array
    labels: Array
    """(n,) indices into `classes`."""
    groups: Array
    """(n,) indices."""
    variances: list[float]
    """Each kernel's `feature_variance`, which is that among the landmarks if there are any."""


class KernelClassifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier whose input is one or several precomputed kernels."""

    # Otherwise scikit-learn takes any argument that isn't called X for metadata.
    __metadata_request__fit = {"K": UNUSED}  # noqa: RUF012
    __metadata_request__transform = {"K": UNUSED}  # noqa: RUF012

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Measure the accuracy on some items.

        Parameters
        ----------
        X : dict, list or array
            The kernels between these items and the training items, as for `predict`.
        y : array-like of shape (n_items,)
            The true classes. A series is lined up with the kernels' rows, as in `fit`.
        sample_weight : array-like of shape (n_items,), optional
            How much each item counts. By default they count equally.

        Returns
        -------
        float
            The share of the items that `predict` gets right.
        """
        check_is_fitted(self)
        items = _row_names(self._split_query(X))
        if sample_weight is not None:
            order = item_order(sample_weight, items, "sample_weight")
            sample_weight = np.asarray(sample_weight)[order]
        return super().score(X, np.asarray(y)[item_order(y, items, "y")], sample_weight)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.three_d_array = True
        return tags

    def _keep_layout(self, training: TrainingSet) -> None:
        """Remember what later kernels have to agree with."""
        self.classes_, self.kernel_names_ = training.classes, training.names
        self.n_features_in_ = training.matrices[0].shape[1]
        self._column_names = training.column_names
        if not is_default(training.column_names):
            self.feature_names_in_ = np.array(training.column_names, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _split_query(self, K: Any) -> dict[str, Any]:
        """Each kernel under its fitted name, in the order given."""
        fitted = list(self.kernel_names_)
        given = _split(K, None, self.n_features_in_, len(fitted))
        if isinstance(K, Mapping):
            if sorted(given) != sorted(fitted):
                raise WorkbenchError(f"Expected the kernels {fitted}, got {list(given)}.")
            return given
        if len(given) != len(fitted):
            raise WorkbenchError(f"Expected {len(fitted)} kernels, {fitted}, got {len(given)}.")
        return dict(zip(fitted, given.values(), strict=True))

    def _read_query(self, K: Any) -> list[Array]:
        """The checked matrices (n_items, n_features_in_), in the order of `kernel_names_`."""
        check_is_fitted(self)
        given = self._split_query(K)
        items, names, width = _row_names(given), self.kernel_names_, self.n_features_in_
        matrices = [
            _aligned(name, given[name], _axes(given[name]), (items, self._column_names))
            for name in names
        ]
        for name, matrix in zip(names, matrices, strict=True):
            checks.check_finite(name, matrix)
            if matrix.shape[1] != width:
                raise WorkbenchError(
                    f"Kernel {name!r} has shape {matrix.shape}; expected {(len(matrix), width)}, "
                    f"a column for each training item: X has {matrix.shape[1]} features, but "
                    f"{type(self).__name__} is expecting {width} features as input."
                )
        checks.check_shapes(names, matrices, matrices[0].shape, "the same rows in every kernel")
        return matrices


def read_training_set(K: Any, y: Any, groups: Any, landmarks: Array | None = None) -> TrainingSet:
    """Check the arguments of `fit`. With `landmarks`, the kernels have only those columns."""
    classes, labels = checks.encode_labels(y)
    n_items = len(labels)
    if landmarks is not None:
        checks.check_landmarks(landmarks, n_items)
    given = _split(K, n_items, n_items if landmarks is None else len(landmarks), None)
    axes = [_axes(each, square=landmarks is None) for each in given.values()]
    items = columns = reference_names(rows for rows, _ in axes)
    check_distinct(items, "the kernels' rows")
    if landmarks is not None:
        columns = _landmark_names(items, reference_names(each for _, each in axes), landmarks)
    matrices = [
        _aligned(name, kernel, own, (items, columns))
        for (name, kernel), own in zip(given.items(), axes, strict=True)
    ]
    labels = labels[item_order(y, items, "y")]
    variances = checks.check_training_kernels(tuple(given), matrices, len(labels), landmarks)
    order = item_order(groups, items, "groups")
    groups = checks.encode_groups(groups, n_items)[order]
    return TrainingSet(tuple(given), matrices, columns, classes, labels, groups, variances)


def as_matrix(name: str, given: Any) -> Array:
    """One kernel as a C-contiguous matrix, which is not copied if it is one already.

    float32 is kept, and other types become float64.
    """
    try:
        matrix = check_array(
            given,
            dtype=(np.float64, np.float32),
            order="C",
            ensure_all_finite=False,
            ensure_min_samples=0,
        )
    except (TypeError, ValueError) as error:
        kind = NotNumbersError if isinstance(error, TypeError) else WorkbenchError
        raise kind(f"Kernel {name!r} is not a dense matrix of numbers. {error}") from error
    return matrix


def _split(K: Any, n_rows: int | None, n_columns: int, count: int | None) -> dict[str, Any]:
    """Each kernel by name. Unnamed ones are called K0, K1 and so on.

    The sizes, where they are known, tell which axis of a stack runs over the kernels.
    """
    if issparse(K):  # one sparse format is a dict, which must not be read as many kernels
        raise NotNumbersError("A sparse kernel is not supported. Use .toarray() to make it dense.")
    if isinstance(K, Mapping):
        given = {str(name): each for name, each in K.items()}
    else:
        if isinstance(K, Sequence):
            kernels = [K] if _is_list_of_rows(K) else K
        else:
            K = K if hasattr(K, "shape") else np.asarray(K)
            kernels = _unstack(np.asarray(K), n_rows, n_columns, count) if len(K.shape) > 2 else [K]
        given = {f"K{index}": each for index, each in enumerate(kernels)}
    if not given:
        raise WorkbenchError("No kernel was given: at least one is needed.")
    return given


def _is_list_of_rows(K: Sequence[Any]) -> bool:
    first = K[0] if len(K) else ()
    if isinstance(first, list | tuple):
        return len(first) > 0 and np.isscalar(first[0])
    return getattr(first, "ndim", None) == 1


def _unstack(stack: Array, n_rows: int | None, n_columns: int, count: int | None) -> list[Array]:
    def has_shape(*sizes: int | None) -> bool:
        pairs = zip(sizes, stack.shape, strict=True)
        return stack.ndim == 3 and all(size in (None, found) for size, found in pairs)

    if has_shape(n_rows, n_columns, count):
        return list(np.moveaxis(stack, 2, 0))
    if has_shape(count, n_rows, n_columns):
        return list(stack)
    rows, kernels = n_rows or "n_items", count or "n_kernels"
    raise WorkbenchError(
        f"The stack of kernels has shape {stack.shape}; expected ({rows}, {n_columns}, {kernels}). "
        "Its axes are the items, the training items and the kernels, which may also come first."
    )


def _axes(kernel: Any, square: bool = False) -> _Axes:
    """The labels of the rows and columns. A `square` kernel needs names on one axis only."""
    rows, columns = axis_names(kernel, "index"), axis_names(kernel, "columns")
    if square and columns and (rows is None or len(rows) == len(columns)):
        return reference_names([rows, columns]), reference_names([columns, rows])
    return rows, columns


def _row_names(given: Mapping[str, Any]) -> Names:
    return reference_names(axis_names(each, "index") for each in given.values())


def _landmark_names(items: Names, header: Names, landmarks: Array) -> Names:
    if items is None or landmarks.max() >= len(items):
        return header
    chosen = tuple(items[each] for each in landmarks)
    return header if is_default(items) and set(header or ()) != set(chosen) else chosen


def _aligned(name: str, kernel: Any, axes: _Axes, wanted: _Axes) -> Array:
    """A kernel's matrix, with its rows and columns in the order wanted."""
    rows = reordering(axes[0], wanted[0], f"the rows of kernel {name!r}", "the other kernels' rows")
    columns = reordering(
        axes[1], wanted[1], f"the columns of kernel {name!r}", "the training items"
    )
    matrix = as_matrix(name, kernel)
    matrix = matrix if rows is None else matrix[rows]
    return matrix if columns is None else matrix.take(columns, axis=1)
