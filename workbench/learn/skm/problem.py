"""One two-class problem, and the certificate by which every solver stops.

Throughout, `coef` is α·y, and kernel j enters as Kⱼ/dⱼ². docs/skm.md has the derivations.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.skm.compiled import compiled
from workbench.learn.skm.responses import Batch, multiply
from workbench.learn.skm.schedule import Work


@dataclass(frozen=True)
class Iterate:
    """A primal and a dual point, and how far apart their values are."""

    coef: Array  # (n,)
    weights: Array  # (m,) η
    intercept: float
    strengths: Array  # (m,) sⱼ = ½ coefᵀKⱼ coef / dⱼ²
    objective: float
    bound: float
    regulariser: float

    @property
    def gap(self) -> float:
        """The relative duality gap."""
        return max(self.objective - self.bound, 0.0) / (self.objective or 1.0)

    @property
    def error(self) -> float:
        """The gap relative to `gap_scale`. It is never below `gap`."""
        return self.gap * self.objective / (gap_scale(self.regulariser, self.objective) or 1.0)


def gap_scale(regulariser: float, objective: float) -> float:
    """What solvers hold the gap against.

    At a small C the loss is nearly all of the objective, and a gap relative to that would
    accept any η. The floor serves problems whose best classifier is w = 0.
    """
    return max(regulariser, 0.01 * objective)


@dataclass(frozen=True)
class Problem:
    """One class against the rest, in the form that the solvers take.

    Parameters
    ----------
    kernels : list of ndarray of float32, of shape (n, n)
        The kernels among the training items.
    scales : ndarray of shape (n_kernels,)
        1/d² for each kernel.
    signs : ndarray of shape (n,)
        y, which is 1 for the class and −1 for the rest.
    lower, upper : ndarray of shape (n,)
        The bounds on α·y: −C and 0 for the rest, and 0 and C for the class.
    p : float, default=1.0
        η has unit ℓp norm.
    fixed_weights : ndarray of shape (n_kernels,), optional
        An η that is not to be learned.

    Examples
    --------
    For two points at −1 and 1, α = ½ is the optimum, so the gap there is zero.

    >>> import numpy as np
    >>> from workbench.learn.skm.problem import Problem
    >>> y = np.array([-1.0, 1])
    >>> kernels = [np.outer(y, y).astype(np.float32)]
    >>> problem = Problem(kernels, np.ones(1), y, np.minimum(y, 0), np.maximum(y, 0))
    >>> point = problem.certify(y / 2, np.ones(1), np.array([kernels[0] @ (y / 2)]))
    >>> float(point.objective), float(point.gap)
    (0.5, 0.0)
    """

    kernels: Sequence[Array]
    scales: Array
    signs: Array
    lower: Array
    upper: Array
    p: float = 1.0
    fixed_weights: Array | None = None

    def feasible(self, coef: Array) -> Array:
        """Clip α·y to its bounds, and scale the heavier class down to balance the other.

        Parameters
        ----------
        coef : ndarray of shape (n,)
            α·y, such as that of another problem.

        Returns
        -------
        ndarray of shape (n,)
            A point that the dual allows.
        """
        coef = np.clip(coef, self.lower, self.upper)
        positive, negative = coef[coef > 0].sum(), -coef[coef < 0].sum()
        if abs(positive - negative) > 1e-12 * positive:
            heavier = coef > 0 if positive > negative else coef < 0
            coef[heavier] *= min(positive, negative) / max(positive, negative)
        return coef

    def responses(self, coef: Array, batch: Batch | None = None) -> Work[Array]:
        """Multiply each kernel by α·y afresh, so that no rounding builds up.

        Parameters
        ----------
        coef : ndarray of shape (n,)
            α·y.
        batch : Batch, optional
            Where to wait for other problems on the same kernels, to share one pass over them.

        Returns
        -------
        generator
            Pausable work, whose result is Kⱼ·coef / dⱼ², of shape (n_kernels, n).
        """
        needed = self.scales if self.fixed_weights is None else self.fixed_weights
        if batch is None:
            products = (yield from multiply(self.kernels, needed, [coef]))[:, 0]
        else:
            products = yield from batch.multiply(self.kernels, needed, coef)
        products *= self.scales[:, None]
        return products

    def best_intercept(self, residuals: Array) -> float:
        """Find the offset b that minimises the loss, which is a weighted quantile.

        Parameters
        ----------
        residuals : ndarray of shape (n,)
            y less the outputs without an offset.

        Returns
        -------
        float
            The middle of the best interval.
        """
        return _weighted_quantile(residuals, *self._widths, np.empty((2, len(residuals))))

    @cached_property
    def _widths(self) -> tuple[Array, float]:
        """Of each item's bounds, and their total over the class."""
        return self.upper - self.lower, float(self.upper.sum())

    def loss(self, residuals: Array) -> float:
        """Sum the costs of the items inside the margin.

        Parameters
        ----------
        residuals : ndarray of shape (n,)
            y less the outputs, offset included.

        Returns
        -------
        float
            C Σ ξ.
        """
        return float(np.maximum(self.upper * residuals, self.lower * residuals).sum())

    def certify(self, coef: Array, weights: Array, responses: Array) -> Iterate:
        """Evaluate (P) at wⱼ = ηⱼ/dⱼ² Σ coefᵢ Φⱼ(xᵢ), and its dual at `coef`.

        Parameters
        ----------
        coef : ndarray of shape (n,)
            α·y, which must be feasible.
        weights : ndarray of shape (n_kernels,)
            η.
        responses : ndarray of shape (n_kernels, n)
            As from `responses`.

        Returns
        -------
        Iterate
            Both values, and so the gap.
        """
        strengths = np.maximum(responses @ coef / 2, 0)
        residuals = self.signs - weights @ responses
        intercept = self.best_intercept(residuals)
        if self.fixed_weights is None:
            block_norms = weights * np.sqrt(2 * strengths)
            regulariser = _norm(block_norms, 2 * self.p / (self.p + 1)) ** 2 / 2
            penalty = strengths.max() if self.p == 1 else _norm(strengths, self.p / (self.p - 1))
        else:
            regulariser = penalty = weights @ strengths
        objective = regulariser + self.loss(residuals - intercept)
        bound = self.signs @ coef - penalty
        return Iterate(coef, weights, intercept, strengths, objective, bound, regulariser)


