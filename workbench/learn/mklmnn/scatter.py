"""Weighted sums over pairs of (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ: every gradient and certificate is one."""

import numpy as np
from numba import njit

from workbench.base.arrays import Array


class Laplacian:
    """The graph Laplacian of the pairs with a weight. `neighbours` and `weights` are (n, k)."""

    def __init__(self, neighbours: Array, weights: Array) -> None:
        self._starts = np.zeros(len(neighbours) + 2, np.int64)
        self._others = np.empty(2 * np.count_nonzero(weights), np.int32)
        self._weights = np.empty(len(self._others), np.float32)
        _link(neighbours, weights, self._starts, self._others, self._weights)

    def times(self, points: Array, rows: slice) -> Array:
        """Those rows of the product with float32 `points` (n, d)."""
        product = np.zeros_like(points[rows])
        _multiply(self._starts, self._others, self._weights, points, rows.start, product)
        return product

    def scatter(self, points: Array) -> Array:
        """The weighted sum of the pairs' outer products, float64 (d, d)."""
        half = (points.T @ self.times(points, slice(0, len(points)))).astype(np.float64) / 2
        return half + half.T


def scatter_diagonal(neighbours: Array, weights: Array, points: Array) -> Array:
    """The diagonal (d,) of that sum alone, for float32 `points` (n, d) of any width."""
    diagonal = np.zeros(points.shape[1])
    _add_squares(neighbours, weights, points, np.zeros(len(diagonal), np.float32), diagonal)
    return diagonal


@njit(cache=True, nogil=True)
def _link(neighbours: Array, weights: Array, starts: Array, others: Array, values: Array) -> None:
    """List each pair under both its items, by a counting sort."""
    for item in range(len(neighbours)):
        for slot in range(neighbours.shape[1]):
            if weights[item, slot] != 0:
                starts[item + 2] += 1
                starts[neighbours[item, slot] + 2] += 1
    for item in range(2, len(starts)):
        starts[item] += starts[item - 1]
    for item in range(len(neighbours)):
        for slot in range(neighbours.shape[1]):
            if weights[item, slot] != 0:
                other = np.int64(neighbours[item, slot])
                for owner, partner in ((item, other), (other, item)):
                    place = starts[owner + 1]
                    others[place], values[place] = partner, weights[item, slot]
                    starts[owner + 1] += 1


@njit(cache=True, nogil=True, fastmath=True)
def _multiply(
    starts: Array, others: Array, values: Array, points: Array, first: int, product: Array
) -> None:
    for row in range(len(product)):
        item = first + row
        for place in range(starts[item], starts[item + 1]):
            other, weight = others[place], values[place]
            for axis in range(points.shape[1]):
                product[row, axis] += weight * (points[item, axis] - points[other, axis])


@njit(cache=True, nogil=True, fastmath=True)
def _add_squares(
    neighbours: Array, weights: Array, points: Array, partial: Array, total: Array
) -> None:
    for item in range(len(neighbours)):
        for slot in range(neighbours.shape[1]):
            other, weight = neighbours[item, slot], weights[item, slot]
            if weight != 0:
                for axis in range(len(total)):
                    difference = points[item, axis] - points[other, axis]
                    partial[axis] += weight * difference * difference
        for axis in range(len(total)):  # short sums in float32, the long one in float64
            total[axis] += partial[axis]
            partial[axis] = 0
