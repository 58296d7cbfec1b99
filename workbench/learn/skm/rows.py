"""Compiled passes over chosen rows of kernel matrices. Reading the rows limits them all."""

from collections.abc import Sequence

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.skm.compiled import compiled

_STREAMS = 4  # rows read side by side


class Mixer:
    """Computes rows of Σ mixing[j]·kernels[j], skipping inactive kernels."""

    def __init__(self, kernels: Sequence[Array], mixing: Array) -> None:
        active = mixing.nonzero()[0].tolist()
        self._passes = []
        for start in range(0, len(active), _STREAMS):
            chosen = active[start : start + _STREAMS]
            weights = np.zeros(_STREAMS, np.float32)
            weights[: len(chosen)] = mixing[chosen]
            a, b, c, d = (kernels[chosen[index % len(chosen)]] for index in range(_STREAMS))
            self._passes.append((a, b, c, d, weights, start > 0))

    def write(self, items: Array, out: Array) -> None:
        """Write the rows `items` to `out`."""
        for arguments in self._passes:
            _mix_four(*arguments, items, out)


@compiled(fastmath={"contract"})
def _mix_four(
    a: Array, b: Array, c: Array, d: Array, weights: Array, add: bool, items: Array, out: Array
) -> None:
    wa, wb, wc, wd = weights[0], weights[1], weights[2], weights[3]
    for slot in range(len(items)):
        row = items[slot]
        for k in range(out.shape[1]):
            mixed = wa * a[row, k] + wb * b[row, k] + wc * c[row, k] + wd * d[row, k]
            out[slot, k] = out[slot, k] + mixed if add else mixed


def add_rows(matrix: Array, items: Array, weights: Array, out: Array) -> None:
    """out += weights @ matrix[items], summing float32 rows in float64."""
    spans = np.array([[0, len(items)]])
    add_rows_for_many(matrix, items, weights, spans, len(matrix), out[None])


@compiled(fastmath={"contract"})
def add_rows_for_many(
    matrix: Array, items: Array, weights: Array, spans: Array, band: int, out: Array
) -> None:
    """`add_rows` for each row of `out`, which takes the `items` and `weights` in its span.

    All take their turn at one `band` of rows, while it is in the cache, so each span's items should
    ascend. No sum depends on the band or on the other spans. `spans` is used up.
    """
    edge = 0
    while edge < len(matrix):
        edge += band
        for target in range(len(spans)):
            at, end = spans[target, 0], spans[target, 1]
            while at < end and items[at] < edge:
                # Past the end, the last row is read again with a weight of zero.
                second = at + (at + 1 < end)
                third = second + (at + 2 < end)
                fourth = third + (at + 3 < end)
                a, b, c, d = items[at], items[second], items[third], items[fourth]
                wa, wb = weights[at], weights[second] * (second - at)
                wc, wd = weights[third] * (third - second), weights[fourth] * (fourth - third)
                for k in range(out.shape[1]):
                    out[target, k] += (
                        wa * matrix[a, k]
                        + wb * matrix[b, k]
                        + wc * matrix[c, k]
                        + wd * matrix[d, k]
                    )
                at += _STREAMS
            spans[target, 0] = at


@compiled()
def gather(matrix: Array, rows: Array, columns: Array, out: Array) -> None:
    """out[:, :len(columns)] = matrix[rows][:, columns]. Unsigned indices need no wrap-around."""
    for slot in range(len(rows)):
        row = rows[slot]
        for k in range(len(columns)):
            out[slot, k] = matrix[row, np.uint64(columns[k])]


def submatrix(K: Array, items: Array) -> Array:
    """K among `items`."""
    among = np.empty((len(items), len(items)), np.float32)
    gather(K, items, items, among)
    return among
