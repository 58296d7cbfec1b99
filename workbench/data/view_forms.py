"""Checking one view's values, and telling features, histograms and kernels apart by their form."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.frames import Categories, Values, coded
from workbench.base.read_only import frozen
from workbench.data.dataset import View
from workbench.data.matrices import (
    MOST_DENSE_CELLS,
    columns_of,
    dense,
    is_symmetric,
    read_only_values,
    stored,
)
from workbench.data.names import one_line, repeated, some

_LARGEST_KERNEL_VALUE = 1e30
_MOST_KERNEL_ROWS = 20_000  # 3.2 GB, were a sparse one made dense


def column_names(table: Any) -> tuple[str, ...]:
    """Those of a data frame; none for an array."""
    return tuple(map(one_line, getattr(table, "columns", ())))


def as_view(
    subject: str,
    given: Any,
    count: int,
    warnings: list[str],
    columns: tuple[str, ...] = (),
    as_first_release: bool = False,
) -> View:
    """Checked values, with the similarity that their form suggests unless one is given."""
    table = given.values if isinstance(given, View) else given
    values, categories = _checked(subject, table, count, warnings)
    columns = columns or column_names(given) or column_names(table)
    columns = () if repeated(columns) else columns
    if isinstance(given, View):
        _check_codes(subject, values, given.categories)
        _check_similarity(subject, values, given.similarity)
        values = _kernel(subject, values) if given.similarity == "precomputed" else values
        categories = {**given.categories, **categories}
        return replace(given, values=values, columns=columns, categories=categories)
    if values.shape[1] == count and not categories:
        if not as_first_release and _is_graph(values):
            warnings.append(
                f"{subject} is a graph's adjacency matrix, not a kernel, so it is read as "
                "features: each item is described by its links."
            )
        elif sparse.issparse(values) and count > _MOST_KERNEL_ROWS:
            warnings.append(f"{subject} is too large for a kernel, so it is read as features.")
        elif _is_symmetric_where_known(values):
            kernel = _kernel(subject, values)
            if kernel.any() and not kernel.diagonal().any():
                raise WorkbenchError(
                    f"{subject} holds distances, not a kernel: its diagonal is 0. "
                    "Convert it, such as by exp(-distances / distances.mean())."
                )
            return View(kernel, "precomputed")
        elif _is_nearly_symmetric(values):
            raise WorkbenchError(
                f"{subject} looks like a kernel, but is not symmetric. Use (K + K.T) / 2."
            )
        else:
            warnings.append(f"{subject} is square but not symmetric, so it is read as features.")
    return guessed(View(values, columns=columns, categories=categories))


def guessed(features: View) -> View:
    """Features, to be compared as their values suggest."""
    is_histogram = not features.categories and _holds_histograms(features.values)
    return replace(features, similarity="chi2" if is_histogram else "gaussian", is_guessed=True)


def view_of_rows(view: View, rows: Sequence[int | None]) -> View:
    """A view of some of its items, in another order. A kernel's columns follow its rows.

    None stands for an item that the view lacks. It gets a row of NaN, which `as_view` refuses in
    a kernel.
    """
    if list(rows) == list(range(view.values.shape[0])):
        return view
    places = np.array([-1 if row is None else row for row in rows], int)
    is_kernel = view.similarity == "precomputed"
    values = view.values[np.ix_(places, places) if is_kernel else places]
    if (places < 0).any():
        values = _dense_for_gaps("A sparse view that lacks some items", values)
        values[places < 0] = np.nan
    return replace(view, values=_own(values))


def _own(fresh: Values) -> Values:
    """Values that nobody else holds are locked in place, which saves the data set a copy."""
    return read_only_values(fresh if sparse.issparse(fresh) else frozen(fresh))


def view_of_columns(view: View, columns: Sequence[int], names: Sequence[str]) -> View:
    """Some of a view's features. `names` has a name for each of the view's own."""
    categories = {
        new: view.categories[old] for new, old in enumerate(columns) if old in view.categories
    }
    own = tuple(names[column] for column in columns)
    values = _own(columns_of(view.values, columns))
    part = View(values, view.similarity, () if repeated(own) else own, categories)
    return guessed(part) if view.is_guessed else part


def _checked(
    subject: str, table: Any, count: int, warnings: list[str]
) -> tuple[Values, Categories]:
    """Read-only floats with a row for each item, and no infinity."""
    try:
        is_ready = type(table) is np.ndarray and table.dtype in (np.float32, np.float64)
        values, categories = (read_only_values(table), {}) if is_ready else coded(table)
    except (TypeError, ValueError) as error:
        raise WorkbenchError(f"{subject} must hold numbers or categories: {error}.") from None
    if values.ndim == 0 or values.shape[0] != count or 0 in values.shape:
        raise WorkbenchError(
            f"{subject} has the shape {values.shape}, but needs a row for each of {count} labels."
        )
    if sparse.issparse(values):
        values = read_only_values(values.reshape(count, -1))
        if np.isnan(values.data).any():
            values = _dense_for_gaps(f"{subject}, which is sparse and has NaN,", values)
            warnings.append(f"{subject} is made dense, since it has missing cells.")
    values = values if sparse.issparse(values) else frozen(values).reshape(count, -1)
    if np.isinf(stored(values)).any():
        rows = np.unique((abs(values) == np.inf).nonzero()[0]).tolist()
        raise WorkbenchError(f"{subject} has infinity in the rows {some(rows)}, from 0.")
    return values, categories


def _dense_for_gaps(subject: str, values: Values) -> Array:
    if sparse.issparse(values) and math.prod(values.shape) > MOST_DENSE_CELLS:
        raise WorkbenchError(
            f"{subject} is too large to hold missing cells. Put zeros there, or leave out the rows."
        )
    return dense(values)


def _check_codes(subject: str, values: Values, categories: Categories) -> None:
    for column, names in categories.items():
        is_there = column in range(values.shape[1]) and not sparse.issparse(values)
        if not is_there or not np.isin(np.nan_to_num(values[:, column]), range(len(names))).all():
            raise WorkbenchError(
                f"{subject} names {len(names)} categories for its column {column!r}, from 0, "
                "which must be a dense column of their codes 0, 1 and so on."
            )


def _check_similarity(subject: str, values: Values, similarity: str) -> None:
    if similarity not in ("gaussian", "chi2", "precomputed"):
        raise WorkbenchError(f"{subject} must be gaussian, chi2 or precomputed: {similarity!r}.")
    if similarity == "precomputed" and not _is_symmetric_where_known(values):
        raise WorkbenchError(f"{subject}, of shape {values.shape}, is not a symmetric kernel.")
    if similarity == "chi2" and (stored(values) < 0).any():
        raise WorkbenchError(f"{subject} has negative values, which χ² cannot compare.")


def _kernel(subject: str, values: Values) -> Array:
    kernel = frozen(dense(values))
    if (gaps := np.isnan(kernel).sum(axis=1)).any():
        raise WorkbenchError(
            f"{subject} is a kernel, which can't have missing cells, but has NaN in the rows "
            f"{some(np.flatnonzero(2 * gaps > gaps.max()))}, from 0. Leave out those items, or "
            "give the features that it was computed from."
        )
    if np.abs(kernel).max() > _LARGEST_KERNEL_VALUE:
        raise WorkbenchError(f"{subject} is too large for single precision. Divide it by its mean.")
    return kernel


def _is_symmetric_where_known(values: Values) -> bool:
    if values.shape[0] != values.shape[1] or not np.isnan(stored(values)).any():
        return is_symmetric(values)
    known = np.where(np.isnan(values + values.T), 0, values)
    return bool(np.triu(known, 1).any()) and is_symmetric(known)


def _is_nearly_symmetric(values: Values) -> bool:
    """Features, if as many as the items, are about 2 variances from their mirror image."""
    count = values.shape[0]
    if sparse.issparse(values):
        variance = (values**2).mean() - values.mean() ** 2
    else:
        variance = values.var()
    return count >= 8 and bool(((values - values.T) ** 2).mean() < variance)


def _is_graph(values: Values) -> bool:
    """Whether a square matrix holds links, and can't be positive semidefinite."""
    cells = stored(values)
    filled = np.count_nonzero(cells) / math.prod(values.shape)
    # A full one counts only if it is plainly links: not distances, and not 0/1 features.
    is_too_full = filled >= 0.5 and not (
        np.isin(cells, (0, 1)).all() and values.diagonal().all() and is_symmetric(values)
    )
    if is_too_full or not filled or not (cells >= 0).all():
        return False
    graph = sparse.csr_array(values)
    rows, columns = graph.nonzero()
    if not is_symmetric(graph):
        return bool((graph.data == 1).all())
    if not (graph.data == 1).all():
        own = np.sqrt(graph.diagonal())
        return bool(filled < 0.1 and (graph.data > 1.01 * own[rows] * own[columns]).any())
    # Zeros and ones are a kernel only if they say which items are in one block.
    block = sparse.csgraph.connected_components(graph, directed=False)[1]
    return bool((np.diff(graph.indptr)[rows] != np.bincount(block)[block[rows]]).any())


def _holds_histograms(values: Values) -> bool:
    """Rows of shares that sum to 1, or to 0 where there was nothing to count."""
    totals = values.sum(axis=1)
    totals = totals[~np.isnan(totals)]
    is_whole = np.abs(totals - 1) < 0.02
    is_shares = is_whole.any() and (is_whole | (totals == 0)).all()
    return bool(is_shares and not (stored(values) < 0).any())
