"""`ColumnKernels`: from a table's columns to its kernels, inside a scikit-learn pipeline."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.frames import Categories, coded
from workbench.base.threads import parallel_map
from workbench.learn.checks import encode_groups, encode_labels
from workbench.learn.columns.choice import Table, choose_kinds, rows_to_choose_on
from workbench.learn.columns.kernel import fit_column_kernel
from workbench.learn.columns.kinds import KINDS, Form, kinds_in
from workbench.learn.columns.selection import positions_of

_AUTO = "auto"
_MOST_BYTES = 8e9


class ColumnKernels(TransformerMixin, BaseEstimator):
    """Turn groups of a table's columns into kernels, for `SKM` or `MKLMNN` in a pipeline.

    Everything is fitted on the rows given to `fit`: what missing cells are filled with, the
    scaling, the bandwidths and the choice of kernels. So in cross-validation each training fold
    has its own, and nothing leaks from the rows that are tested.

    A missing cell gets its column's mean, and a sample that lacks a whole view is put at that
    view's centre. A column of words, or of pandas' categories, is compared by equality. Sparse
    matrices stay sparse.

    Parameters
    ----------
    views : mapping of str to columns, optional
        Each view's columns: names, positions, a mask, a slice, or a function of X giving those.
        A slice of names includes its end, as in pandas. Columns in no view are not used. By
        default all are one view, "X".
    kernels : "auto", str, list of str, or mapping of str to those, default="auto"
        The kinds of kernel that each view gets. "auto" chooses two by cross-validation within the
        training rows, as a study does. A list gives every view those that suit it, and a mapping
        gives each view its own. The kinds are "linear", "gaussian", "narrow", "wide",
        "polynomial", "correlation", "angular", "raw-linear", "raw-gaussian", "cosine",
        "hellinger", "tfidf", "tfidf-gaussian", "jaccard", "chi2" and "intersection".
    random_state : int, default=0
        Draws the rows that "auto" chooses on, if there are more than 500.

    Attributes
    ----------
    kernel_names_ : tuple of str
        Each kernel as "view:kind", in the order of the output's last axis, and so of the next
        step's `kernel_weights_`.
    kinds_ : dict of str to tuple of str
        The kinds that each view got.
    kernels_ : dict of str to ColumnKernel
        The fitted kernels, under `kernel_names_`.
    n_features_in_ : int
        The number of columns that `fit` saw.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if it saw a data frame. Later frames may have them in any order.

    See Also
    --------
    SKM : Learns an SVM and a mix of these kernels.
    Study : Does the same with caching, and changes to landmarks on large tables.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.model_selection import cross_val_score
    >>> from sklearn.pipeline import make_pipeline
    >>> from workbench import SKM, ColumnKernels
    >>> X, y = load_wine(return_X_y=True, as_frame=True)
    >>> views = {"chemistry": slice("alcohol", "proanthocyanins"), "look": ["hue"]}
    >>> model = make_pipeline(ColumnKernels(views), SKM(p=2, balance_classes=True))
    >>> bool(cross_val_score(model, X, y, cv=3).mean() > 0.9)
    True
    >>> kernels = ColumnKernels(views, kernels=["linear", "gaussian"]).fit(X[:100])
    >>> kernels.transform(X[100:]).shape, kernels.kernel_names_[:2]
    ((78, 100, 4), ('chemistry:linear', 'chemistry:gaussian'))
    """

    def __init__(
        self,
        views: Mapping[str, Any] | None = None,
        kernels: str | Iterable[str] | Mapping[str, Any] = _AUTO,
        *,
        random_state: int = 0,
    ) -> None:
        self.views = views
        self.kernels = kernels
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Choose the kernels and fit them.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (n_train, n_columns)
            The training rows. NaN or None is a missing cell.
        y : array-like of shape (n_train,), optional
            Their classes. Without them, "auto" goes by each view's values alone.
        groups : array-like of shape (n_train,), optional
            Rows that "auto" has to hold out together, such as those of one patient.

        Returns
        -------
        ColumnKernels
            This transformer.

        Raises
        ------
        WorkbenchError
            If a column or a kind is unknown, or the kernels would take more than 8 GB.
        """
        X = _as_table(X)
        self.n_features_in_ = X.shape[1]
        if hasattr(X, "iloc") and X.columns.is_unique:
            self.feature_names_in_ = np.asarray(X.columns, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        views = {"X": slice(None)} if self.views is None else self.views
        if not isinstance(views, Mapping) or not views:
            raise WorkbenchError("views must map at least one name to some columns.")
        self._positions = {name: positions_of(name, each, X) for name, each in views.items()}
        tables = {name: self._table(X, name, None) for name in views}
        self._categories = {name: categories for name, (_, categories) in tables.items()}
        self.kinds_ = self._kinds(tables, y, encode_groups(groups, X.shape[0]))
        self._pairs = [(view, kind) for view, kinds in self.kinds_.items() for kind in kinds]
        _check_size(X.shape[0], X.shape[0], len(self._pairs))
        fitted = parallel_map(
            lambda pair: fit_column_kernel(KINDS[pair[1]], *tables[pair[0]])[0], self._pairs
        )
        self.kernel_names_ = tuple(f"{view}:{kind}" for view, kind in self._pairs)
        self.kernels_ = dict(zip(self.kernel_names_, fitted, strict=True))
        return self

    def transform(self, X: Any) -> Array:
        """Compare rows with the training rows, in every kernel.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (n_rows, n_columns)
            A category that training didn't show equals no other.

        Returns
        -------
        ndarray of shape (n_rows, n_train, n_kernels)
            In single precision.

        Raises
        ------
        WorkbenchError
            If the columns are not those that `fit` saw.
        """
        check_is_fitted(self)
        X = self._in_order(_as_table(X))
        values = {view: self._table(X, view, each)[0] for view, each in self._categories.items()}
        kernels = list(self.kernels_.values())
        shape = len(kernels), X.shape[0], len(kernels[0].present)
        _check_size(shape[1], shape[2], shape[0])
        stack = np.empty(shape, np.float32)  # each kernel in one piece, as the estimators want it

        def fill(place: int) -> None:
            stack[place] = kernels[place].rows(values[self._pairs[place][0]])

        parallel_map(fill, range(len(kernels)))
        return np.moveaxis(stack, 0, 2)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.allow_nan = inputs.sparse = inputs.string = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _in_order(self, X: Any) -> Any:
        if hasattr(X, "iloc") and hasattr(self, "feature_names_in_"):
            if missing := [name for name in self.feature_names_in_ if name not in X.columns]:
                raise WorkbenchError(f"X lacks columns that fit saw, such as {missing[0]!r}.")
            X = X[self.feature_names_in_]
        if X.shape[1] != self.n_features_in_:
            raise WorkbenchError(
                f"X has {X.shape[1]} features, but ColumnKernels is expecting "
                f"{self.n_features_in_} features as input."
            )
        return X

    def _table(self, X: Any, view: str, categories: Categories | None) -> Table:
        try:
            table = coded(getattr(X, "iloc", X)[:, self._positions[view]], categories)
        except (TypeError, ValueError) as error:
            raise WorkbenchError(f"The view {view!r} can't be read: {error}.") from error
        if np.isinf(table[0].data if issparse(table[0]) else table[0]).any():
            raise WorkbenchError(f"The view {view!r} holds infinity.")
        return table

    def _kinds(self, tables: dict[str, Table], y: Any, groups: Array) -> dict[str, tuple[str, ...]]:
        is_each = isinstance(self.kernels, Mapping)
        asked: Any = self.kernels if is_each else dict.fromkeys(tables, self.kernels)
        if unknown := [name for name in asked if name not in tables]:
            raise WorkbenchError(f"kernels names {unknown}, but the views are {list(tables)}.")
        kinds = {}
        for name, each in asked.items():
            if not (isinstance(each, str) and each == _AUTO):
                form, named = Form.of(*tables[name]), kinds_in(each)
                if is_each and (unsuited := [kind for kind in named if not form.allows(kind)]):
                    reason = form.why_not(KINDS[unsuited[0]])
                    raise WorkbenchError(f"The view {name!r} can't have {unsuited[0]}: it {reason}")
                kinds[name] = form.among(named)
        if free := [name for name in tables if name not in kinds]:
            labels = None if y is None else encode_labels(y)[1]
            if labels is not None and len(labels) != len(groups):
                raise WorkbenchError(f"X has {len(groups)} rows, but y has {len(labels)}.")
            rows = rows_to_choose_on(0 * groups if labels is None else labels, self.random_state)
            drawn = {name: (values[rows], each) for name, (values, each) in tables.items()}
            beside = [fit_column_kernel(KINDS[k], *drawn[n])[1] for n in kinds for k in kinds[n]]
            kinds |= choose_kinds(
                {name: drawn[name] for name in free},
                None if labels is None else labels[rows],
                groups[rows],
                beside=beside,
            )
        return {name: kinds[name] for name in tables}


def _as_table(X: Any) -> Any:
    """A list of rows keeps its numbers apart from its words."""
    if issparse(X):
        X = csr_array(X)
    elif not hasattr(X, "iloc"):
        X = np.asarray(X, object if isinstance(X, list | tuple) else None)
    try:
        shaped = np.zeros(X.shape, bool) if hasattr(X, "iloc") else X  # a frame has mixed types
        check_array(shaped, accept_sparse=True, dtype=None, ensure_all_finite=False)
    except ValueError as error:
        raise WorkbenchError(f"X must be a table. {error}") from None
    return X


def _check_size(n_rows: int, n_train: int, n_kernels: int) -> None:
    if (size := 4 * n_rows * n_train * n_kernels) > _MOST_BYTES:
        raise WorkbenchError(
            f"These kernels would take {size / 1e9:,.0f} GB, over the limit of "
            f"{_MOST_BYTES / 1e9:g}. Pass fewer rows, or use Study(dataset_from_arrays(...)), "
            "which changes to landmarks."
        )
