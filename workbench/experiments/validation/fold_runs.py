"""One run on one fold, reduced to the little that is kept of it."""

import time
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.base.read_only import ReadOnly
from workbench.cache import MEMORY
from workbench.inspection.weights import kernel_totals
from workbench.study.results import Result
from workbench.study.settings import Settings
from workbench.study.study import Study


@dataclass(frozen=True, eq=False)
class FoldRun(ReadOnly):
    """A `Result` holds its kernels, which would fill the memory if every fold's were kept."""

    probabilities: Array
    """(n_test, n_classes), in the order of the fold's test items."""
    seconds: float
    chosen: dict[str, Any] = field(default_factory=dict)
    """What it chose for itself on the fold's training items."""
    weights: dict[str, float] = field(default_factory=dict)
    """Each kernel's share of the model. It is empty if the learner reports none."""
    warnings: tuple[str, ...] = ()


def result_on(fold: Study, settings: Settings, progress: Progress) -> Result:
    """The whole result of a run on a study from `Folds.study`."""
    return fold.run(settings, evaluate_on="test", progress=progress, allow_no_kernel=True)


def run_fold(fold: Study, settings: Settings, progress: Progress) -> FoldRun:
    """Train and predict on a study from `Folds.study`. Whatever is tuned is tuned within it."""
    start = time.perf_counter()
    result = result_on(fold, settings, progress)
    assert result.probabilities is not None
    shares = kernel_totals(result, level="kernels").dropna()
    return FoldRun(
        result.probabilities,
        _longest(time.perf_counter() - start, fold, settings),
        {name: getattr(result.settings, name) for name in result.chosen},
        {str(name): share for name, share in shares.items()},
        tuple(each for each in result.warnings if each not in result.dataset.warnings),
    )


def _longest(seconds: float, fold: Study, settings: Settings) -> float:
    """A model that is found in memory took no time, which says nothing of its learner."""
    run = replace(settings, evaluate_on="test"), settings.learner.key
    earlier = MEMORY.peek(key := ("fold seconds", fold.dataset.fingerprint, run))
    seconds = seconds if earlier is None else max(seconds, float(earlier))
    MEMORY.put(key, np.array(seconds))
    return seconds
