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

    def __call__(self, column: int) -> Array:
        """The kernel's rows with this column shuffled."""
        scaling = self._kernel.scaling
        one_hot = len(scaling.means) + np.flatnonzero(scaling.levels[:, 0] == column)
        old, references = (
            self._part(v, [column, *one_hot]) for v in (self._vectors, self._references)
        )
        new = old[self._donors]
        products = (new - old) @ references.T
        products += self._products
        squares = (self._squares + np.vecdot(new, new) - np.vecdot(old, old)).clip(0)
        return self._kernel.finished(self._kernel.from_products(products, squares))

    def _part(self, vectors: Array | csc_array, columns: list[int]) -> Array:
        part = vectors[:, columns]
        if isinstance(part, csc_array):
            part = part.toarray() - (0 if self._offset is None else self._offset[columns])
        return part.astype(np.float32, copy=False)
