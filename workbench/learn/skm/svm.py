"""An SVM on one mix of the kernels, which mixes only the rows that it needs."""

import numpy as np

from workbench.base.arrays import Array
from workbench.base.threads import blocks
from workbench.learn.skm.compiled import compiled
from workbench.learn.skm.problem import Problem, gap_scale
from workbench.learn.skm.quadratic import ascend
from workbench.learn.skm.responses import Batch
from workbench.learn.skm.rows import Mixer, add_rows, gather
from workbench.learn.skm.schedule import ENTRIES_PER_PAUSE, Work

_MIN_INTAKE = 64
_MAX_ROUNDS = 300
_MOST_IDLE_ROUNDS = 3  # on a nearly constant kernel, rounding can hide what is left to gain
_FINEST = 1e-10
_NEAR_MARGIN = 0.02  # items this close to violating are taken in too
_STEEPEST_DROP = 0.01  # of the precision in one round, as new violators may yet appear
_MOST_INHERITED = 2**23  # entries of mixed rows that one problem leaves to the next


class MixedSVM:
    """An SVM on one mix of the kernels, solved by SMO on a working set of items.

    The set grows until no other item violates its margin, so only the rows of likely support
    vectors are ever mixed. One instance serves many problems on the same kernels in turn, since
    fresh memory is slow to touch, and those with the same mix share its rows. The long methods are
    generators, which yield so that they can be paused.

    Parameters
    ----------
    n : int
        The number of training items.

    Attributes
    ----------
    batch : Batch
        Where the problems that it serves wait for their `Problem.responses`.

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
        self._slots = np.full(n, -1)  # where each item's mixed row is
        self._n_mixed = 0
        self._mixing = np.empty(0)
        self._mixer: Mixer | None = None
        self._signs = np.empty(0)  # of the problem that was served last
        self.batch = Batch()

    def use(self, mixing: Array) -> None:
        """Choose the mix. The rows that are mixed already are kept if it hasn't changed.

        Parameters
        ----------
        mixing : ndarray of shape (n_kernels,)
            The coefficient of each kernel.
        """
        if mixing.tolist() != self._mixing.tolist():
            self._mixing = mixing
            self.forget()

    def forget(self) -> None:
        """Drop the rows that are mixed."""
        self._slots.fill(-1)
        self._n_mixed, self._mixer = 0, None

    def block(self, problem: Problem, items: Array, *, keep: bool = False) -> Work[Array]:
        """Gather the mixed kernel among some items.

        Parameters
        ----------
        problem : Problem
            The kernels, the labels and the bounds.
        items : ndarray of shape (s,)
            Their indices.
        keep : bool, default=False
            Give the result memory of its own. Otherwise the next call of any method overwrites it.

        Returns
        -------
        generator
            Its result has the shape (s, s).
        """
        slots = yield from self._mixed_rows(problem, items)
        memory = np.empty(len(items) ** 2, np.float32) if keep else self._square
        square = memory[: len(items) ** 2].reshape(len(items), len(items))
        for part in blocks(len(items), 1 + ENTRIES_PER_PAUSE // len(problem.signs)):
            gather(self._rows, slots[part], items, square[part])
            yield None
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
        support = (coef != 0).nonzero()[0]
        slots = yield from self._mixed_rows(problem, support)
        outputs = np.zeros(len(coef))
        add_rows(self._rows, slots, coef[support], outputs)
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
        signs, lower, upper = problem.signs, problem.lower, problem.upper
        coef, residuals = coef.copy(), signs - outputs
        slopes, roles = np.empty(len(coef)), np.empty(len(coef), np.int8)
        precision, best, idle = 0.3, -np.inf, 0
        for _ in range(_MAX_ROUNDS):
            intercept = problem.best_intercept(residuals)
            regulariser, loss, gap, dual, violation, *counts = _survey(
                signs, lower, upper, coef, residuals, intercept, slopes, roles
            )
            allowed = tol * gap_scale(regulariser, regulariser + loss)
            best, idle = (dual, 0) if dual > best else (best, idle + 1)
            if gap <= allowed or idle >= _MOST_IDLE_ROUNDS:
                break
            items, complete = _working_set(slopes, roles, *counts)
            if complete:  # the gap falls in proportion to the worst violation: aim for just enough
                drop = min(max(0.7 * allowed / gap, _STEEPEST_DROP), 0.5)
                precision = max(violation * drop, _FINEST)
            else:  # a rough solve will do, provided that it moves something
                precision = min(precision, violation / 2)
            Q = yield from self.block(problem, items)
            before, after, bounds = coef[items], coef[items], (lower[items], upper[items])
            steps = 1 + 4 * ENTRIES_PER_PAUSE // (len(items) + 100)
            ascend(Q, slopes[items].astype(np.float32), after, *bounds, precision, steps)
            coef[items] = after
            moved = (after != before).nonzero()[0]
            add_rows(self._rows, self._slots[items[moved]], (before - after)[moved], residuals)
            if precision <= _FINEST:
                break
        return coef, signs - residuals

    def _mixed_rows(self, problem: Problem, items: Array) -> Work[Array]:
        """Where the items' mixed rows are, once those that were missing have been added."""
        n = len(self._slots)
        if problem.signs is not self._signs and self._n_mixed * n > _MOST_INHERITED:
            self.forget()
        self._signs = problem.signs
        new = items[self._slots[items] < 0]
        for part in blocks(len(new), 1 + ENTRIES_PER_PAUSE // (n * len(self._mixing))):
            self._mixer = self._mixer or Mixer(problem.kernels, self._mixing)
            first, self._n_mixed = self._n_mixed, self._n_mixed + part.stop - part.start
            self._mixer.write(new[part], self._rows[first:])
            self._slots[new[part]] = np.arange(first, self._n_mixed)
            yield None
        return self._slots[items]


@compiled(fastmath={"reassoc", "nnan", "nsz"})
def _survey(
    signs: Array,
    lower: Array,
    upper: Array,
    coef: Array,
    residuals: Array,
    intercept: float,
    slopes: Array,
    roles: Array,
) -> tuple[float, float, float, float, float, int, int, int]:
    """All that a round needs to know, in one pass.

    It fills in the dual's `slopes`, and `roles`: 2 for a support vector, its sign for another item
    that is near the margin or inside it, and otherwise 0. It returns the regulariser, the loss, the
    gap, the dual's value, the worst pair's violation, and how many have the roles 2, 1 and −1.
    """
    regulariser = loss = gain = total = 0.0
    highest, lowest = -np.inf, np.inf
    n_support = n_positive = n_negative = 0
    for k in range(len(coef)):
        value, low, high = coef[k], lower[k], upper[k]
        slopes[k] = slope = residuals[k] - intercept
        regulariser += value * (signs[k] - residuals[k])
        loss += slope * (high if slope > 0 else low)
        gain += value * slope
        total += value * signs[k]
        highest = slope if (value < high) & (slope > highest) else highest
        lowest = slope if (value > low) & (slope < lowest) else lowest
        is_support = value != 0
        is_positive = (value == 0) & (high > 0) & (slope > -_NEAR_MARGIN)
        is_negative = (value == 0) & (low < 0) & (slope < _NEAR_MARGIN)
        roles[k] = 2 * is_support + is_positive - is_negative
        n_support += is_support
        n_positive += is_positive
        n_negative += is_negative
    regulariser /= 2
    dual, violation = total - regulariser, highest - lowest
    return regulariser, loss, loss - gain, dual, violation, n_support, n_positive, n_negative


def _working_set(
    slopes: Array, roles: Array, n_support: int, n_positive: int, n_negative: int
) -> tuple[Array, bool]:
    """The support and each class's worst other items, and whether all violators are among them."""
    intake = max(_MIN_INTAKE, n_support // 4)
    complete = True
    for sign, count in ((1, n_positive), (-1, n_negative)):
        if count > intake:
            others = (roles == sign).nonzero()[0]
            left_out = others[(-sign * slopes[others]).argpartition(intake)[intake:]]
            complete &= n_support > 0 and bool(sign * slopes[left_out[0]] < 0)
            roles[left_out] = 0
    return (roles != 0).nonzero()[0], complete
