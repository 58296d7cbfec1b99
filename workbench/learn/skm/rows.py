"""Compiled passes over chosen rows of kernel matrices. Memory bandwidth limits them all."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from workbench.base.arrays import Array

_STREAMS = 4  # rows read side by side


def mix_rows(kernels: Sequence[Array], mixing: Array, items: Array, out: Array) -> None:
    """Write the rows `items` of Σ mixing[j]·kernels[j] to `out`, skipping inactive kernels."""
    active = np.flatnonzero(mixing).tolist()
    for start in range(0, len(active), _STREAMS):
        chosen = active[start : start + _STREAMS]
        weights = np.zeros(_STREAMS, np.float32)
        weights[: len(chosen)] = mixing[chosen]
        a, b, c, d = (kernels[chosen[index % len(chosen)]] for index in range(_STREAMS))
        _mix_four(a, b, c, d, weights, items, start > 0, out)


@njit(cache=True, nogil=True, fastmath={"contract"})
def _mix_four(
    a: Array, b: Array, c: Array, d: Array, weights: Array, items: Array, add: bool, out: Array
) -> None:
    wa, wb, wc, wd = weights[0], weights[1], weights[2], weights[3]
    for slot in range(len(items)):
        row = items[slot]
        for k in range(out.shape[1]):
            mixed = wa * a[row, k] + wb * b[row, k] + wc * c[row, k] + wd * d[row, k]
            out[slot, k] = out[slot, k] + mixed if add else mixed


@njit(cache=True, nogil=True, fastmath={"contract"})
def add_rows(matrix: Array, items: Array, weights: Array, out: Array) -> None:
    """out += weights @ matrix[items], summing float32 rows in float64."""
    whole = len(items) - len(items) % _STREAMS
    for at in range(0, whole, _STREAMS):
        a, b, c, d = items[at], items[at + 1], items[at + 2], items[at + 3]
        wa, wb, wc, wd = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
        for k in range(len(out)):
            out[k] += wa * matrix[a, k] + wb * matrix[b, k] + wc * matrix[c, k] + wd * matrix[d, k]
    for at in range(whole, len(items)):
        a, wa = items[at], weights[at]
        for k in range(len(out)):
            out[k] += wa * matrix[a, k]


@njit(cache=True, nogil=True)
def gather(matrix: Array, rows: Array, columns: Array, out: Array) -> None:
    """out[:, :len(columns)] = matrix[rows][:, columns]. Unsigned indices need no wrap-around."""
    for slot in range(len(rows)):
        row = rows[slot]
        for k in range(len(columns)):
            out[slot, k] = matrix[row, np.uint64(columns[k])]
