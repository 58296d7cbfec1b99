"""The solver that both structures share: L-BFGS on a smoothed hinge, in rounds.

W is written as a square, in units that make the objective ‖point‖² + β Σ hinge. Each round ends
with a certificate, which bounds the optimum and shows which directions the point still lacks.
"""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Protocol

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.mklmnn.lbfgs import Trial, descend
from workbench.learn.mklmnn.solution import Monitor, Solution
from workbench.learn.mklmnn.triplets import Margins, Triplets

FIRST_WIDTH = 1.0
ROUND = 15
GROWTH = 1.2
SHRINK = 0.5
BAL = 1.0
DEBUG = False
_LEAST_WIDTH = 1e-5
_MAX_STALLS = 8


class Structure(Protocol):
    """A family of metrics. A point is a flat vector, laid out as the last `revise` chose."""

    def embed(self, point: Array) -> Array:
        """The training items in the point's space, float32 (n, d)."""

    def push(self, point: Array, embedding: Array, pushes: Array) -> Array:
        """Half the gradient of Σ pushes × squared distances."""

    def scaling(self, point: Array) -> Array:
        """An estimate of the inverse curvature along each coordinate."""

    def violation(self, pushes: Array) -> float:
        """The most that any direction gains from the pushes, for each unit that it costs."""

    def revise(self, point: Array, threshold: float) -> Array | None:
        """The point with directions that gained over `threshold` in `violation`; None if none."""

    def reader(self, point: Array) -> Callable[[], list[Array]]:
        """A function that gives the point's metric, whatever is revised later."""


def minimise(structure: Structure, point: Array, triplets: Triplets, monitor: Monitor) -> Solution:
    """Descend from the best multiple of `point` until the monitor is satisfied."""
    width, length, stalls = FIRST_WIDTH, float(ROUND), 0
    point = point * _best_multiple(structure, point, triplets)
    steps = None
    while True:
        if steps is None:
            evaluate = partial(evaluate_smoothed, structure, triplets, width)
            trial = evaluate(point)
            steps = descend(evaluate, trial, structure.scaling(point))
            monitor.report(_objective(trial), structure.reader(point))
        taken = 0
        for trial in islice(steps, 0 if monitor.finished else int(length)):
            taken += 1
            monitor.report(_objective(trial), structure.reader(trial.point))
            if monitor.finished:
                return monitor.solution()
        ratio = structure.violation(trial.detail.pushes)
        monitor.certify(trial.detail.bound(ratio))
        stalled = taken < int(length)
        stalls = stalls + 1 if stalled else 0
        if monitor.finished or stalls == _MAX_STALLS:
            return monitor.solution()

        point, length = trial.point, min(length * GROWTH, 100)
        blur = 1 - trial.detail.alpha_sum / _objective(trial)
        if DEBUG:
            print(
                monitor.history[-1],
                f"ratio {ratio:.4f} blur {blur:.4f} width {width} size {len(point)}",
            )
        revised = structure.revise(point, 1 + max(monitor.tol / 4, (ratio - 1) / 4))
        if revised is not None:
            point, steps = revised, None
        if blur > monitor.tol / 2 and (stalled or ratio - 1 < BAL * blur):
            width, steps = max(width * SHRINK, _LEAST_WIDTH), None
        if stalled:
            steps = None


def evaluate_smoothed(
    structure: Structure, triplets: Triplets, width: float, point: Array
) -> Trial[Margins]:
    """The smoothed objective and its gradient."""
    embedding = structure.embed(point)
    margins = triplets.margins(triplets.distances(embedding), width)
    gradient = 2 * (point - structure.push(point, embedding, margins.pushes))
    return Trial(point, _cost(point) + margins.smoothed, gradient, margins)


def _objective(trial: Trial[Margins]) -> float:
    return _cost(trial.point) + trial.detail.hinge


def _cost(point: Array) -> float:
    return float(np.square(point).sum(dtype=np.float64))


def _best_multiple(structure: Structure, point: Array, triplets: Triplets) -> float:
    """Distances grow with the multiple's square, so one embedding serves the whole search."""
    if not triplets.count:
        return 0.0
    distances, cost = triplets.distances(structure.embed(point)), _cost(point)

    def value(factor: float) -> float:
        return factor * cost + triplets.margins(factor * distances, FIRST_WIDTH).smoothed

    factor, lowest = 1.0, value(1.0)
    for step in (2.0, 0.5):
        while factor > 1e-6 and (candidate := value(factor * step)) < lowest:
            factor, lowest = factor * step, candidate
    return factor**0.5
