"""Sums over the bins that two histograms share: the inner loops of χ² and intersection.

An empty bin adds nothing to Σ min(x, y) or to Σ xy/(x+y), so both skip the zeros of x.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from workbench.base.arrays import Array

_WIDTH = 128  # references in a tile: the length of the vectorised loop
_BAND = 48  # bins worked on together, so that their part of a tile stays in the L1 cache
_GROUP = 4  # bins that share one division
# Reciprocals are held between 2⁻³⁰ and 2³⁰, so a product of four sums of two fits in a float32.
_RANGE = 2.0**30


class DenseBins:
    """Dense histograms, transposed into tiles so that many are compared at once.

    Parameters
    ----------
    references : ndarray of shape (n, n_bins)
        Non-negative float32 histograms.
    harmonic : bool
        If true, `sums` gives Σ xy/(x+y) = Σ 1/(1/x + 1/y), which χ² needs. Otherwise it gives the
        intersection, Σ min(x, y).
    """

    def __init__(self, references: Array, *, harmonic: bool) -> None:
        self._count, bins = references.shape
        self._harmonic = harmonic
        self._unit = (float(references.max(initial=0)) or 1.0) / _RANGE if harmonic else 1.0
        self._empty = np.float32(_RANGE if harmonic else 0)
        self._tiles = np.full((-(-self._count // _WIDTH), bins, _WIDTH), self._empty)
        for index, tile in enumerate(self._tiles):
            part = references[index * _WIDTH : (index + 1) * _WIDTH]
            tile[:, : len(part)] = self._encode(part).T

    def _encode(self, values: Array) -> Array:
        if not self._harmonic:
            return values
        with np.errstate(divide="ignore", over="ignore"):
            return np.minimum(np.abs(np.float32(self._unit) / values), self._empty)

    def sums(self, rows: Array, count: int) -> Array:
        """(len(rows), count): the sums of `rows` with the first `count` references."""
        tiles = self._tiles[: -(-count // _WIDTH)]
        bins = np.zeros((len(rows), rows.shape[1] + _GROUP), np.uint32)
        values = np.full(bins.shape, self._empty)
        lengths = np.zeros(len(rows), np.int64)
        _pack(self._encode(rows), self._empty, bins, values, lengths)
        sums = np.zeros((len(tiles), len(rows), _WIDTH), np.float32)
        _add_tiles(bins, values, lengths, tiles, self._harmonic, np.empty_like(lengths), sums)
        sums *= np.float32(self._unit)
        return sums.transpose(1, 0, 2).reshape(len(rows), -1)[:, :count]


class SparseBins:
    """Sparse histograms as an inverted index: each occupied bin lists the histograms that use it.

    Parameters
    ----------
    references : csr_array of shape (n, n_bins)
        Non-negative float32 histograms, with no entry stored twice.
    """

    def __init__(self, references: csr_array) -> None:
        order = np.argsort(references.indices, kind="stable")
        owners = np.repeat(np.arange(references.shape[0]), np.diff(references.indptr))
        bins = references.indices[order]
        starts = np.flatnonzero(np.diff(bins, prepend=-1))
        self._bins = bins[starts]
        self._starts = np.append(starts, len(bins)).astype(np.int64)
        self._owners = owners[order].astype(np.uint32)
        self._values = references.data[order]

    def sums(self, rows: csr_array, count: int) -> Array:
        """(len(rows), count): Σ min(x, y) of `rows` with the first `count` references."""
        first = self._starts[np.searchsorted(self._bins, rows.indices, side="left")]
        last = self._starts[np.searchsorted(self._bins, rows.indices, side="right")]
        sums = np.zeros((rows.shape[0], count), np.float32)
        offsets = rows.indptr.astype(np.int64)
        _add_postings(offsets, rows.data, first, last, self._owners, self._values, sums)
        return sums


@njit(cache=True, nogil=True)
def _pack(rows: Array, empty: np.float32, bins: Array, values: Array, lengths: Array) -> None:
    """Move each row's occupied bins to the front, without a branch to mispredict."""
    for row in range(rows.shape[0]):
        length = 0
        for column in range(rows.shape[1]):
            bins[row, length] = column
            values[row, length] = rows[row, column]
            length += rows[row, column] != empty
        lengths[row] = length


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "nnan", "nsz"})
def _add_tiles(
    bins: Array,
    values: Array,
    lengths: Array,
    tiles: Array,
    harmonic: bool,
    done: Array,
    sums: Array,
) -> None:
    for tile in range(tiles.shape[0]):
        for band_end in range(_BAND, tiles.shape[1] + _BAND, _BAND):
            for row in range(len(lengths)):
                at = done[row] if band_end > _BAND else 0
                while at < lengths[row] and bins[row, at] < band_end:
                    i, j = bins[row, at], bins[row, at + 1]
                    k, m = bins[row, at + 2], bins[row, at + 3]
                    xi, xj = values[row, at], values[row, at + 1]
                    xk, xm = values[row, at + 2], values[row, at + 3]
                    if harmonic:
                        for lane in range(_WIDTH):
                            a, b = xi + tiles[tile, i, lane], xj + tiles[tile, j, lane]
                            c, d = xk + tiles[tile, k, lane], xm + tiles[tile, m, lane]
                            ab, cd = a * b, c * d
                            # 1/a + 1/b + 1/c + 1/d, with one division
                            sums[tile, row, lane] += ((a + b) * cd + (c + d) * ab) / (ab * cd)
                    else:
                        for lane in range(_WIDTH):
                            a, b = min(xi, tiles[tile, i, lane]), min(xj, tiles[tile, j, lane])
                            c, d = min(xk, tiles[tile, k, lane]), min(xm, tiles[tile, m, lane])
                            sums[tile, row, lane] += (a + b) + (c + d)
                    at += _GROUP
                done[row] = at


@njit(cache=True, nogil=True)
def _add_postings(
    offsets: Array,
    data: Array,
    first: Array,
    last: Array,
    owners: Array,
    values: Array,
    sums: Array,
) -> None:
    for row in range(sums.shape[0]):
        for entry in range(offsets[row], offsets[row + 1]):
            value = data[entry]
            for posting in range(first[entry], last[entry]):
                owner = owners[posting]
                if owner >= sums.shape[1]:  # a bin's owners are in order
                    break
                sums[row, owner] += min(value, values[posting])
