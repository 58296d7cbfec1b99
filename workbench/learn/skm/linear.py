"""SKM on the kernels' coordinates, in time and memory that are linear in the items.

With Kⱼ = XⱼXⱼᵀ no matrix of pairs is needed. Each sweep of coordinate descent on the dual visits
the items that may still move, and is followed by the closed-form step on η. The constraint
Σ coef = 0 is kept by a multiplier, which is the intercept. The certificate is `Problem`'s own.

References
----------
C.-J. Hsieh, K.-W. Chang, C.-J. Lin, S. S. Keerthi and S. Sundararajan, "A dual coordinate descent
method for large-scale linear SVM", International Conference on Machine Learning, 2008.

M. Kloft, U. Brefeld, S. Sonnenburg and A. Zien, "ℓp-norm multiple kernel learning", Journal of
Machine Learning Research 12, 2011.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numba import njit

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import blocks
from workbench.learn.skm.problem import Iterate, Problem
from workbench.learn.skm.schedule import ENTRIES_PER_PAUSE, Work
from workbench.learn.skm.solution import SvmSolution

_MAX_ROUNDS = 200
_SWEEPS_A_ROUND = 12
_INTERCEPT_PULL = 0.1  # of the mean kernel value of an item with itself
_LEAST_WEIGHT = 1e-6
_SLACK = 0.3  # how far beyond its margin an item may be, and still be visited


class Coordinates:
    """The items' centred coordinates in all kernels, side by side, for all classes to share."""

    def __init__(self, kernels: Sequence[Array], n: int) -> None:
        shapes = [np.shape(each) for each in kernels]
        if not shapes or any(shape[:-1] != (n,) for shape in shapes):
            raise WorkbenchError(f"Expected coordinates of shape ({n}, r), got {shapes}.")
        self.centres = [each.mean(axis=0, dtype=np.float64) for each in kernels]
        self.widths = [each.shape[1] for each in kernels]
        ends = np.cumsum(self.widths).tolist()
        self.columns = [
            slice(end - width, end) for end, width in zip(ends, self.widths, strict=True)
        ]
        self.points = np.empty((len(kernels[0]), ends[-1]), np.float32)
        for each, centre, columns in zip(kernels, self.centres, self.columns, strict=True):
            np.subtract(each, centre, out=self.points[:, columns], casting="same_kind")
        parts = (self.points[:, columns] for columns in self.columns)
        self.squares = np.column_stack([np.vecdot(each, each) for each in parts])
        if not np.isfinite(self.squares).all():
            raise WorkbenchError("The coordinates hold NaN or infinity.")

    def uncentred(self, solution: SvmSolution) -> SvmSolution:
        """The same classifiers, with intercepts for the coordinates as they were given."""
        mixing = np.repeat(solution.mixing, self.widths, axis=1)
        normals = mixing * (solution.dual_coef.astype(np.float32) @ self.points)
        shift = normals @ np.concatenate(self.centres)
        return replace(solution, intercept=solution.intercept - shift)


def solve(
    problem: Problem,
    items: Coordinates,
    coef: Array,
    weights: Array,
    tol: float,
    path: list[Iterate],
) -> Work[None]:
    """Start from `coef` and `weights`, and append each round's certificate to `path`."""
    rng, points, coef = np.random.default_rng(0), items.points, coef.copy()
    sums = coef.astype(np.float32) @ points
    moving = np.flatnonzero(problem.upper > problem.lower)
    intercept = np.zeros(1)
    for _ in range(_MAX_ROUNDS):
        for _ in range(_SWEEPS_A_ROUND):
            mixing = weights * problem.scales
            stretch = np.repeat(mixing, items.widths).astype(np.float32)
            curvatures = items.squares[moving] @ mixing
            pull = _INTERCEPT_PULL * (curvatures.mean() or 1.0)
            intercept += pull * coef.sum()
            order, kept = rng.permutation(len(moving)), np.ones(len(moving), bool)
            box = problem.signs, problem.lower, problem.upper
            for block in blocks(len(order), 1 + ENTRIES_PER_PAUSE // max(len(sums), 1)):
                _sweep(
                    points,
                    stretch,
                    *box,
                    moving,
                    order[block],
                    curvatures,
                    pull,
                    coef,
                    sums,
                    intercept,
                    kept,
                )
                yield None
            moving = moving[kept] if kept.any() else moving
            if problem.fixed_weights is None:
                weights = _reweighted(problem, items, sums, weights)
        feasible = problem.feasible(coef)
        responses = _responses(problem, items, feasible)
        path.append(point := problem.certify(feasible, weights, responses))
        if point.gap <= tol:
            return
        residuals = problem.signs - weights @ responses - point.intercept
        is_held = np.where(residuals > 0, coef >= problem.upper, coef <= problem.lower)
        is_open = problem.upper > problem.lower
        moving = np.flatnonzero(is_open & ~(is_held & (np.abs(residuals) > _SLACK)))
        moving = moving if len(moving) else np.flatnonzero(is_open)


def refit(
    items: Coordinates, problem: Problem, coef: Array, weights: Array, tol: float
) -> Work[Array]:
    """Every item's output, less the intercept, from the SVM at these weights."""
    path: list[Iterate] = []
    yield from solve(replace(problem, fixed_weights=weights), items, coef, weights, tol, path)
    return weights @ _responses(problem, items, path[-1].coef)


def _responses(problem: Problem, items: Coordinates, coef: Array) -> Array:
    """As `Problem.responses`, for the centred kernels."""
    sums = coef.astype(np.float32) @ items.points
    by_kernel = [items.points[:, columns] @ sums[columns] for columns in items.columns]
    return np.array(by_kernel) * problem.scales[:, None]


def _reweighted(problem: Problem, items: Coordinates, sums: Array, weights: Array) -> Array:
    """The η that is best for the present classifier. No weight dies, so each can come back."""
    lengths = np.array([np.linalg.norm(sums[each]) for each in items.columns], np.float64)
    shares = (weights * np.sqrt(problem.scales) * lengths) ** (2 / (problem.p + 1))
    if not shares.any():
        return weights
    shares = np.maximum(shares / shares.max(), _LEAST_WEIGHT)
    return shares / np.linalg.norm(shares, problem.p)


@njit(cache=True, nogil=True, fastmath=True)
def _sweep(
    points: Array,
    stretch: Array,
    signs: Array,
    lower: Array,
    upper: Array,
    moving: Array,
    order: Array,
    curvatures: Array,
    pull: float,
    coef: Array,
    sums: Array,
    intercept: Array,
    kept: Array,
) -> None:
    """Maximise the dual along each item in turn. `sums` stays Σ coefᵢ xᵢ."""
    for place in order:
        item, output = moving[place], np.float32(0)
        for axis in range(len(sums)):
            output += points[item, axis] * stretch[axis] * sums[axis]
        residual = signs[item] - output - intercept[0]
        wanted = coef[item] + residual / (curvatures[place] + pull)
        step = min(max(wanted, lower[item]), upper[item]) - coef[item]
        if step == 0:
            kept[place] = abs(residual) < _SLACK
            continue
        coef[item] = min(max(wanted, lower[item]), upper[item])
        intercept[0] += pull * step
        for axis in range(len(sums)):
            sums[axis] += np.float32(step) * points[item, axis]
