"""The paper's solver: SMO on the dual of the Moreau-Yosida regularised problem (RP).

The bridge weights are aⱼ = a·dⱼ. `bridge` is a², and shrinks between warm-started solves until
the gap of the unregularised problem (P) is within `tol`.
"""

import numpy as np
from numba import njit

from workbench.base.arrays import Array
from workbench.learn.skm.problem import Iterate, Problem
from workbench.learn.skm.schedule import Work
from workbench.learn.skm.svm import MixedSVM

_MAX_ROUNDS = 2000
_SMALLEST_BRIDGE = 1e-9
_FLAT = 1e-12


def solve(
    problem: Problem, svm: MixedSVM, coef: Array, weights: Array, tol: float, path: list[Iterate]
) -> Work[None]:
    """Solve one problem by the paper's method.

    Parameters
    ----------
    problem : Problem
        The kernels, the labels and the bounds.
    svm : MixedSVM
        Unused here. Both solvers take the same arguments.
    coef, weights : ndarray of shape (n,) and (n_kernels,)
        The feasible α·y and the η to start from.
    tol : float
        The relative duality gap to stop at.
    path : list of Iterate
        A step is appended to it every few hundred pairs. The last is the solution.

    Returns
    -------
    generator
        It does the work as it is iterated, and yields so that it can be paused.

    References
    ----------
    A. Kumar and C. Sminchisescu, "Support Kernel Machines for Object Recognition", International
    Conference on Computer Vision, 2007.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.skm import smo
    >>> from workbench.learn.skm.problem import Problem
    >>> y = np.array([-1.0, 1])
    >>> kernels = [np.outer(y, y).astype(np.float32)]
    >>> problem = Problem(kernels, np.ones(1), y, np.minimum(y, 0), np.maximum(y, 0))
    >>> path = []
    >>> _ = list(smo.solve(problem, None, np.zeros(2), np.ones(1), 0.01, path))
    >>> round(float(path[-1].objective), 1)
    0.5
    """
    coef = coef.copy()
    responses = yield from problem.responses(coef)
    diagonals = np.array([K.diagonal() for K in problem.kernels]) * problem.scales[:, None]
    mixing = np.zeros(len(weights))
    bridge = 1.0
    for _ in range(_MAX_ROUNDS):
        for _ in range(max(20, len(coef) // 4)):
            if not _step(problem, coef, responses, diagonals, bridge, mixing):
                break
            yield None
        if mixing.any():
            weights = mixing / mixing.sum()
        point = problem.certify(coef.copy(), weights, responses)
        path.append(point)
        if point.error <= tol:
            return
        residuals = problem.signs - mixing @ responses
        residuals -= problem.best_intercept(residuals)
        regularised_gap = problem.loss(residuals) - coef @ residuals
        if regularised_gap < 0.5 * (point.objective - point.bound):
            bridge = max(bridge / 3, _SMALLEST_BRIDGE)


def _step(
    problem: Problem, coef: Array, responses: Array, diagonals: Array, bridge: float, mixing: Array
) -> bool:
    """Optimise one pair in place. False if there is none to improve."""
    squares = responses @ coef
    _bridge_mixing(squares, bridge, mixing)
    slopes = problem.signs - mixing @ responses
    i = np.where(coef < problem.upper, slopes, -np.inf).argmax()
    leads = np.where(coef > problem.lower, np.maximum(slopes[i] - slopes, 0), 0)
    rows_i = np.array([K[i] for K in problem.kernels]) * problem.scales[:, None]
    bends = mixing @ diagonals[:, i] + mixing @ diagonals - 2 * mixing @ rows_i
    j = (leads**2 / np.maximum(bends, _FLAT)).argmax()
    if leads[j] < _FLAT:
        return False

    change = rows_i - np.array([K[j] for K in problem.kernels]) * problem.scales[:, None]
    headroom, legroom = problem.upper[i] - coef[i], coef[j] - problem.lower[j]
    move = _line_search(
        problem.signs[i] - problem.signs[j],
        squares,
        responses[:, i] - responses[:, j],
        change[:, i] - change[:, j],
        min(headroom, legroom),
        bridge,
        mixing,
    )
    coef[i] = problem.upper[i] if move == headroom else coef[i] + move
    coef[j] = problem.lower[j] if move == legroom else coef[j] - move
    responses += move * change
    return True


@njit(cache=True, nogil=True)
def _bridge_mixing(squares: Array, bridge: float, mixing: Array) -> None:
    """mixing = (1 − γ/r)₊ / a², with r² = `squares` and γ the root of a²γ = Σ (r − γ)₊."""
    level = 0.0
    for _ in range(len(squares)):  # each pass drops the kernels at or below the level
        total, count = 0.0, 0
        for square in squares:
            if square > level * level:
                total += np.sqrt(square)
                count += 1
        previous, level = level, total / (bridge + count)
        if level <= previous:
            break
    for j in range(len(squares)):
        mixing[j] = (1 - level / np.sqrt(squares[j])) / bridge if squares[j] > level**2 else 0.0


@njit(cache=True, nogil=True)
def _line_search(
    gain: float,
    squares: Array,
    rates: Array,
    bends: Array,
    room: float,
    bridge: float,
    mixing: Array,
) -> float:
    """The best move t in [0, room], by bisection, when r²(t) = squares + 2t·rates + t²·bends.

    `mixing` is left at its value there.
    """
    moved = np.empty_like(squares)
    low, high, move = 0.0, room, room
    for _ in range(100):
        for j in range(len(squares)):
            moved[j] = squares[j] + move * (2 * rates[j] + move * bends[j])
        _bridge_mixing(moved, bridge, mixing)
        slope = gain
        for j in range(len(squares)):
            slope -= mixing[j] * (rates[j] + move * bends[j])
        if slope >= 0:
            low = move
        else:
            high = move
        if high - low <= 1e-3 * high:
            break
        move = (low + high) / 2
    return move
