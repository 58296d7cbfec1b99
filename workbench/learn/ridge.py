"""Kernel ridge regression onto the classes, with kernel weights chosen on held-out groups.

A weight that is fitted to the training items rewards a kernel for memorising them. With a few
strokes in each of a few photographs, every wide window can. So the weights here are judged only by
how they label a group that was left out, which ridge regression gives in closed form.

References
----------
S. An, W. Liu and S. Venkatesh, "Fast cross-validation algorithms for least squares support vector
machine and kernel ridge regression", Pattern Recognition, 2007.

M. Saerens, P. Latinne and C. Decaestecker, "Adjusting the outputs of a classifier to new a priori
probabilities: a simple procedure", Neural Computation, 2002.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from workbench.base.arrays import Array
from workbench.base.progress import Progress, silent

USUAL_TEMPERATURE = 1 / 8
"""Of the softmax over the regression's outputs, where nothing can be held out."""
# Standard deviations of the priors on the logarithms of the weights and of the temperature.
_KERNEL_SPREAD, _FAMILY_SPREAD, _TEMPERATURE_SPREAD = 0.7, 1.0, 0.5
_FOLDS = 10
_MOST_STEPS = 12
_SHARE_STEPS, _EVEN_PART = 20, 0.1


@dataclass(frozen=True)
class RidgeProblem:
    """Least squares onto one indicator for each class, with a free intercept."""

    labels: Array
    n_classes: int
    weights: Array
    """Of each item's squared error."""
    alpha: float

    @property
    def shares(self) -> Array:
        """Each class's part of the items' weight."""
        return np.bincount(self.labels, self.weights, self.n_classes) / self.weights.sum()

    @property
    def targets(self) -> Array:
        """(n, n_classes) indicators."""
        return np.eye(self.n_classes)[self.labels]

    def system(self, gram: Array) -> Array:
        """(n + 1, n + 1). Its last row makes the dual coefficients sum to 0, as an SVM's do."""
        matrix = np.pad(gram.astype(float), (0, 1), constant_values=1)
        matrix[np.diag_indices_from(matrix)] += np.append(self.alpha / self.weights, -1)
        return matrix

    def solve(self, gram: Array) -> tuple[Array, Array]:
        """The dual coefficients (n, n_classes) and the intercepts, even of an indefinite kernel."""
        both = np.linalg.solve(self.system(gram), np.pad(self.targets, ((0, 1), (0, 0))))
        return both[:-1], both[-1]

    def solve_on(self, points: Array) -> tuple[Array, Array]:
        """As `solve` for the kernel `points @ points.T`, in time linear in their number."""
        if len(points) <= points.shape[1]:
            return self.solve(points @ points.T)
        roots, centre = np.sqrt(self.weights)[:, None], self.weights @ points / self.weights.sum()
        scaled, wanted = (points - centre) * roots, (self.targets - self.shares) * roots
        normal = scaled.T @ scaled
        normal[np.diag_indices_from(normal)] += self.alpha
        slopes = cho_solve(cho_factor(normal), scaled.T @ wanted)
        return (wanted - scaled @ slopes) * roots / self.alpha, self.shares - centre @ slopes

    def of(self, kept: Array) -> "RidgeProblem":
        """The problem on some items, which take over the weight of the rest of their class."""
        labels, count = self.labels[kept], self.n_classes
        whole = np.bincount(self.labels, self.weights, count)[labels]
        weights = (
            self.weights[kept] * whole / np.bincount(labels, self.weights[kept], count)[labels]
        )
        return RidgeProblem(labels, count, weights, self.alpha)


