"""The baseline that uses one view alone, chosen on each fold's training items."""

import time
from dataclasses import replace

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.experiments.leaderboard.fold import Fold, views_of
from workbench.experiments.tuned_svc import COSTS, held_out_score
from workbench.experiments.validation.dealing import Pair, inner_folds
from workbench.experiments.validation.fold_runs import FoldRun, run_fold
from workbench.learn.sampling import even_sample
from workbench.study.samples import samples_for

_MOST_ITEMS = 1000


def run_best_view(fold: Fold, progress: Progress) -> FoldRun:
    """The leaderboard's own learner, on the view whose kernels an SVM does best with.

    That SVM is cross-validated on kernels that the fold has already, so nothing is described again.
    """
    start, views = time.perf_counter(), views_of(fold.study, fold.settings.kernels)
    if len(views) < 2:
        raise WorkbenchError("Only one view is on, so there is none to choose.")
    kernels, specs = fold.kernels(progress), fold.study.catalog.specs
    fitted = samples_for(fold.study.dataset, fold.settings).items.fitted
    items = fitted[even_sample(fold.labels[fitted], _MOST_ITEMS, np.random.default_rng(0))]
    pairs = inner_folds(fold.labels[items], fold.groups[items])

    def score(view: str) -> float:
        progress("Choosing the best view", 0.0)
        own = [each for name, each in kernels.items() if specs[name].group == view]
        grams = [
            _gram(each.rows, each.coordinates, fitted, items) / (each.variance or 1) for each in own
        ]
        return _inner_score(np.mean(grams, axis=0), fold.labels[items], pairs) if own else -1.0

    best = max(views, key=score)
    run = run_fold(fold.study, fold.study.settings(fold.settings, kernels=views[best]), progress)
    return replace(run, seconds=time.perf_counter() - start, chosen={"view": best} | run.chosen)


def _gram(rows: Array | None, coordinates: Array, fitted: Array, items: Array) -> Array:
    if rows is None:
        return coordinates[items] @ coordinates[items].T
    return rows[np.ix_(items, np.searchsorted(fitted, items))]


def _inner_score(gram: Array, labels: Array, pairs: list[Pair]) -> float:
    def recall(cost: float, train: Array, test: Array) -> float:
        fitted, tested = gram[np.ix_(train, train)], gram[np.ix_(test, train)]
        return held_out_score(cost, fitted, labels[train], tested, labels[test])

    return max(sum(recall(cost, *pair) for pair in pairs) for cost in COSTS)
