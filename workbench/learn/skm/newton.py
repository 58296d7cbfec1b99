"""Newton's method on the kernel weights, with an SVM solve at each step.

It minimises J(η), the optimum of the SVM on Σ ηⱼKⱼ/dⱼ², over ‖η‖ₚ = 1. The variables are the
shares θ = ηᵖ, which lie on the simplex for every p and in which J is still convex.
"""

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.skm.compiled import compiled
from workbench.learn.skm.problem import Iterate, Problem, gap_scale
from workbench.learn.skm.quadratic import simplex_step
from workbench.learn.skm.schedule import Work
from workbench.learn.skm.svm import MixedSVM

_MAX_STEPS = 100
_MAX_RETREATS = 6
_MOST_IDLE_STEPS = 8
_CG_STEPS = 10
# Early SVMs are solved roughly, and later ones to _FORCING times the square of η's error.
_FIRST_SVM_TOL = 0.3
_FORCING = 0.3
_SMALLEST_SHARE = 1e-12


def solve(
    problem: Problem, svm: MixedSVM, coef: Array, weights: Array, tol: float, path: list[Iterate]
) -> Work[None]:
    """Start from `coef` and `weights`, and append each step to `path`."""
    svm.use(weights * problem.scales)
    outputs = yield from svm.outputs(problem, coef)
    lone = problem.fixed_weights is not None or len(weights) == 1
    svm_tol = 0.9 * tol if lone else max(_FIRST_SVM_TOL, 0.3 * tol)
    base, retreats = None, 0
    # Above p = 1 even weights can be within tol, and would be shown as if they had been learned.
    must_move = not lone and problem.p > 1 and np.ptp(weights) == 0
    for _ in range(_MAX_STEPS):
        coef, _ = yield from svm.solve(problem, coef, outputs, svm_tol)
        # Other problems use `svm` while this one waits, so the Hessian's block is taken first.
        free = ((problem.lower < coef) & (coef < problem.upper) & (not lone)).nonzero()[0]
        among_free = yield from svm.block(problem, free, keep=True)
        responses = yield from problem.responses(coef, svm.batch)
        point = problem.certify(coef, weights, responses)
        if not (is_forced := must_move and point.error <= tol):
            path.append(point)
            if point.error <= tol or _is_stuck(path):
                return

        imbalance = _imbalance(problem, point)
        if lone or (imbalance < 0.6 * tol and not is_forced):
            svm_tol = min(svm_tol / 2, 0.3 * tol)
            base = None
        elif base is not None and retreats < _MAX_RETREATS and _overshot(problem, base, point):
            weights = _retreat(problem, base, point)
            retreats += 1
        else:
            curvature = yield from _hessian(among_free, responses.take(free, axis=1))
            weights = _newton_step(point, curvature, problem.p)
            base, retreats, must_move = point, 0, False
        svm_tol = min(svm_tol, max(0.3 * tol, _FORCING * imbalance * min(imbalance, 1)))
        svm.use(weights * problem.scales)
        outputs = weights @ responses


def _is_stuck(path: list[Iterate]) -> bool:
    """Whether the last few steps have all ended in the same place."""
    last = {(each.objective, each.bound) for each in path[-_MOST_IDLE_STEPS:]}
    return len(path) >= _MOST_IDLE_STEPS and len(last) == 1


def _svm_value(problem: Problem, point: Iterate) -> float:
    """J(η), from below."""
    return float(problem.signs @ point.coef - point.weights @ point.strengths)


def _imbalance(problem: Problem, point: Iterate) -> float:
    """The part of the error that only a change of η can remove."""
    excess = _svm_value(problem, point) - point.bound
    return excess / gap_scale(point.regulariser, point.objective)


def _overshot(problem: Problem, base: Iterate, point: Iterate) -> bool:
    climbing = point.strengths @ (point.weights - base.weights) < 0
    return bool(climbing) and _svm_value(problem, point) > _svm_value(problem, base)


def _retreat(problem: Problem, base: Iterate, point: Iterate) -> Array:
    """The weights between the two at which J's slope, interpolated, is zero."""
    step = point.weights - base.weights
    descent, ascent = max(base.strengths @ step, 0), -point.strengths @ step
    weights = base.weights + np.clip(descent / (descent + ascent), 0.1, 0.7) * step
    return weights / np.linalg.norm(weights / weights.max(), problem.p) / weights.max()


def _hessian(K: Array, responses: Array) -> Work[Array]:
    """∇²J = Gᵀ K⁻¹ G within Σ coef = 0, given K and G among the free support vectors.

    A few steps of conjugate gradients are accurate enough, cost less than a factorisation, and
    don't mind a singular K.
    """
    if len(K) < 2:
        return np.zeros((len(responses), len(responses)))
    targets = responses - responses.mean(axis=1, keepdims=True)
    ridge = 1e-6 * K.diagonal().mean()
    residual, direction = targets.copy(), targets.astype(np.float32)
    solution = np.zeros_like(residual)
    for _ in range(min(_CG_STEPS, len(K) - 1)):
        _conjugate_step(direction @ K, float(ridge), direction, solution, residual)
        yield None
    # This form's error is quadratic in that of the solution.
    hessian = solution @ (targets + residual).T
    values, vectors = np.linalg.eigh((hessian + hessian.T) / 2)
    return (vectors * np.abs(values)) @ vectors.T


@compiled(fastmath={"reassoc", "contract"})
def _conjugate_step(
    image: Array, ridge: float, direction: Array, solution: Array, residual: Array
) -> None:
    """One step for each kernel's row, in place, given `image` = `direction` @ K."""
    size = image.shape[1]
    for j in range(len(image)):
        total = before = bend = after = 0.0
        for k in range(size):
            total += image[j, k]
        mean = total / size
        for k in range(size):
            along, left = direction[j, k], residual[j, k]
            image[j, k] = bent = np.float32(image[j, k] + (ridge * along - mean))
            before += left * left
            bend += along * bent
        if bend <= 0 or before == 0:
            continue
        length = before / bend
        for k in range(size):
            solution[j, k] += length * direction[j, k]
            residual[j, k] = left = residual[j, k] - length * image[j, k]
            after += left * left
        turn = after / before
        for k in range(size):
            direction[j, k] = residual[j, k] + turn * direction[j, k]


def _newton_step(point: Iterate, hessian: Array, p: float) -> Array:
    if p == 1:
        return simplex_step(point.weights, point.strengths, hessian, np.zeros(len(hessian)))
    shares = np.maximum(point.weights**p, _SMALLEST_SHARE)
    rate = shares ** (1 / p - 1) / p  # dη/dθ, which is infinite at zero: hence the lower bound
    slope = point.strengths * rate
    curvature = hessian * np.outer(rate, rate) + np.diag(slope * (1 - 1 / p) / shares)
    return simplex_step(shares, slope, curvature, shares / 10) ** (1 / p)