class HeldOutLoss:
    """The log loss of a mix of kernels on items whose whole group is left out of the fit.

    The items of one class in one group are much alike, so together they count as one observation.
    A class that lies in one fold only can't be judged, and is left out.
    """

    def __init__(self, problem: RidgeProblem, grams: Sequence[Array], groups: Array) -> None:
        self._problem, labels = problem, problem.labels
        self._grams = np.array(grams, np.float32).reshape(len(grams), -1)
        folds = np.unique(groups, return_inverse=True)[1] % _FOLDS
        self._folds = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
        spread = np.bincount(np.unique(labels * _FOLDS + folds) // _FOLDS)
        is_judged = spread[labels] > 1
        self.n_observations = np.unique([labels[is_judged], groups[is_judged]], axis=1).shape[1]
        counted = problem.weights * is_judged
        self._counted = counted * self.n_observations / (counted.sum() or 1)

    def __call__(self, mix: Array, temperature: float) -> tuple[float, Array, float]:
        """The loss, its gradient in the kernels' weights, and that in log(temperature)."""
        problem, count = self._problem, len(self._counted)
        gram = (mix.astype(np.float32) @ self._grams).reshape(count, count)
        inverse = np.linalg.inv(problem.system(gram))[:-1, :-1]
        truth = problem.targets
        dual = inverse @ truth
        blocks = [np.linalg.inv(inverse[np.ix_(held, held)]) for held in self._folds]
        residuals = np.empty_like(dual)
        for held, block in zip(self._folds, blocks, strict=True):
            residuals[held] = block @ dual[held]
        scores = (truth - residuals) / temperature
        logs = log_softmax(scores, axis=1)
        slopes = self._counted[:, None] * (np.exp(logs) - truth)

        left = [inverse[:, f] @ (b @ slopes[f]) for f, b in zip(self._folds, blocks, strict=True)]
        right = [dual - inverse[:, held] @ residuals[held] for held in self._folds]
        by_gram = np.hstack(left) @ np.hstack(right).T / temperature
        loss = -float(self._counted @ np.vecdot(logs, truth))
        return loss, self._grams @ by_gram.ravel().astype(np.float32), -np.sum(slopes * scores)


def held_out_weights(
    problem: RidgeProblem,
    grams: Sequence[Array],
    groups: Array,
    start: Array,
    families: Sequence[str],
    progress: Progress = silent,
) -> tuple[Array, float]:
    """Choose the kernels' weights, which sum to 1, and the softmax's temperature.

    They minimise the `HeldOutLoss` under a Gaussian prior on their logarithms, centred on `start`.
    The kernels of one family tend to rise and fall together. So the weights leave `start` only as
    far as the groups agree that they should, and with one group they stay there.
    """
    loss = HeldOutLoss(problem, grams, groups)
    if not loss.n_observations:
        return start, USUAL_TEMPERATURE
    members = np.equal.outer(families, np.unique(families))
    effects = np.hstack([_KERNEL_SPREAD * np.eye(len(start)), _FAMILY_SPREAD * members])
    steps = iter(np.linspace(0, 1, _MOST_STEPS))

    def chosen(draws: Array) -> tuple[Array, float]:
        temperature = USUAL_TEMPERATURE * float(np.exp(_TEMPERATURE_SPREAD * draws[-1]))
        return softmax(np.log(start) + effects @ draws[:-1]), temperature

    def objective(draws: Array) -> tuple[float, Array]:
        progress("Weighing the kernels", float(next(steps, 1.0)))
        mix, temperature = chosen(draws)
        value, by_mix, by_temperature = loss(mix, temperature)
        by_logs = mix * (by_mix - mix @ by_mix)
        slopes = np.append(effects.T @ by_logs, _TEMPERATURE_SPREAD * by_temperature)
        return value + draws @ draws / 2, slopes + draws

    options = {"maxfun": _MOST_STEPS, "ftol": 1e-3}
    origin = np.zeros(effects.shape[1] + 1)
    return chosen(minimize(objective, origin, jac=True, method="L-BFGS-B", options=options).x)


def estimated_shares(log_likelihoods: Array) -> Array:
    """How common each class is among unlabelled items, by expectation maximisation.

    `log_likelihoods` is (n, n_classes). A part of the estimate stays even, so no class vanishes.
    """
    count = log_likelihoods.shape[1]
    shares = np.full(count, 1 / count)
    for _ in range(_SHARE_STEPS):
        believed = softmax(log_likelihoods + np.log(shares), axis=1).mean(axis=0)
        shares = (1 - _EVEN_PART) * believed + _EVEN_PART / count
    return shares
