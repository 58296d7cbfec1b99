"""What `MKLMNN` and `LMNN` share: their settings' checks, the solver's options and the vote."""

import warnings
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.learn.mklmnn.solution import Solution
from workbench.learn.mklmnn.triplets import auto_gamma
from workbench.learn.vote import fit_temperature, nearest, soft_vote

_CHOICES: dict[str, tuple[Any, ...]] = {
    "structure": ("full", "diagonal"),
    "solver": ("lbfgs", "subgradient"),
    "normalize": ("variance", None),
    "calibration": ("quick", "cv", None),
}
_COUNTS = ("n_neighbors", "n_impostors", "n_votes", "rank", "max_iter", "n_landmarks")
_AMOUNTS = ("beta", "gamma", "tol", "floor")
_SPECIAL = (("n_landmarks", None), ("gamma", "auto"))


class MetricLearner(ClassifierMixin, TransformerMixin, BaseEstimator):
    """A classifier that votes among the training items in the space of its `transform`."""

    def predict_proba(self, X: Any) -> Array:
        """Equation 17: probabilities (n, n_classes), in the order of `classes_`."""
        indices, distances = nearest(self.transform(X), self.embedding_, self.n_votes)
        return soft_vote(
            distances,
            self._labels[indices],
            len(self.classes_),
            temperature=self.temperature_,
            floor=self.floor,
        )

    def predict(self, X: Any) -> Array:
        """The likeliest class of each item, in the labels given to `fit`."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _check_settings(self) -> None:
        for name, value in self.get_params().items():
            if (name, value) in _SPECIAL:
                continue
            if name in _CHOICES and value not in _CHOICES[name]:
                raise WorkbenchError(f"{name} must be one of {_CHOICES[name]}, got {value!r}.")
            if name in _COUNTS and not (isinstance(value, Integral) and int(value) >= 1):
                raise WorkbenchError(f"{name} must be a whole number from 1, got {value!r}.")
            if name in _AMOUNTS and not (isinstance(value, Real) and 0 <= float(value) < np.inf):
                raise WorkbenchError(f"{name} must be a number, 0 or more, got {value!r}.")

    def _seed(self) -> int:
        if self.random_state is None or isinstance(self.random_state, Integral):
            return int(self.random_state or 0)
        return int(check_random_state(self.random_state).randint(2**31))

    def _options(self, targets: Array, impostors: Array) -> dict[str, Any]:
        """The keywords that every solver takes."""
        automatic = self.gamma == "auto"
        gamma = auto_gamma(targets, impostors, self.beta) if automatic else self.gamma
        return {"beta": self.beta, "gamma": gamma, "tol": self.tol, "max_iter": self.max_iter}

    def _record(self, solution: Solution, targets: Array, impostors: Array) -> None:
        self.targets_, self.impostors_ = targets, impostors
        self.gamma_ = self._options(targets, impostors)["gamma"]
        self.objective_, self.gap_ = solution.objective, solution.gap
        self.history_, self.n_iter_ = solution.history, solution.iteration
        if not solution.converged:
            warnings.warn(
                f"The solver stopped after {solution.iteration} iterations at a duality gap of "
                f"{solution.gap:.3g}, above tol={self.tol}. Raise max_iter or tol.",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _seat_voters(self, embedding: Array, labels: Array, groups: Array) -> None:
        """Keep the training items as voters, and calibrate on their leave-group-out votes."""
        self.embedding_, self._labels, self.temperature_ = embedding, labels, 1.0
        if self.calibration == "quick":
            indices, distances = nearest(
                embedding, embedding, self.n_votes, query_groups=groups, voter_groups=groups
            )
            self.temperature_ = fit_temperature(distances, labels[indices], labels)


def warn_of_zero_metric() -> None:
    warnings.warn(
        "The best metric is zero, so the vote uses the unlearned one. Either no class has two "
        "members, nothing tells the classes apart, or gamma is too large for beta.",
        stacklevel=3,
    )
