"""What is done alike to dense and sparse matrices, without making a sparse one dense."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from workbench.base.arrays import Array
from workbench.base.frames import Values
from workbench.base.read_only import frozen, read_only_copy

MOST_DENSE_CELLS = 50_000_000
"""A sparse matrix up to this size is hashed as its dense form is."""
_BLOCK_CELLS = 2_000_000


def dense(values: Values) -> Array:
    """A matrix that is known to be small, as an array."""
    return values if isinstance(values, np.ndarray) else values.toarray()


def stored(values: Values) -> Array:
    """The cells of a dense matrix, or those of a sparse one that aren't zero."""
    return values if isinstance(values, np.ndarray) else values.data


def blocks(count: int, breadth: int) -> list[slice]:
    """Runs of `count` rows or columns, each of `breadth` cells, that are small enough to copy."""
    step = max(1, _BLOCK_CELLS // max(breadth, 1))
    return [slice(start, start + step) for start in range(0, count, step)]


def content(values: Values) -> Iterator[memoryview]:
    """The bytes to hash. They don't depend on whether a matrix is sparse, unless it is huge."""
    count, breadth = values.shape[0], math.prod(values.shape[1:])
    parts: Any = (dense(values[rows]) for rows in blocks(count, breadth))
    if sparse.issparse(values) and count * breadth > MOST_DENSE_CELLS:
        own = _tidy_copy(values)
        parts = own.indptr.astype("<i8"), own.indices.astype("<i8"), own.data
    return (np.ascontiguousarray(part).data for part in parts)


def read_only_values(values: Values) -> Values:
    """`read_only_copy` of a dense or a sparse matrix."""
    if not sparse.issparse(values):
        return read_only_copy(values)
    if isinstance(values, sparse.csr_array):
        parts = values.data, values.indices, values.indptr
        if not any(part.flags.writeable for part in parts) and values.has_canonical_format:
            return values
    return frozen(_tidy_copy(values))


def _tidy_copy(values: Any) -> sparse.csr_array:
    """SciPy would otherwise tidy it in place, which fails once it is read-only."""
    own = sparse.csr_array(values, copy=True)
    own.sum_duplicates()
    own.eliminate_zeros()
    return own


def is_symmetric(values: Values) -> bool:
    """Whether a matrix equals its transpose, to a thousandth of its largest value."""
    if values.shape[0] != values.shape[1]:
        return False
    return bool(abs(values - values.T).max() <= 1e-3 * abs(values).max())


def is_vector(array: Values) -> bool:
    """Whether exactly one axis is longer than 1. In MATLAB even a vector has two."""
    return sum(length != 1 for length in array.shape) == 1


def is_matrix(array: Values) -> bool:
    """Whether at least two axes are longer than 1."""
    return sum(length != 1 for length in array.shape) > 1


def columns_of(values: Values, columns: Any) -> Values:
    """Some columns, in the order given."""
    places = np.asarray(columns, int)
    return values.take(places, axis=1) if isinstance(values, np.ndarray) else values[:, places]
