"""A kernel's rows after one column has been shuffled among them."""

import numpy as np
from scipy.sparse import csc_array, csr_array, hstack

from workbench.base.arrays import Array
from workbench.base.frames import Values
from workbench.learn.columns.kernel import HISTOGRAMS, ColumnKernel


def with_column_of(values: Values, column: int, donors: Array) -> Values:
    """A copy in which each row has one column's value from the row that `donors` names."""
    if isinstance(values, csr_array):
        parts = values[:, :column], values[:, [column]][donors], values[:, column + 1 :]
        return csr_array(hstack(parts, format="csr"))
    changed = values.copy()
    changed[:, column] = values[donors, column]
    return changed


def dense_column(values: Array | csc_array, column: int) -> Array:
    """One column. SciPy's own indexing would take longer than all that is done with it."""
    if not isinstance(values, csc_array):
        return values[:, column]
    found, stored = np.zeros(values.shape[0]), slice(*values.indptr[column : column + 2])
    found[values.indices[stored]] = values.data[stored]
    return found


class Shuffler:
    """Gives `kernel.rows(with_column_of(values, column, donors))`, whatever the view's width.

    A column is one term of each dot product, so only that term is computed again.
    """

    @staticmethod
    def takes(kernel: ColumnKernel) -> bool:
        """Whether a kernel is made of dot products."""
        return kernel.similarity not in HISTOGRAMS and bool(kernel.present.any())

    def __init__(self, kernel: ColumnKernel, values: Values, donors: Array) -> None:
        vectors = kernel.scaling(values)
        self._kernel, self._donors = kernel, donors
        self._products, self._squares = kernel.products(vectors), kernel.squares(vectors)
        self._vectors, self._references = (
            csc_array(each) if isinstance(each, csr_array) else each
            for each in (vectors, kernel.references)
        )
        self._offset = kernel.scaling.offset

    def __call__(self, column: int, rows: Array | slice = slice(None)) -> Array:
        """Some of the kernel's rows, with this column shuffled."""
        scaling = self._kernel.scaling
        one_hot = len(scaling.means) + np.flatnonzero(scaling.levels[:, 0] == column)
        old, references = (
            self._part(v, [column, *one_hot]) for v in (self._vectors, self._references)
        )
        old, new = old[rows], old[self._donors[rows]]
        products = (new - old) @ references.T
        products += self._products[rows]
        squares = (self._squares[rows] + np.vecdot(new, new) - np.vecdot(old, old)).clip(0)
        return self._kernel.finished(self._kernel.from_products(products, squares))

    def _part(self, vectors: Array | csc_array, columns: list[int]) -> Array:
        if not isinstance(vectors, csc_array):
            return vectors[:, columns]
        (column,) = columns  # sparse vectors have no one-hot columns
        part = dense_column(vectors, column) - (0 if self._offset is None else self._offset[column])
        return part[:, None].astype(np.float32)
