"""Any scikit-learn classifier, fitted on the kernels and asked for probabilities."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Cancelled
from workbench.base.threads import blocks
from workbench.learn.calibration import fit_softmax_temperature, held_out_folds, probabilities
from workbench.study.kernel_features import FeatureBatch, features_of
from workbench.study.learners.model import ClassifierModel, Encoder
from workbench.study.learners.training import Training

INPUTS = ("kernel", "kernels", "features")

_SHOWN_AXES = 48
_BLOCK = 256  # items at a time, since a stack of kernel rows is large

_Inputs = Callable[[FeatureBatch, slice], Array]


@dataclass(frozen=True, eq=False)
class OwnClassifier:
    """A user's estimator, and which of `INPUTS` it takes. Calling it fits a copy."""

    name: str
    estimator: Any
    on: str

    def __call__(self, whole: Training) -> ClassifierModel:
        """The `fit` of its `Learner`."""
        training = whole if self.on == "features" and not whole.is_preview else whole.subsample()[0]
        training.progress(f"Fitting {self.name}", 0.0)
        inputs = _inputs_for(training, self.on)
        X = inputs(features_of(training.kernels, training.items.fitted), slice(None))
        present, y = np.unique(training.labels, return_inverse=True)
        with self._blaming_the_estimator():
            fitted = self._fitted(training, X, y, np.arange(len(y)))
            temperature = self._temperature(training, X, y) if _decides_only(fitted) else None
        factors = training.prior_factors()
        lock = threading.Lock()  # few estimators are written for threads

        def classify(features: FeatureBatch) -> Array:
            found = np.zeros((features.count, training.n_classes))
            for block in blocks(features.count, _BLOCK):
                rows = inputs(features, block)
                with lock, self._blaming_the_estimator():
                    found[block, present] = _probabilities(fitted, rows, len(present), temperature)
            if training.items.prior is None:
                return found
            found *= factors
            return found / found.sum(axis=1, keepdims=True)

        as_given = {
            name: np.eye(min(_SHOWN_AXES, kernel.coordinates.shape[1]), dtype=np.float32)
            * np.float32(training.scales[name] ** -0.5)
            for name, kernel in training.kernels.items()
        }
        return ClassifierModel(
            encoder=Encoder(as_given, on_rows=False, summed=False),
            estimator=fitted,
            classify=classify,
            kernel_weights=_weights_of(fitted, present, training),
        )

    def _fitted(self, training: Training, X: Array, y: Array, items: Array) -> Any:
        estimator = clone(self.estimator, safe=False)
        for name, value in parameters_of(estimator).items():
            if value is None and name.rpartition("__")[2] == "random_state":
                estimator.set_params(**{name: training.settings.seed})
        groups = (
            {"groups": training.groups[items]} if has_fit_parameter(estimator, "groups") else {}
        )
        estimator.fit(self._part(X, items, items), y[items], **groups)
        return estimator

    def _part(self, X: Array, rows: Array, fitted: Array) -> Array:
        return X[rows] if self.on == "features" else X[np.ix_(rows, fitted)]

    def _temperature(self, training: Training, X: Array, y: Array) -> float | None:
        """Decisions on its own training items would be too sure, so some are held out."""
        folds = held_out_folds(y, training.groups)
        decisions = np.zeros((len(y), 1 if y.max() == 1 else y.max() + 1))
        for fold in np.unique(folds[folds >= 0]):
            training.progress(f"Calibrating {self.name}", 0.0)
            kept, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            found = self._fitted(training, X, y, kept).decision_function(self._part(X, held, kept))
            decisions[held] = np.reshape(found, (len(held), -1))
        return fit_softmax_temperature(decisions[folds >= 0], y[folds >= 0])

    @contextmanager
    def _blaming_the_estimator(self) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            raise
        except Exception as error:
            given = {
                "kernel": "the mean kernel, of shape (n, n_train)",
                "kernels": "all kernels, of shape (n, n_train, m)",
                "features": "the kernels' coordinates, of shape (n, d)",
            }[self.on]
            raise WorkbenchError(
                f"Your learner {self.name!r} failed with {type(error).__name__}: {error} "
                f'(With on="{self.on}" it is given {given}.)'
            ) from error


def parameters_of(estimator: Any) -> dict[str, Any]:
    """An estimator's parameters, with those of its parts. A plain object has none."""
    return estimator.get_params() if hasattr(estimator, "get_params") else {}


def _inputs_for(training: Training, on: str) -> _Inputs:
    """Fitted and new items go through one function, so that both are scaled alike."""
    scales, exact = training.scales, training.exact
    fitted = {
        name: kernel.coordinates[training.items.fitted]
        for name, kernel in training.kernels.items()
        if not exact and on != "features"
    }

    def scaled_rows(features: FeatureBatch, block: slice, name: str) -> Array:
        if exact:
            return np.asarray(features.rows[name])[block] / np.float32(scales[name])
        return features.coordinates[name][block] @ fitted[name].T / np.float32(scales[name])

    def inputs(features: FeatureBatch, block: slice) -> Array:
        if on == "features":
            return np.hstack([features.coordinates[n][block] / s**0.5 for n, s in scales.items()])
        each = (scaled_rows(features, block, name) for name in scales)
        if on == "kernels":
            return np.stack(list(each), axis=2)
        return np.divide(sum(each), len(scales), dtype=np.float64)

    return inputs


def _decides_only(estimator: Any) -> bool:
    """An SVC's decisions for each pair of classes are no scores of single classes."""
    by_pairs = "ovo" in [v for v in parameters_of(estimator).values() if isinstance(v, str)]
    has_scores = hasattr(estimator, "decision_function") and not by_pairs
    return has_scores and not hasattr(estimator, "predict_proba")


def _probabilities(estimator: Any, X: Array, n_classes: int, temperature: float | None) -> Array:
    """The likeliest class is always the estimator's own `predict`, which an SVC's needn't be."""
    items, predicted = np.arange(len(X)), np.asarray(estimator.predict(X)).ravel()
    if not np.isin(predicted, np.arange(n_classes)).all():
        raise ValueError("predict gave a value that is none of the training labels.")
    predicted = predicted.astype(np.int64)
    if hasattr(estimator, "predict_proba"):
        found = np.array(estimator.predict_proba(X), np.float64)
    elif temperature is not None:
        found = probabilities(estimator.decision_function(X), temperature)
    else:
        found = np.eye(n_classes)[predicted]
    if found.shape != (len(X), n_classes) or not np.isfinite(found).all() or found.min() < 0:
        raise ValueError(f"expected {len(X), n_classes} probabilities, none NaN or negative.")
    leader = found.argmax(axis=1)
    found[items, leader], found[items, predicted] = found[items, predicted], found[items, leader]
    found[items, predicted] += 1e-6  # it also wins a tie
    return found / found.sum(axis=1, keepdims=True)


def _weights_of(estimator: Any, present: Array, training: Training) -> Array | None:
    """(n_classes, m), if the estimator reports a weight for each kernel."""
    given = np.atleast_2d(getattr(estimator, "kernel_weights_", []))
    shapes = [(rows, len(training.kernels)) for rows in (1, len(present))]
    if given.shape not in shapes or given.dtype.kind not in "fiu":
        return None
    weights = np.zeros((training.n_classes, len(training.kernels)))
    weights[present] = given
    return weights
