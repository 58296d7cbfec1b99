"""An SVM on one mix of the kernels, which mixes only the rows that it needs."""

import numpy as np

from workbench.base.arrays import Array
from workbench.base.threads import blocks
from workbench.learn.skm.problem import ENTRIES_PER_PAUSE, Problem, Work, gap_scale
from workbench.learn.skm.quadratic import ascend
from workbench.learn.skm.rows import add_rows, gather, mix_rows

_MIN_INTAKE = 64
_MAX_ROUNDS = 300
_MOST_IDLE_ROUNDS = 3  # on a nearly constant kernel, rounding can hide what is left to gain
_FINEST = 1e-10
_NEAR_MARGIN = 0.02  # items this close to violating are taken in too
_STEEPEST_DROP = 0.01  # of the precision in one round, as new violators may yet appear


class MixedSVM:
    """An SVM on one mix of the kernels, solved by SMO on a working set of items.

    The set grows until no other item violates its margin, so only the rows of likely support
    vectors are ever mixed. One instance serves many problems in turn, since fresh memory is slow
    to touch. The long methods are generators, which yield so that they can be paused.

    Parameters
    ----------
    n : int
        The number of training items.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.skm.svm import MixedSVM
    >>> from workbench.learn.skm.problem import Problem
    >>> y = np.array([-1.0, 1])
    >>> kernels = [np.outer(y, y).astype(np.float32)]
    >>> problem = Problem(kernels, np.ones(1), y, np.minimum(y, 0), np.maximum(y, 0))
    >>> svm = MixedSVM(2)
    >>> svm.use(np.ones(1))
    >>> def work():
    ...     coef, _ = yield from svm.solve(problem, np.zeros(2), np.zeros(2), tol=0.01)
    ...     print(coef.round(2).tolist())
    >>> _ = list(work())
    [-0.5, 0.5]
    """

    def __init__(self, n: int) -> None:
        self._rows = np.empty((n, n), np.float32)  # only the part in use is ever resident
        self._square = np.empty(n * n, np.float32)
        self._items = np.empty(0, np.int64)
        self._mixing = np.empty(0)

    def use(self, mixing: Array) -> None:
        """Choose the mix. The rows that are mixed already are kept if it hasn't changed.

        Parameters
        ----------
        mixing : ndarray of shape (n_kernels,)
            The coefficient of each kernel.
        """
        if not np.array_equal(mixing, self._mixing):
            self._mixing = mixing
            self.forget()

    def forget(self) -> None:
        """Empty the working set."""
        self._items = self._items[:0]

    def block(self, problem: Problem, items: Array) -> Work[Array]:
        """Gather the mixed kernel among some items.

        Parameters
        ----------
        problem : Problem
            The kernels, the labels and the bounds.
        items : ndarray of shape (s,)
            Their indices.

        Returns
        -------
        generator
            Its result, of shape (s, s), is overwritten by the next call of any method.
        """
        yield from self._mix_missing_rows(problem, items)
        square = self._square[: len(items) ** 2].reshape(len(items), len(items))
        slots = self._slots(problem)[items]
        for part in blocks(len(items), 1 + ENTRIES_PER_PAUSE // len(problem.signs)):
            gather(self._rows, slots[part], items, square[part])
            yield
        return square

    def outputs(self, problem: Problem, coef: Array) -> Work[Array]:
        """Multiply the mixed kernel by α·y.

        Parameters
        ----------
        problem : Problem
            The kernels, the labels and the bounds.
        coef : ndarray of shape (n,)
            α·y.

        Returns
        -------
        generator
            Its result has the shape (n,).
        """
        support = np.flatnonzero(coef)
        yield from self._mix_missing_rows(problem, support)
        outputs = np.zeros(len(coef))
        add_rows(self._rows, self._slots(problem)[support], coef[support], outputs)
        return outputs

    def solve(
        self, problem: Problem, coef: Array, outputs: Array, tol: float
    ) -> Work[tuple[Array, Array]]:
        """Improve α·y until the SVM's own gap is small enough.

        Parameters
        ----------
        problem : Problem
            The kernels, the labels and the bounds.
        coef : ndarray of shape (n,)
            α·y to start from, which must be feasible.
        outputs : ndarray of shape (n,)
            The mixed kernel times `coef`.
        tol : float
            The relative duality gap to stop at.

        Returns
        -------
        generator
            Its result is the new `coef` and `outputs`.
        """
        coef, residuals = coef.copy(), problem.signs - outputs
        precision, best, idle = 0.3, -np.inf, 0
        for _ in range(_MAX_ROUNDS):
            slopes = residuals - problem.best_intercept(residuals)
            regulariser = coef @ (problem.signs - residuals) / 2
            loss = problem.loss(slopes)
            excess = (loss - coef @ slopes) / (tol * gap_scale(regulariser, regulariser + loss))
            dual = problem.signs @ coef - regulariser
            best, idle = (dual, 0) if dual > best else (best, idle + 1)
            if excess <= 1 or idle >= _MOST_IDLE_ROUNDS:
                break
            items, complete = _working_set(problem, coef, slopes)
            precision = _next_precision(problem, coef, slopes, excess, precision, complete)
            Q = yield from self.block(problem, items)
            moved = coef[items]
            bounds = problem.lower[items], problem.upper[items]
            steps = 1 + 4 * ENTRIES_PER_PAUSE // (len(items) + 100)
            ascend(Q, slopes[items].astype(np.float32), moved, *bounds, precision, steps)
            change = np.zeros(len(coef))
            change[items] = moved - coef[items]
            coef[items] = moved
            residuals -= yield from self.outputs(problem, change)
            if precision <= _FINEST:
                break
        return coef, problem.signs - residuals

    def _slots(self, problem: Problem) -> Array:
        """Where each item's mixed row is, or -1."""
        slots = np.full(len(problem.signs), -1)
        slots[self._items] = np.arange(len(self._items))
        return slots

    def _mix_missing_rows(self, problem: Problem, items: Array) -> Work[None]:
        new = items[self._slots(problem)[items] < 0]
        if len(new) == 0:
            return
        out = self._rows[len(self._items) :]
        row_cost = len(problem.signs) * len(self._mixing)
        for part in blocks(len(new), 1 + ENTRIES_PER_PAUSE // row_cost):
            mix_rows(problem.kernels, self._mixing, new[part], out[part])
            yield
        self._items = np.concatenate([self._items, new])


def _working_set(problem: Problem, coef: Array, slopes: Array) -> tuple[Array, bool]:
    """The support and each class's worst other items, and whether all violators are among them."""
    chosen = coef != 0
    intake = max(_MIN_INTAKE, int(chosen.sum()) // 4)
    violations = problem.signs * slopes
    complete = True
    for side in (problem.upper > 0, problem.lower < 0):
        others = np.flatnonzero(side & ~chosen & (violations > -_NEAR_MARGIN))
        if len(others) > intake:
            others = others[np.argpartition(-violations[others], intake)]
            complete &= bool(violations[others[intake]] < 0) and bool(coef.any())
        chosen[others[:intake]] = True
    return np.flatnonzero(chosen), complete


def _next_precision(
    problem: Problem, coef: Array, slopes: Array, excess: float, precision: float, complete: bool
) -> float:
    """The gap falls in proportion to the worst violation, so aim for just enough.

    While violators are left out, a rough solve will do, provided that it moves something.
    """
    violation = slopes[coef < problem.upper].max() - slopes[coef > problem.lower].min()
    if not complete:
        return min(precision, violation / 2)
    return max(violation * min(max(0.7 / excess, _STEEPEST_DROP), 0.5), _FINEST)
