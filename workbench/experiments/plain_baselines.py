"""What a user would write with scikit-learn alone, on all of a table's columns side by side.

Each takes a dense or sparse matrix with NaN for its missing cells, and fills those with the
training rows' means.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack, issparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.frames import Values
from workbench.data.dataset import View, ViewSet
from workbench.experiments.tuned_svc import TunedSVC

MOST_SVC_ROWS, MOST_SEARCHED_ROWS = 4000, 1500
_MOST_DENSE_CELLS = 10_000_000  # of one-hot columns


def tuned_svc(
    most_rows: int | None = MOST_SVC_ROWS, most_searched: int | None = MOST_SEARCHED_ROWS
) -> TunedSVC:
    """Make an `SVC` with balanced classes that tunes itself on its training rows.

    Three inner folds choose, by balanced accuracy, between standardised columns and unit rows, a
    linear and a Gaussian kernel, and a C of 0.3, 3 or 30.

    Parameters
    ----------
    most_rows, most_searched : int or None, default=4000 and 1500
        With more training rows, it is fitted and tuned on this many, drawn evenly from the classes.
        None takes them all.

    Returns
    -------
    classifier
        Its `fit` also takes `groups`, which the inner folds keep whole.

    Examples
    --------
    >>> from workbench import load_dataset
    >>> from workbench.experiments.plain_baselines import rows_of, tuned_svc
    >>> digits = load_dataset("digits")
    >>> rows, labels = rows_of(digits, ["pixels"]), digits.labels
    >>> tuned_svc().fit(rows[:200], labels[:200]).score(rows[200:], labels[200:]) > 0.75
    True
    """
    return TunedSVC(most_rows, most_searched)


def logistic_regression(sparse: bool = False, scale: bool = True) -> Pipeline:
    """Balanced classes, on standardised columns. A `sparse` table is scaled but not centred."""
    scaler = StandardScaler(with_mean=not sparse, with_std=scale)
    learner = LogisticRegression(class_weight="balanced", max_iter=1000)
    return make_pipeline(SimpleImputer(keep_empty_features=True), scaler, learner)


def random_forest(seed: int = 0) -> Pipeline:
    """100 trees, with balanced classes."""
    learner = RandomForestClassifier(class_weight="balanced", random_state=seed % 2**32)
    return make_pipeline(SimpleImputer(keep_empty_features=True), learner)


def rows_of(
    dataset: ViewSet, views: Iterable[str] | None = None, train: Array | None = None
) -> Values:
    """Put some views side by side, as one matrix. Nothing is fitted.

    Parameters
    ----------
    dataset : ViewSet
        The table.
    views : iterable of str, optional
        By default, all of them.
    train : ndarray of int, optional
        The training items. A precomputed kernel gives its values against these as its columns.

    Returns
    -------
    ndarray or csr_array of shape (n_items, n_columns)
        Sparse if any view is. A categorical column becomes a 0/1 column for each category, and
        other missing cells stay NaN.

    Raises
    ------
    WorkbenchError
        If a view is a precomputed kernel, and `train` isn't given.

    Examples
    --------
    >>> from workbench import dataset_from_arrays
    >>> from workbench.experiments.plain_baselines import rows_of
    >>> rows_of(dataset_from_arrays({"a": [[1], [2]], "b": [[3], [4]]}, ["x", "y"])).tolist()
    [[1.0, 3.0], [2.0, 4.0]]
    """
    parts: list[Values] = []
    for name in dataset.views if views is None else views:
        view = dataset.views[name]
        if view.similarity != "precomputed":
            parts += _columns(view)
        elif train is None:
            raise WorkbenchError(f"{name} is a precomputed kernel, so its columns need `train`.")
        else:
            parts.append(view.values[:, train])
    if not any(map(issparse, parts)):
        return np.hstack(parts)
    joined = hstack([csr_array(each) for each in parts], format="csr")
    # scikit-learn's trees take only 32-bit indices.
    places = joined.indices.astype(np.int32), joined.indptr.astype(np.int32)
    return csr_array((joined.data, *places), shape=joined.shape)


def _columns(view: View) -> list[Values]:
    if not view.categories:
        return [view.values]
    count, width = view.values.shape
    parts = [view.values[:, [place for place in range(width) if place not in view.categories]]]
    for place, names in view.categories.items():
        column: Any = view.values[:, [place]]
        codes = (column.toarray() if issparse(column) else column).ravel()
        rows = np.flatnonzero(codes >= 0)
        cells = np.ones(len(rows)), (rows, codes[rows].astype(int))
        hot = csr_array(cells, shape=(count, len(names)))
        parts.append(hot.toarray() if count * len(names) <= _MOST_DENSE_CELLS else hot)
    return parts
