"""A table as users hold it, turned into numbers: NaN for a missing cell, codes for categories."""

import re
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
MISSING = {"", "na", "n/a", "#n/a", "#na", "<na>", "nan", "null", "?", ".", "--", "'--"}
MISSING |= {"[not available]", "[not applicable]", "[not evaluated]", "[unknown]"}
"""How programs write that a cell has no value, in lower case."""

_NUMBER = re.compile(
    r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|infinity)|true|false", re.I
)


def coded(table: Any, categories: Categories | None = None) -> tuple[Values, Categories]:
    """Copy a table as floats. A sparse one stays sparse.

    Parameters
    ----------
    table : array-like, sparse matrix or DataFrame of shape (n_rows, n_columns)
        A column is categorical if pandas says so, or if it holds words. None, NaN and text such as
        "NA" or "?" are missing cells.
    categories : mapping of int to tuple of str, optional
        Those of an earlier call. Exactly these columns are then categorical, with the same codes.
        A new category gets `UNSEEN`. A column that holds the codes already is left as it is.

    Returns
    -------
    values : ndarray or csr_array
        Single precision if the table was, and otherwise double.
    categories : mapping of int to tuple of str
        The sorted categories of each column that has them.

    Raises
    ------
    TypeError, ValueError
        If a cell is neither a number nor a category, as a date is, or if a column of numbers has
        a few cells of text, which may be slips.
    """
    if issparse(table):
        values = csr_array(table, dtype=_precision(table.dtype), copy=True)
        values.sum_duplicates()
        return values, categories or {}
    if isinstance(table, np.ma.MaskedArray) and table.dtype.kind in "biuf":
        table = np.ma.filled(table.astype(_precision(table.dtype)), np.nan)
    is_frame = hasattr(table, "iloc")
    kinds = np.atleast_1d(table.dtypes) if is_frame else [(table := np.asarray(table)).dtype]
    if not categories and all(isinstance(k, np.dtype) and k.kind in "biuf" for k in kinds):
        array = np.asarray(table)
        if array.dtype.kind != "O":  # as booleans beside numbers are
            return array.astype(_precision(array.dtype)), {}
    if np.ndim(table) > 2:
        table = table.reshape(len(table), -1)
    return _coded_by_column(table, categories)


def category_names(column: Any) -> list[str]:
    """Give a column's cells as the names of categories.

    Parameters
    ----------
    column : Series

    Returns
    -------
    list of str
        Empty where a cell is missing. A category that pandas declares is never that, even "NA".
    """
    is_declared = column.dtype.name == "category"
    cells = zip(column.astype(object).tolist(), column.isna().tolist(), strict=True)
    names = ["" if lacks else _category(cell) for cell, lacks in cells]
    return names if is_declared else ["" if name.lower() in MISSING else name for name in names]


def is_number(cell: str) -> bool:
    """Tell whether text is a number as Python writes it, or true or false.

    Parameters
    ----------
    cell : str

    Returns
    -------
    bool
    """
    return bool(_NUMBER.fullmatch(cell))


def holds_words(cells: list[str]) -> bool:
    """Whether fewer than half of the cells that aren't empty are numbers."""
    return 2 * sum(map(is_number, cells)) < sum(map(bool, cells))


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
        if column.dtype.kind in "biuf" and place not in found:
            values[:, place] = column.astype(float)
            continue
        cells = category_names(column)
        if known is None and (column.dtype.name == "category" or holds_words(cells)):
            found[place] = tuple(sorted(set(cells) - {""}))
        if place in found:
            values[:, place] = _codes(cells, found[place], column.dtype.kind in "iuf")
        elif slip := next((cell for cell in cells if cell and not is_number(cell)), None):
            advice = '. Mend it, or give the column .astype("category")' * (known is None)
            raise ValueError(f"the column {name!r} has {slip!r} where a number is expected{advice}")
        else:
            values[:, place] = list(map(_number, cells, column.tolist()))
    return values, found


def _codes(cells: list[str], names: tuple[str, ...], is_numeric: bool) -> list[float]:
    codes = {name: float(code) for code, name in enumerate(names)}
    if is_numeric and not any(map(is_number, names)):  # such as the rows of a data set's own view
        codes = {str(code): float(code) for code in range(len(names))}
    return [codes.get(cell, UNSEEN) if cell else np.nan for cell in cells]


def _number(cell: str, value: Any) -> float:
    if cell.lower() in ("", "true", "false"):
        return float(cell.lower() == "true") if cell else np.nan
    return float(value)


def _category(value: Any) -> str:
    """A missing cell turns a column of whole numbers into floats, so 1.0 is the category 1."""
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if not isinstance(value, str) and (np.ndim(value) or isinstance(value, Mapping | complex)):
        raise TypeError(f"a cell's argument must be a string or a real number, not {value!r}")
    return " ".join(str(value).split())
