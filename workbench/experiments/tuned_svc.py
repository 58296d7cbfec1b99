"""The tuned `SVC` that a careful user would write, made quick on wide tables.

It chooses what this chooses, and predicts the same:

    GridSearchCV(
        Pipeline([("scale", "passthrough"), ("svc", SVC(class_weight="balanced"))]),
        {"scale": [StandardScaler(), Normalizer()], "svc__kernel": ["linear", "rbf"],
         "svc__C": [0.3, 3, 30]},
        scoring="balanced_accuracy", cv=3,
    )

That search would work out every dot product six times, one at a time. Here BLAS does it once.
"""

from itertools import product
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.impute import SimpleImputer
from sklearn.metrics import recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVC
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from workbench.base.arrays import Array
from workbench.base.frames import Values
from workbench.base.progress import Progress, silent
from workbench.base.threads import blocks
from workbench.experiments.validation.dealing import inner_folds
from workbench.learn.sampling import even_sample

SCALINGS, KERNELS, COSTS = ("standardised", "unit rows"), ("linear", "gaussian"), (0.3, 3.0, 30.0)
_BLOCK = 2048


class TunedSVC(ClassifierMixin, BaseEstimator):
    """See `tuned_svc`. After `fit`, `best_params_` has its `scaling`, `kernel` and `C`."""

    def __init__(self, most_rows: int | None = None, most_searched: int | None = None) -> None:
        self.most_rows, self.most_searched = most_rows, most_searched

    def fit(
        self, X: Values, y: Any, groups: Array | None = None, progress: Progress = silent
    ) -> Self:
        """Choose by three inner folds, which keep any `groups` whole, and then fit."""
        self.classes_, labels = np.unique(y, return_inverse=True)
        X = X.tocsr() if issparse(X) else np.asarray(X)  # type: ignore[union-attr]
        groups = np.arange(len(labels)) if groups is None else np.asarray(groups)
        fitted, searched = (_some(labels, most) for most in (self.most_rows, self.most_searched))
        best = _search(X[searched], labels[searched], groups[searched], progress)
        self.best_params_ = dict(zip(("scaling", "kernel", "C"), best, strict=True))
        self._kernels = _Kernels(best[0], X[fitted])
        self._svc = _svc(best[2]).fit(self._kernels.among_training[best[1]], labels[fitted])
        del self._kernels.among_training
        return self

    def predict(self, X: Values) -> Array:
        """Each row's class."""
        return self.classes_[self._ask("predict", X)]

    def decision_function(self, X: Values) -> Array:
        """As `SVC.decision_function`."""
        return self._ask("decision_function", X)

    def _ask(self, method: str, X: Values) -> Array:
        X = X.tocsr() if issparse(X) else np.asarray(X)  # type: ignore[union-attr]
        ask, kernel = getattr(self._svc, method), str(self.best_params_["kernel"])
        parts = blocks(X.shape[0], _BLOCK)
        return np.concatenate([ask(self._kernels.of(X[part])[kernel]) for part in parts])


class _Kernels:
    """Both kernels against some training rows, under one scaling."""

    def __init__(self, scaling: str, training: Values) -> None:
        # Centring would fill a sparse table, and moves no SVM with an intercept.
        standard = StandardScaler(with_mean=not issparse(training))
        scaler = standard if scaling == "standardised" else Normalizer()
        self.prepare = make_pipeline(SimpleImputer(keep_empty_features=True), scaler)
        self.rows = self.prepare.fit_transform(training.astype(np.float64))
        self.squares = row_norms(self.rows, squared=True)
        means = np.asarray(self.rows.mean(axis=0)).ravel()
        centre = means @ means if scaler is standard else len(means) * means.mean() ** 2
        spread = self.squares.mean() - centre
        self.gamma = 1 / spread if spread > 1e-12 else 1.0  # scikit-learn's "scale"
        self.among_training = self._against(self.rows)

    def of(self, rows: Values) -> dict[str, Array]:
        return self._against(self.prepare.transform(rows.astype(np.float64)))

    def _against(self, rows: Values) -> dict[str, Array]:
        dots = safe_sparse_dot(rows, self.rows.T, dense_output=True)
        distances = row_norms(rows, squared=True)[:, None] + self.squares - 2 * dots
        return {"linear": dots, "gaussian": np.exp(-self.gamma * distances.clip(0))}


def _search(X: Values, labels: Array, groups: Array, progress: Progress) -> tuple[str, str, float]:
    """Of equal candidates the first wins, in the order that `GridSearchCV` tries them."""
    scores = dict.fromkeys(product(SCALINGS, COSTS, KERNELS), 0.0)
    for (train, test), scaling in product(inner_folds(labels, groups), SCALINGS):
        kernels = _Kernels(scaling, X[train])
        tested = kernels.of(X[test])
        for cost, kernel in product(COSTS, KERNELS):
            progress("Tuning the SVC", 0.0)
            scores[scaling, cost, kernel] += held_out_score(
                cost, kernels.among_training[kernel], labels[train], tested[kernel], labels[test]
            )
    scaling, cost, kernel = max(scores, key=scores.__getitem__)
    return scaling, kernel, cost


def held_out_score(cost: float, gram: Array, labels: Array, rows: Array, truth: Array) -> float:
    """The class-mean accuracy on some kernel `rows`, of a balanced SVC that is fitted to `gram`."""
    said = _svc(cost).fit(gram, labels).predict(rows)
    return recall_score(truth, said, labels=np.unique(truth), average="macro")


def _svc(cost: float) -> SVC:
    return SVC(kernel="precomputed", C=cost, class_weight="balanced")


def _some(labels: Array, most: int | None) -> Array:
    return even_sample(labels, most or len(labels), np.random.default_rng(0))
