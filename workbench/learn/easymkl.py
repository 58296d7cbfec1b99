"""EasyMKL: each kernel is weighted by how far apart it holds a class and the rest.

Throughout, `coef` is the paper's γ times the labels' signs. It sums to 1 over a class and to −1
over the rest, so it names a point in the convex hull of each, and coefᵀK coef is their squared
distance under the kernel K.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.base.threads import blocks, parallel_map
from workbench.learn.skm.quadratic import ascend
from workbench.learn.skm.rows import Mixer, add_rows
from workbench.learn.skm.schedule import ENTRIES_PER_PAUSE, Work, run_in_lanes
from workbench.learn.weighting import as_shares, checked_kernels

__all__ = ["DEFAULT_LAM", "EasyMKLSolution", "solve_easymkl"]

DEFAULT_LAM = 0.9
"""The default of `lam`. The manual's page on baselines says how it was chosen."""

_ROUNDING = 1e-6  # of a kernel's diagonal: float32 entries can't tell a smaller distance from 0
_MAX_ROUNDS = 500
_BLOCK = 256


@dataclass(frozen=True)
class EasyMKLSolution:
    """What `solve_easymkl` finds, with a row for each class against the rest.

    Two classes make a single problem, and so a single row.

    Attributes
    ----------
    weights : ndarray of shape (n_problems, m)
        The weights of the scaled kernels. Each row sums to 1, as in the authors' code, where
        the paper's has unit length. A row is even if no kernel holds the two sides apart, or
        if one side has no item.
    gamma : ndarray of shape (n_problems, n)
        The paper's γ: a probability distribution over the class's items, and another over the
        rest. A row is 0 if one side has no item.
    gap : ndarray of shape (n_problems,)
        A bound on how far each objective is above its minimum, as a share of the objective.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.easymkl import solve_easymkl
    >>> solution = solve_easymkl([np.eye(6), np.ones((6, 6))], [0, 0, 1, 1, 2, 2], 3)
    >>> solution.weights.shape, solution.gamma.shape, solution.gap.shape
    ((3, 2), (3, 6), (3,))
    """

    weights: Array
    gamma: Array
    gap: Array


def solve_easymkl(
    kernels: Sequence[ArrayLike],
    y: ArrayLike,
    n_classes: int,
    *,
    lam: float = DEFAULT_LAM,
    scales: ArrayLike | None = None,
    tol: float = 1e-3,
    progress: Progress = silent,
) -> EasyMKLSolution:
    """Learn EasyMKL's kernel weights, for each class against the rest.

    With Y the diagonal matrix of the labels' signs, it minimises (1 − λ) γᵀY(ΣKⱼ)Yγ + λ‖γ‖²
    over the γ ≥ 0 that sum to 1 on each side. Kernel j's weight is then in proportion to
    γᵀYKⱼYγ. The kernels' sum is the only (n, n) array made, if they are float32 already.

    Parameters
    ----------
    kernels : sequence of m array-likes of shape (n, n)
        Positive semidefinite kernel matrices over the training items.
    y : array-like of shape (n,)
        Each item's class, as an index below `n_classes`.
    n_classes : int
        The number of classes, including any that has no training item.
    lam : float, default=0.9
        The paper's λ, from 0 to 1. At 0 only the nearest points of the two sides' convex hulls
        count, as for a hard-margin SVM. At 1 only the two sides' means count.
    scales : array-like of shape (m,), optional
        Each kernel counts as divided by its entry, which saves making a normalised copy.
    tol : float, default=1e-3
        The relative duality gap at which to stop. A problem that doesn't reach it is returned
        as it stands, with its gap.
    progress : callable, optional
        Called with a stage's name and the fraction done. It cancels by raising.

    Returns
    -------
    EasyMKLSolution
        The weights, with γ and the gap of each problem.

    Raises
    ------
    WorkbenchError
        If a setting is out of range, a shape or label is wrong, or an entry is NaN or infinite.

    References
    ----------
    F. Aiolli and M. Donini, "EasyMKL: a scalable multiple kernel learning algorithm",
    Neurocomputing, 2015.

    Examples
    --------
    The classes' means are 3 apart along one feature and 1 apart along the other.

    >>> import numpy as np
    >>> from workbench.learn.easymkl import solve_easymkl
    >>> strong, weak = [0, 1, 3, 4], [-1, 1, 1, 1]
    >>> kernels = [np.outer(strong, strong), np.outer(weak, weak)]
    >>> solve_easymkl(kernels, [0, 0, 1, 1], 2, lam=1).weights.round(3)
    array([[0.9, 0.1]])

    Their nearest items differ only in the first.

    >>> solve_easymkl(kernels, [0, 0, 1, 1], 2, lam=0).weights.round(2)
    array([[1., 0.]])
    """
    if not 0 <= lam <= 1:
        raise WorkbenchError(f"lam must be from 0 to 1; got {lam}.")
    if not tol > 0:
        raise WorkbenchError(f"tol must be a positive number; got {tol}.")
    labels = np.ravel(y)
    matrices, divisors = checked_kernels(kernels, len(labels), scales)
    if not np.isin(labels, np.arange(n_classes)).all():
        raise WorkbenchError(f"y must hold class indices from 0 to {n_classes - 1}.")
    matrices = [np.require(K, np.float32, ["C", "W"]) for K in matrices]
    Q = _regularised_sum(matrices, (1 - lam) / divisors, lam, progress)
    positives = [1] if n_classes == 2 else range(n_classes)
    coef, gaps = np.zeros((len(positives), len(labels))), np.full(len(positives), np.nan)

    def lane(jobs: Iterator[int]) -> Work[None]:
        for job in jobs:
            coef[job], gaps[job] = yield from _nearest_points(Q, labels == positives[job], tol)

    run_in_lanes(lane, len(coef), lambda: progress("Finding margins", np.isfinite(gaps).mean()))
    distances = parallel_map(lambda K: _distances(K, coef), matrices, progress, "Weighting kernels")
    return EasyMKLSolution(as_shares(np.column_stack(distances) / divisors), np.abs(coef), gaps)


