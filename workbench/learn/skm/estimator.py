"""The Support Kernel Machine as a scikit-learn estimator."""

import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.learn import calibration, checks
from workbench.learn.skm.one_vs_rest import (
    DEFAULT_C,
    DEFAULT_TOL,
    Step,
    per_kernel,
    solve_one_vs_rest,
)
from workbench.learn.skm.solution import (
    Solution,
    decision_values,
    learned_coordinates,
    point_weights,
)

_LANDMARKS = 512
Callback = Callable[[Step], None]


class SKM(ClassifierMixin, TransformerMixin, BaseEstimator):
    """Learns a classifier and a mix of kernels together, for each class against the rest.

    Kumar and Sminchisescu, "Support Kernel Machines for Object Recognition", 2007. Kernels `K`
    are a list or dict of m matrices (n, n_train), or one array (n, n_train, m).

    Parameters
    ----------
    C : the price of a margin violation. A larger C tends to activate more kernels.
    d : (m,) weights of the block norm, or a dict by kernel name. A larger dⱼ discourages kernel j.
    p : η has unit ℓp norm. 1 is the paper's and is sparse; more spreads the weight.
    solver : "newton", or the paper's "smo".
    normalize : "variance" scales each kernel to unit variance in feature space; None doesn't.
    tol : the bound on the relative duality gap.
    class_weight : None, "balanced", or a dict of factors on C by label.
    calibration : "holdout" refits only the SVM without some items; "cv" refits η too, five times.
    n_components : the most axes that `transform` returns.
    warm_start : start from the last fit, even if the kernels or C have changed.

    Attributes
    ----------
    kernel_weights_ : (n_problems, m) η. Two classes make one problem.
    point_weights_ : (m, n) |α|·η, summed over the problems.
    dual_coef_, intercept_ : (n_problems, n) α·y and (n_problems,) b.
    objective_, gap_ : (n_problems,) the value of (P) and the relative duality gap.
    history_ : a `History` for each problem.

    Examples
    --------
    >>> model = SKM().fit({"colour": K_colour, "shape": K_shape}, y)
    >>> model.predict({"colour": rows_colour, "shape": rows_shape})
    """

    def __init__(
        self,
        C: float = DEFAULT_C,
        *,
        d: ArrayLike | Mapping[str, float] | None = None,
        p: float = 1.0,
        solver: str = "newton",
        normalize: str | None = "variance",
        tol: float = DEFAULT_TOL,
        class_weight: Mapping[Any, float] | str | None = None,
        calibration: str = "holdout",
        n_components: int | None = None,
        warm_start: bool = False,
    ) -> None:
        self.C = C
        self.d = d
        self.p = p
        self.solver = solver
        self.normalize = normalize
        self.tol = tol
        self.class_weight = class_weight
        self.calibration = calibration
        self.n_components = n_components
        self.warm_start = warm_start

    def fit(
        self, K: Any, y: ArrayLike, groups: Any = None, *, callback: Callback | None = None
    ) -> Self:
        """Items that share a value of `groups` are held out together for calibration.

        `callback` gets a `Step` and cancels by raising, which leaves the last fit in place.
        """
        self._check_options()
        names, matrices = checks.as_kernels(K)
        classes, indices = checks.encode_labels(y)
        checks.check_training_kernels(names, matrices, len(indices))
        groups = checks.encode_groups(groups, len(indices))
        solve = partial(
            solve_one_vs_rest,
            n_classes=len(classes),
            C=self.C,
            d=self._block_weights(names, matrices),
            p=self.p,
            solver=self.solver,
            tol=self.tol,
            class_weight=self._class_weights(classes),
        )
        kernels = [_single_precision(matrix) for matrix in matrices]
        start = getattr(self, "solution_", None) if self.warm_start else None

        if self.calibration == "holdout":
            folds = calibration.held_out_folds(indices, groups)
            solution = solve(kernels, indices, start=start, folds=folds, callback=callback)
            decisions = solution.held_out
        else:
            folds = calibration.held_out_folds(indices, groups, enough=len(indices))
            solution, decisions = _cross_validate(solve, kernels, indices, folds, start, callback)
        assert decisions is not None
        self.temperature_ = calibration.fit_temperature(decisions, indices[folds >= 0])

        self.classes_, self.kernel_names_ = classes, names
        self._keep(solution, kernels)
        if solution.gap.max() > self.tol:
            message = f"SKM stopped at a gap of {solution.gap.max():.3g}, above tol={self.tol:g}."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, K: Any) -> Array:
        """(n, n_classes), or (n,) for two classes, where positive means `classes_[1]`."""
        decisions = self._decisions(K)
        return decisions[:, 0] if len(self.classes_) == 2 else decisions

    def predict_proba(self, K: Any) -> Array:
        """(n, n_classes) calibrated probabilities."""
        return calibration.probabilities(self._decisions(K), self.temperature_)

    def predict(self, K: Any) -> Array:
        """(n,) the likeliest labels."""
        likeliest = self.predict_proba(K).argmax(axis=1)
        return self.classes_[likeliest]

    def transform(self, K: Any, label: Any = None) -> Array:
        """(n, k) principal coordinates in the learned kernel of `label`, or the classes' mean."""
        rows = [matrix[:, self._landmarks] for matrix in self._rows(K)]
        mixing = self.solution_.mixing
        if label is not None:
            labels = self.classes_.tolist()
            if label not in labels:
                raise WorkbenchError(f"Unknown class {label!r}. The classes are {labels}.")
            mixing = mixing if len(labels) == 2 else mixing[[labels.index(label)]]
        return learned_coordinates(rows, self._among, mixing.mean(axis=0), self.n_components)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = True
        tags.input_tags.three_d_array = True
        return tags

    def _rows(self, K: Any) -> list[Array]:
        check_is_fitted(self)
        return checks.check_query_kernels(K, self.kernel_names_, self.dual_coef_.shape[1])

    def _decisions(self, K: Any) -> Array:
        return decision_values(self._rows(K), self.solution_)

    def _check_options(self) -> None:
        for name, known in (("normalize", ("variance", None)), ("calibration", ("holdout", "cv"))):
            if getattr(self, name) not in known:
                raise WorkbenchError(f"{name} must be one of {known}; got {getattr(self, name)!r}.")
        if self.n_components is not None and self.n_components < 1:
            raise WorkbenchError(f"n_components must be at least 1; got {self.n_components}.")

    def _block_weights(self, names: tuple[str, ...], matrices: list[Array]) -> Array:
        """d, with the normalisation folded in: dividing Kⱼ by v is multiplying dⱼ by √v."""
        given = _in_order("d", self.d, names) if isinstance(self.d, Mapping) else self.d
        d = per_kernel("d", given, len(names))
        if self.normalize is None:
            return d
        return d * np.sqrt([checks.feature_variance(matrix) for matrix in matrices])

    def _class_weights(self, classes: Array) -> list[float] | str | None:
        if isinstance(self.class_weight, Mapping):
            return _in_order("class_weight", self.class_weight, tuple(classes.tolist()))
        return self.class_weight

    def _keep(self, solution: Solution, kernels: list[Array]) -> None:
        self.solution_ = solution
        self.kernel_weights_, self.point_weights_ = solution.kernel_weights, point_weights(solution)
        self.dual_coef_, self.intercept_ = solution.dual_coef, solution.intercept
        self.objective_, self.gap_ = solution.objective, solution.gap
        self.history_ = solution.history
        n = len(kernels[0])
        self._landmarks = np.sort(np.random.default_rng(0).permutation(n)[:_LANDMARKS])
        self._among = [K[self._landmarks].take(self._landmarks, axis=1) for K in kernels]


