"""A table as users hold it, turned into numbers: NaN for a missing cell, codes for categories."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array, issparse

from workbench.base.arrays import Array

Values: TypeAlias = Array | csr_array
Categories: TypeAlias = Mapping[int, tuple[str, ...]]
"""By a column's position: the names that its codes 0, 1, … stand for."""

UNSEEN = -1
"""The code of a category that was not among those known."""


def coded(table: Any, categories: Categories | None = None) -> tuple[Values, Categories]:
    """Copy a table as floats. A sparse one stays sparse.

    Parameters
    ----------
    table : array-like, sparse matrix or DataFrame of shape (n_rows, n_columns)
        A column is categorical if pandas says so, or if it holds text that isn't all numbers.
    categories : mapping of int to tuple of str, optional
        Those of an earlier call. Exactly these columns are then categorical, with the same codes.

    Returns
    -------
    values : ndarray or csr_array
        Single precision if the table was, and otherwise double.
    categories : mapping of int to tuple of str
        The sorted categories of each column that has them.

    Raises
    ------
    TypeError, ValueError
        If a cell is neither a number nor a category, as a date is.
    """
    if issparse(table):
        values = csr_array(table, dtype=_precision(table.dtype), copy=True)
        values.sum_duplicates()
        return values, categories or {}
    is_frame = hasattr(table, "iloc")
    kinds = np.atleast_1d(table.dtypes) if is_frame else [(table := np.asarray(table)).dtype]
    if not categories and all(isinstance(k, np.dtype) and k.kind in "biuf" for k in kinds):
        array = np.asarray(table)
        if array.dtype.kind != "O":  # as booleans beside numbers are
            return array.astype(_precision(array.dtype)), {}
    return _coded_by_column(table, categories)


def _precision(dtype: np.dtype) -> type:
    if dtype.kind not in "biuf":
        raise TypeError(f"its type is {dtype}")
    return np.float32 if dtype in (np.float16, np.float32) else np.float64


def _coded_by_column(table: Any, known: Categories | None) -> tuple[Values, Categories]:
    import pandas as pd  # slow to import, and plain arrays don't need it

    frame = pd.DataFrame(table)
    if frame.shape[1] and all(isinstance(kind, pd.SparseDtype) for kind in frame.dtypes):  # noqa: SIM102
        if all(kind.fill_value == 0 for kind in frame.dtypes):
            return coded(frame.sparse.to_coo(), known)
    values, found = np.empty(frame.shape), dict(known or {})
    for place, (name, column) in enumerate(frame.items()):
        if column.dtype.kind in "mMc":
            raise TypeError(f"the column {name!r} is of the type {column.dtype}")
        cells = column.astype(object).map(_cell) if column.dtype.kind in "OSU" else column
        numbers = pd.to_numeric(cells, errors="coerce").astype(float)
        is_text = (numbers.isna() & cells.notna()).any()
        if known is None and (is_text or isinstance(column.dtype, pd.CategoricalDtype)):
            found[place] = tuple(sorted(set(cells.dropna().map(_category))))
        if place in found:
            codes = pd.Index(found[place]).get_indexer(cells.map(_category))
            numbers = np.where(cells.isna(), np.nan, codes)
        elif is_text:
            raise ValueError(f"the column {name!r} holds text where numbers are expected")
        values[:, place] = numbers
    return values, found


def _cell(value: Any) -> Any:
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return value.strip() or None
    if np.ndim(value) or isinstance(value, Mapping):
        raise TypeError(f"a cell's argument must be a string or a real number, not {value!r}")
    return value


def _category(value: Any) -> str:
    """A missing cell turns a column of whole numbers into floats, so 1.0 is the category 1."""
    return str(value).removesuffix(".0" if isinstance(value, float | np.floating) else "")
