"""Preconditioned L-BFGS as a generator, so that its caller decides when to stop."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from workbench.base.arrays import Array

Detail = TypeVar("Detail")

_MEMORY = 12
_SUFFICIENT_DECREASE = 1e-4
_MAX_BACKTRACKS = 12


@dataclass(frozen=True)
class Trial(Generic[Detail]):
    """A function's value and gradient at a point, with whatever else was learned there."""

    point: Array
    value: float
    gradient: Array
    detail: Detail


def descend(
    evaluate: Callable[[Array], Trial[Detail]], current: Trial[Detail], scaling: Array
) -> Iterator[Trial[Detail]]:
    """Yield ever lower trials, until rounding hides any further decrease.

    `scaling` estimates the inverse of the Hessian's diagonal.
    """
    memory: deque[tuple[Array, Array, float]] = deque(maxlen=_MEMORY)
    while True:
        lower = _backtrack(evaluate, current, _direction(current.gradient, memory, scaling))
        if lower is None:
            return
        move, change = lower.point - current.point, lower.gradient - current.gradient
        curvature = float(move @ change)
        if curvature > 0:
            memory.append((move, change, curvature))
        current = lower
        yield current


def _direction(gradient: Array, memory: deque[tuple[Array, Array, float]], scaling: Array) -> Array:
    direction = -gradient
    shares = []
    for move, change, curvature in reversed(memory):
        shares.append(float(move @ direction) / curvature)
        direction -= shares[-1] * change
    direction *= scaling
    if memory:
        _, change, curvature = memory[-1]
        direction *= curvature / float(change @ (scaling * change))
    for (move, change, curvature), share in zip(memory, reversed(shares), strict=True):
        direction += (share - float(change @ direction) / curvature) * move
    return direction


def _backtrack(
    evaluate: Callable[[Array], Trial[Detail]], current: Trial[Detail], direction: Array
) -> Trial[Detail] | None:
    slope = float(current.gradient @ direction)
    if not slope < 0:
        return None
    length = 1.0
    for _ in range(_MAX_BACKTRACKS):
        trial = evaluate(current.point + length * direction)
        rise = trial.value - current.value
        if rise < _SUFFICIENT_DECREASE * length * slope:
            return trial
        to_parabola_minimum = -slope * length / (2 * (rise - slope * length))
        length *= min(0.5, max(0.1, to_parabola_minimum))
    return None