def _in_order(name: str, weights: Mapping[Any, float], keys: tuple[Any, ...]) -> list[float]:
    """The weight of each key, 1 where none is given."""
    if unknown := [key for key in weights if key not in keys]:
        raise WorkbenchError(f"{name} names {unknown}, but expected some of {list(keys)}.")
    return [weights.get(key, 1.0) for key in keys]


def _single_precision(K: Array) -> Array:
    """A constant added to a kernel changes nothing, since Σ α·y = 0, but would cost digits."""
    if K.dtype == np.float32:
        return K
    return np.subtract(K, K.mean(), out=np.empty(K.shape, np.float32))


def _cross_validate(
    solve: Callable[..., Solution],
    kernels: list[Array],
    y: Array,
    folds: Array,
    start: Solution | None,
    callback: Callback | None,
) -> tuple[Solution, Array]:
    """The solution on all items, and decisions for each fold from a whole fit without it."""
    numbers = np.unique(folds[folds >= 0])

    def report(done: int, step: Step) -> None:
        if callback is not None:
            callback(Step((done + step.fraction) / (len(numbers) + 1), step.gap))

    solution = solve(kernels, y, start=start, callback=partial(report, 0))
    decisions = np.zeros(solution.dual_coef.T.shape)
    for done, fold in enumerate(numbers, start=1):
        kept, held = folds != fold, folds == fold
        training = [K[np.ix_(kept, kept)] for K in kernels]
        refitted = solve(training, y[kept], callback=partial(report, done))
        decisions[held] = decision_values([K[np.ix_(held, kept)] for K in kernels], refitted)
    return solution, decisions[folds >= 0]
