"""The baselines that are SVMs on kernels whose weights are not learned."""

from typing import Any

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.study.learners.learner import Learner
from workbench.study.learners.model import MarginModel
from workbench.study.learners.svms import SVM_OPTIONS, fit_svms
from workbench.study.learners.training import Training


def _fit_average(training: Training, **options: Any) -> MarginModel:
    count = len(training.kernels)
    return fit_svms(training, np.full(count, 1 / count), **options)


def _fit_geometric(training: Training, **options: Any) -> MarginModel:
    """The papers' weights by pyramid level are meant for the kernels as they are, not rescaled."""
    weights = np.array([training.specs[name].fixed_weight for name in training.kernels])
    if not weights.any():
        raise WorkbenchError("Each of these kernels has a fixed weight of 0. Add another level.")
    return fit_svms(training, weights / weights.sum(), rescale=False, **options)


SVM = Learner(
    "svm", "SVM on the average kernel", _fit_average, SVM_OPTIONS, needs_gram=lambda _: False
)
FIXED = Learner(
    "fixed", "SVM with fixed weights", _fit_geometric, SVM_OPTIONS, needs_gram=lambda _: False
)