def _norm(values: Array, order: float) -> float:
    largest = values.max()  # dividing by it keeps a high power finite
    return float(largest * np.sum((values / largest) ** order) ** (1 / order)) if largest else 0.0


@compiled(fastmath={"reassoc"})
def _weighted_quantile(values: Array, weights: Array, target: float, kept: Array) -> float:
    """Where the running sum of weights reaches `target`, by quickselect. `kept` (2, n) is scratch.

    If the sum stays at `target` from one value to the next, it is halfway between them.
    """
    size, pivot, above = len(values), 0.0, np.inf
    slack = 1e-12 * target
    for k in range(size):
        kept[0, k], kept[1, k] = values[k], weights[k]
    while size:
        pivot, below, through = kept[0, size // 2], 0.0, 0.0
        for k in range(size):
            below += kept[1, k] * (kept[0, k] < pivot)
            through += kept[1, k] * (kept[0, k] <= pivot)
        if below < target - slack <= through:
            if through >= target + slack:
                return pivot
            break
        side, count = -1.0, 0
        if through < target - slack:
            side, target = 1.0, target - through
        for k in range(size):
            value, place = kept[0, k], np.uint64(count)
            kept[0, place], kept[1, place] = value, kept[1, k]
            count += side * (value - pivot) > 0
        size = count
    for k in range(len(values)):
        if (weights[k] > 0) & (pivot < values[k]) & (values[k] < above):
            above = values[k]
    return (pivot + above) / 2 if above < np.inf else pivot
