"""A kernel of one view, fitted to its training rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.base.frames import Categories, Values
from workbench.learn.columns.kinds import Kind
from workbench.learn.columns.scaling import Scaling
from workbench.learn.similarity import SIMILARITIES, Prepared

HISTOGRAMS = ("chi2", "intersection")
_HAS_BANDWIDTH = ("gaussian", "chi2")
_LEAST_DISTANCE = 1e-3  # between rows of about unit size; a narrower kernel would show rounding


@dataclass(frozen=True, eq=False)
class ColumnKernel:
    """A kernel against fixed rows of a view, which takes new rows as they are.

    `fit_column_kernel` makes one. A sample that lacks the whole view is put at the mean of the
    others in the kernel's feature space, so that this view says nothing about it.

    Attributes
    ----------
    scaling : Scaling
        Fills in and scales the columns.
    similarity : str
        How the scaled rows are compared.
    unit : bool
        Whether they are first brought to length 1.
    references : ndarray or csr_array of shape (n_present, n_features)
        The scaled training rows that have the view.
    present : ndarray of shape (n_train,)
        Which training rows those are.
    sigma : float
        σ in exp(−σ·distance) or, for dot products, the factor that brings them near 1.
    mean_row : ndarray of shape (n_present,)
        The kernel values of a sample that lacks the view.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.columns.kernel import fit_column_kernel
    >>> from workbench.learn.columns.kinds import KINDS
    >>> kernel, _ = fit_column_kernel(KINDS["jaccard"], np.array([[2.0, 0, 1], [0, 3, 1]]))
    >>> kernel.rows(np.array([[1.0, 0, 0]])).tolist()
    [[0.5, 0.0]]
    """

    scaling: Scaling
    similarity: str
    unit: bool
    references: Values
    present: Array
    sigma: float
    mean_row: Array

    def rows(self, values: Values) -> Array:
        """Compare new rows with the training rows.

        Parameters
        ----------
        values : ndarray or csr_array of shape (n_rows, n_columns)
            NaN is a missing cell, and a row of NaN is a sample that lacks the view.

        Returns
        -------
        ndarray of shape (n_rows, n_train)
            In single precision.
        """
        if not self.present.any():
            return np.zeros((values.shape[0], len(self.present)), np.float32)
        return self.finished(self._compare(self.scaling(values)), _is_absent(values))

    def finished(self, comparisons: Array, absent: Array | slice = slice(0)) -> Array:
        """Kernel rows from comparisons with the references, which are overwritten."""
        matrix = self._to_kernel(comparisons)
        matrix[absent] = self.mean_row
        return self._with_absent_columns(matrix)

    def _compare(self, vectors: Values) -> Array:
        """Distances if it has a bandwidth, and otherwise similarities."""
        if self.similarity in HISTOGRAMS:
            return self._histograms(vectors)
        return self.from_products(self.products(vectors), self.squares(vectors))

    def from_products(self, products: Array, rows: Array) -> Array:
        """Comparisons from dot products, which are overwritten, and the rows' squared lengths."""
        columns = self._lengths
        if self.unit:
            products *= _inverse_root(rows)[:, None]
            products *= _inverse_root(columns)
            rows, columns = np.sign(rows), np.sign(columns)
        if self.similarity == "gaussian":
            products *= -2
            products += rows[:, None]
            products += columns
            return np.maximum(products, 0, out=products)
        if self.similarity == "jaccard":
            unions = rows[:, None] + columns - products
            return np.divide(products, unions, out=np.ones_like(unions), where=unions > 0)
        return products

    def _to_kernel(self, comparisons: Array) -> Array:
        """Works in place."""
        has_bandwidth = self.similarity in _HAS_BANDWIDTH
        comparisons *= np.float32(-self.sigma if has_bandwidth else self.sigma)
        if has_bandwidth:  # below e⁻⁴⁰, products turn subnormal and slow
            np.exp(np.maximum(comparisons, -40, out=comparisons), out=comparisons)
        return np.square(1 + comparisons) if self.similarity == "polynomial" else comparisons

    def products(self, vectors: Values) -> Array:
        """The dot products of scaled rows with the references."""
        if not isinstance(vectors, csr_array):
            return vectors @ self.references.T
        products = (vectors @ self._transposed).toarray()
        if (offset := self.scaling.offset) is not None:
            products -= (vectors @ offset)[:, None] + self.references @ offset - offset @ offset
        return products.astype(np.float32)

    def squares(self, vectors: Values) -> Array:
        """The squared lengths of scaled rows."""
        if not isinstance(vectors, csr_array):
            return np.vecdot(vectors, vectors)
        squares = vectors.multiply(vectors).sum(axis=1)
        if (offset := self.scaling.offset) is not None:
            squares = (squares - 2 * (vectors @ offset) + offset @ offset).clip(0)
        return squares.astype(np.float32)

    def _with_absent_columns(self, matrix: Array) -> Array:
        if self.present.all():
            return matrix
        whole = np.repeat(matrix.mean(axis=1, keepdims=True), len(self.present), axis=1)
        whole[:, self.present] = matrix
        return whole

    @cached_property
    def _histograms(self) -> Prepared:
        return SIMILARITIES[self.similarity].prepare(self.references)

    @cached_property
    def _transposed(self) -> csr_array:
        return csr_array(self.references.T)

    @cached_property
    def _lengths(self) -> Array:
        return self.squares(self.references)