def _regularised_sum(kernels: list[Array], mixing: Array, lam: float, progress: Progress) -> Array:
    """Σ mixing[j]·kernels[j] + λI, with a mean diagonal of 1, which leaves γ as it is."""
    n = len(kernels[0])
    unit = lam + mixing @ [abs(K.diagonal().mean(dtype=np.float64)) for K in kernels] or 1.0
    Q, mixer = np.zeros((n, n), np.float32), Mixer(kernels, mixing / unit)

    def fill(rows: slice) -> None:
        mixer.write(np.arange(rows.start, rows.stop), Q[rows])
        _check_finite(Q[rows])

    parallel_map(fill, blocks(n, _BLOCK), progress, "Adding the kernels")
    Q.flat[:: n + 1] += lam / unit
    return Q


def _nearest_points(Q: Array, inside: Array, tol: float) -> Work[tuple[Array, float]]:
    """The coef that minimises coefᵀQ coef, and its relative gap.

    `ascend` keeps one sum, and this problem has two. But a hard-margin SVM's dual, which has one,
    is solved by a multiple of the same coef. Each round climbs that dual, for the margin at which
    the present coef is its own best multiple, and then rescales. Unlike the SVM's, the rescaled
    coef stays bounded when the hulls overlap.
    """
    n = len(inside)
    if inside.all() or not inside.any():
        return np.zeros(n), 0.0
    signs = np.where(inside, 1.0, -1.0)
    lower, upper = np.minimum(2 * signs, 0), np.maximum(2 * signs, 0)
    coef, outputs = np.zeros(n), np.zeros(n)
    moved = signs * np.isin(np.arange(n), [inside.argmax(), inside.argmin()])
    steps = 20
    for _ in range(_MAX_ROUNDS):
        changed = np.flatnonzero(moved != coef)
        add_rows(Q, changed, (moved - coef)[changed], outputs)
        total = moved[inside].sum()
        coef, outputs = moved / total, outputs / total
        value = coef @ outputs
        margin = outputs[inside].min() - outputs[~inside].max()
        gap = min(2 * (value - margin), value) / value if value > _ROUNDING**2 else 0.0
        if gap <= tol or not len(changed):
            break
        slopes = signs / 2 - outputs / value
        slopes -= np.abs(coef) @ slopes / 2
        moved = coef / value
        ascend(Q, slopes.astype(np.float32), moved, lower / value, upper / value, tol / 4, steps)
        moved = np.where(moved == coef / value, coef, moved * value)
        steps = min(2 * steps, 1 + 4 * ENTRIES_PER_PAUSE // (n + 100))
        yield None
    return coef, max(gap, 0.0)


def _distances(K: Array, coef: Array) -> Array:
    """(n_problems,): coefᵀK coef for each row of `coef`, or 0 if it is lost in rounding."""
    distances = np.einsum("ij,ij->i", coef.astype(np.float32) @ K, coef)
    _check_finite(distances)
    return np.where(distances > _ROUNDING * np.abs(K.diagonal()).mean(), distances, 0.0)


def _check_finite(values: Array) -> None:
    if not np.isfinite(values).all():
        raise WorkbenchError("The kernels hold NaN or infinity.")
