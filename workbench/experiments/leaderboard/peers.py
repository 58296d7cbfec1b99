"""The plain scikit-learn baselines, run on a fold."""

import time
import warnings
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.data import ViewSet
from workbench.experiments import plain_baselines as plain
from workbench.experiments.leaderboard.fold import Fold
from workbench.experiments.validation.fold_runs import FoldRun
from workbench.learn.sampling import even_sample

MOST_FOREST_ROWS, MOST_LOGISTIC_ROWS = 10_000, 50_000


def run_svc(fold: Fold, progress: Progress) -> FoldRun:
    """It has no probabilities, so a softmax of its decision values ranks the items."""
    (train, test), start = fold.columns(progress), time.perf_counter()
    svc = plain.tuned_svc().fit(train, fold.labels, fold.groups, progress)
    values = svc.decision_function(test)
    shares = softmax(np.c_[-values, values] / 2 if values.ndim == 1 else values, axis=1)
    # Where the pairs' votes tie, `predict` takes the first class and not the highest value.
    said, rows = np.searchsorted(svc.classes_, svc.predict(test)), np.arange(len(shares))
    shares[rows, said] = np.nextafter(shares.max(axis=1), 2)
    notes = _capped(fold, "tuned", svc.most_searched) + _capped(fold, "fitted", svc.most_rows)
    probabilities = _all_classes(shares, svc.classes_, fold)
    return FoldRun(probabilities, time.perf_counter() - start, svc.best_params_, warnings=notes)


def run_logistic_regression(fold: Fold, progress: Progress) -> FoldRun:
    """Principal coordinates keep their sizes: standardising them would blow up the noise."""
    sparse, scale = issparse(fold.columns(progress)[0]), isinstance(fold.dataset, ViewSet)
    return _run(plain.logistic_regression(sparse, scale), MOST_LOGISTIC_ROWS, fold, progress)


def run_forest(fold: Fold, progress: Progress) -> FoldRun:
    """Seeded as the runs are."""
    return _run(plain.random_forest(fold.settings.seed), MOST_FOREST_ROWS, fold, progress)


def _run(model: Any, most: int, fold: Fold, progress: Progress) -> FoldRun:
    (train, test), start = fold.columns(progress), time.perf_counter()
    kept = even_sample(fold.labels, most, np.random.default_rng(fold.settings.seed))
    with warnings.catch_warnings():  # it becomes the row's note
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(train[kept], fold.labels[kept])
    notes = _capped(fold, "fitted", most)
    if np.max(getattr(model[-1], "n_iter_", 0)) >= getattr(model[-1], "max_iter", np.inf):
        notes += ("The solver stopped before it converged.",)
    probabilities = _all_classes(model.predict_proba(test), model.classes_, fold)
    return FoldRun(probabilities, time.perf_counter() - start, warnings=notes)


def _capped(fold: Fold, done: str, most: int | None) -> tuple[str, ...]:
    is_capped = most is not None and len(fold.train) > most
    return (f"It was {done} on {most:,} of the training items.",) if is_capped else ()


def _all_classes(shares: Array, classes: Array, fold: Fold) -> Array:
    full = np.zeros((len(shares), len(fold.dataset.classes)))
    full[:, classes] = shares
    return full
