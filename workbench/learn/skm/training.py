"""SKM's fit as a plain function, which the estimator and a study's learners both call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from workbench.base.arrays import Array
from workbench.learn.calibration import (
    fit_sigmoids,
    fit_softmax_temperature,
    held_out_folds,
)
from workbench.learn.class_mean import fit_for_class_mean, is_uneven
from workbench.learn.skm.one_vs_rest import SvmProgress, per_kernel, solve_one_vs_rest
from workbench.learn.skm.solution import SvmSolution, decision_values

Callback = Callable[[SvmProgress], None]

_ENOUGH_FOR_OFFSETS = 3000  # held-out items


@dataclass(frozen=True)
class CalibratedSvms:
    """One-vs-rest SVMs, and what turns their decisions into probabilities."""

    solution: SvmSolution
    """As the solver left it."""
    calibrated: SvmSolution
    """The same, but with the `mixing` and `intercept` that Platt's method or balancing gives."""
    temperature: float
    """Of the softmax over the calibrated decisions."""
    held_out: Array
    """The calibrated decisions that were made for some items without them."""
    held_out_labels: Array


def fit_calibrated_svms(
    kernels: Sequence[Array],
    labels: Array,
    groups: Array,
    n_classes: int,
    *,
    scales: Sequence[float],
    d: ArrayLike | None = None,
    probabilities: str = "softmax",
    calibration: str = "holdout",
    balance_classes: bool = False,
    start: SvmSolution | None = None,
    callback: Callback | None = None,
    **options: Any,
) -> CalibratedSvms:
    """Solve each class against the rest, and calibrate on held-out decisions.

    Parameters
    ----------
    kernels : list of ndarray of shape (n, n)
        The kernels among the training items.
    labels, groups : ndarray of shape (n,)
        Each item's class and group, as indices. A group is held out as a whole.
    n_classes : int
        The number of classes, some of which may have no item.
    scales : list of float
        What each kernel counts as divided by.
    d, probabilities, calibration, balance_classes
        As in `SKM`.
    start, callback, **options
        As in `solve_one_vs_rest`.

    Returns
    -------
    CalibratedSvms
    """
    # Dividing Kⱼ by v is multiplying dⱼ by √v, which needs no copy of the kernel.
    d = per_kernel("d", d, len(kernels)) * np.sqrt(scales)
    balances = balance_classes and is_uneven(labels)
    if balances and options.get("class_weight") is None:
        options["class_weight"] = "balanced"
    solve: Callable[..., SvmSolution] = partial(
        solve_one_vs_rest, n_classes=n_classes, d=d, **options
    )
    if calibration == "cv" or probabilities == "platt":  # a sigmoid needs all its class's items
        folds = held_out_folds(labels, groups, enough=len(labels))
    elif balances:
        folds = held_out_folds(labels, groups, enough=_ENOUGH_FOR_OFFSETS)
    else:
        folds = held_out_folds(labels, groups)
    if calibration == "cv":
        solution, decisions = _cross_validate(solve, kernels, labels, folds, start, callback)
    else:
        solution = solve(kernels, labels, start=start, folds=folds, callback=callback)
        decisions = np.asarray(solution.held_out)
    svms = _calibrated(solution, decisions, labels[folds >= 0], probabilities)
    return _for_class_mean(svms) if balances else svms


def _for_class_mean(svms: CalibratedSvms) -> CalibratedSvms:
    offsets, temperature, _ = fit_for_class_mean(svms.held_out, svms.held_out_labels)
    shifted = replace(svms.calibrated, intercept=svms.calibrated.intercept + offsets)
    return replace(
        svms, calibrated=shifted, temperature=temperature, held_out=svms.held_out + offsets
    )


def _calibrated(
    solution: SvmSolution, decisions: Array, labels: Array, probabilities: str
) -> CalibratedSvms:
    held_out = decisions, labels
    if probabilities == "softmax":
        return CalibratedSvms(solution, solution, fit_softmax_temperature(*held_out), *held_out)
    # Each SVM is rescaled to give its own log-odds, which still split exactly by kernel.
    slopes, offsets = fit_sigmoids(*held_out)
    mixing, intercept = slopes[:, None] * solution.mixing, slopes * solution.intercept + offsets
    calibrated = replace(solution, mixing=mixing, intercept=intercept)
    return CalibratedSvms(solution, calibrated, 1.0, slopes * decisions + offsets, labels)


def _cross_validate(
    solve: Callable[..., SvmSolution],
    kernels: Sequence[Array],
    y: Array,
    folds: Array,
    start: SvmSolution | None,
    callback: Callback | None,
) -> tuple[SvmSolution, Array]:
    """The solution on all items, and decisions for each fold from a whole fit without it."""
    numbers = np.unique(folds[folds >= 0])

    def report(done: int, step: SvmProgress) -> None:
        if callback is not None:
            callback(SvmProgress((done + step.fraction) / (len(numbers) + 1), step.gap))

    solution = solve(kernels, y, start=start, callback=partial(report, 0))
    decisions = np.zeros(solution.dual_coef.T.shape)
    for done, fold in enumerate(numbers, start=1):
        kept, held = folds != fold, folds == fold
        training = [K[np.ix_(kept, kept)] for K in kernels]
        refitted = solve(training, y[kept], callback=partial(report, done))
        decisions[held] = decision_values([K[np.ix_(held, kept)] for K in kernels], refitted)
    return solution, decisions[folds >= 0]
