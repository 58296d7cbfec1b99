"""A dense quadratic programme with a box and a fixed sum, by sequential minimal optimisation.

The SVM's dual has this form, and so has a Newton step on the simplex.
"""

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.skm.compiled import compiled

_FLAT = np.float32(1e-12)  # stands in for the curvature between duplicates
_BARRED = np.float32(1e30)
_INDEX_BITS = 0xFFFFFFFF


@compiled(no_cpython_wrapper=True)
def _ranked(score: np.floating, index: int) -> int:
    """An integer that sorts as `score` and ends in `index`: max vectorises, argmax won't."""
    bits = np.int64(np.float32(score).view(np.int32))
    return ((bits ^ ((bits >> 31) & 0x7FFFFFFF)) << 32) | index  # type: ignore[return-value]


def ascend(
    Q: Array, slope: Array, x: Array, lower: Array, upper: Array, precision: float, steps: int
) -> None:
    """Maximise a quadratic with Hessian −Q, moving `x` within its bounds and keeping its sum.

    `slope` is the gradient at `x`; both are updated. `Q` and `slope` are float32, so the caller
    should shift the slopes that matter to near zero. Stops once no pair's slopes differ by more
    than `precision`. Pairs are chosen by their second-order gain.
    """
    scratch = np.empty((3, len(x)), np.float32)  # np.empty is slow to compile
    _ascend(Q, slope, x, lower, upper, precision, steps, scratch[0], scratch[1], scratch[2])


@compiled(fastmath={"contract", "nnan", "nsz"})
def _ascend(
    Q: Array,
    slope: Array,
    x: Array,
    lower: Array,
    upper: Array,
    precision: float,
    steps: int,
    diagonal: Array,
    bar_rise: Array,
    bar_fall: Array,
) -> None:
    size = len(x)
    best = _ranked(-_BARRED, 0)
    for k in range(size):
        diagonal[k] = Q[k, k]
        bar_rise[k] = 0 if x[k] < upper[k] else _BARRED
        bar_fall[k] = 0 if x[k] > lower[k] else _BARRED
        best = max(best, _ranked(slope[k] - bar_rise[k], k))

    for _ in range(steps):
        i = best & _INDEX_BITS
        floor = slope[i] - bar_rise[i]
        own, threshold = diagonal[i], np.float32(precision)
        best, violations = 0, np.int32(0)
        for k in range(size):
            lead = max(floor - slope[k] - bar_fall[k], np.float32(0))
            bend = max(own + diagonal[k] - Q[i, k] - Q[i, k], _FLAT)
            best = max(best, _ranked(lead * lead / bend, k))
            violations |= np.int32(lead > threshold)
        if not violations:
            return
        j = best & _INDEX_BITS

        headroom, legroom = upper[i] - x[i], x[j] - lower[j]
        bend = max(own + diagonal[j] - Q[i, j] - Q[i, j], _FLAT)
        room = headroom if headroom < legroom else legroom  # min() is slow to compile
        wanted = np.float64(max(floor - slope[j], np.float32(0)) / bend)
        move = wanted if wanted < room else room
        x[i] = upper[i] if move == headroom else x[i] + move
        x[j] = lower[j] if move == legroom else x[j] - move
        for k in (i, j):
            bar_rise[k] = 0 if x[k] < upper[k] else _BARRED
            bar_fall[k] = 0 if x[k] > lower[k] else _BARRED

        short = np.float32(move)
        best = _ranked(-_BARRED, 0)
        for k in range(size):
            slope[k] -= short * (Q[i, k] - Q[j, k])
            best = max(best, _ranked(slope[k] - bar_rise[k], k))


def simplex_step(point: Array, slope: Array, curvature: Array, lower: Array) -> Array:
    """The point of the simplex, above `lower`, that maximises slope·Δ − ½ Δᵀ·curvature·Δ."""
    moved = point.copy()
    centred = slope - point @ slope
    unit = point @ np.abs(centred) + centred.max()
    if unit > 0:
        Q = (curvature / unit).astype(np.float32)
        ascend(
            Q, (centred / unit).astype(np.float32), moved, lower, np.ones(len(point)), 1e-5, 5000
        )
    return moved / moved.sum()
