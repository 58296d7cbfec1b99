"""What the learners that end in SVMs share: their settings, and the way to the solver."""

from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.calibration import best_multiple
from workbench.learn.skm.one_vs_rest import DEFAULT_TOL
from workbench.learn.skm.training import CalibratedSvms, fit_calibrated_svms
from workbench.study.learners.model import Convergence, Encoder, MarginModel
from workbench.study.learners.training import TOL, Training
from workbench.study.options import Option

SVM_OPTIONS = (
    Option(
        "C",
        10.0,
        "The cost of a margin error. The SKM paper's high regularisation is a large C.",
        positive=True,
        title="C, error cost",
        grid=(0.1, 1.0, 10.0, 100.0),
    ),
    Option(
        "svm_probabilities",
        "softmax",
        "softmax: one temperature for all classes. platt: the SKM paper's, in which each class's "
        "SVM gives a probability of its own, and the highest wins.",
        choices=("softmax", "platt"),
    ),
    TOL,
)


def fit_svms(
    whole: Training,
    weights: Array | None = None,
    *,
    rescale: bool = True,
    C: float,
    svm_probabilities: str,
    tol: float | None,
    **solver: Any,
) -> MarginModel:
    """Fit an SVM for each class against the rest, on a weighted sum of the kernels.

    Parameters
    ----------
    whole : Training
        As the learner got it. Many items of compressed kernels are learned from on their
        coordinates, or by the solver "smo" from a subsample.
    weights : ndarray of shape (n_kernels,), optional
        The kernels' weights. Without them, each SVM learns its own.
    rescale : bool, default=True
        Whether the weights are for the kernels divided by `Training.scales`.
    C, svm_probabilities, tol
        The values of `SVM_OPTIONS`.
    **solver
        Further arguments of `solve_one_vs_rest`.

    Returns
    -------
    MarginModel
    """
    training, kept = whole.subsample()
    is_many = len(kept) < len(whole.labels) and not whole.is_preview
    if on_coordinates := is_many and solver.get("solver") != "smo":
        training, kept = whole, np.arange(len(whole.labels))
    fitted, tol = training.items.fitted, tol or DEFAULT_TOL
    svms = fit_calibrated_svms(
        training.coordinates() if on_coordinates else training.grams(),
        training.labels,
        training.groups,
        training.n_classes,
        scales=[scale if rescale else 1.0 for scale in training.scales.values()],
        probabilities=svm_probabilities,
        C=C,
        tol=tol,
        fixed_weights=weights,
        on_coordinates=on_coordinates,
        # On hard fine regions, one class against twenty is otherwise best served by no classifier.
        class_weight=None if training.items.shares is None else "balanced",
        balance_classes=training.settings.balance_classes and training.items.shares is None,
        callback=lambda step: training.progress("Learning the SVMs", step.fraction),
        **solver,
    )
    solution = svms.calibrated
    maps = {
        name: kernel.expansion(fitted, solution.dual_coef.T * share)
        for (name, kernel), share in zip(training.kernels.items(), solution.mixing.T, strict=True)
    }
    slowest = solution.history[int(solution.gap.argmax())]
    return MarginModel(
        encoder=Encoder(maps, training.exact, summed=True),
        convergence=Convergence(slowest.objective, slowest.gap, tol),
        intercept=solution.intercept + _prior_offsets(training, svms),
        temperature=svms.temperature,
        dual_coef=whole.scatter(solution.dual_coef, kept),
        kernel_weights=solution.kernel_weights,
        mixing=solution.mixing,
    )


def _prior_offsets(training: Training, svms: CalibratedSvms) -> Array | float:
    """What is added to the intercepts of SVMs that saw the classes in even numbers."""
    if (shares := training.items.shares) is None:
        return 0.0
    offsets = svms.temperature * np.log(training.prior_factors())
    offsets *= best_multiple(svms.held_out, svms.held_out_labels, offsets, shares)
    return np.diff(offsets) if len(offsets) == 2 else offsets


def fit_prior(training: Training) -> MarginModel:
    """With no kernel, every item gets the classes' frequencies in training, or their prior."""
    items = training.items
    counts = np.bincount(items.labels[items.train], minlength=training.n_classes)
    counts = counts if items.prior is None else items.prior * items.n_train
    nothing = np.zeros((training.n_classes, 0))
    encoder = Encoder({}, on_rows=False, summed=True)
    return MarginModel(encoder, None, np.log(counts + 1e-3), 1.0, nothing, nothing, nothing)
