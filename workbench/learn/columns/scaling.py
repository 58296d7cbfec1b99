"""From a view's rows to complete, scaled vectors. All that is fitted comes from training rows."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.base.frames import Categories, Values

_CONSTANT = 1e-12  # a spread below this share of the mean is rounding
_SPARSE_ENOUGH = 0.05  # below this density, sparse products are the quicker
_MISSING_CODE = -2


@dataclass(frozen=True)
class Scaling:
    """How a view's columns are filled in and scaled.

    Attributes
    ----------
    method : str
        The `scaling` of a `Kind`.
    means : ndarray of shape (n_columns,)
        What a missing cell is filled with.
    factors : ndarray of shape (n_columns,)
        What each column is multiplied by. It is 0 for a categorical or a constant one.
    levels : ndarray of shape (n_levels, 2)
        A column's position and a code, for each category that gets a one-hot column.
    is_sparse : bool
        Whether the vectors are sparse. They are then not centred: see `offset`.
    """

    method: str
    means: Array
    factors: Array
    levels: Array
    is_sparse: bool

    @classmethod
    def fit(cls, method: str, values: Values, categories: Categories) -> "Scaling":
        """Fit it to training rows, of which there is at least one."""
        means, variances, used = _moments(values)
        is_number = ~np.isin(np.arange(len(means)), list(categories))
        varies = is_number & (variances > np.square(_CONSTANT * means))
        factors = np.ones(len(means))
        if method in ("standard", "raw"):
            spreads = variances if method == "standard" else variances[varies].sum()
            factors = varies / np.sqrt(np.where(varies, spreads, 1))
        elif method == "counts":  # so that squares stay within single precision
            factors /= np.sqrt((variances + np.square(means)).sum()) or 1
        elif method == "tfidf":
            factors = 1 + np.log((1 + values.shape[0]) / (1 + used))
        levels = [
            (place, code) for place in categories for code in np.unique(_codes(values, place))
        ]
        is_thin = used.mean() < _SPARSE_ENOUGH * values.shape[0]
        is_sparse = bool(is_thin or isinstance(values, csr_array)) and not categories
        return cls(method, means, factors, np.array(levels, np.int64).reshape(-1, 2), is_sparse)

    @property
    def offset(self) -> Array | None:
        """What is still to be taken from sparse vectors to centre them, which would fill them."""
        is_centred = self.method in ("standard", "raw")
        return self.means * self.factors if self.is_sparse and is_centred else None

    def __call__(self, values: Values) -> Values:
        """The vectors of some rows. Sparse ones are double, as centring them later costs digits."""
        if self.is_sparse:
            vectors = csr_array(values, dtype=np.float64, copy=True)
            vectors.data = self._cells(vectors.data, vectors.indices)
            vectors.eliminate_zeros()
        else:
            values = values.toarray() if isinstance(values, csr_array) else values
            vectors = self._cells(values, slice(None))
        if self.method == "shares":
            totals = vectors.sum(axis=1)
            vectors = vectors / np.where(totals > 0, totals, 1)[:, None]
        if self.is_sparse:
            return csr_array(vectors)
        one_hot = [_codes(values, place) == code for place, code in self.levels]
        return np.column_stack([vectors, *one_hot]).astype(np.float32)

    def _cells(self, cells: Array, columns: Array | slice) -> Array:
        cells = np.where(np.isnan(cells), self.means[columns], cells)
        if self.method in ("standard", "raw"):
            cells = cells if self.is_sparse else cells - self.means
        elif self.method == "presence":
            cells = cells > 0
        elif self.method != "counts":
            cells = cells.clip(0) if self.method == "shares" else np.sqrt(cells.clip(0))
        return cells * self.factors[columns]


def _codes(values: Values, place: int) -> Array:
    """A missing category is one of its own."""
    column = values[:, [place]].toarray() if isinstance(values, csr_array) else values[:, place]
    return np.nan_to_num(column.ravel(), nan=_MISSING_CODE)


def _moments(values: Values) -> tuple[Array, Array, Array]:
    """Each column's mean and variance over its known cells, and how many of those aren't zero."""
    count, width = values.shape
    if isinstance(values, csr_array):
        cells, columns = values.data.astype(np.float64), values.indices

        def total(each: Array) -> Array:
            return np.bincount(columns, each, width)

        unstored = count - np.bincount(columns, minlength=width)
    else:
        cells, columns, unstored = values.astype(np.float64), slice(None), np.zeros(width)

        def total(each: Array) -> Array:
            return each.sum(axis=0)

    is_known = ~np.isnan(cells)
    cells = np.where(is_known, cells, 0)
    known = (total(is_known) + unstored).clip(1)
    means = total(cells) / known
    squares = total(np.square(cells - means[columns]) * is_known) + unstored * np.square(means)
    return means, squares / known, total(cells != 0)