def fit_column_kernel(
    kind: Kind, values: Values, categories: Categories | None = None, *, sigma: float | None = None
) -> tuple[ColumnKernel, Array]:
    """Fit a kernel, with its scaling and its bandwidth, to a view's training rows.

    Parameters
    ----------
    kind : Kind
        One of `KINDS`.
    values : ndarray or csr_array of shape (n_train, n_columns)
        NaN is a missing cell, and a row of NaN is a sample that lacks the view.
    categories : mapping of int to tuple of str, optional
        Its keys are the positions of the columns that hold the codes of categories.
    sigma : float, optional
        Takes the place of 1 / the mean training distance.

    Returns
    -------
    kernel : ColumnKernel
        For new rows.
    gram : ndarray of shape (n_train, n_train)
        The kernel among the training rows.

    Examples
    --------
    The third sample lacks the view, and so lies midway between the others.

    >>> import numpy as np
    >>> from workbench.learn.columns.kernel import fit_column_kernel
    >>> from workbench.learn.columns.kinds import KINDS
    >>> _, gram = fit_column_kernel(KINDS["linear"], np.array([[1.0], [3.0], [np.nan]]))
    >>> gram.tolist()
    [[1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [0.0, 0.0, 0.0]]
    """
    present = ~_is_absent(values)
    known = values[np.flatnonzero(present)] if present.any() else values[:1]
    scaling = Scaling.fit(kind.scaling, known, categories or {})
    references = scaling(known)
    kernel = ColumnKernel(
        scaling, kind.similarity, kind.unit, references, present, 1.0, present[:0]
    )
    if not present.any():
        return kernel, kernel.rows(values)
    comparisons = kernel._compare(references)
    kernel = replace(kernel, sigma=_sigma(kind, comparisons, sigma))
    among = kernel._to_kernel(comparisons)
    kernel = replace(kernel, mean_row=among.mean(axis=0))
    return kernel, kernel._with_absent_columns(kernel._with_absent_columns(among).T)


def _sigma(kind: Kind, comparisons: Array, given: float | None) -> float:
    count = len(comparisons)
    if kind.similarity not in _HAS_BANDWIDTH:
        return 1 / (float(comparisons.diagonal().mean(dtype=np.float64)) or 1.0)
    mean = float(comparisons.sum(dtype=np.float64)) / max(count * (count - 1), 1)
    return kind.sharpness * (given or 1 / max(mean, _LEAST_DISTANCE))


def _is_absent(values: Values) -> Array:
    if not isinstance(values, csr_array):
        return np.asarray(np.isnan(values).all(axis=1))
    return np.diff(np.r_[0, np.isnan(values.data).cumsum()][values.indptr]) == values.shape[1]


def _inverse_root(squares: Array) -> Array:
    return np.divide(1, np.sqrt(squares), out=np.zeros_like(squares), where=squares > 0)
